// Package layout finds out how a folder is built: its kustomizations, charts, Argo CD and Flux roots, plain manifests and environments.
package layout

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// tree is a folder and the YAML and JSON files that were listed in it.
type tree struct {
	ctx      context.Context
	renderer *render.Renderer
	files    source.FS
	folder   string
	listed   []string
	// kustomizations and charts map a folder to the file that makes it one. What is inside a chart is in neither.
	kustomizations, charts map[string]string
	// folders holds those of both, from the top down.
	folders []string
}

func newTree(files source.FS, folder string, listed []string) *tree {
	t := &tree{files: files, folder: filepath.Clean(folder), listed: listed, kustomizations: map[string]string{}, charts: map[string]string{}}
	if info, err := files.Stat(folder); err != nil || !info.IsDir() {
		return t
	}
	folders := []string{t.folder}
	for _, file := range listed {
		folders = append(folders, filepath.Dir(file))
	}
	folders = source.Distinct(folders)
	slices.SortStableFunc(folders, byDepth)
	for _, folder := range folders {
		if t.above(t.charts, folder) != "" {
			continue
		}
		if file := render.KustomizationIn(files, folder); file != "" {
			t.kustomizations[folder] = file
			t.folders = append(t.folders, folder)
		} else if file := render.ChartIn(files, folder); file != "" {
			t.charts[folder] = file
			t.folders = append(t.folders, folder)
		}
	}
	return t
}

func byDepth(a, b string) int {
	return strings.Count(a, string(filepath.Separator)) - strings.Count(b, string(filepath.Separator))
}

// above returns the nearest of some folders that holds a path, or "".
func (t *tree) above(folders map[string]string, path string) string {
	for path != t.folder && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if folders[path] != "" {
			return path
		}
	}
	return ""
}

// identity is the same for all the names of a file.
func identity(files source.FS, path string) string {
	if !files.OnHost() {
		return filepath.Clean(path)
	}
	return source.RealPath(path)
}

// document is nil for a file that cannot be parsed, which whoever uses the file will say.
func (t *tree) document(path string) *yaml.Node {
	file, _ := t.files.Read(t.ctx, path)
	root, _ := source.Parse(path, file.Text())
	return root
}

// roots leaves out the bases and components of other kustomizations, and library charts.
func (t *tree) roots() []string {
	included := map[string]bool{}
	for folder, file := range t.kustomizations {
		k := t.document(file)
		for _, entry := range slices.Concat(source.Items(k, "resources"), source.Items(k, "bases"), source.Items(k, "components")) {
			included[filepath.Join(folder, entry.Value)] = true
		}
		included[folder] = included[folder] || source.Text(k, "kind") == "Component"
	}
	for folder, file := range t.charts {
		included[folder] = source.Text(t.document(file), "type") == "library"
	}
	roots := slices.DeleteFunc(slices.Clone(t.folders), func(folder string) bool { return included[folder] })
	// Kustomizations in a cycle have no root, and must not pass for none at all.
	if len(roots) == 0 && len(t.kustomizations) > 0 {
		return t.folders[:1]
	}
	return roots
}

func (t *tree) specOf(folder, written string) render.Spec {
	if t.charts[folder] != "" {
		return render.Spec{Helm: written}
	}
	return render.Spec{Kustomize: written}
}

func (t *tree) relative(path string) string {
	relative, _ := filepath.Rel(t.folder, path) // it was found there
	return relative
}

// HasRoots reports whether a path is a folder with a kustomization or chart among its listed files.
func HasRoots(files source.FS, path string, listed []string) bool {
	return len(newTree(files, path, listed).folders) > 0
}

// Roots is what a folder of a scenario's stands for.
type Roots struct {
	Sources []render.Spec
	// Plain are the files that no source has a part in.
	Plain []string
	// HasManifests says that there are files beside the kustomizations, and Escaped that a source leads outside the repository.
	HasManifests, Escaped bool
	Err                   error
}

// RootsIn takes a path as the scenario has it, and its listed files. It gives nil if there is nothing to render.
func RootsIn(ctx context.Context, renderer *render.Renderer, written string, listed []string) *Roots {
	files, base := renderer.Files()
	t := newTree(files, files.Resolve(base, written), listed)
	if len(t.folders) == 0 {
		return nil
	}
	t.ctx = ctx
	roots := &Roots{HasManifests: len(listed) > len(t.folders)}
	folders := t.folders[:1]
	if folders[0] != t.folder {
		folders = t.roots()
	}
	used := map[string]bool{}
	var environments []string
	for _, folder := range folders {
		spec := t.specOf(folder, filepath.Join(written, t.relative(folder)))
		output := renderer.Render(ctx, spec)
		for _, file := range output.Files {
			used[identity(files, file.Name)] = true
		}
		roots.Sources = append(roots.Sources, spec)
		roots.Escaped = roots.Escaped || output.Escaped
		if name := environmentOf(t.relative(folder)); name != "" && !slices.Contains(environments, name) {
			environments = append(environments, name)
		}
	}
	if len(environments) > 1 {
		roots.Err = source.Problem{
			Cause: written + " holds several environments: " + render.FirstFew(environments),
			Cure:  "name the folders of one, which `sim init` finds for you",
		}
		roots.Sources = nil
	}
	for _, file := range listed {
		if t.above(t.charts, file) == "" && t.above(t.kustomizations, file) == "" && !used[identity(files, file)] {
			roots.Plain = append(roots.Plain, file)
		}
	}
	return roots
}
