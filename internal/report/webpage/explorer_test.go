package webpage

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

func unpack[V index | []chart | []log](t *testing.T, chunk []byte) (value V) {
	t.Helper()
	unzipper, err := gzip.NewReader(bytes.NewReader(chunk))
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(unzipper).Decode(&value))
	return value
}

func pack(t *testing.T, run *trace.Trace, focus explorerFocus, budget int) (*packedRun, index) {
	t.Helper()
	packed, err := packRun(outcome.Measure(run), focus, budget)
	require.NoError(t, err)
	return packed, unpack[index](t, packed.Chunks[0])
}

func (t track) countAt(at time.Duration) (count int) {
	for i, now := 0, int64(0); i < len(t.Gaps) && now+t.Gaps[i] <= at.Microseconds(); i++ {
		now, count = now+t.Gaps[i], count+int(t.Rises[i])
	}
	return count
}

func TestStacksAddUpToTheSeries(t *testing.T) {
	runs := []*trace.Trace{tracetest.Fleet(3, 20)}
	for seed := range uint64(40) {
		runs = append(runs, tracetest.Random(seed))
	}
	compared := 0
	for _, run := range runs {
		packed, x := pack(t, run, explorerFocus{}, chunkBudget)
		for _, e := range x.Workloads {
			// The total has no full name.
			summed := slices.DeleteFunc(slices.Clone(run.Workloads), func(w trace.Workload) bool { return w.Plain || e.FullName != "" && w.Name != string(e.FullName) })
			if len(summed) == 0 {
				continue
			}
			c := unpack[[]chart](t, packed.Chunks[e.Chart[0]])[e.Chart[1]]
			for _, source := range byCluster[:4] {
				i := slices.IndexFunc(c.Stacks, func(s stack) bool { return s.Name == source.name })
				if source.name == newest && !slices.ContainsFunc(summed, func(w trace.Workload) bool { return hasNewest(&w) }) {
					require.Equal(t, -1, i)
					continue
				}
				for at := time.Duration(0); at <= min(run.Duration, 2*time.Minute); at += time.Second {
					want, got := 0, 0
					for _, w := range summed {
						want += series.At(source.of(&w), at+time.Microsecond-1).Total()
					}
					for _, band := range c.Stacks[i].Tracks {
						got += band.countAt(at)
					}
					require.Equal(t, want, got, "%s of %s at %s", source.name, e.Name, at)
					compared += min(want, 1)
				}
			}
		}
	}
	assert.Greater(t, compared, 1000)
}

func TestBudgetKeepsTheWorstAndSaysSo(t *testing.T) {
	const budget = 150_000
	run := tracetest.WideFleet(400, 100)
	for i := range 40_000 {
		run.Events = append(run.Events, trace.Event{At: time.Duration(i) * 77_777_777, Workload: int32(i % 400), Reason: trace.PodsReady, Cluster: int32(i * i % 97)})
	}
	packed, x := pack(t, run, explorerFocus{}, budget)
	assert.LessOrEqual(t, len(slices.Concat(packed.Chunks...)), budget)

	entries := x.Workloads[1:]
	require.Len(t, entries, 400)
	charts := slices.IndexFunc(entries, func(e entry) bool { return e.Chart == nil })
	logs := slices.IndexFunc(entries, func(e entry) bool { return e.Log == nil })
	require.Greater(t, logs, 0)
	require.Greater(t, charts, logs)
	assert.NotEmpty(t, entries[399].Figures)
	require.Len(t, packed.Notes, 2)
	assert.Contains(t, packed.Notes[0], fmt.Sprintf("the charts of the %d workloads that fared best are left out", 400-charts))
	assert.Contains(t, packed.Notes[1], fmt.Sprintf("the events of the %d workloads", 400-logs))
}

func TestLogHasCausesFromOtherWorkloads(t *testing.T) {
	run := tracetest.Failover()
	run.Workloads = append(run.Workloads, tracetest.Steady("db", 1, 1))
	run.Events = append(run.Events, trace.Event{At: tracetest.At(70), Cause: 4, Workload: 1, Cluster: trace.None, Reason: trace.ScheduleKept})
	packed, x := pack(t, run, explorerFocus{Workload: "Deployment/default/db"}, chunkBudget)
	db := x.Workloads[x.First]
	require.Equal(t, text("db"), db.Name)
	events := unpack[[]log](t, packed.Chunks[db.Log[0]])[db.Log[1]].Events
	require.Len(t, events, 5)
	assert.Equal(t, event{ID: 4, At: 61_200_000, Cause: 3, Component: "taint-manager", Text: "web: evicted from member1 (purge mode Gracefully)", Borrowed: true}, events[3])
	assert.False(t, events[4].Borrowed)
}
