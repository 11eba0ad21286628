package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// mostCauses bounds a chain, which in an endless loop is as long as the run.
const mostCauses = 16

// Document lays the account out for people.
func (a *Account) Document() *document.Document {
	if len(a.Workloads) > 0 {
		return a.documentOfSeveral()
	}
	d := &document.Document{}
	d.Add(a.verdict(), document.Text(document.Faint, fmt.Sprintf("%s in %s, on Karmada %s, seed %d", a.Workload, a.Scenario, a.Karmada, a.Seed)))
	if len(a.Clusters) > 0 {
		d.Add(a.clusterTable())
	}
	if len(a.Obstacles) > 0 {
		d.Add(document.Heading{Level: 2, Text: "Why it does not move"}, listOf(a.Obstacles))
	}
	if len(a.Missing) > 0 {
		d.Add(document.Heading{Level: 2, Text: "When it was missing"}, listOf(a.Missing))
	}
	if len(a.Overruled) > 0 {
		d.Add(document.Heading{Level: 2, Text: "What is overruled"}, listOf(a.Overruled))
	}
	if len(a.Causes) > 0 {
		d.Add(document.Heading{Level: 2, Text: "Why it is there"}, a.causeList())
	}
	if a.Decision != nil && len(a.Decision.Attempts) > 0 {
		d.Add(document.Text(document.Normal, "The scheduler's reason: "+a.Decision.Trigger+"."))
		AddAttempts(d, a.Decision)
	}
	a.addTimes(d)
	return d
}

func listOf(sentences []string) (list document.List) {
	for _, sentence := range sentences {
		list = append(list, document.Item{Text: sentence})
	}
	return list
}

func (a *Account) addTimes(d *document.Document) {
	if a.Degraded.Seconds > 0 {
		d.Add(document.Heading{Level: 2, Text: "Where the time went"}, a.timeTable())
	}
	a.addLimits(d)
	if a.Cures != nil && a.Played > 0 {
		d.Add(document.Heading{Level: 2, Text: "Cures, each played under the same seed"})
		d.Add(a.Blocks()...)
	}
}

func (a *Account) verdict() document.Paragraph {
	where := fmt.Sprintf("At %s %s is scheduled to %s", words.Duration(a.at), a.name, a.placement)
	if a.Policy != "" {
		where += ", under " + a.Policy
	}
	verdict := document.Text(document.Strong, where+".")
	if a.plain {
		return verdict
	}
	health := document.Span{Text: fmt.Sprintf("Serving pods: %d, with %d wanted.", a.Serving, a.Wanted), Tone: document.Good}
	if a.Serving < a.Wanted {
		health.Tone = document.Bad
	}
	if a.Downtime.Seconds > 0 {
		health.Text += " Down so far: " + words.Seconds(a.Downtime.Seconds) + "."
	}
	return append(verdict, health)
}

func (a *Account) clusterTable() *document.Table {
	table := &document.Table{Name: "clusters", Columns: []document.Column{
		{Title: "Cluster", Name: "cluster", Key: true}, {Title: "Is", Name: "state"},
		{Title: "Scheduled", Name: "scheduled", Numeric: true}, {Title: "Deployed", Name: "deployed", Numeric: true},
		{Title: "Serving", Name: "serving", Numeric: true}, {Title: "Pending", Name: "pending", Numeric: true}, {Title: "To Karmada", Name: "view"},
	}}
	count := func(n *int32) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(int(*n))
	}
	for _, c := range a.Clusters {
		view := []string{"Ready"}
		if !c.Ready {
			view[0] = "not Ready"
		}
		for _, taint := range c.Taints {
			// Those that follow from Ready would only say it again.
			if !strings.HasPrefix(taint, "cluster.karmada.io/") || c.Ready || !strings.HasSuffix(taint, ":NoSchedule") {
				view = append(view, words.Taint(taint))
			}
		}
		if c.Evicting {
			view = append(view, "evicting")
		}
		table.TextRow(c.Cluster, c.State, count(c.Scheduled), count(c.Deployed), count(c.Serving), count(c.Pending), strings.Join(view, ", "))
		if c.State != trace.Up {
			table.Rows[len(table.Rows)-1][1].Tone = document.Bad
		}
	}
	return table
}

func (a *Account) causeList() (list document.List) {
	for i, cause := range a.Causes {
		switch skipped := len(a.Causes) - mostCauses; {
		case i == 0 || i > skipped:
			list = append(list, document.Item{Label: words.Clock(cause.at, 2), Text: cause.Text})
		case i == skipped:
			list = append(list, document.Item{Label: "...", Text: words.Count(skipped, "more link"), Tone: document.Faint})
		}
	}
	return list
}

func (a *Account) timeTable() *document.Table {
	table := &document.Table{Name: "time", Columns: []document.Column{
		{Title: "Part", Name: "part", Key: true}, {Title: "Down", Name: "downtimeSeconds", Numeric: true},
		{Title: "Degraded", Name: "degradedSeconds", Numeric: true}, {Title: "Waiting for", Name: "meaning"},
	}}
	row := func(name, meaning string, down, degraded float64) {
		table.Row(document.Cell{Text: name}, document.Cell{Text: words.Seconds(down), Exact: words.Number(down)},
			document.Cell{Text: words.Seconds(degraded), Exact: words.Number(degraded)}, document.Cell{Text: meaning, Tone: document.Faint})
	}
	down, degraded := &a.Downtime, &a.Degraded
	row("detection", "Karmada to notice", down.Detection, degraded.Detection)
	row("toleration", "tolerationSeconds to run out", down.Toleration, degraded.Toleration)
	row("queueing", "its turn to be evicted", down.Queueing, degraded.Queueing)
	row("scheduling", "a place, and a copy there", down.Scheduling, degraded.Scheduling)
	row("start-up", "pods to get Ready", down.Startup, degraded.Startup)
	if degraded.Blocked > 0 {
		row("blocked", "nothing: no repair was under way", down.Blocked, degraded.Blocked)
	}
	row("total", "", down.Seconds, degraded.Seconds)
	return table
}

// Records has the document's facts in tables, since CSV has nothing else.
func (a *Account) Records() *document.Document {
	number := document.Column{Title: "number", Key: true}
	obstacles := &document.Table{Name: "obstacles", Columns: []document.Column{number, {Title: "text"}}}
	for i, obstacle := range a.Obstacles {
		obstacles.TextRow(strconv.Itoa(i+1), obstacle)
	}
	overruled := &document.Table{Name: "overruled", Columns: obstacles.Columns}
	for i, sentence := range a.Overruled {
		overruled.TextRow(strconv.Itoa(i+1), sentence)
	}
	causes := &document.Table{Name: "causes", Columns: []document.Column{number, {Title: "t", Numeric: true}, {Title: "reason"}, {Title: "text"}}}
	for i, cause := range a.Causes {
		seconds := ""
		if cause.Seconds != nil {
			seconds = words.Number(*cause.Seconds)
		}
		causes.TextRow(strconv.Itoa(i+1), seconds, string(cause.Reason), cause.Text)
	}
	return &document.Document{Blocks: []document.Block{a.clusterTable(), obstacles, causes, a.timeTable(), a.limitTable(true), overruled, cmp.Or(a.Cures, &Cures{}).table()}}
}

// AddAttempts adds, for each affinity term that was tried, its outcome and a table of the clusters.
func AddAttempts(d *document.Document, decision *trace.Decision) {
	for _, attempt := range decision.Attempts {
		switch {
		case attempt.Affinity != "" && attempt.Failure != "":
			d.Add(document.Text(document.Bad, fmt.Sprintf("Affinity term %s: %s", attempt.Affinity, attempt.Failure)))
		case attempt.Affinity != "":
			d.Add(document.Text(document.Good, fmt.Sprintf("Affinity term %s: Success", attempt.Affinity)))
		case attempt.Failure != "":
			d.Add(document.Text(document.Bad, attempt.Failure))
		}
		table := &document.Table{Columns: VerdictColumns}
		scored := slices.ContainsFunc(attempt.Clusters, func(v trace.ClusterVerdict) bool { return len(v.Scores) > 0 })
		if scored {
			table.Columns = append(slices.Clip(table.Columns), document.Column{Title: "Scored by", Name: "scoredBy"})
		}
		for _, verdict := range attempt.Clusters {
			cells := VerdictCells(&attempt, &verdict)
			if scored {
				cells = append(cells, document.Cell{Text: scoreWords(verdict.Scores)})
			}
			table.Row(cells...)
		}
		if len(table.Rows) > 0 {
			d.Add(table)
		}
	}
}

func scoreWords(scores []trace.Score) string {
	parts := make([]string, len(scores))
	for i, score := range scores {
		parts[i] = fmt.Sprintf("%s: %d", score.Extension, score.Score)
		if score.Detail != "" {
			parts[i] += " (" + score.Detail + ")"
		}
	}
	return strings.Join(parts, "; ")
}

// VerdictColumns are those of a table of clusters.
var VerdictColumns = []document.Column{
	{Title: "Cluster", Name: "cluster", Key: true},
	{Title: "Score", Name: "score", Numeric: true},
	{Title: "Free", Name: "free", Numeric: true},
	{Title: "Share", Name: "share", Numeric: true},
	{Title: "Refused by", Name: "refusedBy"},
}

// VerdictCells makes the row of one cluster.
func VerdictCells(attempt *trace.Attempt, v *trace.ClusterVerdict) []document.Cell {
	cells := make([]document.Cell, len(VerdictColumns))
	score, free, share, refusals := &cells[1], &cells[2], &cells[3], &cells[4]
	cells[0].Text = v.Cluster
	if v.Share > 0 || v.Selected && attempt.Failure == "" {
		share.Text = strconv.Itoa(int(v.Share))
	}
	if len(v.Refusals) > 0 {
		var parts []string
		for _, refusal := range v.Refusals {
			parts = append(parts, refusal.Filter+": "+refusal.Detail)
		}
		refusals.Text, refusals.Tone = strings.Join(parts, "; "), document.Caution
		return cells
	}
	score.Text, free.Text = strconv.Itoa(int(v.Score)), strconv.FormatInt(v.Free, 10)
	if v.Free == math.MaxInt32 {
		free.Text, free.Exact = "any", free.Text
	}
	if !v.Selected && slices.ContainsFunc(attempt.Clusters, func(other trace.ClusterVerdict) bool { return other.Selected }) {
		refusals.Text, refusals.Tone = "not selected by the spread constraints", document.Faint
	}
	return cells
}
