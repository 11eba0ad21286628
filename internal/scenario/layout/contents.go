package layout

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// contents is what matters to the layout about some objects.
type contents struct {
	// claims are the workloads and Karmada's objects, of which an environment can have only one by each name.
	claims []api.Ref
	// selected are the kinds that policies select, and argo and flux those of the tools' apps.
	selected, argo, flux []string
	objects, karmadas    int
	// unfilled says that a name holds a variable.
	unfilled bool
}

func (c *contents) add(other contents) {
	c.claims = append(c.claims, other.claims...)
	c.selected = append(c.selected, other.selected...)
	c.argo = append(c.argo, other.argo...)
	c.flux = append(c.flux, other.flux...)
	c.objects += other.objects
	c.karmadas += other.karmadas
	c.unfilled = c.unfilled || other.unfilled
}

// settingsGroups are those of files that look like manifests, and go to a tool and not to a cluster.
var settingsGroups = []string{"eksctl.io", "k3d.io", "kind.x-k8s.io", "skaffold", "backstage.io", "kpt.dev", "ctlptl.dev"}

// isManifest holds for a manifest with a slip in it too. Most tools' settings have no metadata.
func isManifest(o render.Object) bool {
	if o.Kind()+o.Group() == "" || slices.Contains(settingsGroups, o.Group()) || o.IsEncrypted() {
		return false
	}
	return source.Field(o.Node, "metadata") != nil || o.IsKarmadas() || o.IsWorkload()
}

func contentsOf(objects ...render.Object) (c contents) {
	for _, o := range objects {
		if !isManifest(o) {
			continue
		}
		c.objects++
		c.unfilled = c.unfilled || strings.Contains(o.Name(), "${") || templateMark.MatchString(o.Name())
		c.selected = append(c.selected, o.SelectedKinds()...)
		ref := o.Ref()
		if ref.Namespace == "default" {
			ref.Namespace = ""
		}
		switch {
		case o.IsArgoApp():
			c.argo = append(c.argo, o.Kind())
		case o.IsFluxApp():
			c.flux = append(c.flux, o.Kind())
		case o.IsKarmadas():
			c.karmadas++
			c.claims = append(c.claims, ref)
		case o.IsWorkload():
			c.claims = append(c.claims, ref)
		}
	}
	return c
}

var (
	apiVersionKey = regexp.MustCompile(`(?m)^[\s{-]*"?apiVersion"?:`)
	templateMark  = regexp.MustCompile(`\{\{|\{%`)
)

// scan reads a file. One that is broken counts as a manifest if it looks like one, so that its fault is shown.
func (t *tree) scan(path string) (c contents, isTemplate bool) {
	file, err := t.files.Read(t.ctx, path)
	if err != nil {
		return contents{objects: 1}, false
	}
	if !bytes.Contains(file.Text(), []byte("apiVersion")) && !bytes.Contains(file.Text(), []byte("kind")) {
		return c, false
	}
	broken := false
	for _, part := range source.Convert(t.ctx, []source.File{file}, func(_ string, node *yaml.Node) contents { return contentsOf(render.Object{Node: node}) }) {
		broken = broken || len(part.Problems) > 0
		for _, one := range part.Values {
			c.add(one)
		}
	}
	switch {
	case c.unfilled:
		return contents{}, true
	case !broken || !apiVersionKey.Match(file.Text()):
	case templateMark.Match(file.Text()):
		return contents{}, true
	default:
		c.objects++
	}
	return c, false
}

// followed reports whether some of a tool's apps are to be followed. Those that a policy selects are for the members to follow.
func followed(kinds, selected []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool { return !slices.Contains(selected, kind) })
}
