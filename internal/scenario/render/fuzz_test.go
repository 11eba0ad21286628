package render

import (
	"maps"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// FuzzRepository replaces one file of a case, and renders a source that reads it.
func FuzzRepository(f *testing.F) {
	type use struct {
		files fstest.MapFS
		spec  Spec
		name  string
	}
	var uses []use
	for _, name := range []string{"argocd", "applicationset", "flux", "kustomize"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txt")
		require.NoError(f, err)
		files := fstest.MapFS{}
		for _, file := range archive.Files {
			files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		seeded := map[string]bool{}
		for _, line := range regexp.MustCompile(`(?m)^render (.*)`).FindAllSubmatch(archive.Comment, -1) {
			spec := specFrom(f, string(line[1]))
			for _, file := range New(f.Context(), source.NewFS(files), "repo").Render(f.Context(), spec).Files {
				if !seeded[file.Name] {
					f.Add(uint8(len(uses)), file.Text())
					uses = append(uses, use{files, spec, file.Name})
				}
				seeded[file.Name] = true
			}
		}
	}
	f.Fuzz(func(t *testing.T, index uint8, text []byte) {
		use := uses[int(index)%len(uses)]
		files := maps.Clone(use.files)
		files[use.name] = &fstest.MapFile{Data: text}
		result := New(t.Context(), source.NewFS(files), "repo").Render(t.Context(), use.spec).For(use.spec.Destination)
		for _, problem := range result.Problems {
			require.NotEmpty(t, problem.Cure, problem.Error())
		}
		for _, object := range result.Objects() {
			require.NotEmpty(t, object.File)
		}
	})
}
