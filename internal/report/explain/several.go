package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
)

// mostObstacles bounds the list of several workloads, whose obstacles may each name their own policy.
const mostObstacles = 8

// AccountForSeveral adds up the accounts of some workloads. Its obstacles are those of the ones that still lack pods.
func AccountForSeveral(run *outcome.Run, workloads []int, at time.Duration, settings Settings) (*Account, error) {
	a, err := newAccount(run, at)
	if err != nil {
		return nil, err
	}
	e, listed := New(run), map[string]bool{}
	var down, degraded [phaseCount]time.Duration
	var worst Harm
	for _, workload := range workloads {
		h, segments := e.historyOf(workload), figure.Segments(run.Trace, &run.Workloads[workload])
		a.Workloads = append(a.Workloads, h.workload.Name)
		for phase, length := range h.timeByPhase(figure.Shortages(segments, figure.Segment.Down), at) {
			down[phase] += length
		}
		for phase, length := range h.timeByPhase(figure.Shortages(segments, figure.Segment.Degraded), at) {
			degraded[phase] += length
		}
		harm := HarmOf(run, []int{workload}, at)
		if harm.DegradedSeconds > 0 {
			a.harmed++
		}
		if cmp.Or(cmp.Compare(harm.DownSeconds, worst.DownSeconds), cmp.Compare(harm.DegradedSeconds, worst.DegradedSeconds)) > 0 {
			worst, a.Worst = harm, h.workload.Name
		}
		now := segmentAt(segments, at)
		a.Serving += now.Serving
		a.Wanted += now.Wanted
		if !now.Degraded() {
			continue
		}
		for _, obstacle := range h.sentences(at, onCount, settings) {
			if !listed[obstacle] {
				listed[obstacle], a.Obstacles = true, append(a.Obstacles, obstacle)
			}
		}
	}
	a.worst, a.Downtime, a.Degraded = worst, partsOf(down), partsOf(degraded)
	a.setLimits(e, workloads)
	return a, nil
}

func segmentAt(segments []figure.Segment, at time.Duration) figure.Segment {
	for _, segment := range slices.Backward(segments) {
		if segment.From <= at {
			return segment
		}
	}
	return figure.Segment{}
}

func (a *Account) documentOfSeveral() *document.Document {
	verdict := document.Text(document.Strong, fmt.Sprintf("By %s, %d of %s had lacked pods.", words.Duration(a.at), a.harmed, words.Count(len(a.Workloads), "workload")))
	if a.Worst != "" {
		verdict = append(verdict, document.Span{Tone: document.Bad, Text: fmt.Sprintf("The worst hit is %s: down for %s, and degraded for %s.",
			a.Worst, words.Seconds(a.worst.DownSeconds), words.Seconds(a.worst.DegradedSeconds))})
	}
	d := &document.Document{}
	d.Add(verdict, document.Text(document.Faint, fmt.Sprintf("%s, on Karmada %s, seed %d. Times are added up over the workloads.", a.Scenario, a.Karmada, a.Seed)))
	if len(a.Obstacles) > 0 {
		d.Add(document.Heading{Level: 2, Text: "Why some still lack pods"}, listOf(a.Obstacles[:min(len(a.Obstacles), mostObstacles)]))
	}
	if more := len(a.Obstacles) - mostObstacles; more > 0 {
		d.Add(document.Note("JSON and CSV have " + words.Count(more, "more reason") + "."))
	}
	a.addTimes(d)
	return d
}
