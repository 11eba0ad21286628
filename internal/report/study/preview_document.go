package study

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
)

// The limits keep the Markdown within what a pull-request comment may hold.
const (
	mostEffects = 40
	mostEndings = 3
	mostInList  = 6
)

// Verdict says in two sentences what the change does, and what it risks.
func (s *PreviewSummary) Verdict() document.Paragraph {
	var deeds, risks []string
	for _, action := range actions {
		if who := s.those("object", func(e *Effect) bool { return e.does(action) }); who != "" {
			deeds = append(deeds, action+" "+who)
		}
	}
	verdict := document.Text(document.Strong, "This change will "+words.List(deeds, len(actions))+".")
	switch {
	case len(s.Effects) == 0:
		return document.Text(document.Good, "This change creates, moves, restarts and deletes nothing in any cluster.")
	case deeds == nil:
		verdict = document.Text(document.Strong, "This change leaves every replica where it is.")
	}
	for _, risk := range []struct {
		text string
		of   func(*Effect) bool
	}{
		{"can go down", func(e *Effect) bool { return e.Downtime != nil }},
		{"can end short of pods", (*Effect).endsShort},
		{"can dip", func(e *Effect) bool { return e.Dip != nil && e.Downtime == nil }},
		{"can surge", func(e *Effect) bool { return e.Surge != nil }},
	} {
		if who := s.those("workload", risk.of); who != "" {
			risks = append(risks, who+" "+risk.text)
		}
	}
	if risks == nil {
		return append(verdict, document.Span{Text: "No dip or surge in " + words.Count(s.Runs, "run") + ".", Tone: document.Good})
	}
	return append(verdict, document.Span{Text: "Look out: " + words.List(risks, len(risks)) + ".", Tone: document.Bad})
}

// those names the one effect that passes a test, or counts them; empty for none.
func (s *PreviewSummary) those(noun string, test func(*Effect) bool) string {
	count, name := 0, ""
	for _, effect := range s.Effects {
		if test(effect) {
			count, name = count+1, effect.Name
		}
	}
	if count > 1 {
		return words.Count(count, noun)
	}
	return name
}

func (e *Effect) does(action string) bool {
	return slices.ContainsFunc(e.Endings, func(ending Ending) bool { return slices.Contains(ending.Actions, action) })
}

func (e *Effect) endsShort() bool {
	return slices.ContainsFunc(e.Endings, func(ending Ending) bool { return ending.Short })
}

// gravity puts first what a reviewer must not miss.
func (e *Effect) gravity() int {
	signs := []bool{e.Downtime != nil, e.endsShort(), e.does(Delete) && !e.Plain, e.Dip != nil, e.Surge != nil, e.does(Delete), !e.Plain, true}
	return slices.Index(signs, true)
}

// Title names the preview.
func (s *PreviewSummary) Title() string {
	return fmt.Sprintf("Preview of %s with %s on Karmada %s, over %s", s.Scenario, s.Tool, s.Karmada, words.Count(s.Runs, "seed"))
}

// Document lays the preview out for people. A comment on a pull request has no standard error, so it may ask for the warnings.
func (s *PreviewSummary) Document(withWarnings bool) *document.Document {
	d := &document.Document{}
	d.Add(s.Verdict(), document.Text(document.Faint, s.Title()))
	var broken document.List
	for _, e := range s.Broken() {
		text := fmt.Sprintf("expected %s, got %s with seed %d; held in %s", e.Expect, e.FirstBreak.Actual, e.FirstBreak.Seed, tally.Score(e))
		broken = append(broken, document.Item{Text: text, Tone: document.Bad})
	}
	if d.Add(broken); broken == nil && len(s.Expectations) > 0 {
		d.Add(document.Text(document.Good, "Every expectation holds."))
	}
	shown := slices.Clone(s.Effects)
	slices.SortStableFunc(shown, func(a, b *Effect) int { return a.gravity() - b.gravity() })
	shown = shown[:min(len(shown), mostEffects)]
	if len(shown) > 0 {
		d.Add(s.table(shown))
	}
	if more := len(s.Effects) - len(shown); more > 0 {
		d.Add(document.Note("These are the gravest. JSON and CSV have " + words.Count(more, "more object") + "."))
	}
	if list, seed := s.onTheWay(shown); list != nil {
		d.Add(document.Heading{Level: 3, Text: "To look out for"}, list)
		if s.Command != "" {
			d.Add(document.Text(document.Normal, "To watch the first:"), document.Command(s.Command+" --seed "+strconv.FormatUint(seed, 10)))
		}
	}
	d.Add(document.Heading{Level: 3, Text: "On the control plane"}, s.objects())
	if withWarnings && len(s.Warnings) > 0 {
		var list document.List
		for _, warning := range s.Warnings[:min(len(s.Warnings), mostEffects)] {
			list = append(list, document.Item{Label: warning.Code, Text: warning.Message})
		}
		d.Add(document.Heading{Level: 3, Text: "Warnings"}, list)
	}
	return d
}

func (s *PreviewSummary) table(effects []*Effect) *document.Table {
	table := &document.Table{Columns: []document.Column{{Title: "Object", Key: true}, {Title: "Will"}, {Title: "Before"}, {Title: "After"}}}
	for _, effect := range effects {
		for _, ending := range effect.Endings[:min(len(effect.Endings), mostEndings)] {
			will := document.Cell{Text: cmp.Or(strings.Join(ending.Actions, ", "), "stay")}
			if ending.Runs < s.Runs {
				will.Text += " (" + s.share(ending.Runs) + ")"
			}
			if slices.Contains(ending.Actions, Delete) {
				will.Tone = document.Bad
			}
			table.Row(document.Cell{Text: effect.Name}, will, document.Cell{Text: effect.Placement(ending.Before)}, document.Cell{Text: effect.Placement(ending.After)})
		}
		if more := len(effect.Endings) - mostEndings; more > 0 {
			table.TextRow(effect.Name, "or "+words.Count(more, "rarer ending"))
		}
	}
	return table
}

// Placement words the replicas by cluster of one of the effect's endings.
func (e *Effect) Placement(counts map[string]int32) string {
	names := slices.Sorted(maps.Keys(counts))
	var parts []string
	for _, name := range names[:min(len(names), mostInList)] {
		if !e.Plain {
			name += "=" + strconv.Itoa(int(counts[name]))
		}
		parts = append(parts, name)
	}
	if more := len(names) - mostInList; more > 0 {
		parts = append(parts, "+"+strconv.Itoa(more))
	}
	return cmp.Or(strings.Join(parts, " "), "-")
}

func (s *PreviewSummary) share(runs int) string {
	if runs == s.Runs {
		return "every run"
	}
	return fmt.Sprintf("%d of %d runs", runs, s.Runs)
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
				add(tone, fmt.Sprintf(format+" (%s; worst with seed %d)", value(swing.Worst), s.share(swing.Runs), swing.WorstSeed), swing.WorstSeed)
			}
		}
		swing(e.Downtime, document.Bad, "has no serving pod for up to %s", words.Seconds)
		if i := slices.IndexFunc(e.Endings, func(ending Ending) bool { return ending.Short || ending.Why != nil }); i >= 0 {
			ending, what := &e.Endings[i], "is held back"
			if ending.Short {
				what = fmt.Sprintf("ends with %d of %d pods serving", ending.Serving, ending.Wanted)
			}
			add(document.Bad, strings.Join(append([]string{what + " (" + s.share(ending.Runs) + ")"}, ending.Why...), "; "), ending.Seed)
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

func (s *PreviewSummary) objects() (list document.List) {
	for _, group := range []struct {
		label string
		names []string
	}{{"added", s.Added}, {"changed", s.Changed}, {"pruned", s.Pruned}} {
		if len(group.names) > 0 {
			list = append(list, document.Item{Label: group.label, Text: words.List(group.names, mostInList)})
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
