package load

import (
	"context"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Manifests makes a scenario of nothing but files that source.Host has listed, and sources. It may have no cluster.
// The renderer starts at the working directory.
func Manifests(ctx context.Context, renderer *render.Renderer, files []string, sources []render.Spec, settings []Setting) (*Scenario, error) {
	folder := newFolder(ctx, source.Host, source.File{}, ".")
	folder.renderer = renderer
	list := source.List()
	for _, file := range files {
		list.Content = append(list.Content, source.String(file))
		folder.listings[file] = []string{file}
	}
	for _, spec := range sources {
		list.Content = append(list.Content, source.FromJSON(spec.JSON()))
	}
	const name = "the command line"
	bare := editedTree{tree: g.NewTree(name, source.With(source.Mapping(), list, "manifests"), Shape)}
	changed, err := bare.with(Variant{Settings: settings})
	if err != nil {
		return nil, err
	}
	return compile(ctx, name, changed, folder, nil)
}

// VariantWithSteps returns the variant that has some steps in place of the timeline and the faults, and plays until all has settled.
// The loads of time zero stay, as they are part of the state in which the scenario starts.
func (s *Scenario) VariantWithSteps(origin string, steps ...*yaml.Node) Variant {
	root := s.edited.tree.Root()
	var kept []*yaml.Node
	for i, entry := range root.Get("timeline").Items() {
		at := entry.Get("at")
		if entry.Get("load").Present() && (at.Present() || i == 0) && at.DurationOr(0)+entry.Get("after").DurationOr(0) == 0 &&
			!entry.Get("when").Present() && !entry.Get("every").Present() {
			kept = append(kept, entry.Node())
		}
	}
	at := api.Position{File: origin}
	variant := Variant{generated: true}
	variant.add("timeline", string(source.JSON(source.List(slices.Concat(kept, steps)...))), at)
	for _, key := range []string{"duration", "faults", "expect"} {
		if root.Get(key).Present() {
			variant.add(key, "null", at)
		}
	}
	return variant
}

// RelativePath gives a path of the command line as the scenario would have to.
func (s *Scenario) RelativePath(path string) string {
	if path == source.Stdin || path == "" || filepath.IsAbs(path) || s.folder.base == "." {
		return filepath.ToSlash(path)
	}
	if relative, err := filepath.Rel(s.folder.base, path); err == nil {
		return filepath.ToSlash(relative)
	}
	absolute, _ := filepath.Abs(path) // without a working directory the path is then reported as empty
	return filepath.ToSlash(absolute)
}

// WarnOfAnyLoss adds the traps that spring only when a cluster is lost, though the steps lose none.
func (s *Scenario) WarnOfAnyLoss() {
	analysis := *s.Analysis
	analysis.LosesAny = true
	s.Warnings = source.Distinct(slices.Concat(s.Warnings, s.Unsilenced(analysis.Warnings())))
}
