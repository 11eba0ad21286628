package render

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// artifact finds the folder of a GitRepository, OCIRepository, Bucket or ExternalArtifact. Any can be mapped as Kind/name.
func (f *flux) artifact(j *job, from Object, reference *yaml.Node, probe string) (string, error) {
	if source.Text(reference, "kind") == "" {
		return "", source.Problem{Cause: "it has no sourceRef with a kind", Cure: "add one"}
	}
	if folder, found := j.mapped(referenceName(reference), ""); found {
		return j.resolve(folder)
	}
	o := f.find(from, reference)
	switch spec := source.Field(o.Node, "spec"); {
	case source.Text(spec, "url") != "":
		ref := source.Field(spec, "ref")
		revision := cmp.Or(source.Text(ref, "commit"), source.Text(ref, "name"), source.Text(ref, "semver"), source.Text(ref, "tag"), source.Text(ref, "branch"))
		folder, err := j.checkout(source.Text(spec, "url"), revision, probe)
		if err == nil && source.Field(spec, "include") != nil {
			j.warn(warn.SourceNotFollowed, "what "+referenceName(reference)+" includes from other repositories is left out; copy it in")
		}
		return folder, err
	case source.Text(reference, "name") == bootstrap:
		// Terraform and the Flux operator keep it out of Git.
		return j.repository, nil
	case source.Text(reference, "kind") == "ExternalArtifact":
		return f.generated(j, reference, probe)
	}
	return j.checkout(referenceName(reference), "", probe)
}

// generated follows an ArtifactGenerator, if all that it does is to cut one folder out of a source.
func (f *flux) generated(j *job, reference *yaml.Node, probe string) (string, error) {
	for ref, generator := range f.known {
		spec := source.Field(generator.Node, "spec")
		artifact := counterpartOf(reference, maxApps, source.Items(spec, "artifacts"))
		if ref.Kind != "ArtifactGenerator" || artifact == nil {
			continue
		}
		roots := map[string]bool{}
		var root string
		for _, operation := range source.Items(artifact, "copy") {
			from := path.Clean(strings.TrimSuffix(source.Text(operation, "from"), "**"))
			var keepsPlace bool
			root, keepsPlace = strings.CutSuffix(from, strings.TrimPrefix(path.Clean(source.Text(operation, "to")), "@artifact"))
			roots[root] = keepsPlace && source.Field(operation, "exclude") == nil && !strings.Contains(root, "*")
		}
		alias, inner, _ := strings.Cut(root, "/")
		for _, input := range source.Items(spec, "sources") {
			if len(roots) == 1 && roots[root] && "@"+source.Text(input, "alias") == alias && source.Text(input, "kind") != "ExternalArtifact" {
				folder, err := f.artifact(j, generator, input, path.Join(inner, probe))
				return filepath.Join(folder, inner), err
			}
		}
	}
	return "", unmapped(referenceName(reference))
}
