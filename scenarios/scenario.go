// Package scenarios loads scenario files and plays them on the model of Karmada.
//
// A Scenario is checked and compiled once. It never changes, so any number of goroutines may run it,
// and the methods that vary it return a new one.
package scenarios

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/scenario/expect"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
)

// Scenario is a fleet, what runs on it and what happens to it.
type Scenario struct {
	loaded       *load.Scenario
	expectations []outcome.Claim
	objectives   []outcome.Objective
	extensions   []extension.Extension
	only         outcome.Only
	// seed and events are nil until WithSeed and WithEvents overrule the defaults.
	seed    *uint64
	events  *bool
	noCures bool
	// revision and export are the Git revision that it was read from, and the folder in which that lay.
	revision, export string
	// ctx is that of the methods which take none.
	ctx context.Context
}

// Setting changes one value of a scenario, as --set does. Its Path names any value, set or not,
// such as karmada.version or clusters.member1.podStartup, and its Value is YAML.
type Setting = load.Setting

// Load reads a scenario from a file or, for "-", from standard input. The settings are made before it is checked.
// The error lists every fault found, one to a line, each with its file and line.
func Load(path string, settings ...Setting) (*Scenario, error) {
	return LoadContext(context.Background(), nil, path, settings...)
}

// LoadFS is Load for a scenario that is in a file system, along with the files that it names.
func LoadFS(files fs.FS, path string, settings ...Setting) (*Scenario, error) {
	return LoadContext(context.Background(), files, path, settings...)
}

// LoadContext is LoadFS or, if files is nil, Load. When the context ends it stops, with the context's error.
func LoadContext(ctx context.Context, files fs.FS, path string, settings ...Setting) (*Scenario, error) {
	from := source.Host
	if files != nil {
		from = source.NewFS(files)
	}
	return newScenario(load.File(ctx, from, path, settings))
}

// Parse is Load for text in memory, which is read as if it were the file at path.
func Parse(path string, text []byte, settings ...Setting) (*Scenario, error) {
	return newScenario(load.Bytes(context.Background(), path, text, settings))
}

// AllowChartPulls returns a context under which Helm may pull the charts that no folder is mapped for.
// Without it, loading uses no network.
func AllowChartPulls(ctx context.Context) context.Context { return render.AllowPulling(ctx) }

// Schema returns the JSON Schema of a scenario file.
func Schema() []byte { return load.Schema() }

func newScenario(loaded *load.Scenario, err error) (*Scenario, error) {
	if err != nil {
		return nil, err
	}
	expectations, err := expect.Parse(loaded.File, loaded.Expect)
	objectives, unread := expect.ParseObjectives(loaded.File, loaded.Objectives)
	if err := errors.Join(err, unread); err != nil {
		return nil, err
	}
	return &Scenario{loaded: loaded, expectations: expectations, objectives: objectives, ctx: context.Background()}, nil
}

// Name returns the scenario's name.
func (s *Scenario) Name() string { return s.loaded.World.Name }

// Warnings returns the warnings that are known without a run. A result has them too.
func (s *Scenario) Warnings() []trace.Warning { return slices.Clone(s.loaded.Warnings) }

// Seed returns the seed that Run uses.
func (s *Scenario) Seed() uint64 {
	if s.seed != nil {
		return *s.seed
	}
	return s.loaded.Seed
}

// Set returns the scenario with one Setting made. It reads no file a second time.
func (s *Scenario) Set(path, value string) (*Scenario, error) {
	return s.with(s.ctx, load.Variant{Settings: []Setting{{Path: path, Value: value}}})
}

func (s *Scenario) with(ctx context.Context, variant load.Variant) (*Scenario, error) {
	changed, err := newScenario(s.loaded.With(ctx, variant))
	if err != nil {
		return nil, err
	}
	changed.revision, changed.export = s.revision, s.export
	changed.seed, changed.events, changed.ctx = s.seed, s.events, s.ctx
	changed.extensions, changed.only, changed.noCures = s.extensions, s.only, s.noCures
	return changed, nil
}

// WithSeed returns the scenario with a seed in place of the file's. It costs next to nothing.
func (s *Scenario) WithSeed(seed uint64) *Scenario {
	changed := *s
	changed.seed = &seed
	return &changed
}

// WithContext returns a scenario whose Run, Explain, Replay and Set stop when the context ends, with its error.
// The studies go by the context that they are given.
func (s *Scenario) WithContext(ctx context.Context) *Scenario {
	changed := *s
	changed.ctx = ctx
	return &changed
}
