package outcome

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

func judgeFigure(run *Run, claim *Claim, of subject) (finding, error) {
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
func checkMeasured(run *Run, name string, subjects []subject) error {
	f, _ := figure.Named(name)
	if f.Needs == nil || slices.ContainsFunc(subjects, func(s subject) bool { return f.Needs.Met(run.Trace, &run.Figures, s.workload) }) {
		return nil
	}
	return fmt.Errorf("%s is measured only for a workload with %s", name, f.Needs.Text)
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
