package load

import (
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Manifests makes a scenario of nothing but files that source.Expand has listed. It may have no cluster.
func Manifests(files []string, sets []Set) (*Scenario, error) {
	folder, list := newFolder(nil, ""), source.List()
	folder.bare = true
	for _, file := range files {
		list.Content, folder.listings[file] = append(list.Content, source.String(file)), []string{file}
	}
	const name = "the command line"
	changed, err := draft{tree: g.NewTree(name, source.With(source.Mapping(), list, "manifests"), scenarioShape)}.with(sets)
	if err != nil {
		return nil, err
	}
	return compile(name, changed, folder, nil)
}

// Instead returns the sets that put some steps in place of the timeline and the faults, and play until all has settled.
// The loads of time zero stay, as they are part of the state in which the scenario starts.
func (s *Scenario) Instead(origin string, steps ...*yaml.Node) []Set {
	root := s.draft.tree.Root()
	var kept []*yaml.Node
	for i, entry := range root.Get("timeline").Items() {
		at := entry.Get("at")
		if entry.Get("load").Present() && (at.Present() || i == 0) && at.DurationOr(0)+entry.Get("after").DurationOr(0) == 0 &&
			!entry.Get("when").Present() && !entry.Get("every").Present() {
			kept = append(kept, entry.Node())
		}
	}
	at := api.Position{File: origin}
	sets := []Set{{"timeline", string(source.JSON(source.List(slices.Concat(kept, steps)...))), at}}
	for _, key := range []string{"duration", "faults", "expect"} {
		if root.Get(key).Present() {
			sets = append(sets, Set{key, "null", at})
		}
	}
	return sets
}

// Rewritten is With for sets that a command has made, which are not to blame for the problems in the files that they name.
func (s *Scenario) Rewritten(sets []Set) (*Scenario, error) {
	changed, err := s.draft.with(sets)
	if err != nil {
		return nil, err
	}
	return compile(s.File, changed, s.folder, s.library)
}

// Spell gives a path of the command line as the scenario would have to.
func (s *Scenario) Spell(path string) string {
	if path == source.Stdin || path == "" || filepath.IsAbs(path) || s.folder.base == "." {
		return filepath.ToSlash(path)
	}
	if relative, err := filepath.Rel(s.folder.base, path); err == nil {
		return filepath.ToSlash(relative)
	}
	absolute, _ := filepath.Abs(path) // without a working directory the path is then reported as empty
	return filepath.ToSlash(absolute)
}
