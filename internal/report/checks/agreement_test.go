package checks

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/model/trace"
)

func runOf(workloads ...trace.Workload) *trace.Trace {
	return &trace.Trace{Duration: 5 * time.Minute, Clusters: tracetest.Clusters(2), Workloads: workloads}
}

func movedAt(seconds float64) *trace.Trace { return runOf(tracetest.Moved("web", 0, 1, seconds)) }

func compare(t *testing.T, recording *trace.Trace, play func(seed uint64) *trace.Trace) Agreement {
	t.Helper()
	found, _, err := Against(outcome.Measure(recording), func(seed uint64) (*trace.Trace, error) { return play(seed), nil })
	require.NoError(t, err)
	return found
}

func always(run *trace.Trace) func(uint64) *trace.Trace {
	return func(uint64) *trace.Trace { return run }
}

func TestTimesMayDifferByTheSlack(t *testing.T) {
	assert.Equal(t, Agreement{Subjects: 3, Reproduced: 3, Seeds: 20, DowntimeErrors: []float64{4}}, compare(t, movedAt(60.9), always(movedAt(64.9))))

	late := compare(t, movedAt(60), always(movedAt(64.5)))
	assert.Equal(t, []string{"Deployment/default/web: evicting near 60.0s is {member1} only in the recording (seed 1 agrees for longest)"}, late.Disagreements)
	assert.Equal(t, []int{2, 200}, []int{late.Reproduced, late.Seeds})
}

func TestOneSeedIsEnoughButScatterShowsInTheError(t *testing.T) {
	found := compare(t, movedAt(60), func(seed uint64) *trace.Trace {
		if seed == 37 {
			return movedAt(60)
		}
		return movedAt(90)
	})
	assert.Empty(t, found.Disagreements)
	assert.Equal(t, 37, found.Seeds)
	assert.InDeltaSlice(t, []float64{30}, found.DowntimeErrors, 1e-6)
}

func detour(name string, seconds float64) trace.Workload {
	w := tracetest.Steady(name, 0, 2)
	if seconds > 0 {
		w.Deployed = append(w.Deployed, tracetest.Set(10, 0, 4), tracetest.Set(10+seconds, 0, 2))
	}
	return w
}

func TestOnlyLastingValuesMustMatchOnEitherSide(t *testing.T) {
	steady := runOf(detour("web", 0))
	assert.Empty(t, compare(t, steady, always(runOf(detour("web", 2.9)))).Disagreements)
	assert.Contains(t, compare(t, steady, always(runOf(detour("web", 3)))).Disagreements[0], "deployed near 10.0s is {member1: 4} only in the simulation")
	assert.Contains(t, compare(t, runOf(detour("web", 3)), always(steady)).Disagreements[0], "only in the recording")
}

func TestBriefRacesMustBeAsFrequent(t *testing.T) {
	racing := func(racers, all int) *trace.Trace {
		run := runOf()
		for i := range all {
			run.Workloads = append(run.Workloads, detour(fmt.Sprint("web-", i), 0.01*float64(max(racers-i, 0))))
		}
		return run
	}
	assert.Empty(t, compare(t, racing(9, 10), always(racing(8, 10))).Disagreements)
	assert.Empty(t, compare(t, racing(4, 4), always(racing(0, 4))).Disagreements, "too few to tell")
	assert.Equal(t, []string{"Deployment/default/web*: 90% have excess churn in deployed in the recording, and 60% to 60% in the simulation"},
		compare(t, racing(9, 10), always(racing(6, 10))).Disagreements)
}

func TestSubjectsAreMatchedByName(t *testing.T) {
	reordered := runOf(tracetest.Moved("web", 1, 0, 60))
	slices.Reverse(reordered.Clusters)
	assert.Empty(t, compare(t, movedAt(60), always(reordered)).Disagreements)
	assert.Equal(t, []string{"Deployment/default/web: is in the recording and not in the scenario"}, compare(t, movedAt(60), always(runOf())).Disagreements)
}

func TestWhatCannotBeComparedIsAnError(t *testing.T) {
	short := movedAt(60)
	short.Duration = time.Minute
	_, _, err := Against(outcome.Measure(movedAt(60)), func(uint64) (*trace.Trace, error) { return short, nil })
	require.ErrorContains(t, err, "the scenario ends after 1m and the recording after 5m")
	_, _, err = Against(outcome.Measure(&trace.Trace{}), nil)
	require.ErrorContains(t, err, "no workload or cluster")
	_, _, err = Against(outcome.Measure(short), func(uint64) (*trace.Trace, error) { return nil, errors.ErrUnsupported })
	require.ErrorIs(t, err, errors.ErrUnsupported)
}
