package load

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/layout"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// folder finds the files that a scenario names. It remembers them, so that all variants see the same text.
type folder struct {
	files source.FS
	// scenario is the scenario's own file. It has no name for bare manifests, which need no clusters.
	scenario source.File
	// base is where paths start.
	base     string
	renderer *render.Renderer
	// asFiles has kustomizations and charts in a folder read as plain files.
	asFiles bool

	mutex             sync.Mutex
	listings, leftOut map[string][]string
	texts             map[string]source.File
	trees             map[string][]*yaml.Node
	// rendered holds the folders that have a kustomization or chart in them.
	rendered map[string]*layout.Roots
}

func newFolder(ctx context.Context, files source.FS, scenario source.File, base string) *folder {
	return &folder{
		files: files, scenario: scenario, base: base, renderer: render.New(ctx, files, base),
		listings: map[string][]string{}, leftOut: map[string][]string{}, texts: map[string]source.File{},
		trees: map[string][]*yaml.Node{}, rendered: map[string]*layout.Roots{},
	}
}

// list returns the files that a file, folder or glob stands for, and what it leaves out.
func (f *folder) list(ctx context.Context, name string) (_, leftOut []string, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.listings[name] == nil {
		var paths []string
		paths, f.leftOut[name], err = f.files.Survey(ctx, f.base, name)
		if len(paths) > 1 {
			// Scenarios and what commands have saved are no manifests, even if they lie among them.
			paths = slices.DeleteFunc(paths, func(path string) bool {
				return filepath.Clean(path) == filepath.Clean(f.scenario.Name) || f.isOurs(ctx, path)
			})
		}
		f.listings[name] = paths
	}
	return f.listings[name], f.leftOut[name], err
}

// isOurs keeps the text of any other file for read, which also reports one that cannot be read.
func (f *folder) isOurs(ctx context.Context, path string) bool {
	if f.texts[path].Name != "" {
		return false
	}
	file, _ := f.files.Read(ctx, path)
	if passOver(f.files, file) {
		return true
	}
	if !foreignLine.Match(file.Text()) && manifestsLine.Match(file.Text()) {
		f.files.Release(path)
		return true
	}
	f.texts[path] = file
	return false
}

// roots is nil unless the name is a folder's, and a kustomization or chart is among its listed files.
func (f *folder) roots(ctx context.Context, name string, listed []string) (*layout.Roots, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if _, known := f.rendered[name]; !known && !f.asFiles {
		f.rendered[name] = layout.RootsIn(ctx, f.renderer, name, listed)
	}
	if roots := f.rendered[name]; roots != nil {
		return roots, roots.Err
	}
	return nil, nil
}

// read takes a path that has been listed or resolved.
func (f *folder) read(ctx context.Context, path string) (_ source.File, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.texts[path].Name == "" {
		f.texts[path], err = f.files.Read(ctx, path)
	}
	return f.texts[path], err
}

// objects parses a file that has been read. Only if asked does it keep the trees, which take far more room than the text.
func (f *folder) objects(ctx context.Context, file source.File, keep bool) ([]*yaml.Node, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if known := f.trees[file.Name]; known != nil {
		return known, nil
	}
	roots, err := file.Documents(ctx)
	objects := source.Objects(source.List(roots...))
	if keep && err == nil {
		f.trees[file.Name] = objects
	}
	return objects, err
}
