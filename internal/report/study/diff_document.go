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
	"github.com/karmasim/karmasim/internal/report/words"
)

// mostRiskItems keeps a comment on a pull request short.
const mostRiskItems = 8

// Title names the diff.
func (d *DiffSummary) Title() string {
	return fmt.Sprintf("Diff of %s from %s to %s: %s, %s, seeds from %d",
		d.Scenario, d.Before, d.After, words.Count(len(d.Changes), "change"), words.Count(d.losses, "loss"), d.Seed)
}

// Verdict says whether anything is new, and for whom. It has the tone Good only if nothing qualifies it.
func (d *DiffSummary) Verdict() document.Paragraph {
	if caveats := d.caveats(); d.OK && len(caveats) > 0 {
		return document.Text(document.Caution, "No new risk, but look out for "+words.List(caveats, len(caveats))+".")
	}
	if d.OK {
		return document.Text(document.Good, "No new risk.")
	}
	names := d.workloadsIn(d.New)
	if len(names) > mostNamed {
		return document.Text(document.Bad, fmt.Sprintf("New risk for %d workloads.", len(names)))
	}
	return document.Text(document.Bad, "New risk for "+words.List(names, mostNamed)+".")
}

// Headline is Verdict for a page, whose reader may stop there and so must hear of the old risks too.
func (d *DiffSummary) Headline() document.Paragraph {
	if !d.OK || len(d.Known) == 0 {
		return d.Verdict()
	}
	known := "Known risk remains for " + words.Count(len(d.workloadsIn(d.Known)), "workload") + "."
	return append(d.Verdict(), document.Span{Text: known, Tone: document.Caution})
}

// caveats lists what is new and may harm, though it leaves the diff OK.
func (d *DiffSummary) caveats() (all []string) {
	if len(d.Waived) > 0 {
		all = append(all, "the waived risk for "+words.Count(len(d.workloadsIn(d.Waived)), "workload"))
	}
	if len(d.Unsure) > 0 {
		all = append(all, words.Count(len(d.workloadsIn(d.Unsure)), "workload")+" that may be worse off")
	}
	if d.Preview != nil && slices.ContainsFunc(d.Preview.Effects, (*Effect).harmful) {
		all = append(all, "what the change itself does")
	}
	if len(d.Warnings) > 0 {
		all = append(all, words.Count(len(d.Warnings), "new warning"))
	}
	return all
}

func (d *DiffSummary) name(workload string) string { return cmp.Or(d.names[workload], workload) }

func (d *DiffSummary) workloadsIn(risks []Risk) (names []string) {
	seen := map[string]bool{}
	for _, risk := range risks {
		if !seen[risk.Workload] {
			names = append(names, d.name(risk.Workload))
		}
		seen[risk.Workload] = true
	}
	return names
}

// Document opens with what is new, and gives what was known as counts. A page has room for the whole.
func (d *DiffSummary) Document(whole bool) *document.Document {
	most := mostRiskItems
	if whole {
		most = 1000
	}
	doc := &document.Document{}
	doc.Add(d.Verdict(), d.items(d.New, document.Bad, most))
	if i := slices.IndexFunc(d.New, func(r Risk) bool { return r.Command != "" }); i >= 0 {
		doc.Add(document.Command(d.New[i].Command))
	}
	if len(d.Fixed) > 0 {
		doc.Add(document.Text(document.Good, "Mended: "+words.List(d.workloadsIn(d.Fixed), mostNamed)+"."))
	}
	if len(d.Fixed) > 0 && (whole || d.OK) {
		doc.Add(d.items(d.Fixed, document.Normal, most/2))
	}
	if len(d.Waived) > 0 {
		doc.Add(document.Text(document.Caution, "New, and waived:"), d.items(d.Waived, document.Normal, most/2))
	}
	if len(d.Unsure) > 0 {
		doc.Add(d.doubt(), d.items(d.Unsure, document.Normal, most/2))
	}
	doc.Add(d.warningItems(most/2), d.moveItems(most/2))
	doc.Add(document.Text(document.Normal, strings.Join(append(d.counts(), d.Title()+"."), " ")))
	if whole {
		d.addDetails(doc, most)
	}
	return doc
}

// doubt says why the unsure risks do not fail, and what would decide them.
func (d *DiffSummary) doubt() document.Paragraph {
	text := "Perhaps worse, but " + words.Count(d.Unsure[0].Seeds, "seed") + " cannot rule out luck"
	// The shards of an earlier sim do not say.
	if needed := slices.MaxFunc(d.Unsure, func(a, b Risk) int { return a.SeedsNeeded - b.SeedsNeeded }).SeedsNeeded; needed > 0 {
		text += fmt.Sprintf(". If the next ones show the same, --seeds %d will", needed)
	}
	return document.Text(document.Caution, text+":")
}

// items has one for each cause: its gravest risk, and whom and which losses else it is behind.
func (d *DiffSummary) items(risks []Risk, tone document.Tone, most int) (list document.List) {
	var groups [][]Risk
	places := map[[2]string]int{}
	for _, risk := range risks {
		key := [2]string{risk.Cause, risk.Waiver}
		if risk.Cause == "" {
			key[0] = risk.Workload
		}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], risk)
	}
	for _, group := range groups[:min(len(groups), most)] {
		item := document.Item{Label: d.name(group[0].Workload), Text: d.tell(group), Tone: tone}
		if cause := group[0].Cause; cause != "" {
			item.Detail = "Cause: " + cause + "."
		}
		if waiver := group[0].Waiver; waiver != "" {
			item.Detail = strings.TrimSpace(item.Detail + " Waived: " + waiver)
		}
		list = append(list, item)
	}
	if len(groups) > most {
		rest := d.workloadsIn(slices.Concat(groups[most:]...))
		list = append(list, document.Item{Label: "also", Text: words.List(rest, mostNamed) + "; the JSON and the page have them all."})
	}
	return list
}

func (d *DiffSummary) tell(group []Risk) string {
	first := &group[0]
	text := fmt.Sprintf("on losing %s: %s; before: %s", first.Heading, first.After, first.Before)
	switch {
	case first.Kind == TheChange:
		text = "by the change itself: " + first.After
	case first.Before == "":
		text = fmt.Sprintf("is new, and on losing %s: %s", first.Heading, first.After)
	}
	if first.Objective != "" {
		text += " (objective " + first.Objective + ")"
	}
	if first.Runs < first.Seeds {
		text += fmt.Sprintf(", in %d of %d runs", first.Runs, first.Seeds)
	}
	losses := map[string]bool{}
	for _, risk := range group {
		losses[risk.Heading] = true
	}
	if len(losses) > 1 {
		text += ". Also under " + words.Count(len(losses)-1, "more loss")
	}
	if others := d.workloadsIn(group)[1:]; len(others) > 0 {
		text += ". Also for " + words.List(others, mostNamed)
	}
	return text + "."
}

func (d *DiffSummary) warningItems(most int) (list document.List) {
	for _, warning := range d.Warnings[:min(len(d.Warnings), most)] {
		list = append(list, document.Item{Label: "new warning", Text: warning.Message + " [" + warning.Code + "]", Tone: document.Caution})
	}
	if more := len(d.Warnings) - most; more > 0 {
		list = append(list, document.Item{Label: "also", Text: words.Count(more, "more new warning")})
	}
	return list
}

// moveItems names the behaviours by which an upgrade moves workloads.
func (d *DiffSummary) moveItems(most int) (list document.List) {
	byCause := map[string][]string{}
	for _, workload := range slices.Sorted(maps.Keys(d.Causes)) {
		byCause[d.Causes[workload]] = append(byCause[d.Causes[workload]], d.name(workload))
	}
	for _, cause := range slices.Sorted(maps.Keys(byCause))[:min(len(byCause), most)] {
		list = append(list, document.Item{Label: "moved", Text: words.List(byCause[cause], mostNamed) + ".", Detail: "Cause: " + cause + "."})
	}
	return list
}

func (d *DiffSummary) counts() []string {
	var sentences []string
	if d.Preview != nil {
		sentences = append(sentences, d.Preview.Verdict().String())
	}
	known := "Known risk: none."
	if len(d.Known) > 0 {
		known = "Known risk: " + words.Count(len(d.workloadsIn(d.Known)), "workload") + "."
	}
	sentences = append(sentences, known, fmt.Sprintf("Old warnings: %d.", d.OldWarnings))
	return append(sentences, d.Notes...)
}

func (d *DiffSummary) addDetails(doc *document.Document, most int) {
	for _, list := range d.lists() {
		if len(list.risks) == 0 {
			continue
		}
		table := &document.Table{Columns: []document.Column{
			{Title: "Workload", Key: true}, {Title: "Loss"}, {Title: "Before"}, {Title: "After"}, {Title: "Runs", Numeric: true},
		}}
		for _, r := range list.risks[:min(len(list.risks), most)] {
			table.TextRow(d.name(r.Workload), r.Heading, r.Before, r.After, fmt.Sprintf("%d of %d", r.Runs, r.Seeds))
		}
		doc.Add(document.Heading{Level: 2, Text: fmt.Sprintf("%s (%d)", list.title, len(list.risks))}, table)
		if len(list.risks) > most {
			doc.Add(document.Note(fmt.Sprintf("These are the gravest %d. JSON and CSV have them all.", most)))
		}
	}
	if d.Preview != nil && len(d.Preview.Effects) > 0 {
		doc.Add(document.Heading{Level: 2, Text: "The change itself"}, d.Preview.Verdict())
		doc.Add(d.Preview.effectBlocks(d.Preview.pageLimits())...)
	}
	if len(d.Changes) > 0 {
		doc.Add(document.Heading{Level: 2, Text: fmt.Sprintf("Changes (%d)", len(d.Changes))}, bullets(d.Changes))
	}
}

type riskList struct {
	name, title string
	risks       []Risk
}

func (d *DiffSummary) lists() []riskList {
	return []riskList{
		{New, "New", d.New}, {Fixed, "Mended", d.Fixed}, {"waived", "Waived", d.Waived},
		{Unsure, "Not beyond luck", d.Unsure}, {Known, "Known", d.Known},
	}
}

// WriteCSV writes a record for each risk.
func (d *DiffSummary) WriteCSV(out io.Writer) error {
	file := document.NewCSV(out, "verdict", "workload", "loss", "objective", "before", "after", "runs", "seeds", "cause")
	for _, list := range d.lists() {
		for _, r := range list.risks {
			file.Record(list.name, r.Workload, r.Heading, r.Objective, r.Before, r.After, strconv.Itoa(r.Runs), strconv.Itoa(r.Seeds), r.Cause)
		}
	}
	return file.Close()
}
