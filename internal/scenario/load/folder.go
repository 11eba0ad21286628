package load

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// folder finds the files that a scenario names. It remembers them, so that all variants see the same text.
type folder struct {
	files source.FS
	// scenario is the scenario's own file, where paths start. It is empty for bare manifests, which need no clusters.
	scenario string

	mutex    sync.Mutex
	listings map[string][]string
	texts    map[string]source.File
}

func newFolder(files source.FS, scenario string) *folder {
	return &folder{files: files, scenario: scenario, listings: map[string][]string{}, texts: map[string]source.File{}}
}

func (f *folder) base() string { return filepath.Dir(f.scenario) }

// list returns the files that a file, folder or glob stands for.
func (f *folder) list(ctx context.Context, name string) (_ []string, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.listings[name] == nil {
		var paths []string
		paths, err = f.files.List(ctx, f.base(), name)
		if len(paths) > 1 {
			// The scenario is no manifest, even if it lies among them.
			paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Clean(path) == filepath.Clean(f.scenario) })
		}
		f.listings[name] = paths
	}
	return f.listings[name], err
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
