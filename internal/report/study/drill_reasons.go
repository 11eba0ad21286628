package study

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
)

const mostFindings = 8

// finding is some reasons, which hold for each of some workloads under each of some losses.
type finding struct{ workloads, losses, why []string }

// addReasons tells first what all the failures have in common, and then each group of like ones once.
func (m *Matrix) addReasons(d *document.Document) {
	var shared []string
	failures, command, names := 0, "", m.names()
	m.eachFailure(func(trial *Trial, impact *Impact) {
		if failures++; failures == 1 {
			shared, command = slices.Clone(impact.Why), trial.Command+" --workload "+names[impact.Workload]
		}
		shared = slices.DeleteFunc(shared, func(why string) bool { return !slices.Contains(impact.Why, why) })
	})
	if failures == 0 {
		return
	}
	d.Add(document.Heading{Level: 2, Text: "Why"})
	if failures == 1 {
		shared = nil
	} else if len(shared) > 0 {
		d.Add(document.Text(document.Strong, "In every case:"), bullets(shared))
	}
	findings := m.findings(shared, names)
	for _, f := range findings[:min(len(findings), mostFindings)] {
		losses := strings.Replace(words.List(f.losses, mostNamed), " and ", " or ", 1)
		d.Add(document.Text(document.Strong, words.List(f.workloads, mostNamed)+", on losing "+losses+":"), bullets(f.why))
	}
	if more := len(findings) - mostFindings; more > 0 {
		d.Add(document.Note("JSON and CSV have the reasons of " + words.Count(more, "more group") + "."))
	}
	d.Add(document.Text(document.Normal, "To look into the first:"), document.Command(command))
}

func (m *Matrix) eachFailure(visit func(*Trial, *Impact)) {
	for i := range m.Losses {
		for j := range m.Losses[i].Impacts {
			if impact := &m.Losses[i].Impacts[j]; impact.Outcome == Never || impact.Outcome == Unplaced {
				visit(&m.Losses[i], impact)
			}
		}
	}
}

// findings joins the losses that fail a workload alike, and then the workloads that fail alike.
func (m *Matrix) findings(shared []string, names map[string]string) []*finding {
	var single, joined []*finding
	seen := map[[2]string]*finding{}
	m.eachFailure(func(trial *Trial, impact *Impact) {
		why := slices.DeleteFunc(slices.Clone(impact.Why), func(why string) bool { return slices.Contains(shared, why) })
		if len(why) == 0 {
			return
		}
		key := [2]string{impact.Workload, strings.Join(why, "\n")}
		if seen[key] == nil {
			seen[key] = &finding{workloads: []string{names[impact.Workload]}, why: why}
			single = append(single, seen[key])
		}
		seen[key].losses = append(seen[key].losses, trial.Name)
	})
	clear(seen)
	for _, f := range single {
		if key := [2]string{strings.Join(f.losses, "\n"), strings.Join(f.why, "\n")}; seen[key] == nil {
			seen[key], joined = f, append(joined, f)
		} else {
			seen[key].workloads = append(seen[key].workloads, f.workloads...)
		}
	}
	slices.SortStableFunc(joined, func(a, b *finding) int { return len(b.workloads) - len(a.workloads) })
	return joined
}

func bullets(sentences []string) document.List {
	list := make(document.List, len(sentences))
	for i, sentence := range sentences {
		list[i].Text = sentence
	}
	return list
}
