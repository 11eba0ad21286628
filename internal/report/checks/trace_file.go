package checks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/input"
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
	c := collector{run: run}
	for _, step := range run.Steps {
		c.add(step.At, "", step.Text)
	}
	for i := range run.Clusters {
		c.cluster(&run.Clusters[i])
	}
	for i := range run.Workloads {
		c.workload(&run.Workloads[i])
	}
	slices.SortStableFunc(c.lines, func(a, b line) int { return cmp.Compare(a.at, b.at) })
	for _, l := range c.lines {
		seconds := series.Seconds(l.at.Round(time.Millisecond))
		if l.track == "" {
			fmt.Fprintf(&text, "\n#%9.3f  %s\n", seconds, document.Printable(l.value))
		} else {
			fmt.Fprintf(&text, "%10.3f  %s\n", seconds, document.Printable(l.String()))
		}
	}
	text.WriteString(lastLine + "\n")
	return text.Bytes()
}

// collector gathers the lines of a run.
type collector struct {
	run   *trace.Trace
	lines []line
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

// errNewerTrace marks a file of a later format, which must be neither read nor replaced.
var errNewerTrace = errors.New("upgrade sim")

// savedTrace is a saved trace that has been read.
type savedTrace struct {
	text     []string
	outcomes []savedLine
	// end is the number of the last line.
	end int
}

type savedLine struct {
	line
	// number counts the file's lines from 1.
	number int
}

var outcomeSyntax = regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) +(\S.*)` + separator + `(\S+)$`)

// readSavedTrace parses a saved trace. The name is for messages.
func readSavedTrace(name string, data []byte) (*savedTrace, error) {
	text := strings.TrimSuffix(string(input.Text(data)), "\n")
	t := &savedTrace{text: strings.Split(text, "\n")}
	damaged := func(number int, cause string) error {
		return fmt.Errorf("%s:%d: the saved trace is damaged: %s; restore it, or save it afresh with `sim check --update`", name, number, cause)
	}
	versioned := false
	for i, raw := range t.text {
		raw = strings.TrimSpace(raw)
		switch {
		case raw == "" || raw[0] == '#':
		case !versioned:
			digits, found := strings.CutPrefix(raw, versionKey)
			version, err := strconv.Atoi(digits)
			if !found || err != nil || version < 1 {
				return nil, damaged(i+1, fmt.Sprintf("it does not start with %q", versionKey+strconv.Itoa(formatVersion)))
			}
			if version > formatVersion {
				return nil, fmt.Errorf("%s:%d: formatVersion %d is newer than this sim reads (%d); %w", name, i+1, version, formatVersion, errNewerTrace)
			}
			versioned = true
		case t.end > 0:
			return nil, damaged(i+1, fmt.Sprintf("there is text after the line %q", lastLine))
		case raw == lastLine:
			t.end = i + 1
		default:
			if cause := t.take(i+1, raw); cause != "" {
				return nil, damaged(i+1, cause)
			}
		}
	}
	if t.end == 0 {
		return nil, damaged(len(t.text), fmt.Sprintf("it stops before the line %q", lastLine))
	}
	return t, nil
}

func (t *savedTrace) take(number int, raw string) (fault string) {
	parts := outcomeSyntax.FindStringSubmatch(raw)
	if parts == nil {
		return fmt.Sprintf("%.60q does not read SECONDS TRACK = VALUE", raw)
	}
	seconds, _ := strconv.ParseFloat(parts[1], 64)
	at := time.Duration(math.Round(seconds*1000)) * time.Millisecond
	if n := len(t.outcomes); n > 0 && at < t.outcomes[n-1].at {
		return "its times go backwards"
	}
	t.outcomes = append(t.outcomes, savedLine{line{at, parts[2], parts[3]}, number})
	return ""
}
