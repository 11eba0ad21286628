package render

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// setImage changes a kustomization's entry for an image, or adds one.
func setImage(k *types.Kustomization, image types.Image) {
	i := slices.IndexFunc(k.Images, func(other types.Image) bool { return other.Name == image.Name })
	if i < 0 {
		k.Images = append(k.Images, image)
		return
	}
	k.Images[i].NewName = cmp.Or(image.NewName, k.Images[i].NewName)
	if image.NewTag != "" || image.Digest != "" {
		k.Images[i].NewTag = image.NewTag
		k.Images[i].Digest = image.Digest
	}
}

// overlay is what Argo CD and Flux can both add to a kustomization, under the same keys.
type overlay struct {
	NamePrefix              string     `json:"namePrefix"`
	NameSuffix              string     `json:"nameSuffix"`
	Patches                 *yaml.Node `json:"patches"`
	Components              []string   `json:"components"`
	IgnoreMissingComponents bool       `json:"ignoreMissingComponents"`
}

func (o *overlay) edit(b *build, folder string, k *types.Kustomization) error {
	k.NamePrefix = cmp.Or(o.NamePrefix, k.NamePrefix)
	k.NameSuffix = cmp.Or(o.NameSuffix, k.NameSuffix)
	var patches []types.Patch
	if err := json.Unmarshal(source.JSON(o.Patches), &patches); err != nil {
		return problemIn(b.app.definition.File, o.Patches.Line, "patches: "+oneLine(err.Error()), "write a list of {patch, target}")
	}
	k.Patches = append(k.Patches, patches...)
	for _, component := range o.Components {
		if !slices.Contains(k.Components, component) && (!o.IgnoreMissingComponents || b.exists(filepath.Join(folder, component))) {
			k.Components = append(k.Components, component)
		}
	}
	return nil
}
