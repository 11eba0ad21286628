package source

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var manifestEndings = []string{".yaml", ".yml", ".json"}

// List gives the files that a file, folder or glob stands for, in the order of kubectl apply --recursive.
// A relative path starts at base. Its error is a Problem with no position, for Problems.Include to place.
func (f FS) List(ctx context.Context, base, path string) ([]string, error) {
	paths, _, err := f.Survey(ctx, base, path)
	return paths, err
}

// Survey is List, and also gives the linked folders and gzipped manifests that were left out.
func (f FS) Survey(ctx context.Context, base, path string) (paths, leftOut []string, err error) {
	full := f.Resolve(base, path)
	switch {
	case full == Stdin:
		return []string{Stdin}, nil, nil
	case path == "":
		return nil, nil, Problem{Cause: "the path is empty", Cure: "name a file, folder or glob"}
	case strings.Contains(path, "://"):
		return nil, nil, Problem{Cause: Quote(path) + " is a URL", Cure: "download it and name the file"}
	}
	found := listing{FS: f, seen: map[string]bool{}}
	_, err = f.Stat(full)
	if err != nil && strings.ContainsAny(path, "*?[{") {
		err = found.addGlob(ctx, base, path)
	} else {
		err = found.add(ctx, full, true)
	}
	if err != nil {
		return nil, nil, err
	}
	if len(found.paths) == 0 {
		return nil, found.leftOut, Problem{Cause: oneLine(full) + " has no .yaml, .yml or .json file", Cure: "check the path"}
	}
	return found.paths, found.leftOut, nil
}

type listing struct {
	FS
	paths, leftOut []string
	seen           map[string]bool
}

func (l *listing) addGlob(ctx context.Context, base, glob string) error {
	// The fixed part is kept out of the pattern, since a folder's name may hold brackets.
	root, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(glob)))
	root = l.Resolve(base, root+"/")
	if alternatives(pattern) > maxAlternatives {
		return Problem{Cause: fmt.Sprintf("the braces of %s stand for more than the limit of %d globs", Quote(glob), maxAlternatives), Cure: "use * in their place"}
	}
	matches, err := doublestar.Glob(subFS{l.files, root}, pattern, doublestar.WithNoFollow())
	if err != nil {
		return Problem{Cause: Quote(glob) + " is not a valid glob", Cure: "close its brackets and braces"}
	}
	slices.SortFunc(matches, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	wantsHidden := strings.Contains("/"+pattern, "/.")
	anyEnding := !strings.HasSuffix(pattern, "*")
	for _, match := range matches {
		if !wantsHidden && strings.Contains("/"+match, "/.") {
			continue
		}
		if err := l.add(ctx, filepath.Join(root, match), anyEnding); err != nil {
			return err
		}
	}
	return nil
}

// alternatives counts the globs that a pattern's braces stand for, up to just past the limit.
func alternatives(pattern string) int {
	// Within a pair of braces, done counts the globs before the last comma and current those after it.
	type group struct{ done, current int }
	open := []group{{0, 1}}
	for _, r := range pattern {
		switch last := len(open) - 1; {
		case r == '{':
			open = append(open, group{0, 1})
		case r == ',' && last > 0:
			open[last] = group{open[last].done + open[last].current, 1}
		case r == '}' && last > 0:
			open[last-1].current *= open[last].done + open[last].current
			if open = open[:last]; open[last-1].current > maxAlternatives {
				return open[last-1].current
			}
		}
	}
	return open[0].current
}

// add takes a file, or those in a folder. Only the first may have any ending.
func (l *listing) add(ctx context.Context, root string, anyEnding bool) error {
	return fs.WalkDir(l.files, root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			problem := l.unreadable(path, err)
			return Problem{Cause: oneLine(path) + ": " + problem.Cause, Cure: problem.Cure}
		}
		hidden := path != root && strings.HasPrefix(entry.Name(), ".")
		wanted := path == root && anyEnding || hasManifestEnding(path)
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || l.seen[path]:
		case !wanted:
			if l.mayHoldManifests(path, entry) {
				l.leftOut = append(l.leftOut, filepath.FromSlash(path))
			}
		case len(l.paths) == MaxFiles:
			return Problem{Cause: fmt.Sprintf("the path stands for more than the limit of %d files", MaxFiles), Cure: "name a smaller folder"}
		default:
			l.seen[path] = true
			l.paths = append(l.paths, filepath.FromSlash(path))
		}
		return ctx.Err()
	})
}

func hasManifestEnding(path string) bool {
	return slices.Contains(manifestEndings, strings.ToLower(filepath.Ext(path)))
}

func (l *listing) mayHoldManifests(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink != 0 {
		if info, err := l.Stat(path); err == nil && info.IsDir() {
			return true
		}
	}
	return hasManifestEnding(strings.TrimSuffix(path, ".gz"))
}
