// Package load turns a scenario file into the world that the model plays.
package load

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/scenario/trap"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Scenario is a checked scenario. It never changes, and any number of runs may share it.
type Scenario struct {
	// File is the scenario's name in messages.
	File  string
	World *api.World
	Seed  uint64
	// Seeds is 0 if the file does not say.
	Seeds    int
	Variants []Variant
	// Warnings are those of loading, less the silenced ones.
	Warnings []trace.Warning
	Silenced []string
	// Analysis knows what the settings rule out.
	Analysis *trap.Analysis
	// Expect and Objectives are as written, or nil. A node that a Setting put in has no line.
	Expect, Objectives *yaml.Node
	Waivers            []Waiver
	// Explore has zero for a bound that the file does not give.
	Explore   Bounds
	Tolerance time.Duration
	NoTrace   bool
	// Settings lists what has been changed since the file was read.
	Settings []Setting

	traffic map[string]trace.Traffic

	edited editedTree
	files  []source.File
	folder *folder
	cache  *objectCache
}

// File reads a scenario, and the files that it names.
func File(ctx context.Context, files source.FS, path string, settings []Setting) (*Scenario, error) {
	file, err := files.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	return read(ctx, files, file, Variant{Settings: settings})
}

// Bytes reads a scenario as if it were the file of that name.
func Bytes(ctx context.Context, name string, data []byte, settings []Setting) (*Scenario, error) {
	file, err := source.FromBytes(name, data)
	if err != nil {
		return nil, err
	}
	return read(ctx, source.Host, file, Variant{Settings: settings})
}

// With returns the scenario with some values changed. It reads no file twice,
// and keeps the objects unless the change bears on them.
func (s *Scenario) With(ctx context.Context, variant Variant) (*Scenario, error) {
	if len(variant.Settings) == 0 {
		return s, nil
	}
	changed, err := s.edited.with(variant)
	if err != nil {
		return nil, err
	}
	// Were each variant to read the list of them all, their cost would be quadratic.
	compiled, sameVariants := changed, changed.tree.Root().Get("variants").Node() == s.edited.tree.Root().Get("variants").Node()
	if sameVariants {
		compiled = changed.withoutVariants()
	}
	varied, err := compile(ctx, s.File, compiled, s.folder, s.cache)
	if err == nil && sameVariants {
		varied.edited, varied.Variants = changed, s.Variants
	}
	if err != nil && !variant.generated {
		return nil, cmp.Or(ctx.Err(), variant.blame(err, nil))
	}
	return varied, err
}

// PullsCharts reports whether the scenario was loaded with leave to pull charts.
func (s *Scenario) PullsCharts() bool { return s.folder.renderer.Pulls() }

// Files returns the manifests and traces that the scenario names, and all that its sources read, in order of their names.
func (s *Scenario) Files() []source.File { return slices.Clone(s.files) }

// StatedStart returns the wall-clock time of time zero, or the zero time if the scenario does not state it.
func (s *Scenario) StatedStart() time.Time {
	if !s.edited.tree.Root().Get("start").Present() {
		return time.Time{}
	}
	return s.World.Start
}

// Unsilenced returns the warnings that the scenario has not silenced, each only once.
func (s *Scenario) Unsilenced(warnings []trace.Warning) (kept []trace.Warning) {
	for _, warning := range warnings {
		if !slices.Contains(s.Silenced, warning.Code) {
			kept = append(kept, warning)
		}
	}
	return source.Distinct(kept)
}

// UnknownCodes warns of the codes to be silenced that no warning has. That is no error, as a later sim may have them.
func UnknownCodes(place string, silenced []string) (warnings []trace.Warning) {
	for _, code := range silenced {
		if !slices.Contains(warn.Names(), code) {
			cure := source.DidYouMean(code, warn.Names(), "the code of a warning is in brackets at its end")
			warnings = append(warnings, warn.UnknownCode.With(place+": no warning has the code "+source.Quote(code)+"; "+cure))
		}
	}
	return warnings
}

func read(ctx context.Context, files source.FS, file source.File, variant Variant) (*Scenario, error) {
	root, err := onlyDocument(ctx, file)
	if err != nil {
		return nil, err
	}
	asWritten, err := editedTree{tree: grammar.NewTree(file.Name, root, Shape), piped: piped(file.Name, root)}.withOwnEdits()
	if err != nil {
		return nil, err
	}
	changed, err := asWritten.with(variant)
	if err != nil {
		return nil, err
	}
	base := filepath.FromSlash(source.Text(root, "folder"))
	if !filepath.IsAbs(base) {
		base = filepath.Join(filepath.Dir(file.Name), base)
	}
	folder := newFolder(ctx, files, file, base)
	s, err := compile(ctx, file.Name, changed, folder, nil)
	if err != nil {
		if plain := withFoldersAsFiles(ctx, changed, folder, err); plain != nil {
			return plain, nil
		}
	}
	if err != nil && len(variant.Settings) > 0 {
		_, without := compile(ctx, file.Name, asWritten, folder, nil)
		return nil, cmp.Or(ctx.Err(), variant.blame(err, without))
	}
	return s, err
}

// onlyDocument refuses a file whose keys it would be no use to check one by one.
func onlyDocument(ctx context.Context, file source.File) (*yaml.Node, error) {
	roots, err := file.Documents(ctx)
	if err != nil {
		return nil, err
	}
	refuse := func(line int, cause, cure string) (*yaml.Node, error) {
		return nil, source.Problems{{Position: api.Position{File: file.Name, Line: line}, Cause: cause, Cure: cure}}
	}
	if len(roots) == 0 {
		return refuse(1, "the scenario is empty", "give it clusters and manifests; `sim examples` lists some to start from")
	}
	root := roots[0]
	version := source.Field(root, "formatVersion")
	switch stated, _ := strconv.ParseFloat(source.Text(version), 64); {
	case root.Kind != yaml.MappingNode:
		return refuse(root.Line, "this is not a scenario", "a scenario is a mapping with keys such as clusters, manifests and timeline")
	case stated >= formatVersion+1:
		return refuse(version.Line, fmt.Sprintf("formatVersion %s is newer than %d, the newest that this program reads", version.Value, formatVersion), "upgrade sim")
	case source.Field(root, "apiVersion") != nil && source.Field(root, "kind") != nil:
		return refuse(root.Line, "this is a manifest, not a scenario", "`sim init "+file.Name+"` writes a scenario around it")
	case len(roots) > 1:
		return refuse(roots[1].Line, "a second document starts here, but a scenario is only one", "list objects under manifests, inline or by their file")
	}
	return root, nil
}

// mapped returns nil for no items.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
