package figure

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/model/trace"
)

var set = tracetest.Set

func runOf(workloads ...trace.Workload) *trace.Trace {
	return &trace.Trace{Duration: 100 * time.Second, Clusters: tracetest.Clusters(3), Workloads: workloads}
}

func TestFailover(t *testing.T) {
	want := Set{
		DowntimeSeconds: 46.3, DegradedSeconds: 46.3, RecoverySeconds: 46.3, Availability: 0.614166667,
		Churn: Churn{Created: 2}, MaxDeployed: 4, PeakReplicas: 2,
	}
	sheet := Measure(tracetest.Failover())
	assert.Equal(t, want, sheet.Totals)
	assert.Equal(t, []Set{want}, sheet.Workloads)
}

func TestExcessFollowsTheSteps(t *testing.T) {
	w := tracetest.Steady("web", 0, 2)
	w.Deployed = append(w.Deployed, set(21, 0, 4), set(41, 0, 2))
	for _, c := range []struct {
		name   string
		steps  []float64
		excess int
	}{
		{"no step", nil, 4},
		{"one step", []float64{20}, 4},
		{"a step for each move", []float64{20, 40}, 0},
		{"exactly 10 s apart", []float64{20, 30}, 0},
		{"a chain of steps under 10 s apart", []float64{20, 29.9, 39.8}, 4},
		{"a move before the first step", []float64{40}, 0},
		{"a move at the instant of its step", []float64{20, 41}, 0},
	} {
		run := runOf(w)
		for _, at := range c.steps {
			run.Steps = append(run.Steps, trace.Step{At: tracetest.At(at)})
		}
		assert.Equal(t, Churn{Created: 2, Deleted: 2, Excess: c.excess}, Measure(run).Totals.Churn, c.name)
	}
}

func TestDuplicatedWorkloadWantsItsScheduledTotal(t *testing.T) {
	w := tracetest.Steady("web", 0, 2)
	w.Scheduled = append(w.Scheduled, set(0, 1, 2))
	w.Serving = append(w.Serving, set(0, 1, 2), set(90, 1, 0))
	got := Measure(runOf(w)).Totals
	assert.Equal(t, []float64{0, 10, math.Inf(1)}, []float64{got.DowntimeSeconds, got.DegradedSeconds, got.RecoverySeconds})
}

func TestFinishedJobIsNotDown(t *testing.T) {
	w := tracetest.Steady("job", 0, 2)
	w.Serving = append(w.Serving, set(30, 0, trace.None))
	assert.InDelta(t, 70, Measure(runOf(w)).Totals.DowntimeSeconds, 0)
	w.Finished = []trace.Change{set(30, 0, 2)}
	assert.Equal(t, Set{Availability: 1, MaxDeployed: 2, PeakReplicas: 2}, Measure(runOf(w)).Totals)
}

func TestTotalsAndWorstLeaveOutPlainObjects(t *testing.T) {
	config := trace.Workload{Name: "ConfigMap/default/c", Plain: true, Deployed: []trace.Change{set(0, 0, 0)}}
	brief := func(name string, replicas int32, seconds float64) trace.Workload {
		w := tracetest.Steady(name, 0, replicas)
		w.Serving = append(w.Serving, set(10, 0, replicas-1), set(10+seconds, 0, replicas))
		return w
	}
	run := runOf(config, brief("a", 3, 0.1), brief("b", 5, 0.2))
	sheet := Measure(run)
	assert.Equal(t, Set{DegradedSeconds: 0.3, RecoverySeconds: 0.2, Availability: 1, MinServing: 2, MaxDeployed: 5, PeakReplicas: 5}, sheet.Totals)
	for name, want := range map[string]int{"minServing": 1, "degradedSeconds": 2, "downtimeSeconds": 1} {
		f, _ := Named(name)
		assert.Equal(t, want, sheet.Worst(run, f), name)
	}
}

func TestScalingAgainstDemand(t *testing.T) {
	w := tracetest.Steady("web", 0, 4)
	w.Loads = []trace.Load{{
		Demand: []trace.Point[int64]{{Value: 400}, tracetest.Value[int64](10, 401), tracetest.Value[int64](30, 101)},
		Target: []trace.Point[int64]{{Value: 100}, tracetest.Value[int64](80, 0)},
	}}
	got := Measure(runOf(w)).Totals
	assert.Equal(t, []float64{20, 2 * 50}, []float64{got.SecondsAboveTarget, got.SurplusReplicaSeconds})
}

func TestGroupIsApartWithoutACommonCluster(t *testing.T) {
	front, back := tracetest.Steady("front", 0, 1), tracetest.Steady("back", 0, 1)
	front.Serving = append(front.Serving, set(10, 0, 0), set(20, 1, 1))
	back.Serving = append(back.Serving, set(50, 1, 1), set(60, 0, 0))
	run := runOf(front, back, tracetest.Steady("other", 2, 1))
	run.Groups = []trace.Group{{Name: "shop", Workloads: []int32{0, 1}}}
	sheet := Measure(run)
	assert.Equal(t, []float64{30, 30, 30, 0}, []float64{sheet.ApartSeconds[0], sheet.Totals.ApartSeconds, sheet.Workloads[1].ApartSeconds, sheet.Workloads[2].ApartSeconds})
}

func TestDetours(t *testing.T) {
	deployed := []trace.Change{set(0, 0, 2), set(0, 1, 2), set(20, 0, 1), set(20, 1, 4), set(20.1, 0, trace.None), set(20.1, 1, 2), set(60, 1, 3)}
	assert.Equal(t, []Detour{{Cluster: 1, From: tracetest.At(20), To: tracetest.At(20.1), Counts: []int32{2, 4, 2}}}, Detours(runOf(), deployed))
}

func TestTableReadsEveryFieldOnce(t *testing.T) {
	var numbered Set
	var want, got []float64
	var number func(reflect.Value)
	number = func(v reflect.Value) {
		if v.Kind() == reflect.Struct {
			for i := range v.NumField() {
				number(v.Field(i))
			}
			return
		}
		want = append(want, float64(len(want)+1))
		v.Set(reflect.ValueOf(len(want)).Convert(v.Type()))
	}
	number(reflect.ValueOf(&numbered).Elem())
	for _, f := range All {
		got = append(got, f.Of(&numbered))
	}
	assert.Equal(t, want, got)
}
