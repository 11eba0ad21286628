package study

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
)

const mostFindings = 8

// failure is a workload that does not come through a loss.
type failure struct {
	workload string
	loss     *Loss
	why      []string
	seed     uint64
}

// finding is some reasons, which hold for each of some workloads under each of some losses.
type finding struct{ workloads, losses, why []string }

// ReasonBlocks gives the causes, the cures or the way to them, and the objects that are left missing.
func (m *Matrix) ReasonBlocks() []document.Block {
	why := append(m.bottleneckBlocks(), m.failureBlocks()...)
	if len(why) > 0 {
		why = slices.Insert(why, 0, document.Block(document.Heading{Level: 2, Text: "Why"}))
	}
	return slices.Concat(why, m.cureBlocks(), m.absenceBlocks())
}

// failureBlocks tells why workloads never recover, and with objectives only of those that miss one.
// It tells first what all the failures have in common, and then each group of like ones once.
func (m *Matrix) failureBlocks() []document.Block {
	var failures []failure
	names, missed := m.names(), map[Case]bool{}
	for _, o := range m.Objectives {
		for _, miss := range o.Misses {
			missed[Case{Workload: miss.Workload, Trial: miss.Trial}] = true
		}
	}
	for i := range m.Losses {
		for _, impact := range m.Losses[i].Impacts {
			matters := len(m.Objectives) == 0 || missed[Case{Workload: impact.Workload, Trial: i}]
			if matters && (impact.Outcome == Never || impact.Outcome == Unplaced) {
				failures = append(failures, failure{names[impact.Workload], &m.Losses[i].Loss, impact.Why, max(impact.seed(), m.Seed)})
			}
		}
	}
	if len(failures) == 0 {
		return nil
	}
	d := &document.Document{}
	shared := slices.DeleteFunc(slices.Clone(failures[0].why), func(why string) bool {
		return len(failures) == 1 || slices.ContainsFunc(failures, func(f failure) bool { return !slices.Contains(f.why, why) })
	})
	if len(shared) > 0 {
		d.Add(document.Text(document.Strong, "In every case:"), bullets(shared))
	}
	d.Add(findingBlocks(findingsOf(failures, shared))...)
	if len(m.Objectives) == 0 {
		d.Add(m.lookInto(failures[0])...)
	}
	return d.Blocks
}

func findingBlocks(findings []*finding) (blocks []document.Block) {
	for _, f := range findings[:min(len(findings), mostFindings)] {
		losses := words.Either(f.losses, mostNamed)
		blocks = append(blocks, document.Text(document.Strong, words.List(f.workloads, mostNamed)+", on losing "+losses+":"), bullets(f.why))
	}
	if more := len(findings) - mostFindings; more > 0 {
		blocks = append(blocks, document.Note("JSON and CSV have the reasons of "+words.Count(more, "more group")+"."))
	}
	return blocks
}

func (m *Matrix) lookInto(f failure) []document.Block {
	return []document.Block{document.Text(document.Normal, "To look into the first:"), document.Command(CommandUnder(f.loss, m.Seed, f.seed, f.workload))}
}

// findingsOf joins the losses that fail a workload alike, and then the workloads that fail alike.
func findingsOf(failures []failure, shared []string) []*finding {
	var single []*finding
	for _, f := range failures {
		if why := slices.DeleteFunc(slices.Clone(f.why), func(why string) bool { return slices.Contains(shared, why) }); len(why) > 0 {
			single = append(single, &finding{[]string{f.workload}, []string{f.loss.Name}, why})
		}
	}
	byWorkload := joined(single, func(f *finding) (same, differing *[]string) { return &f.workloads, &f.losses })
	all := joined(byWorkload, func(f *finding) (same, differing *[]string) { return &f.losses, &f.workloads })
	slices.SortStableFunc(all, func(a, b *finding) int { return len(b.workloads) - len(a.workloads) })
	return all
}

// joined makes one of the findings that have the same reasons, and agree in one of their two lists.
func joined(findings []*finding, lists func(*finding) (same, differing *[]string)) (all []*finding) {
	seen := map[[2]string]*[]string{}
	for _, f := range findings {
		same, differing := lists(f)
		key := [2]string{strings.Join(*same, "\n"), strings.Join(f.why, "\n")}
		if first := seen[key]; first != nil {
			*first = append(*first, *differing...)
			continue
		}
		seen[key] = differing
		all = append(all, f)
	}
	return all
}

func bullets(sentences []string) document.List {
	list := make(document.List, len(sentences))
	for i, sentence := range sentences {
		list[i].Text = sentence
	}
	return list
}
