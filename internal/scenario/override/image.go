package override

import (
	"fmt"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Image edits one part of the image at Predicate.Path or, without one, of every container.
type Image struct {
	Predicate *struct {
		Path string `json:"path"`
	} `json:"predicate"`
	Component string `json:"component"`
	Operator  string `json:"operator"`
	Value     string `json:"value"`
}

func (i Image) apply(manifest *yaml.Node) (*yaml.Node, error) {
	if i.Predicate != nil {
		image, err := textAt(manifest, i.Predicate.Path)
		if err == nil {
			image, err = i.edit(image)
		}
		if err != nil {
			return nil, err
		}
		return patch(manifest, Plaintext{i.Predicate.Path, Replace, source.String(image)})
	}
	var failure error
	manifest = withContainers(manifest, func(container *yaml.Node) *yaml.Node {
		image, err := i.edit(source.Text(container, "image"))
		if err != nil {
			failure = err
		}
		return source.With(container, source.String(image), "image")
	})
	return manifest, failure
}

var (
	imageParts  = regexp.MustCompile(`^(?:(localhost|[^/]*[.:][^/]*)/)?([a-z0-9][a-z0-9._/-]*)(?::(\w[\w.-]*))?(?:@(.+))?$`)
	validTag    = regexp.MustCompile(`^\w[\w.-]{0,127}$`)
	validDigest = regexp.MustCompile(`^[A-Za-z][\w+.-]*:[0-9a-fA-F]{32,}$`)
)

func (i Image) edit(image string) (string, error) {
	parts := imageParts.FindStringSubmatch(image)
	if parts == nil {
		return "", fmt.Errorf("%s is not an image name", source.Quote(image))
	}
	registry, repository, version := parts[1], parts[2], parts[3]
	// Karmada keeps a digest only if there is no tag.
	if version == "" {
		version = parts[4]
	}
	switch i.Component {
	case "Registry":
		registry = i.editPart(registry)
	case "Repository":
		repository = i.editPart(repository)
	default:
		// A result that is neither a tag nor a digest is passed over in silence.
		if edited := i.editPart(version); i.Operator == Remove || validTag.MatchString(edited) || validDigest.MatchString(edited) {
			version = edited
		}
	}
	if registry != "" {
		repository = registry + "/" + repository
	}
	switch {
	case version == "":
		return repository, nil
	case strings.Contains(version, ":"):
		return repository + "@" + version, nil
	}
	return repository + ":" + version, nil
}

func (i Image) editPart(part string) string {
	switch i.Operator {
	case Add:
		return part + i.Value
	case Replace:
		return i.Value
	}
	return ""
}
