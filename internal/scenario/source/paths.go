package source

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var manifestEndings = []string{".yaml", ".yml", ".json"}

// Expand lists the files that a file, folder or glob stands for, in the order of kubectl apply --recursive.
// A relative path starts at base. Its error is a Problem with no position, for Problems.Include to place.
func Expand(base, path string) ([]string, error) {
	switch {
	case path == Stdin:
		return []string{Stdin}, nil
	case path == "":
		return nil, Problem{Cause: "the path is empty", Cure: "name a file, folder or glob"}
	case strings.Contains(path, "://"):
		return nil, Problem{Cause: Quote(path) + " is a URL", Cure: "download it and name the file"}
	}
	full := filepath.FromSlash(path)
	if !filepath.IsAbs(full) {
		full = filepath.Join(base, full)
	}
	if full == Stdin {
		full = "." + string(filepath.Separator) + full
	}
	var found listing
	if _, err := os.Stat(full); err == nil || !strings.ContainsAny(path, "*?[{") {
		if err := found.add(full, true); err != nil {
			return nil, err
		}
	} else if err := found.addGlob(base, path); err != nil {
		return nil, err
	}
	if len(found.files) == 0 {
		return nil, Problem{Cause: full + " has no .yaml, .yml or .json file", Cure: "check the path"}
	}
	return found.files, nil
}

type listing struct {
	files []string
	seen  map[string]bool
}

func (l *listing) addGlob(base, glob string) error {
	// The fixed part is kept out of the pattern, since a folder's name may hold brackets.
	root, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(glob)))
	if root = filepath.FromSlash(root); !filepath.IsAbs(root) {
		root = filepath.Join(base, root)
	}
	matches, err := doublestar.Glob(os.DirFS(root), pattern, doublestar.WithNoFollow())
	if err != nil {
		return Problem{Cause: Quote(glob) + " is not a valid glob", Cure: "close its brackets and braces"}
	}
	slices.SortFunc(matches, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	wantsHidden := strings.Contains("/"+pattern, "/.")
	for _, match := range matches {
		if !wantsHidden && strings.Contains("/"+match, "/.") {
			continue
		}
		if err := l.add(filepath.Join(root, filepath.FromSlash(match)), !strings.HasSuffix(pattern, "*")); err != nil {
			return err
		}
	}
	return nil
}

// add takes a file of any ending only if the user asked for that ending.
func (l *listing) add(path string, anyEnding bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return unplaced(unreadable(path, err))
	}
	if !info.IsDir() {
		if anyEnding || hasManifestEnding(path) {
			return l.addFile(path)
		}
		return nil
	}
	// The separator makes the walk enter a folder that is itself a link.
	root := path + string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := path != root && strings.HasPrefix(entry.Name(), ".")
		switch {
		case err != nil:
			return unplaced(unreadable(path, err))
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || !hasManifestEnding(path):
			return nil
		}
		return l.addFile(path)
	})
}

func (l *listing) addFile(path string) error {
	if l.seen[path] {
		return nil
	}
	if len(l.files) == MaxFiles {
		return Problem{Cause: fmt.Sprintf("the path stands for more than the limit of %d files", MaxFiles), Cure: "name a smaller folder"}
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[path] = true
	l.files = append(l.files, path)
	return nil
}

func hasManifestEnding(path string) bool {
	return slices.Contains(manifestEndings, strings.ToLower(filepath.Ext(path)))
}

func unplaced(p Problem) Problem {
	return Problem{Cause: p.Position.File + ": " + p.Cause, Cure: p.Cure}
}

func suggestPath(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path)) // with no folder there is nothing to suggest
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	if nearest := Nearest(filepath.Base(path), names); nearest != "" && nearest != filepath.Base(path) {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "check the path"
}
