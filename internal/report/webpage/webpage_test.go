package webpage

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/internal/testsize"
)

const mailable = 10_000_000

func TestWidestFleetCanBeMailed(t *testing.T) {
	const most = 10_000
	workloads := testsize.Pick(most/8, most)
	var page bytes.Buffer
	require.NoError(t, WriteRun(&page, outcome.Measure(tracetest.WideFleet(workloads, 100))))
	assert.Less(t, page.Len()*most/workloads, mailable)
	assert.False(t, bytes.Contains(page.Bytes(), []byte("that fared best are left out")))
}

func TestLargestDrillCanBeMailed(t *testing.T) {
	matrix := &study.Matrix{Losses: make([]study.Trial, 10)}
	for i := range 10_000 {
		name := fmt.Sprint("app-", i)
		matrix.Workloads = append(matrix.Workloads, study.Workload{Workload: name, Name: name})
		for j := range matrix.Losses {
			why := []string{fmt.Sprintf("%s %d %0300d", name, j, 0)}
			matrix.Losses[j].Impacts = append(matrix.Losses[j].Impacts, study.Impact{Workload: name, Outcome: study.Never, Why: why})
		}
	}
	var page bytes.Buffer
	require.NoError(t, WriteDrill(&page, matrix))
	assert.Less(t, page.Len(), mailable/4)
	assert.Contains(t, page.String(), "the worst 1000 of 10000 workloads")
	assert.Contains(t, page.String(), "The details are left out")
}

func TestAnyComparisonHasFiniteCharts(t *testing.T) {
	for first := range uint64(40) {
		state := study.NewComparison("random", first, []study.Variant{{Name: "a"}, {Name: "a name that is too long for a dot"}})
		for seed := range 1 + first%12 {
			baseline := outcome.Measure(tracetest.Random(first + seed))
			state.Add(0, baseline, &baseline.Figures.Totals)
			state.Add(1, outcome.Measure(tracetest.Random(1000+first)), &baseline.Figures.Totals)
		}
		var page, again bytes.Buffer
		require.NoError(t, WriteComparison(&page, state.Summarise()))
		require.NoError(t, WriteComparison(&again, state.Summarise()))
		require.Equal(t, page.String(), again.String())
		require.Contains(t, page.String(), `class="distribution"`)
		require.NotRegexp(t, `NaN|Inf\b`, page.String())
	}
}

func TestAHugeFleetHasOnlyItsWorstExplained(t *testing.T) {
	run := outcome.Measure(tracetest.WideFleet(2, 100))
	b := &packer{run: run, tick: time.Millisecond, engine: explain.New(run), events: indexEvents(run), explained: mostExplained - 1}
	first, second := b.chart(0), b.chart(1)
	require.NotEmpty(t, first.Troubles)
	require.NotContains(t, first.Note, unexplained)
	require.Empty(t, second.Troubles)
	require.Contains(t, second.Note, unexplained)
}

func BenchmarkWidestFleet(b *testing.B) {
	run := outcome.Measure(tracetest.WideFleet(10_000, 100))
	var page bytes.Buffer
	for b.Loop() {
		page.Reset()
		require.NoError(b, WriteRun(&page, run))
	}
	b.ReportMetric(float64(page.Len())/1e6, "MB")
}
