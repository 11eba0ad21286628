package study

import (
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/internal/report/words"
)

// Cell is one workload under one loss.
type Cell struct {
	// Impact is nil if the loss does not touch the workload.
	*Impact
	Misses []Miss
}

// Miss is an objective that a cell misses.
type Miss struct {
	Objective string
	Case
}

// Compare is positive if the cell is worse than another.
func (c Cell) Compare(other Cell) int { return c.gravity().compare(other.gravity()) }

func (c Cell) gravity() gravity {
	g := c.Impact.gravity()
	g.missed = len(c.Misses)
	return g
}

// WorstSeed is that of the run to look into, or nil if any will do.
func (c Cell) WorstSeed() *uint64 {
	switch {
	case len(c.Misses) > 0:
		return &c.Misses[0].Seed
	case c.Impact != nil:
		return c.Seed
	}
	return nil
}

// Details tells of the cell in sentences. It takes the number of the drill's seeds, which is 0 for one.
func (c Cell) Details(seeds int) (lines []string) {
	for _, miss := range c.Misses {
		lines = append(lines, fmt.Sprintf("It misses the objective %s in %d of %s: %s at worst, against %s.",
			miss.Objective, miss.Runs, words.Count(max(seeds, 1), "run"), miss.Actual, miss.Expect))
	}
	switch {
	case c.Impact == nil:
		return append(lines, "This loss does not touch it.")
	case c.NeverRuns > 0:
		lines = append(lines, fmt.Sprintf("It does not recover in %d of %d runs.", c.NeverRuns, seeds))
	case c.Outcome == Unplaced:
		lines = append(lines, "It serves on, but is evicted with nowhere to go, and loses pods when the link is back.")
	case c.Outcome == Recovers && c.Dark():
		lines = append(lines, fmt.Sprintf("No pod serves for %s, and all serve again %s after the loss.", words.Seconds(*c.DowntimeSeconds), words.Seconds(*c.RecoverySeconds)))
	}
	lines = append(lines, fmt.Sprintf("Pods serving: %d at the worst, and %d of %d at the end.", c.MinServing, c.Serving, c.Wanted))
	return append(lines, c.Why...)
}

// Label words an impact, which may be nil.
func (i *Impact) Label() string {
	outage, rest := i.Labels()
	return strings.Trim(outage+", "+rest, ", ")
}

// Labels is Label in two parts: an outage that ends, and all else. One of them may be empty.
func (i *Impact) Labels() (outage, rest string) {
	switch {
	case i == nil:
		return "", "-"
	case i.Outcome == Never:
		return "", fmt.Sprintf("never (%d/%d)", i.Serving, i.Wanted)
	case i.Outcome == Unplaced:
		return "", "no place"
	case i.Outcome == Moved && i.Stranded:
		return "", "moves, stranded"
	case i.Outcome == Moved:
		return "", "moves"
	}
	down, recovery := words.Seconds(*i.DowntimeSeconds), words.Seconds(*i.RecoverySeconds)
	switch {
	case !i.Dark():
		return "", recovery
	case down == recovery:
		return down + " down", ""
	}
	return down + " down", recovery + " recovery"
}

// Dark reports whether there was a time at which no pod served.
func (i *Impact) Dark() bool { return i.DowntimeSeconds == nil || *i.DowntimeSeconds > 0 }
