package study

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
)

// mostChanges is how many of one lever's changes are listed where room is short.
const mostChanges = 8

// Verdict is the advice in a sentence.
func (a *Advice) Verdict() document.Paragraph {
	objectives := "its " + strconv.Itoa(len(a.Objectives)) + " objectives"
	if len(a.Objectives) == 1 {
		objectives = "the objective " + a.Objectives[0].Name
	}
	switch {
	case a.OK && len(a.Changes) == 0:
		return document.Text(document.Good, "Nothing needs to change: the fleet meets "+objectives+".")
	case a.OK && a.Costs != nil && len(a.Levers) == 1 && a.Costs.Nodes > 0:
		return document.Text(document.Caution, "With "+words.Count(a.Costs.Nodes, "more node")+" the fleet would meet "+objectives+".")
	case a.OK:
		return document.Text(document.Caution, "With "+words.Count(len(a.Changes), "change")+" the fleet would meet "+objectives+".")
	case len(a.Changes) == 0:
		return document.Text(document.Bad, "No change was found with which the fleet meets "+objectives+", or comes nearer.")
	}
	return document.Text(document.Bad, "No change was found with which the fleet meets "+objectives+". This comes nearest.")
}

// Title says what the advice is for.
func (a *Advice) Title() string {
	return fmt.Sprintf("Advice for %s on Karmada %s", a.Scenario, a.Karmada)
}

// Document lays the advice out for people, with its lists whole or cut short.
func (a *Advice) Document(whole bool) *document.Document {
	d := &document.Document{}
	d.Add(a.Verdict(), document.Text(document.Faint, a.Title()), a.objectiveTable())
	var causes []string
	for _, o := range a.Objectives {
		if o.Cause != "" {
			causes = append(causes, o.Cause)
		}
	}
	if len(causes) > 0 {
		d.Add(document.Heading{Level: 2, Text: "Why it is missed today"}, bullets(causes))
	}
	if len(a.Reasons) > 0 {
		d.Add(document.Heading{Level: 2, Text: "Why no change is enough"}, bullets(a.Reasons))
	}
	for _, l := range a.Levers {
		a.addLever(d, l, whole)
	}
	if len(a.Levers) > 1 && a.Costs != nil {
		d.Add(document.Heading{Level: 2, Text: "All together"}, append(a.Costs.list(), a.Costs.harms(whole)...))
	}
	if c := a.Confirmed; c != nil {
		d.Add(document.Text(document.Normal, c.text()))
	}
	if len(a.Changes) > 0 {
		d.Add(document.Note(fmt.Sprintf("%s tried, in %s. Costs are those under seed %d.",
			words.Count(a.Search.Tried, "plan"), words.Count(a.Search.Runs, "run"), a.Seed)))
	}
	if a.Search.Spent && a.OK {
		d.Add(document.Text(document.Caution, "The budget ran out, so a smaller change may do. Raise it with --budget."))
	}
	if len(a.Changes) > 0 && (whole || len(a.Changes) <= mostNamed) {
		d.Add(document.Text(document.Normal, "To drill it:"), document.Command(a.Command))
	}
	return d
}

func (c *Confirmation) text() string {
	seeds, further := c.Seeds, ""
	if len(c.CloseLosses) == c.Losses {
		seeds = c.CloseSeeds
	} else if c.CloseSeeds > c.Seeds {
		further = fmt.Sprintf(", and under %d for losing %s", c.CloseSeeds, words.List(c.CloseLosses, mostNamed))
	}
	return fmt.Sprintf("Confirmed under %s that the search never saw, from %d on, for %s%s.", words.Count(seeds, "seed"), c.FirstSeed, lossCount(c.Losses), further)
}

func lossCount(count int) string {
	switch count {
	case 1:
		return "the one loss"
	case 2:
		return "both losses"
	}
	return fmt.Sprintf("all %d losses", count)
}

func (a *Advice) objectiveTable() *document.Table {
	table := &document.Table{Name: "objectives", Columns: []document.Column{
		{Title: "Objective", Name: "objective", Key: true}, {Title: "Wants", Name: "expect"}, {Title: "Today", Name: "before"},
	}}
	if len(a.Changes) > 0 {
		table.Columns = append(table.Columns, document.Column{Title: "With the changes", Name: "after"})
	}
	cell := func(s *Shortfall) document.Cell {
		if s == nil {
			return document.Cell{Text: "met", Tone: document.Good}
		}
		verb := " miss: "
		if s.Workloads == 1 {
			verb = " misses: "
		}
		return document.Cell{Text: words.Count(s.Workloads, "workload") + verb + s.Actual, Tone: document.Bad}
	}
	for _, o := range a.Objectives {
		table.Row([]document.Cell{{Text: o.Name}, {Text: strings.Join(o.Expect, ", ")}, cell(o.Before), cell(o.After)}[:len(table.Columns)]...)
	}
	return table
}

func (a *Advice) addLever(d *document.Document, l AdvisedLever, whole bool) {
	changes := slices.DeleteFunc(slices.Clone(a.Changes), func(c AdvisedChange) bool { return c.Lever != l.Name })
	shown := changes
	if !whole {
		shown = changes[:min(len(changes), mostChanges)]
	}
	table := &document.Table{Columns: []document.Column{{Title: "Change", Key: true}, {Title: "From"}, {Title: "To"}}}
	for _, c := range shown {
		table.Row(document.Cell{Text: c.Subject}, document.Cell{Text: c.From}, document.Cell{Text: c.To, Tone: document.Strong})
	}
	d.Add(document.Heading{Level: 2, Text: strings.ToUpper(l.Name[:1]) + l.Name[1:]}, table)
	if more := len(changes) - len(shown); more > 0 {
		d.Add(document.Note("-o html, json and csv have " + words.Count(more, "more change") + "."))
	}
	var list document.List
	if l.Without != nil {
		list = append(list, document.Item{Label: "Gain", Text: "without it, " + l.Without.text()})
	}
	if i := slices.IndexFunc(changes, func(c AdvisedChange) bool { return c.WithLess != nil }); i >= 0 {
		list = append(list, document.Item{Label: "A step back", Text: fmt.Sprintf("with %s at %s, %s", changes[i].Subject, changes[i].Less, changes[i].WithLess.text())})
	}
	if l.Costs != nil {
		list = append(list, l.Costs.list()...)
	}
	if l.Costs != nil && len(a.Levers) == 1 {
		list = append(list, l.Costs.harms(whole)...)
	}
	d.Add(list)
}

func (s *Shortfall) text() string {
	if s.Refusal != "" {
		return "the scenario is refused: " + s.Refusal
	}
	return fmt.Sprintf("%s is missed by %s (%s: %s on losing %s, seed %d)", s.Objective, words.Count(s.Workloads, "workload"), s.Workload, s.Actual, s.Loss, s.Seed)
}

func (s Shift) text() string {
	if s.Before == s.After {
		return strconv.Itoa(s.After) + ", as before"
	}
	return fmt.Sprintf("%d, not %d", s.After, s.Before)
}

func (c *Costs) list() (list document.List) {
	if c.Nodes > 0 {
		list = append(list, document.Item{Label: "Nodes", Text: fmt.Sprintf("%d more, with %s CPU", c.Nodes, words.Number(c.CPU)), Tone: document.Caution})
	}
	if c.Pods.Before != c.Pods.After {
		list = append(list, document.Item{Label: "Pods", Text: "before any loss: " + c.Pods.text(), Tone: document.Caution})
	}
	list = append(list, document.Item{Label: "API server", Text: "requests in a loss: " + c.Requests.text() + "; in its busiest second: " + c.PeakRequests.text()})
	list = append(list, c.moves())
	if len(c.Traded) > 0 {
		list = append(list, document.Item{Label: "Trade-off", Tone: document.Bad,
			Text: "worse for " + words.Count(len(c.Traded), "workload") + " of the objectives, such as " + c.Traded[0].text()})
	}
	if c.Outside > 0 {
		list = append(list, document.Item{Label: "Others", Text: fmt.Sprintf("of %s outside the objectives, worse off: %d; better off: %d",
			words.Count(c.Outside, "workload"), len(c.Harmed), c.Helped)})
	}
	return list
}

func (c *Costs) moves() document.Item {
	item := document.Item{Label: "False failovers"}
	var lengths, shifts []string
	for _, f := range c.FalseFailovers {
		lengths = append(lengths, words.Seconds(f.CutSeconds))
		if f.Before != f.After {
			shifts = append(shifts, "for "+words.Seconds(f.CutSeconds)+": "+f.text())
		}
		if f.After > f.Before {
			item.Tone = document.Caution
		}
	}
	item.Text = "as before, when " + c.Cut + " is cut off for " + words.Either(lengths, len(lengths))
	if len(shifts) > 0 {
		item.Text = "workloads that move when " + c.Cut + " is cut off " + strings.Join(shifts, "; ")
	}
	return item
}

func (c *Costs) harms(whole bool) (list document.List) {
	for i, h := range c.Harmed {
		if whole || i < mostNamed {
			list = append(list, document.Item{Label: "Worse off", Text: h.text(), Tone: document.Bad})
		}
	}
	return list
}

func (b Bystander) text() string {
	return fmt.Sprintf("%s, on losing %s: %s, where it was %s", b.Workload, b.Loss, b.After, b.Before)
}

// Records has the changes in a table, since CSV has nothing else.
func (a *Advice) Records() *document.Document {
	table := &document.Table{Name: "changes", Columns: []document.Column{{Title: "path", Key: true}, {Title: "family"}, {Title: "old"}, {Title: "new"}}}
	for _, c := range a.Changes {
		table.TextRow(c.Path, c.Family, string(c.Old), string(c.New))
	}
	return &document.Document{Blocks: []document.Block{a.objectiveTable(), table}}
}
