package reports

import (
	"time"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// The ways to fill a report by hand: what to expect of a run, what a scenario's settings rule out,
// and the subjects of a drill, a preview and an exploration.
//
// Deprecated: Package scenarios fills reports.
//
//nolint:revive // each is documented where it is declared
type (
	Expectation = outcome.Claim
	Test        = series.Test
	Settings    = explain.Settings
	Loss        = study.Loss
	Change      = study.Change
	Search      = study.Search
)

// Part says how much of a study a report holds. That of a shard is written only as JSON, for Merge.
//
// Deprecated: Set Shard in scenarios.Batch.
type Part struct {
	Shard Shard
	// Study is a digest of the inputs, which all shards must share.
	Study string
}

func (p Part) header() tally.ShardHeader {
	return tally.ShardHeader{Index: p.Shard.Index, Count: p.Shard.Count, Study: p.Study}
}

// Expect adds a verdict on each expectation. It is an error if the run cannot decide one.
//
// Deprecated: Write `expect` in the scenario.
func (r *Result) Expect(expectations []Expectation) error {
	return sealed.State(r).Expect(expectations)
}

// ExpectNoWorseThan adds a broken verdict for each workload with downtime or excess churn that the other run lacks.
//
// Deprecated: Use Scenario.Explore.
func (r *Result) ExpectNoWorseThan(undisturbed *Result) {
	run := sealed.State(r)
	run.Expectations = append(run.Expectations, outcome.NoWorse(run, sealed.State(undisturbed))...)
}

// Explain accounts for a workload up to a time. The run needs its events, and the scheduler's decisions for that workload.
//
// Deprecated: Use Scenario.Explain.
func (r *Result) Explain(workload string, at time.Duration, settings Settings) (*Explanation, error) {
	account, err := explain.AccountFor(sealed.State(r), workload, at, settings)
	if err != nil {
		return nil, err
	}
	return sealed.New[Explanation](account), nil
}

// NewComparison starts one whose baseline is the first of at least one variant.
//
// Deprecated: Use Scenario.Compare.
func NewComparison(part Part, scenario string, firstSeed uint64, variants []Variant) *Comparison {
	return sealed.AsShard(sealed.New[Comparison](study.NewComparison(scenario, firstSeed, variants)), part.header())
}

// Add takes the runs of all variants under one seed. It is safe for concurrent use.
//
// Deprecated: Use Scenario.Compare.
func (c *Comparison) Add(results []*Result) {
	for i, result := range results {
		sealed.State(c).Add(i, sealed.State(result), &sealed.State(results[0]).Figures.Totals)
	}
}

// NewDrill starts a drill in which no loss has been played.
//
// Deprecated: Use Scenario.Drill.
func NewDrill(part Part, scenario, karmada string, seed uint64, losses []Loss) *Drill {
	return sealed.AsShard(sealed.New[Drill](study.NewDrill(scenario, karmada, seed, losses)), part.header())
}

// Add takes the run, with its events, whose last step is the loss with this index. It is safe for concurrent use.
//
// Deprecated: Use Scenario.Drill.
func (d *Drill) Add(loss int, result *Result, settings Settings) {
	sealed.State(d).Add(loss, sealed.State(result), settings)
}

// NewPreview starts from a run without the change.
//
// Deprecated: Use Scenario.Preview.
func NewPreview(change Change, undisturbed *trace.Trace) *Preview {
	return sealed.New[Preview](study.NewPreview(change, undisturbed))
}

// Add takes a run, with its events, whose first step after time zero begins the change. It is safe for concurrent use.
//
// Deprecated: Use Scenario.Preview.
func (p *Preview) Add(result *Result, settings Settings) {
	sealed.State(p).Add(sealed.State(result), settings)
}

// NewExploration starts one in which nothing has broken.
//
// Deprecated: Use Scenario.Explore.
func NewExploration(part Part, search Search) *Exploration {
	e := sealed.New[Exploration](study.NewExploration(search))
	e.ReplayPath = study.ReplayPath(search.Scenario)
	return sealed.AsShard(e, part.header())
}

// Fail records the try that broke an expectation: its run, with events, and the JSON that repeats it.
//
// Deprecated: Use Scenario.Explore.
func (e *Exploration) Fail(try int, result *Result, replay []byte) {
	sealed.State(e).Fail(try, sealed.State(result), replay)
}

// NewChecks starts a report without scenarios.
//
// Deprecated: Use scenarios.Check.
func NewChecks(part Part) *Checks {
	return sealed.AsShard(sealed.New[Checks](&checks.State{}), part.header())
}

// Add adds a scenario, by its path and the command that plays it.
//
// Deprecated: Use scenarios.Check.
func (c *Checks) Add(path, command string) Check { return Check{sealed.State(c).Add(path, command)} }

// Check is the part of Checks that is about one scenario. Its methods may be called concurrently.
//
// Deprecated: Use scenarios.Check.
type Check struct{ file *checks.File }

// AddRun counts the verdicts of one run.
func (c Check) AddRun(result *Result) { c.file.Add(sealed.State(result)) }

// AddError records bad input that showed under a seed, or under 0 before any run.
func (c Check) AddError(seed uint64, err error) { c.file.Refuse(seed, err.Error()) }

// AddTrace holds a run against the trace saved at a path. If save is not nil, it is called
// for a trace that is missing, damaged or different, and its error is returned.
func (c Check) AddTrace(result *Result, path string, tolerance time.Duration, save func(path string, content []byte) error) error {
	return c.file.CompareTrace(result.Trace(), path, tolerance, save)
}

// AddAgreement records how well the scenario matches the recording at a path.
func (c Check) AddAgreement(path string, found Agreement) { c.file.AddAgreement(path, found) }
