package outcome

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

func judgeFigure(run *Run, _ *series.Reader, claim *Claim, of subject) (finding, error) {
	test := &claim.Tests[0]
	f, known := figure.Named(test.Name)
	if !known || of.workload == trace.None || len(claim.Tests) > 1 {
		return finding{}, fmt.Errorf("%q is not one figure; a series needs a time", test.Name)
	}
	return testFigure(run, f, test, of.workload), nil
}

func testFigure(run *Run, f figure.Figure, test *series.Test, workload int) finding {
	value := f.Of(&run.Figures.Workloads[workload])
	found := finding{ok: series.Accepts(test, value), actual: "null (never)", at: trace.None}
	if found.ok && run.Terse {
		return found
	}
	if !figure.Never(value) {
		found.actual = words.Number(value)
		// Milliseconds are enough, unless the verdict turns on less.
		if short := math.Round(value*1e3) / 1e3; f.Unit != figure.Share && series.Accepts(test, short) == found.ok {
			found.actual = words.Number(short)
		}
	}
	if !found.ok && f.Onset != nil {
		found.at = f.Onset(run.Trace, &run.Workloads[workload], value)
	}
	if found.at != trace.None {
		found.actual += ", first at " + clock(found.at)
	}
	return found
}

// checkMeasured refuses a figure that none of the subjects can have, since a limit on it could never fail.
func checkMeasured(run *Run, claim *Claim, subjects []subject) error {
	f, _ := figure.Named(claim.Tests[0].Name)
	if f.Needs == nil {
		return nil
	}
	lacking := slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return f.Needs.Met(run.Trace, &run.Figures, s.workload) })
	switch {
	case len(lacking) == len(subjects):
		return fmt.Errorf("%s is measured only for a workload with %s", f.Name, f.Needs.Text)
	case len(lacking) > 0 && f.Needs.OfEach && claim.Workload+claim.Selector != "":
		return fmt.Errorf("%s has no %s, which is measured only for a workload with %s", lacking[0].label(run), f.Name, f.Needs.Text)
	}
	return nil
}

func clock(at time.Duration) string { return words.Exact(at.Round(time.Millisecond)) }

// NoWorse returns a broken verdict for each workload with a figure that has regressed from the undisturbed run.
func NoWorse(run, undisturbed *Run) (verdicts []Expectation) {
	names := sync.OnceValue(run.ShortNames)
	for i := range run.Workloads {
		name, twin := run.Workloads[i].Name, i
		if i >= len(undisturbed.Workloads) || undisturbed.Workloads[i].Name != name {
			twin = slices.IndexFunc(undisturbed.Workloads, func(w trace.Workload) bool { return w.Name == name })
		}
		if twin < 0 {
			continue
		}
		is, was := &run.Figures.Workloads[i], &undisturbed.Figures.Workloads[twin]
		for _, f := range figure.All {
			if f.Regressed == nil || !f.Regressed(f.Of(is), f.Of(was)) {
				continue
			}
			found := testFigure(run, f, &series.Test{Operator: "<=", Number: f.Of(was)}, i)
			verdicts = append(verdicts, Expectation{
				Expect: fmt.Sprintf("%s: %s <= %v, as with no delay", names()[i], f.Name, f.Of(was)),
				Actual: found.actual, Subject: name, Seconds: found.seconds(),
			})
			break
		}
	}
	return verdicts
}

func judgeSeries(run *Run, reader *series.Reader, claim *Claim, of subject) (finding, error) {
	if last := max(claim.From, claim.Until); last > run.Duration && !run.Settled {
		return finding{}, fmt.Errorf("the run ends unsettled at %s, so it cannot show what holds at %s; lengthen its duration",
			clock(run.Duration), clock(last))
	}
	predicates := make([]*series.Predicate, len(claim.Tests))
	for i, test := range claim.Tests {
		if err := checkClusters(run, &test); err != nil {
			return finding{}, err
		}
		predicates[i] = reader.Bind(test, of.workload, of.cluster)
		if predicates[i] == nil {
			return finding{}, fmt.Errorf("%s has no series %q", of.name(run), test.Name)
		}
	}
	findingAt := func(at time.Duration) finding {
		if run.Terse && series.AllHold(predicates, at) {
			return finding{ok: true, at: at}
		}
		shown := make([]string, len(predicates))
		for i, predicate := range predicates {
			shown[i] = predicate.Show(at)
			if len(predicates) > 1 {
				shown[i] = claim.Tests[i].Name + " " + shown[i]
			}
		}
		return finding{ok: series.AllHold(predicates, at), actual: strings.Join(shown, ", ") + " at " + clock(at), at: at}
	}
	switch claim.When {
	case "at":
		return findingAt(claim.From), nil
	case "end":
		return findingAt(run.Duration), nil
	case "always", "eventually":
		// One moment settles either: the first that breaks "always", or the first that meets "eventually".
		sought, until := claim.When == "eventually", cmp.Or(claim.Until, max(run.Duration, claim.From))
		for _, at := range series.Turns(predicates, claim.From, until) {
			if series.AllHold(predicates, at) == sought {
				return findingAt(at), nil
			}
		}
		if !sought {
			return finding{ok: true, actual: "holds throughout"}, nil
		}
		return finding{actual: "never; " + findingAt(until).actual, at: until}, nil
	}
	return finding{}, fmt.Errorf("%q is no time; use at, end, always or eventually", claim.When)
}

// checkClusters refuses a misspelt cluster, which would otherwise read as a broken expectation.
func checkClusters(run *Run, test *series.Test) error {
	for _, name := range series.ClustersIn(test) {
		if slices.ContainsFunc(run.Clusters, func(c trace.Cluster) bool { return c.Name == name }) {
			continue
		}
		if _, err := run.MatchClusters(name); err != nil {
			return err
		}
		return fmt.Errorf("%q is a glob, but a value names its clusters in full; put the glob under the key cluster", name)
	}
	return nil
}
