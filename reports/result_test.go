package reports_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

func render(t *testing.T, result reports.Report, format reports.Format, view reports.View) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, result.Write(&text, format, view))
	return text.String()
}

func reopen(t *testing.T, saved string) *reports.Result {
	t.Helper()
	result, err := reports.Read("saved.json", strings.NewReader(saved))
	require.NoError(t, err)
	return result
}

func TestSeriesInJSON(t *testing.T) {
	w := tracetest.Steady("web", 1, 2)
	w.Scheduled = append(w.Scheduled, tracetest.Set(1.5, 0, 0), tracetest.Set(2, 1, 2))
	w.Serving = append(w.Serving, tracetest.Set(3, 1, 1), tracetest.Set(3, 1, 0))
	w.Evicting = []trace.Change{tracetest.Set(0.000000001, 1, 0), tracetest.Set(0.000000001, 0, 0)}
	w.Loads = []trace.Load{{Metric: "cpu", Demand: []trace.Point[int64]{tracetest.Value[int64](1, 1500)}, Request: []trace.Point[int64]{{Value: 1000}}}}
	config := trace.Workload{Name: "ConfigMap/default/c", Plain: true, Deployed: []trace.Change{tracetest.Set(0, 0, 0)}}
	run := &trace.Trace{Duration: 4 * time.Second, Clusters: tracetest.Clusters(2), Workloads: []trace.Workload{w, config}}
	run.Clusters[0].Name = "zürich"

	encoded, err := json.Marshal(reports.New(run))
	require.NoError(t, err)
	var saved struct{ Workloads []map[string]json.RawMessage }
	require.NoError(t, json.Unmarshal(encoded, &saved))
	for field, want := range map[string]string{
		"scheduled":       `[{"t": 0, "value": {"member2": 2}}, {"t": 1.5, "value": {"zürich": 0, "member2": 2}}]`,
		"serving":         `[{"t": 0, "value": {"member2": 2}}, {"t": 3, "value": {}}]`,
		"pending":         `[{"t": 0, "value": {}}]`,
		"evicting":        `[{"t": 0, "value": []}, {"t": 1e-9, "value": ["member2", "zürich"]}]`,
		"demand":          `[{"t": 0, "value": {"cpu": 0}}, {"t": 1, "value": {"cpu": 1.5}}]`,
		"utilisation":     `[{"t": 0, "value": {"cpu": 0}}, {"t": 1, "value": {"cpu": 75}}, {"t": 3, "value": {}}]`,
		"recoverySeconds": `null`,
		"churn":           `{"created": 0, "deleted": 0, "excess": 0}`,
	} {
		assert.JSONEq(t, want, string(saved.Workloads[0][field]), field)
	}
	assert.JSONEq(t, `[{"t": 0, "value": {"zürich": 0}}]`, string(saved.Workloads[1]["deployed"]))
	assert.JSONEq(t, `0`, string(saved.Workloads[1]["downtimeSeconds"]))
}

func TestSavedResultRendersTheSame(t *testing.T) {
	long := tracetest.Failover()
	long.Duration = 400*24*time.Hour + 1
	runs := []*trace.Trace{tracetest.Failover(), long, tracetest.Fleet(12, 20)}
	for seed := range uint64(30) {
		runs = append(runs, tracetest.Random(seed))
	}
	for i, run := range runs {
		result := reports.New(run)
		reopened := reopen(t, render(t, result, reports.JSON, reports.View{}))
		for _, format := range result.Formats() {
			require.Equal(t, render(t, result, format, reports.View{}), render(t, reopened, format, reports.View{}), "run %d as %s", i, format)
		}
	}
}

func TestTableFitsAnyWidth(t *testing.T) {
	for seed := range uint64(100) {
		width := 40 + int(seed)
		for line := range strings.Lines(render(t, reports.New(tracetest.Random(seed)), reports.Table, reports.View{Width: width})) {
			require.LessOrEqual(t, document.Width(strings.TrimSuffix(line, "\n")), width, "seed %d: %s", seed, line)
		}
	}
}

func TestLargeFleetShowsTheWorstFew(t *testing.T) {
	text := render(t, reports.New(tracetest.Fleet(1000, 100)), reports.Table, reports.View{})
	assert.Contains(t, text, "all 1000 workloads were degraded, app-999 the longest")
	assert.Contains(t, text, "995 other objects not shown")
	assert.Contains(t, text, "fail member1; fail member6; fail member11; and 17 more steps")
	assert.Less(t, strings.Count(text, "\n"), 130)
}

func TestSelectionKeepsCausesAndRecountsTotals(t *testing.T) {
	run := tracetest.Failover()
	run.Workloads = append(run.Workloads, tracetest.Steady("idle", 1, 3))
	result := reports.New(run)

	idle := reopen(t, render(t, result, reports.JSON, reports.View{Workloads: []string{"id*"}}))
	assert.Equal(t, reports.Figures{Availability: 1, MinServing: 3, MaxDeployed: 3, PeakReplicas: 3}, idle.Totals())
	assert.Len(t, idle.Trace().Events, 3)

	events := reopen(t, render(t, result, reports.JSON, reports.View{Clusters: []string{"member2"}})).Trace().Events
	require.Len(t, events, 2)
	assert.Equal(t, []trace.Reason{trace.Scheduled, trace.StepPlayed}, []trace.Reason{events[1].Reason, events[events[1].Cause-1].Reason})

	assert.EqualError(t, result.Write(io.Discard, reports.Table, reports.View{Workloads: []string{"idle"}, Clusters: []string{"member1"}}),
		"idle was never in member1; leave out one of the two")
}

func TestWorkloadByName(t *testing.T) {
	run := tracetest.Failover()
	run.Workloads = append(run.Workloads, trace.Workload{Name: "Service/default/web", Plain: true})
	figures, err := reports.New(run).Workload("web")
	require.NoError(t, err)
	assert.InDelta(t, 46.3, figures.DowntimeSeconds, 0)

	run.Workloads = append(run.Workloads, trace.Workload{Name: "Deployment/shop/web"})
	_, err = reports.New(run).Workload("web")
	assert.EqualError(t, err, `workload "web" could be Deployment/default/web or Deployment/shop/web; name it in full`)
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "=<b onload=\"x\">&\x1b[2J\x00"
	run := tracetest.Failover()
	run.Scenario, run.Description, run.Workloads[0].Name, run.Clusters[0].Name, run.Steps[0].Text, run.Events[3].Detail = text, text, text, text, text, text
	result, all := reports.New(run), reports.View{Events: true}

	for _, format := range result.Formats() {
		assert.NotRegexp(t, "[\x1b\x00]", render(t, result, format, reports.View{})+render(t, result, format, all), format)
	}
	outsideFences := strings.Split(render(t, result, reports.Markdown, all), "```")
	assert.NotRegexp(t, `[^\\]<`, outsideFences[0]+outsideFences[2])

	records, err := csv.NewReader(strings.NewReader(render(t, result, reports.CSV, all))).ReadAll()
	require.NoError(t, err)
	assert.Contains(t, records, []string{"step", "", "", "step", "20", `'=<b onload="x">&\x1b[2J\x00`})

	var shown bytes.Buffer
	for decoder := xml.NewDecoder(strings.NewReader(render(t, result, reports.SVG, all))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		if data, ok := token.(xml.CharData); ok {
			shown.Write(data)
		}
	}
	assert.Contains(t, shown.String(), `=<b onload="x">&\x1b[2J\x00: down for 46.3s`)
}

func TestPerfettoJoinsActionsByTheirCauses(t *testing.T) {
	run := tracetest.Failover()
	run.Events[4].Component, run.Events[4].Began = run.Events[3].Component, run.Events[3].Began
	var file struct {
		TraceEvents []struct {
			Ph, Name string
			Tid, ID  int
			TS, Dur  int64
		}
	}
	require.NoError(t, json.Unmarshal([]byte(render(t, reports.New(run), reports.Perfetto, reports.View{})), &file))
	threads, arrow := map[string]int{}, []int{}
	for _, e := range file.TraceEvents {
		if e.Ph == "X" {
			threads[e.Name] = e.Tid
		}
		if e.Name == "down" {
			assert.Equal(t, []int64{20e6, 46.3e6}, []int64{e.TS, e.Dur})
		}
		if e.ID == 5 {
			arrow = append(arrow, e.Tid)
		}
	}
	assert.Contains(t, threads, "down")
	assert.Equal(t, []int{threads["Evicted"], threads["Scheduled"]}, arrow)
	assert.NotEqual(t, threads["Evicted"], threads["Scheduled"], "passes that overlap need a thread each")
}

func TestDamagedResultIsRefused(t *testing.T) {
	saved := render(t, reports.New(tracetest.Failover()), reports.JSON, reports.View{})
	for _, c := range []struct{ from, to, want string }{
		{`"formatVersion": 1`, `"formatVersion": 2, "clusters": 7`, "x.json: formatVersion 2 is newer than this sim reads (1); upgrade sim"},
		{`"karmada":`, `karmada:`, "x.json:5: not JSON"},
		{`"seed": 1`, `"seed": "one"`, "x.json:7: field seed cannot be a JSON string"},
		{`"durationSeconds"`, `"length"`, "x.json: not the result of a run"},
		{`"durationSeconds": 120`, `"durationSeconds": 1e30`, "1e30 is not a number in range"},
		{`"serving"`, `"served"`, "workload Deployment/default/web lacks one of the series"},
		{`"t": 61.23, "value"`, `"t": 1, "value"`, "has a series scheduled that is not in order of time"},
		{`"replicas": [{"t": 0`, `"replicas": [{"t": 1`, "has a series replicas that does not start at t 0"},
		{`{"member1": 2}`, `{"member9": 2}`, `names "member9", which is not among the clusters`},
		{`{"member1": 2}`, `{"member1": -2}`, "has a negative count in scheduled"},
		{`"cluster": "member2"`, `"cluster": "member1"`, "cluster member1 is listed twice"},
		{`"cause": 4`, `"cause": 40`, "names event 40, which is not among the events"},
		{`"cause": 2,`, `"cause": 3,`, "event 3 has a cause that comes after it"},
	} {
		_, err := reports.Read("x.json", strings.NewReader(strings.Replace(saved, c.from, c.to, 1)))
		assert.ErrorContains(t, err, c.want)
	}
}

func BenchmarkTotalsOfOneWorkload(b *testing.B) {
	run := tracetest.Failover()
	for b.Loop() {
		reports.New(run).Totals()
	}
}

func BenchmarkReportOfFleet(b *testing.B) {
	run := tracetest.Fleet(10_000, 100)
	b.Run("figures", func(b *testing.B) {
		for b.Loop() {
			reports.New(run)
		}
	})
	result := reports.New(run)
	for _, format := range []reports.Format{reports.JSON, reports.Table} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, result.Write(io.Discard, format, reports.View{}))
			}
		})
	}
}

func TestManualIsTrue(t *testing.T) {
	read := func(path string) string {
		content, err := os.ReadFile(filepath.Join("..", path))
		require.NoError(t, err)
		return string(content)
	}
	assert.Contains(t, read("docs/reports.md"), render(t, reopen(t, read("testdata/formats/v1/result.json")), reports.Table, reports.View{}))
}

func TestTheVerdictDoesNotClearADaemonSetThatLostAllPods(t *testing.T) {
	run := tracetest.Failover()
	agent := tracetest.Moved("agent", 0, 1, 60)
	agent.Name, agent.Replicas, agent.Scheduled = "DaemonSet/default/agent", nil, nil
	run.Workloads, run.Events = []trace.Workload{agent}, nil
	assert.Regexp(t, `^Outage: agent was down for 5.1s`, render(t, reports.New(run), reports.Table, reports.View{}))

	run.Workloads[0].Name = "Agent/default/agent"
	assert.Regexp(t, `^Outage: agent was down for 5.1s`, render(t, reports.New(run), reports.Table, reports.View{}))

	// A Deployment of no replicas has pods only through an override.
	run.Workloads[0].Name = "Deployment/default/agent"
	assert.Regexp(t, `^At times no pod of agent served`, render(t, reports.New(run), reports.Table, reports.View{}))
}
