package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync/atomic"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/resultfile"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// CheckOptions say what Check holds scenarios to.
type CheckOptions struct {
	// Settings are made in every scenario. Seed, Seeds and Tolerance overrule each file's own, if they are set.
	Settings  []Setting
	Seed      *uint64
	Seeds     int
	Tolerance *time.Duration
	// NoTrace leaves saved traces out.
	NoTrace bool
	// Update, if set, is called to store each trace that is missing, damaged or different. Calls may overlap.
	Update func(path string, content []byte) error
	// Against is the path of a recording of a real Karmada, which takes the place of the one scenario's saved trace.
	Against string
	// Fit also looks for the timing that brings the scenario nearest to that recording.
	Fit bool
	Batch
}

// Check tests the scenarios in some files, folders and globs against their expectations, under each seed,
// and against their saved traces, under the first. A scenario that cannot be checked does not
// stop the others: see the report's Err.
func Check(ctx context.Context, paths []string, options CheckOptions) (*reports.Checks, error) {
	files, err := findScenarios(ctx, paths)
	if err != nil {
		return nil, err
	}
	c := checker{CheckOptions: options, jobs: make([]checkJob, len(files))}
	if err := c.prepare(ctx, files); err != nil {
		return nil, err
	}
	err = batch.Each(ctx, batch.Options{Parallel: options.Parallel}, len(files), func(i int) error {
		c.jobs[i].err = c.load(ctx, &c.jobs[i], files[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	state, runs := &checks.State{}, 0
	for i := range c.jobs {
		job := &c.jobs[i]
		job.firstRun = runs
		if job.err != nil {
			state.Add(files[i], "").Refuse(0, job.err.Error())
			continue
		}
		job.check = state.Add(files[i], job.scenario.command())
		runs += job.seeds
	}
	if err := batch.Each(ctx, options.Batch, runs, func(number int) error { return c.run(ctx, number) }); err != nil {
		return nil, err
	}
	return sealed.AsShard(sealed.New[reports.Checks](state), shardOf(options.Batch, c.inputs)), nil
}

type checker struct {
	CheckOptions
	recorded source.File
	jobs     []checkJob
}

type checkJob struct {
	scenario  *Scenario
	recording *outcome.Run
	err       error
	// firstRun numbers its first seed among the runs of all scenarios.
	seeds, firstRun int
	check           *checks.File
	// refusedAt is 1 more than the index of some seed that showed bad input. Later seeds need not run.
	refusedAt atomic.Int64
}

func (c *checker) usesTraces() bool { return !c.NoTrace && c.Against == "" }

func (c *checker) prepare(ctx context.Context, files []string) (err error) {
	switch {
	case len(files) == 0:
		return errors.New("there is no scenario to check; name a file or folder")
	case c.Update != nil && !c.usesTraces():
		return errors.New("--update saves traces, which --no-trace and --against leave out; give only one of them")
	case c.Tolerance != nil && !c.usesTraces():
		return errors.New("--tolerance is for saved traces, which --no-trace and --against leave out; give only one of them")
	case c.Tolerance != nil && *c.Tolerance < 0:
		return errors.New("the tolerance is negative; give a time such as 1s")
	case c.Fit && c.Against == "":
		return errors.New("--fit needs a recording to fit to; add --against")
	case c.Against != "" && len(files) > 1:
		return fmt.Errorf("a recording is of one scenario, but there are %d; name its file", len(files))
	case c.Against != "":
		c.recorded, err = source.Host.Read(ctx, c.Against)
		return err
	}
	owners := map[string]string{}
	for _, file := range files {
		path := load.TracePath(file)
		if other, taken := owners[path]; taken && c.usesTraces() {
			return fmt.Errorf("%s and %s would share the saved trace %s; rename one", other, file, path)
		}
		owners[path] = file
	}
	return nil
}

func (c *checker) load(ctx context.Context, job *checkJob, file string) (err error) {
	if file == source.Stdin && c.usesTraces() {
		return errors.New("a scenario on standard input has no place for a saved trace; name a file, or add --no-trace")
	}
	if job.scenario, err = LoadContext(ctx, nil, file, c.Settings...); err != nil {
		return err
	}
	if (c.NoTrace || job.scenario.loaded.NoTrace) && c.Against == "" && len(job.scenario.expectations) == 0 {
		return fmt.Errorf("%s: there is nothing to check; add `expect`, or leave out --no-trace and `trace: false`", file)
	}
	if c.Against != "" {
		if job.recording, err = resultfile.ReadEvidence(c.recorded.Name, c.recorded.Text(), job.scenario.loaded.StatedStart()); err != nil {
			return err
		}
	}
	job.scenario.seed = c.Seed
	job.seeds, err = job.scenario.seeds(c.Seeds, 1)
	return err
}

func (c *checker) tolerance(job *checkJob) time.Duration {
	if c.Tolerance != nil {
		return *c.Tolerance
	}
	return job.scenario.loaded.Tolerance
}

func (c *checker) inputs() []string {
	inputs := []string{fmt.Sprint(c.NoTrace, c.Update != nil, c.Fit), string(c.recorded.Text())}
	for i := range c.jobs {
		if job := &c.jobs[i]; job.err != nil {
			inputs = append(inputs, "refused")
		} else {
			inputs = append(inputs, fmt.Sprintln(job.scenario.loaded.Digest(), job.scenario.Seed(), job.seeds, c.tolerance(job)))
		}
	}
	return inputs
}

func (c *checker) run(ctx context.Context, number int) error {
	job := &c.jobs[sort.Search(len(c.jobs), func(i int) bool { return c.jobs[i].firstRun > number })-1]
	index := number - job.firstRun
	if refused := job.refusedAt.Load(); refused > 0 && int64(index) >= refused {
		return nil
	}
	seed := job.scenario.Seed() + uint64(index)
	result, err := job.scenario.playAndCheck(ctx, model.Options{Seed: seed})
	if err == nil && index == 0 && job.recording != nil {
		err = c.compareRecording(ctx, job)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		job.check.Refuse(seed, err.Error())
		job.refusedAt.CompareAndSwap(0, int64(index)+1)
		return nil
	}
	job.check.Add(result)
	if index > 0 || !c.usesTraces() || job.scenario.loaded.NoTrace {
		return nil
	}
	return job.check.CompareTrace(result.Trace, load.TracePath(job.scenario.loaded.File), c.tolerance(job), c.Update)
}

func (c *checker) compareRecording(ctx context.Context, job *checkJob) error {
	vary := func(changes []checks.Change) (checks.Player, error) {
		varied, err := job.scenario.with(ctx, load.Variant{Settings: settingsOf(changes)})
		return func(seed uint64) (*trace.Trace, error) { return varied.play(ctx, model.Options{Seed: seed}) }, err
	}
	play, err := vary(nil)
	if err == nil {
		err = job.check.CompareRecording(c.Against, job.recording, play)
	}
	if err == nil && c.Fit {
		job.check.Recording.Fit, err = checks.FitTiming(job.recording, vary)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.Against, err)
	}
	if fit := job.check.Recording.Fit; fit != nil && len(fit.Changes) > 0 {
		fit.Command = job.scenario.commandWith("check", settingsOf(fit.Changes), "--against", c.Against)
	}
	return nil
}

func settingsOf(changes []checks.Change) (settings []Setting) {
	for _, change := range changes {
		settings = append(settings, Setting(change))
	}
	return settings
}

// findScenarios lists each scenario once. A file that is named is taken for one, while a folder or glob
// may hold other files too, but must hold a scenario.
func findScenarios(ctx context.Context, paths []string) ([]string, error) {
	var all []string
	var problems source.Problems
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := source.Host.List(ctx, "", path)
		if err != nil {
			problems.Include(api.Position{}, err)
			continue
		}
		if info, err := source.Host.Stat(path); path != source.Stdin && (err != nil || info.IsDir()) {
			found = slices.DeleteFunc(found, func(file string) bool { return !load.IsScenario(ctx, file) })
		}
		if len(found) == 0 {
			problems.Add(api.Position{File: path}, "there is no scenario here", "name a file or folder with one; a scenario has keys such as clusters, manifests and timeline")
		}
		for _, file := range found {
			if !seen[absolute(file)] {
				all = append(all, file)
			}
			seen[absolute(file)] = true
		}
	}
	return all, cmp.Or(ctx.Err(), problems.Err())
}
