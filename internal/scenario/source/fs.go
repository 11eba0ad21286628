package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/input"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// StdinName is what messages call it.
const StdinName = "<stdin>"

// FS finds and reads input files, by the same rules in any file system.
type FS struct {
	files fs.FS
	// host is set for the machine's own, which alone has absolute paths and a standard input.
	host bool
}

// Host is the machine's file system.
var Host = FS{files: input.Host, host: true}

// NewFS reads nothing outside the given files.
func NewFS(files fs.FS) FS { return FS{files: subFS{files, "."}} }

// subFS is fs.Sub for paths as people write them: the folder may be absolute, and a name may have "..".
type subFS struct {
	files  fs.FS
	folder string
}

func (s subFS) join(name string) string { return path.Clean(filepath.ToSlash(s.folder + "/" + name)) }

func (s subFS) Open(name string) (fs.File, error) { return s.files.Open(s.join(name)) }

func (s subFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(s.files, s.join(name)) }

// Stat describes a file or folder, and follows links.
func (f FS) Stat(path string) (fs.FileInfo, error) { return fs.Stat(f.files, path) }

// Resolve returns the path that a name has when it is written in the folder base.
func (f FS) Resolve(base, name string) string {
	if f.host && (name == Stdin || filepath.IsAbs(name)) {
		return filepath.FromSlash(name)
	}
	if full := filepath.Join(base, name); full != Stdin {
		return full
	}
	return filepath.FromSlash("./" + Stdin)
}

// Read reads a file or standard input. Its error is a Problem, or the context's.
func (f FS) Read(ctx context.Context, path string) (File, error) {
	if err := ctx.Err(); err != nil {
		return File{}, err
	}
	if f.host && path == Stdin {
		return awaitStdin(ctx)
	}
	stream, err := f.files.Open(path)
	if err != nil {
		return File{}, f.unreadable(path, err)
	}
	defer func() { _ = stream.Close() }()
	if info, err := stream.Stat(); err == nil && info.IsDir() {
		return File{}, Problem{api.Position{File: path}, "this is a folder", "name a file"}
	}
	return fromStream(path, stream)
}

// Release says that a file which has been read is no input, but an earlier output.
func (f FS) Release(path string) {
	if f.host {
		input.Release(path)
	}
}

// A scenario may be loaded more than once in a process, but standard input can be read only once.
var readStdin = sync.OnceValues(func() (File, error) { return fromStream(StdinName, os.Stdin) })

// awaitStdin leaves the reading behind when it is cancelled, as the other end may never write.
func awaitStdin(ctx context.Context) (File, error) {
	done := make(chan struct{})
	go func() {
		_, _ = readStdin()
		close(done)
	}()
	select {
	case <-done:
		return readStdin()
	case <-ctx.Done():
		return File{}, ctx.Err()
	}
}

// unreadable suggests a neighbour for a file that is missing.
func (f FS) unreadable(path string, err error) Problem {
	problem := unreadable(path, err)
	if errors.Is(err, fs.ErrNotExist) {
		problem.Cure = DidYouMean(filepath.Base(path), f.Neighbours(path), problem.Cure)
	}
	return problem
}

// Neighbours lists the other names in a path's folder.
func (f FS) Neighbours(path string) (names []string) {
	entries, _ := fs.ReadDir(f.files, filepath.Dir(path)) // with no folder there are none
	for _, entry := range entries {
		if entry.Name() != filepath.Base(path) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// RealPath is the absolute path with its links followed, as far as that can be done.
func RealPath(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// Within reports whether a path is the folder or lies below it, going by their spelling.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
