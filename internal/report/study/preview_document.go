package study

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
)

// limits bound the objects of a preview, the endings of each, the clusters of an ending, and the names in any other list.
type limits struct{ effects, endings, clusters, names int }

// brief keeps the Markdown within what a pull-request comment may hold.
var brief = limits{effects: 40, endings: 3, clusters: 6, names: 6}

// pageLimits leave out no object, and bite on the rest only where a page would grow too large to mail.
func (s *PreviewSummary) pageLimits() limits {
	const mostRows, mostClusters = 10_000, 200_000
	most := limits{effects: len(s.Effects), endings: max(brief.endings, mostRows/max(len(s.Effects), 1)), names: math.MaxInt}
	rows := 1
	for _, effect := range s.Effects {
		rows += min(len(effect.Endings), most.endings)
	}
	most.clusters = max(brief.clusters, mostClusters/rows)
	return most
}

// Title names the preview.
func (s *PreviewSummary) Title() string {
	return fmt.Sprintf("Preview of %s with %s on Karmada %s, over %s", s.Scenario, s.Tool, s.Karmada, words.Count(s.Runs, "seed"))
}

// Document lays the preview out for people. A comment on a pull request has no standard error, so it may ask for the warnings.
func (s *PreviewSummary) Document(withWarnings bool) *document.Document {
	d := &document.Document{}
	d.Add(s.Verdict(), document.Text(document.Faint, s.Title()))
	d.Add(s.body(brief)...)
	if withWarnings && len(s.Warnings) > 0 {
		var list document.List
		for _, warning := range s.Warnings[:min(len(s.Warnings), brief.effects)] {
			list = append(list, document.Item{Label: warning.Code, Text: warning.Message})
		}
		if more := len(s.Warnings) - len(list); more > 0 {
			list = append(list, document.Item{Label: "also", Text: words.Count(more, "more warning")})
		}
		d.Add(document.Heading{Level: 3, Text: "Warnings"}, list)
	}
	return d
}

// PageBlocks is what follows the verdict on a page, which has room for every object.
func (s *PreviewSummary) PageBlocks() []document.Block { return s.body(s.pageLimits()) }

func (s *PreviewSummary) body(most limits) []document.Block {
	d := &document.Document{}
	var broken document.List
	for _, e := range s.Broken() {
		text := fmt.Sprintf("expected %s, got %s with seed %d; held in %s", e.Expect, e.FirstBreak.Actual, e.FirstBreak.Seed, tally.Score(e))
		broken = append(broken, document.Item{Text: text, Tone: document.Bad})
	}
	if d.Add(broken); broken == nil && len(s.Expectations) > 0 {
		d.Add(document.Text(document.Good, "Every expectation holds."))
	}
	d.Add(s.effectBlocks(most)...)
	d.Add(document.Heading{Level: 3, Text: "On the control plane"}, s.objects(most.names))
	return d.Blocks
}

func (s *PreviewSummary) effectBlocks(most limits) []document.Block {
	d := &document.Document{}
	shown := slices.Clone(s.Effects)
	slices.SortStableFunc(shown, func(a, b *Effect) int { return a.gravity() - b.gravity() })
	shown = shown[:min(len(shown), most.effects)]
	if len(shown) > 0 {
		d.Add(s.table(shown, most))
	}
	if more := len(s.Effects) - len(shown); more > 0 {
		d.Add(document.Note("These are the gravest. HTML, JSON and CSV have " + words.Count(more, "more object") + "."))
	}
	if list, seed := s.onTheWay(shown); list != nil {
		d.Add(document.Heading{Level: 3, Text: "To look out for"}, list)
		if s.Command != "" {
			d.Add(document.Text(document.Normal, "To watch the first:"), document.Command(s.Command+" --seed "+strconv.FormatUint(seed, 10)))
		}
	}
	return d.Blocks
}

func (s *PreviewSummary) table(effects []*Effect, most limits) *document.Table {
	table := &document.Table{Name: "effects", Columns: []document.Column{{Title: "Object", Key: true}, {Title: "Will"}, {Title: "Before"}, {Title: "After"}}}
	for _, effect := range effects {
		for _, ending := range effect.Endings[:min(len(effect.Endings), most.endings)] {
			will := document.Cell{Text: cmp.Or(strings.Join(ending.Actions, ", "), "stay")}
			if ending.Runs < s.Runs {
				will.Text += " (" + words.HowOften(ending.Runs, s.Runs) + ")"
			}
			if slices.Contains(ending.Actions, Delete) {
				will.Tone = document.Bad
			}
			before, after := effect.placement(ending.Before, ending.After, most.clusters), effect.placement(ending.After, ending.Before, most.clusters)
			table.Row(document.Cell{Text: effect.Name}, will, document.Cell{Text: before}, document.Cell{Text: after})
		}
		if more := len(effect.Endings) - most.endings; more > 0 {
			table.TextRow(effect.Name, "or "+words.Count(more, "rarer ending"))
		}
	}
	return table
}

// placement words the replicas by cluster on one side of the change. If there are many clusters,
// those that differ from the other side come first, so that they are neither cut off nor lost among the rest.
func (e *Effect) placement(counts, other map[string]int32, most int) string {
	var all, changed, same []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		text := name
		if !e.Plain {
			text += "=" + strconv.Itoa(int(counts[name]))
		}
		all = append(all, text)
		if count, there := other[name]; there && count == counts[name] {
			same = append(same, text)
		} else {
			changed = append(changed, text)
		}
	}
	if max(len(counts), len(other)) <= brief.clusters {
		return cmp.Or(strings.Join(all, " "), "-")
	}
	if more := len(changed) - most; more > 0 {
		changed = append(changed[:most], "+"+strconv.Itoa(more))
	}
	switch {
	case len(same) > 0 && len(all) > most:
		changed = append(changed, "("+words.Count(len(same), "cluster")+" unchanged)")
	case len(same) > 0:
		changed = append(changed, "(unchanged: "+strings.Join(same, " ")+")")
	}
	return cmp.Or(strings.Join(changed, " "), "-")
}

// onTheWay also returns the seed that shows the first item.
func (s *PreviewSummary) onTheWay(effects []*Effect) (list document.List, seed uint64) {
	for _, e := range effects {
		add := func(tone document.Tone, text string, shownBy uint64) {
			list = append(list, document.Item{Label: e.Name, Text: text, Tone: tone})
			if len(list) == 1 {
				seed = shownBy
			}
		}
		swing := func(swing *Swing, tone document.Tone, format string, value func(float64) string) {
			if swing != nil {
				add(tone, fmt.Sprintf(format+" (%s; worst with seed %d)", value(swing.Worst), words.HowOften(swing.Runs, s.Runs), swing.WorstSeed), swing.WorstSeed)
			}
		}
		grave := func(ending Ending) bool {
			return ending.Short || ending.Why != nil || !e.Plain && slices.Contains(ending.Actions, Delete)
		}
		swing(e.Downtime, document.Bad, "has no serving pod for up to %s", words.Seconds)
		if i := slices.IndexFunc(e.Endings, grave); i >= 0 {
			ending, what := &e.Endings[i], "is held back"
			if slices.Contains(ending.Actions, Delete) {
				what = "is deleted from every cluster"
			} else if ending.Short {
				what = fmt.Sprintf("ends with %d of %d pods serving", ending.Serving, ending.Wanted)
			}
			add(document.Bad, strings.Join(append([]string{what + " (" + words.HowOften(ending.Runs, s.Runs) + ")"}, ending.Why...), "; "), ending.Seed)
		}
		if e.Downtime == nil {
			swing(e.Dip, document.Caution, "dips to %s serving", words.Number)
		}
		swing(e.Surge, document.Caution, "surges to %s deployed", words.Number)
		swing(e.Excess, document.Caution, "has up to %s replicas created or deleted for nothing", words.Number)
		if e.Anyway {
			add(document.Normal, "has replicas that change even without this change", e.Endings[0].Seed)
		}
	}
	return list, seed
}

func (s *PreviewSummary) objects(most int) (list document.List) {
	for _, group := range []struct {
		label string
		names []string
	}{{"pruned", s.Pruned}, {"added", s.Added}, {"changed", s.Changed}} {
		if len(group.names) > 0 {
			list = append(list, document.Item{Label: group.label, Text: words.List(group.names, most)})
		}
	}
	if s.Unchanged > 0 {
		list = append(list, document.Item{Label: "unchanged", Text: words.Count(s.Unchanged, "object")})
	}
	if s.SettleSeconds > 0 {
		list = append(list, document.Item{Label: "settles", Text: "within " + words.Seconds(s.SettleSeconds)})
	}
	return list
}

// WriteCSV writes a record for each value. The seed tells an object's endings apart.
func (s *PreviewSummary) WriteCSV(out io.Writer) error {
	file := document.NewCSV(out, "workload", "seed", "runs", "name", "cluster", "value")
	for _, e := range s.Effects {
		record := func(seed uint64, runs int, name, cluster, value string) {
			file.Record(e.Workload, strconv.FormatUint(seed, 10), strconv.Itoa(runs), name, cluster, value)
		}
		for _, ending := range e.Endings {
			for _, action := range ending.Actions {
				record(ending.Seed, ending.Runs, "action", "", action)
			}
			for i, counts := range [...]map[string]int32{ending.Before, ending.After} {
				for _, cluster := range slices.Sorted(maps.Keys(counts)) {
					record(ending.Seed, ending.Runs, [...]string{"before", "after"}[i], cluster, strconv.Itoa(int(counts[cluster])))
				}
			}
			record(ending.Seed, ending.Runs, "serving", "", strconv.Itoa(ending.Serving))
			record(ending.Seed, ending.Runs, "wanted", "", strconv.Itoa(ending.Wanted))
		}
		for i, swing := range [...]*Swing{e.Dip, e.Surge, e.Downtime, e.Excess} {
			if swing != nil {
				record(swing.WorstSeed, swing.Runs, [...]string{"dip", "surge", "downtimeSeconds", "excessChurn"}[i], "", words.Number(swing.Worst))
			}
		}
	}
	return file.Close()
}
