package load

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// folder finds the files that a scenario names. It remembers them, so that all variants see the same text.
type folder struct {
	// files is nil for the machine's own file system.
	files fs.FS
	base  string
	// scenario is the scenario's own file, which is no manifest even if it lies among them.
	scenario string
	// bare is set if there is no scenario file, only manifests, which need no clusters.
	bare bool

	mutex    sync.Mutex
	listings map[string][]string
	texts    map[string]source.File
}

func newFolder(files fs.FS, base string) *folder {
	return &folder{files: files, base: base, listings: map[string][]string{}, texts: map[string]source.File{}}
}

// list returns the files that a file, folder or glob stands for.
func (f *folder) list(name string) (paths []string, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if paths, ok := f.listings[name]; ok {
		return paths, nil
	}
	if f.files == nil {
		paths, err = source.Expand(f.base, name)
	} else {
		paths, err = listFS(f.files, path.Join(f.base, name))
	}
	if len(paths) > 1 {
		paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Clean(path) == f.scenario })
	}
	if err == nil {
		f.listings[name] = paths
	}
	return paths, err
}

func listFS(files fs.FS, name string) ([]string, error) {
	glob := name
	if info, err := fs.Stat(files, name); err == nil && !info.IsDir() {
		return []string{name}, nil
	} else if err == nil {
		glob = path.Join(name, "**", "*.{yaml,yml,json}")
	}
	paths, _ := doublestar.Glob(files, glob, doublestar.WithFilesOnly()) // a bad glob matches nothing
	if len(paths) == 0 {
		return nil, source.Problem{Cause: fmt.Sprintf("no file matches %q", name), Cure: "check the path"}
	}
	slices.SortFunc(paths, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	return paths, nil
}

// locate returns the path of one file that the scenario names.
func (f *folder) locate(name string) string {
	switch {
	case f.files != nil:
		return path.Join(f.base, name)
	case name == source.Stdin || filepath.IsAbs(name):
		return name
	}
	return filepath.Join(f.base, filepath.FromSlash(name))
}

// read takes a path from list or locate.
func (f *folder) read(name string) (file source.File, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if file, ok := f.texts[name]; ok {
		return file, nil
	}
	if f.files == nil {
		file, err = source.ReadFile(name)
	} else {
		file, err = readFS(f.files, name)
	}
	if err == nil {
		f.texts[name] = file
	}
	return file, err
}

func readFS(files fs.FS, name string) (source.File, error) {
	stream, err := files.Open(name)
	if err != nil {
		return source.File{}, source.Problem{Cause: err.Error(), Cure: "check the path"}
	}
	defer func() { _ = stream.Close() }()
	return source.Read(name, stream)
}
