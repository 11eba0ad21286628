package resultfile

import (
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

type csvWriter struct {
	*document.CSV
	run *outcome.Run
}

// WriteCSV writes the totals, each workload's figures and series, the clusters' series and the steps, and if asked the events.
func WriteCSV(out io.Writer, run *outcome.Run, events bool) error {
	w := csvWriter{document.NewCSV(out, "kind", "workload", "cluster", "name", "t", "value"), run}
	w.figures("total", "", &run.Figures.Totals, run.Workloads)
	for i := range run.Workloads {
		w.figures("figure", run.Workloads[i].Name, &run.Figures.Workloads[i], run.Workloads[i:i+1])
	}
	for i := range run.Workloads {
		w.workload(&run.Workloads[i])
	}
	for i := range run.Clusters {
		if run.Shows(int32(i)) {
			w.cluster(&run.Clusters[i])
		}
	}
	for _, step := range run.Steps {
		w.Record("step", "", "", "step", secondsText(step.At), step.Text)
	}
	wording := words.NewWording(run.Trace)
	for i := 0; events && i < len(run.Events); i++ {
		event := &run.Events[i]
		workload, cluster := namesOf(run, event)
		w.Record("event", workload, cluster, string(event.Reason), secondsText(event.At), wording.Event(event))
	}
	return w.Close()
}

func secondsText(at time.Duration) string { return words.Number(series.Seconds(at)) }

func (w csvWriter) figures(kind, workload string, set *figure.Set, of []trace.Workload) {
	for _, f := range figure.All {
		if f.AppliesTo(of) {
			w.Record(kind, workload, "", f.Name, "", words.Number(f.Of(set)))
		}
	}
}

func (w csvWriter) workload(workload *trace.Workload) {
	w.numbers(workload, "replicas", workload.Replicas)
	listed := func(count int32) string {
		if count == trace.None {
			return ""
		}
		return strconv.Itoa(int(count))
	}
	pods := func(count int32) string { return listed(max(count, 0)) }
	w.byCluster(workload, "scheduled", series.Listed(workload.Scheduled), listed)
	w.byCluster(workload, "deployed", series.Listed(workload.Deployed), listed)
	w.byCluster(workload, "serving", series.Pods(workload.Serving), pods)
	w.byCluster(workload, "servingNewest", series.Pods(workload.ServingNewest), pods)
	if len(workload.ReportedReady) > 0 {
		w.numbers(workload, "reportedReady", workload.ReportedReady)
	}
	w.byCluster(workload, "pending", series.Pods(workload.Pending), pods)
	w.byCluster(workload, "finished", series.Listed(workload.Finished), listed)
	w.byCluster(workload, "evicting", series.Listed(workload.Evicting), func(count int32) string { return strconv.FormatBool(count != trace.None) })
	use := series.Utilisation(workload)
	for i, load := range series.Loads(workload) {
		w.amounts(workload, "demand."+load.Metric, load.Demand)
		w.amounts(workload, "utilisation."+load.Metric, use[i])
	}
}

func (w csvWriter) numbers(workload *trace.Workload, name string, points []trace.Point[int32]) {
	for point := range series.Values(points) {
		w.Record("series", workload.Name, "", name, secondsText(point.At), strconv.Itoa(int(point.Value)))
	}
}

func (w csvWriter) byCluster(workload *trace.Workload, name string, points iter.Seq[series.Snapshot], value func(count int32) string) {
	for point := range points {
		at := secondsText(point.At)
		for _, change := range point.Changes() {
			if w.run.Shows(change.Cluster) {
				w.Record("series", workload.Name, w.run.Clusters[change.Cluster].Name, name, at, value(change.After))
			}
		}
	}
}

func (w csvWriter) amounts(workload *trace.Workload, name string, points []trace.Point[int64]) {
	for point := range series.Values(points) {
		value := ""
		if point.Value != trace.None {
			value = words.Number(float64(point.Value) / 1000)
		}
		w.Record("series", workload.Name, "", name, secondsText(point.At), value)
	}
}

func (w csvWriter) cluster(cluster *trace.Cluster) {
	for point := range series.States(cluster) {
		if point.Value != "" {
			w.Record("series", "", cluster.Name, "state", secondsText(point.At), point.Value)
		}
	}
	for point := range series.Values(cluster.Ready) {
		w.Record("series", "", cluster.Name, "ready", secondsText(point.At), strconv.FormatBool(point.Value))
	}
	for point := range series.Lists(cluster.Taints) {
		w.Record("series", "", cluster.Name, "taints", secondsText(point.At), strings.Join(point.Value, " "))
	}
}
