// Package spread shows how a length of time is spread over workloads, as a fleet's sum says little of any one.
package spread

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
)

// ByNamespace groups by the namespace, where any other key is that of a label.
const ByNamespace = "namespace"

const (
	// few workloads are told one by one, and need no table unless groups are asked for.
	few        = 10
	mostGroups = 50
)

// Member is one workload with pods.
type Member struct {
	Workload string            `json:"workload"`
	Name     string            `json:"name"`
	Labels   map[string]string `json:"labels,omitempty"`
	// Seconds is +Inf for never.
	Seconds float64 `json:"-"`
}

// Downtimes lists a run's workloads with pods.
func Downtimes(run *outcome.Run) (members []Member) {
	for i, name := range run.ShortNames() {
		if w := &run.Workloads[i]; !w.Plain {
			members = append(members, Member{w.Name, name, w.Labels, run.Figures.Workloads[i].DowntimeSeconds})
		}
	}
	return members
}

func (m *Member) group(by string) string {
	parts := strings.Split(m.Workload, "/")
	value, labelled := m.Labels[by]
	switch {
	case by == "":
		return "all"
	case by == ByNamespace && len(parts) == 3:
		return parts[1]
	case by == ByNamespace || !labelled:
		return "no " + by
	}
	return by + "=" + value
}

// Check refuses a label that no workload has.
func Check(members []Member, by string) error {
	keys := map[string]bool{ByNamespace: true}
	for i := range members {
		for key := range members[i].Labels {
			keys[key] = true
		}
	}
	if by != "" && !keys[by] {
		return fmt.Errorf("no workload has the label %q; group by %s", by, words.Either(slices.Sorted(maps.Keys(keys)), few))
	}
	return nil
}

// Sample is the members under one variant, whose name may be empty.
type Sample struct {
	Variant string
	Members []Member
}

// Blocks has a row for each group, the worst first. Without groups it is empty for few workloads, or none with any time.
func Blocks(measure, by string, samples ...Sample) []document.Block {
	table := &document.Table{Columns: []document.Column{
		{Title: "Workloads", Key: true}, {Title: "Hit", Numeric: true}, {Title: "Worst"}, {Title: "Typical", Numeric: true}, {Title: "Sum", Numeric: true},
	}}
	telling, left := by != "", 0
	for _, sample := range samples {
		members := slices.Clone(sample.Members)
		slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(b.Seconds, a.Seconds) })
		telling = telling || len(members) > few && members[0].Seconds > 0
		groups := map[string][]Member{}
		var order []string
		for _, member := range members {
			group := member.group(by)
			if groups[group] == nil {
				order = append(order, group)
			}
			groups[group] = append(groups[group], member)
		}
		left = max(left, len(order)-mostGroups)
		for _, group := range order[:min(len(order), mostGroups)] {
			addRow(table, strings.TrimPrefix(sample.Variant+": "+group, ": "), groups[group])
		}
	}
	if !telling {
		return nil
	}
	note := "Typical is the median of those that are hit. A length stops at the end of the run."
	if left > 0 {
		note += fmt.Sprintf(" These are the worst %d groups; the JSON has every workload's labels.", mostGroups)
	}
	return []document.Block{document.Heading{Level: 2, Text: measure + " by workload"}, table, document.Note(note)}
}

// addRow takes the worst first.
func addRow(table *document.Table, name string, members []Member) {
	hit, sum := 0, 0.0
	for ; hit < len(members) && members[hit].Seconds > 0; hit++ {
		sum += members[hit].Seconds
	}
	count := strconv.Itoa(hit) + " of " + strconv.Itoa(len(members))
	if hit == 0 {
		table.TextRow(name, count, "-", "-", "-")
		return
	}
	table.TextRow(name, count, length(members[0].Seconds)+" ("+members[0].Name+")", length(members[hit/2].Seconds), length(sum))
}

func length(seconds float64) string {
	if figure.Never(seconds) {
		return "never"
	}
	return words.Seconds(seconds)
}
