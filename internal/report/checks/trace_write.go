package checks

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	formatVersion = 1
	versionKey    = "formatVersion: "
	separator     = " = "
	none          = "none"
	// lastLine shows that the file is whole.
	lastLine = "end"
)

type line struct {
	at time.Duration
	// A line without a track is a step of the timeline, which is there only for the reader.
	track, value string
}

// traceText returns the saved form of a run, which reads well in a diff.
//
// A line gives a time, a track and the track's new value. A track is one series of a cluster or workload,
// or one cluster's entry in such a series, so that changes in different members never share a line.
func traceText(run *trace.Trace) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "# Written by `sim check --update`. Times are seconds; lines that start with # are not compared.\n%s%d\n", versionKey, formatVersion)
	fmt.Fprintf(&text, "# %s\n", document.Printable(fmt.Sprintf("%s, Karmada %s, seed %d", run.Scenario, run.Karmada, run.Seed)))
	for _, l := range lines(run) {
		seconds := series.Seconds(l.at.Round(time.Millisecond))
		if l.track == "" {
			fmt.Fprintf(&text, "\n#%9.3f  %s\n", seconds, document.Printable(l.value))
		} else {
			fmt.Fprintf(&text, "%10.3f  %s\n", seconds, document.Printable(l.track+separator+l.value))
		}
	}
	text.WriteString(lastLine + "\n")
	return text.Bytes()
}

type collector struct {
	run   *trace.Trace
	lines []line
}

func lines(run *trace.Trace) []line {
	c := collector{run: run}
	for _, step := range run.Steps {
		c.lines = append(c.lines, line{at: step.At, value: step.Text})
	}
	for i := range run.Clusters {
		c.cluster(&run.Clusters[i])
	}
	for i := range run.Workloads {
		c.workload(&run.Workloads[i])
	}
	slices.SortStableFunc(c.lines, func(a, b line) int { return cmp.Compare(a.at, b.at) })
	return c.lines
}

func (c *collector) add(at time.Duration, track, value string) {
	c.lines = append(c.lines, line{at, track, value})
}

func (c *collector) cluster(cluster *trace.Cluster) {
	name := "Cluster/" + cluster.Name
	for point := range series.States(cluster) {
		if point.At > 0 || point.Value != trace.Up && point.Value != "" {
			c.add(point.At, name+" state", point.Value)
		}
	}
	for point := range series.Values(cluster.Ready) {
		c.add(point.At, name+" ready", strconv.FormatBool(point.Value))
	}
	var before []string
	for point := range series.Lists(cluster.Taints) {
		for _, taint := range before {
			if !slices.Contains(point.Value, taint) {
				c.add(point.At, name+" taint "+taint, "false")
			}
		}
		for _, taint := range point.Value {
			if !slices.Contains(before, taint) {
				c.add(point.At, name+" taint "+taint, "true")
			}
		}
		before = point.Value
	}
}

func (c *collector) workload(workload *trace.Workload) {
	if !workload.Plain {
		for point := range series.Values(workload.Replicas) {
			c.add(point.At, workload.Name+" replicas", strconv.Itoa(int(point.Value)))
		}
	}
	count := func(n int32) string { return strconv.Itoa(int(n)) }
	c.byCluster(workload.Name+" evicting from ", series.Listed(workload.Evicting), func(int32) string { return "true" }, "false")
	c.byCluster(workload.Name+" scheduled in ", series.Listed(workload.Scheduled), count, none)
	c.byCluster(workload.Name+" deployed in ", series.Listed(workload.Deployed), count, none)
	c.byCluster(workload.Name+" pending in ", series.Pods(workload.Pending), count, "0")
	c.byCluster(workload.Name+" serving in ", series.Pods(workload.Serving), count, "0")
	c.byCluster(workload.Name+" finished in ", series.Listed(workload.Finished), count, none)
}

func (c *collector) byCluster(prefix string, walk iter.Seq[series.Snapshot], value func(int32) string, absent string) {
	for point := range walk {
		for _, entry := range point.Before {
			if _, stays := point.Counts.Of(entry.Cluster); !stays {
				c.add(point.At, prefix+c.run.Clusters[entry.Cluster].Name, absent)
			}
		}
		for _, entry := range point.Counts {
			if before, was := point.Before.Of(entry.Cluster); !was || before != entry.Count {
				c.add(point.At, prefix+c.run.Clusters[entry.Cluster].Name, value(entry.Count))
			}
		}
	}
}

func (l line) String() string { return l.track + separator + l.value }
