package render

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// session renders one source. Its paths are absolute, even in a file system that is not the machine's.
type session struct {
	*Renderer
	ctx  context.Context
	spec Spec
	// top is where the file system's relative paths start, and home where the spec's do.
	top, home string
	// absoluteNames keeps messages in the style of the user's own paths.
	absoluteNames bool
	// fence holds all that may be read, with no link in its paths.
	fence []string
	// repository is the folder of the repository that holds the source.
	repository string
	mappings   []mapping
	listings   sync.Map
	escaped    atomic.Bool
}

// open builds the fence, and returns the source's paths.
func (s *session) open() (paths []string, err error) {
	s.top, _ = filepath.Abs("/files") // only a volume's name is added
	if s.files.OnHost() {
		if s.top, err = filepath.Abs("."); err == nil {
			s.top, err = s.withoutLinks(s.top)
		}
	}
	if err != nil {
		return nil, err
	}
	s.absoluteNames = s.files.OnHost() && slices.ContainsFunc(append(s.spec.Paths(), s.base), filepath.IsAbs)
	s.home = s.from(s.top, s.base)
	if home, err := s.withoutLinks(s.home); err == nil {
		s.home = home
	}
	s.repository = s.repositoryOf(s.home)
	for _, written := range s.spec.Paths() {
		path, err := s.admit(written)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
		s.repository = s.repositoryOf(path)
		s.fence = append(s.fence, s.repository)
	}
	if s.spec.Root != "" {
		if s.repository, err = s.admit(s.spec.Root); err != nil {
			return nil, err
		}
	}
	return paths, s.readMappings()
}

func (s *session) from(folder, path string) string {
	if s.files.OnHost() && filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// admit lets a path that the scenario names be read, unless a link in a repository leads it out of there.
func (s *session) admit(written string) (string, error) {
	path := s.from(s.home, written)
	target, err := s.withoutLinks(path)
	if err != nil {
		return "", s.missing(path, err)
	}
	for folder := range ancestors(filepath.Dir(path)) {
		holder, _ := s.withoutLinks(folder) // it is on the way to what was just found
		if s.hasGit(folder) || folder == s.home && s.gitRoot(folder) == "" {
			if !source.Within(holder, target) {
				return "", s.outside(path)
			}
			break
		}
	}
	s.fence = append(s.fence, target)
	return target, nil
}

// repositoryOf is the Git checkout that holds a path. Failing that it is the scenario's folder, or else the path's own.
func (s *session) repositoryOf(path string) string {
	switch root := s.gitRoot(path); {
	case root != "":
		return root
	case !s.files.OnHost():
		return s.top
	case source.Within(s.home, path):
		return s.home
	case s.isFolder(path):
		return path
	}
	return filepath.Dir(path)
}

// GitRoot returns the Git checkout that holds a path of the machine's, or "".
func GitRoot(path string) string {
	return (&session{Renderer: &Renderer{files: source.Host}}).gitRoot(source.RealPath(path))
}

func (s *session) gitRoot(path string) string {
	for folder := range ancestors(path) {
		if s.hasGit(folder) {
			return folder
		}
	}
	return ""
}

func (s *session) hasGit(folder string) bool { return s.exists(filepath.Join(folder, ".git")) }

func ancestors(path string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for yield(path) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
	}
}

// native spells a path as the file system takes it.
func (s *session) native(path string) string {
	if s.files.OnHost() {
		return path
	}
	return s.name(path)
}

// name spells a path for the user.
func (s *session) name(path string) string {
	if relative, err := filepath.Rel(s.top, path); err == nil && !s.absoluteNames {
		return relative
	}
	return path
}

func (s *session) exists(path string) bool {
	_, err := s.files.Stat(s.native(path))
	return err == nil
}

func (s *session) isFolder(path string) bool {
	info, err := s.files.Stat(s.native(path))
	return err == nil && info.IsDir()
}

var errLinks = errors.New("its links lead in a circle, or out of the files")

func (s *session) withoutLinks(path string) (string, error) {
	if s.files.OnHost() {
		return filepath.EvalSymlinks(path)
	}
	const mostLinks = 40
	done, rest := s.top, strings.Split(filepath.ToSlash(s.name(path)), "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(done, rest[0])
		rest = rest[1:]
		info, err := fs.Lstat(s.files.Files(), s.native(next))
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			done = next
			continue
		}
		links++
		target, err := fs.ReadLink(s.files.Files(), s.native(next))
		if err != nil || links > mostLinks || strings.HasPrefix(target, "/") {
			return "", errLinks
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return done, nil
}

// inside keeps out Git's own folder too, which may hold a token.
func (s *session) inside(path string) bool {
	isGit := func(part string) bool { return strings.EqualFold(part, ".git") }
	return slices.ContainsFunc(s.fence, func(folder string) bool {
		return source.Within(folder, path) && !slices.ContainsFunc(strings.Split(filepath.ToSlash(path[len(folder):]), "/"), isGit)
	})
}

// resolve follows a path's links, and refuses one that is or leads outside the fence.
func (s *session) resolve(path string) (string, error) {
	if !s.inside(path) {
		return "", s.outside(path)
	}
	target, err := s.withoutLinks(path)
	if err != nil {
		return "", s.missing(path, err)
	}
	if !s.inside(target) {
		return "", s.outside(path)
	}
	return target, s.ctx.Err()
}

func (s *session) outside(path string) error {
	s.escaped.Store(true)
	return source.Problem{
		Cause: s.name(path) + " leads outside the repository, and is not read",
		Cure:  "move it inside, or add root: FOLDER to the source, with a folder that holds both",
	}
}

func (s *session) missing(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		names := s.files.Neighbours(s.native(path))
		if folder, _ := s.withoutLinks(filepath.Dir(path)); s.fence != nil && !s.inside(folder) {
			names = nil
		}
		return source.Problem{Cause: s.name(path) + ": no such file or folder", Cure: source.DidYouMean(filepath.Base(path), names, "check the path")}
	}
	return source.Problem{Cause: s.name(path) + " cannot be read: " + err.Error(), Cure: "check its links and permissions"}
}

// read gives a file's bytes as they are, and counts it among the inputs.
func (j *job) read(path string) (source.File, error) {
	target, err := j.resolve(path)
	if err != nil {
		return source.File{}, err
	}
	if file, known := j.app.inputs[j.name(target)]; known {
		return file, nil
	}
	if info, err := j.files.Stat(j.native(target)); err == nil && !info.Mode().IsRegular() {
		return source.File{}, source.Problem{Cause: j.name(path) + " is not a plain file", Cure: "name a file"}
	}
	file, err := j.files.ReadRaw(j.native(target), j.name(target))
	if err == nil {
		j.app.inputs[file.Name] = file
	}
	return file, err
}

// text is read for a file that people edit, in whatever encoding.
func (j *job) text(path string) (source.File, error) {
	file, err := j.read(path)
	if err != nil {
		return file, err
	}
	return source.FromBytes(file.Name, file.Text())
}

// entries lists a folder, in order of names.
func (s *session) entries(folder string) ([]fs.DirEntry, error) {
	target, err := s.resolve(folder)
	if err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(s.files.Files(), s.native(target))
	if err != nil {
		return nil, s.missing(folder, err)
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }), nil
}

// walk visits what is under a folder, and follows no link to a folder. Visit returns fs.SkipDir to stay out of one.
func (s *session) walk(folder string, visit func(path string, entry fs.DirEntry) error) error {
	entries, err := s.entries(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		err := visit(path, entry)
		if err == nil && entry.IsDir() {
			err = s.walk(path, visit)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

func slashed(folder, path string) string {
	relative, _ := filepath.Rel(folder, path) // both are absolute
	return filepath.ToSlash(relative)
}
