package explain

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
)

// Harm is how badly some workloads fared in one run. Each time is that of the worst among them.
type Harm struct {
	DownSeconds     float64 `json:"downtimeSeconds"`
	DegradedSeconds float64 `json:"degradedSeconds"`
	// StillDown counts the workloads that are down at the end, and Missing the pods that all lack then.
	StillDown int `json:"stillDown"`
	Missing   int `json:"missingPods"`
}

// HarmOf measures a run up to a time.
func HarmOf(run *outcome.Run, workloads []int, until time.Duration) (harm Harm) {
	for _, workload := range workloads {
		var down, degraded time.Duration
		segments := figure.Segments(run.Trace, &run.Workloads[workload])
		for _, s := range segments {
			length := min(s.To, until) - min(s.From, until)
			if s.Down() {
				down += length
			}
			if s.Degraded() {
				degraded += length
			}
		}
		harm.DownSeconds = max(harm.DownSeconds, series.Seconds(down))
		harm.DegradedSeconds = max(harm.DegradedSeconds, series.Seconds(degraded))
		end := segmentAt(segments, until)
		harm.Missing += max(end.Wanted-end.Serving, 0)
		if end.Down() {
			harm.StillDown++
		}
	}
	return harm
}

// Compare is negative if a harm is clearly less than another, and positive if it is clearly greater.
// A shortage that lasts to the end has no length to compare, as each run ends when it has settled.
func (h Harm) Compare(other Harm) int {
	clearly := func(a, b float64, open bool) int {
		const share = 0.05
		if open || max(a, b)-min(a, b) < max(together.Seconds(), share*max(a, b)) {
			return 0
		}
		return cmp.Compare(a, b)
	}
	return cmp.Or(h.StillDown-other.StillDown, h.Missing-other.Missing,
		clearly(h.DownSeconds, other.DownSeconds, h.StillDown > 0), clearly(h.DegradedSeconds, other.DegradedSeconds, h.Missing > 0))
}

// Against words a harm beside the one that there was: "down for 56s, not 1m49s".
func (h Harm) Against(was Harm) string {
	var parts []string
	tell := func(state string, seconds, before float64, open, wasOpen bool) {
		now, then := words.Seconds(seconds), words.Seconds(before)
		switch {
		case open:
		case wasOpen && seconds == 0:
			parts = append(parts, "never "+state+", not "+state+" to the end")
		case wasOpen:
			parts = append(parts, state+" for "+now+", not to the end")
		case now != then:
			parts = append(parts, state+" for "+now+", not "+then)
		}
	}
	tell("down", h.DownSeconds, was.DownSeconds, h.StillDown > 0, was.StillDown > 0)
	if h.DegradedSeconds-h.DownSeconds >= together.Seconds() || len(parts) == 0 {
		tell("degraded", h.DegradedSeconds, was.DegradedSeconds, h.Missing > 0, was.Missing > 0)
	}
	if h.Missing == was.Missing && h.Missing > 0 {
		parts = append(parts, words.Count(h.Missing, "pod")+" still missing at the end")
	} else if h.Missing > 0 {
		parts = append(parts, fmt.Sprintf("%s missing at the end, not %d", words.Count(h.Missing, "pod"), was.Missing))
	}
	if h.StillDown > 0 && h.StillDown != was.StillDown {
		parts = append(parts, fmt.Sprintf("%d down at the end, not %d", h.StillDown, was.StillDown))
	}
	return strings.Join(parts, "; ")
}

// Cure is a change that was played under the same seed, and helped.
type Cure struct {
	// Change words it, and Set has it as the values of --set.
	Change string   `json:"change"`
	Set    []string `json:"set"`
	// Result words what it did, and Harm is what was left.
	Result string `json:"result"`
	Harm
}

// Cures is what came of playing some changes.
type Cures struct {
	// Without is the harm of the whole run as it is.
	Without Harm `json:"withoutCures"`
	// Helpful begins with those for the bottleneck, and Played counts the others too.
	Helpful []Cure `json:"cures"`
	Played  int    `json:"curesPlayed"`
}

// Blocks lays them out. It is empty if none was played.
func (c *Cures) Blocks() (blocks []document.Block) {
	var list document.List
	for _, cure := range c.Helpful {
		list = append(list, document.Item{Text: "with " + cure.Change + ": " + cure.Result})
	}
	if len(list) > 0 {
		blocks = append(blocks, list)
	}
	if useless := c.Played - len(list); useless > 0 && len(list) > 0 {
		blocks = append(blocks, document.Note(words.Count(useless, "other change")+" did not help."))
	} else if useless > 0 {
		blocks = append(blocks, document.Note("Played without help: "+words.Count(useless, "change")+"."))
	}
	return blocks
}

func (c *Cures) table() *document.Table {
	table := &document.Table{Name: "cures", Columns: []document.Column{
		{Title: "number", Key: true}, {Title: "change"}, {Title: "result"}, {Title: "downtimeSeconds", Numeric: true}, {Title: "degradedSeconds", Numeric: true},
	}}
	for i, cure := range c.Helpful {
		table.TextRow(strconv.Itoa(i+1), cure.Change, cure.Result, words.Number(cure.DownSeconds), words.Number(cure.DegradedSeconds))
	}
	return table
}
