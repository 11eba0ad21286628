package load

import (
	"fmt"

	g "github.com/karmasim/karmasim/internal/scenario/grammar"
)

// inTurn stands in a runbook's steps for the cluster whose turn it is.
const inTurn = "$cluster"

// timelineEntry is one step, with runbooks written out.
type timelineEntry struct {
	g.Value
	// at is the entry's own or, for the first of a runbook, the runbook's.
	at g.Value
	// turn is the cluster whose turn the entry begins, if it does.
	turn string
}

func (c *compiler) timelineEntries() (entries []timelineEntry) {
	for _, entry := range c.root.Get("timeline").Items() {
		if !entry.Get("forEach").Present() && !entry.Get("steps").Present() {
			entries = append(entries, timelineEntry{Value: entry, at: entry.Get("at")})
			continue
		}
		if !entry.Valid() || !c.checkRunbook(entry) {
			continue
		}
		clusters, steps := c.pickClusters(entry.Get("forEach")).names, entry.Get("steps").Items()
		if len(entries)+len(clusters)*len(steps) > maxRunbookSteps {
			c.refuse(entry, fmt.Sprintf("the runbook takes the timeline past the limit of %d steps", maxRunbookSteps), "pick fewer clusters")
			break
		}
		for i, cluster := range clusters {
			first := len(entries)
			for _, step := range steps {
				entries = append(entries, timelineEntry{Value: step.Replaced(inTurn, cluster)})
			}
			if entries[first].turn = cluster; i == 0 {
				entries[first].at = entry.Get("at")
			}
		}
	}
	return entries
}

func (c *compiler) checkRunbook(runbook g.Value) bool {
	known, steps := len(c.problems), runbook.Get("steps")
	for key, v := range runbook.Entries() {
		if runbook.Declares(key) && key != "at" && key != "forEach" && key != "steps" {
			c.refuse(v, "a runbook has no "+key+" of its own", "put it into one of its steps")
		}
	}
	switch {
	case !runbook.Get("forEach").Present():
		c.refuse(runbook, "the steps are for no cluster", `add forEach, with "*" for all`)
	case len(steps.Items()) == 0:
		c.refuse(runbook, "the runbook has no steps", "list under steps what is done to each cluster")
	case steps.Replaced(inTurn, "").Node() == steps.Node():
		c.refuse(steps, "the steps would be the same for each cluster", "write "+inTurn+" for the one whose turn it is")
	}
	return len(c.problems) == known
}
