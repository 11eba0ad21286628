package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
)

// Label names a limit for people. A flag that several processes have is the controller manager's unless it says otherwise.
func (l *Limit) Label() string {
	switch l.Kind {
	case ByFlag:
		if l.Process == "scheduler" || l.Process == "agent" {
			return "the " + l.Process + "'s " + l.Name
		}
	case ByToleration:
		return "tolerationSeconds"
	case ByFixed, ByBlock:
		return string(l.Kind)
	case ByStartup, ByOther:
	}
	return l.Name
}

// Bottleneck words the first of some limits, and says which comes next. It is empty if there is none.
// For several workloads the time is that of the one that waited longest.
func Bottleneck(limits []Limit) string {
	if len(limits) == 0 {
		return ""
	}
	l := &limits[0]
	if l.ToTheEnd {
		return "no repair is under way at the end: " + l.Awaited
	}
	text := words.Seconds(l.LongestSeconds)
	if l.Workloads > 1 {
		text = "up to " + text
	}
	if l.Kind == ByBlock {
		return text + " with no repair under way: " + l.Awaited
	}
	text += " waiting for " + l.waited()
	switch l.Kind {
	case ByFlag:
		text += "; limited by " + l.Label()
	case ByFixed:
		text += "; limited by what no flag sets"
	case ByToleration, ByStartup, ByBlock, ByOther:
		return text
	}
	switch {
	case l.NextEstimated:
		text += ", and by an estimate next by " + l.Next
	case l.Next != "":
		text += ", and next by " + l.Next
	}
	return text
}

func (l *Limit) waited() string {
	if l.Ahead == 0 {
		return l.Awaited
	}
	crowd := l.Awaited + ", behind " + words.Count(l.Ahead, "other")
	if l.AheadWithoutPods > 0 {
		crowd += ", " + words.Percent(float64(l.AheadWithoutPods)/float64(l.Ahead)) + " of them without pods"
	}
	return crowd
}

// limitTable leaves out the limits that took next to no time, unless it is to be whole.
// Its key has the name of the time table's, since a new one would add a column to every row of the CSV.
func (a *Account) limitTable(whole bool) *document.Table {
	table := &document.Table{Name: "limits", Columns: []document.Column{
		{Title: "Limit", Name: "part", Key: true}, {Title: "Down", Name: "downtimeSeconds", Numeric: true},
		{Title: "Degraded", Name: "degradedSeconds", Numeric: true}, {Title: "Waiting for", Name: "waitingFor"},
	}}
	several := len(a.Workloads) > 0
	if several {
		table.Columns = slices.Insert(table.Columns, 3, document.Column{Title: "Longest", Name: "longestSeconds", Numeric: true})
	}
	seconds := func(s float64) document.Cell { return document.Cell{Text: words.Seconds(s), Exact: words.Number(s)} }
	for i, l := range a.Limits {
		if l.Latent || !whole && i > 0 && !l.ToTheEnd && l.LongestSeconds < together.Seconds() {
			continue
		}
		name := document.Cell{Text: l.Label(), Exact: fmt.Sprint(cmp.Or(l.Process, string(l.Kind)), " ", l.Name)}
		cells := []document.Cell{name, seconds(l.DownSeconds), seconds(l.Seconds)}
		if several {
			cells = append(cells, seconds(l.LongestSeconds))
		}
		table.Row(append(cells, document.Cell{Text: l.waited(), Tone: document.Faint})...)
	}
	return table
}

func (a *Account) addLimits(d *document.Document) {
	if len(a.Limits) > 0 {
		d.Add(document.Heading{Level: 2, Text: "What limits it"}, document.Text(document.Normal, "The bottleneck: "+a.Bottleneck+"."), a.limitTable(false))
	}
}
