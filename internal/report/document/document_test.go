package document

import (
	"encoding/csv"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample() *Document {
	table := &Table{Name: "figures", Columns: []Column{
		{Title: "workload", Key: true}, {Title: "down", Name: "downtimeSeconds", Numeric: true}, {Title: "why"},
	}}
	table.Row(Cell{Text: "web"}, Cell{Text: "1m1s", Exact: "61.25", Tone: Bad}, Cell{Text: "member1 failed and nothing else had room for it"})
	table.TextRow("日本語", "0s")
	return &Document{Blocks: []Block{
		Heading{1, "Title"}, Paragraph{{"Broken:", Bad}, {"web was down", Normal}}, table,
		List{{Label: "20s", Text: "fail member1"}, {Label: "1m1s", Text: "web is evicted from member1 and placed in member2"}},
		Note("One run."), Command("sim run x.yaml"),
	}}
}

func terminalText(t *testing.T, d *Document, terminal Terminal) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, d.WriteTerminal(&text, terminal))
	return text.String()
}

func TestALongPathBreaksBetweenItsParts(t *testing.T) {
	lines := Terminal{}.paintLines(wrap(Line{{"karmada.flags.cluster-monitor-grace-period=40s", Normal}}, 35))
	assert.Equal(t, []string{"karmada.flags.", "cluster-monitor-grace-period=40s"}, lines)
}

func TestTerminalWrapsToItsWidth(t *testing.T) {
	assert.Equal(t, `Title
Broken: web was down

workload  down  why
web       1m1s  member1 failed and nothing
                else had room for it
日本語      0s

   20s  fail member1
  1m1s  web is evicted from member1 and
        placed in member2

One run.

  sim run x.yaml
`, terminalText(t, sample(), Terminal{Width: 44}))
}

func TestColourChangesNoLayout(t *testing.T) {
	coloured := terminalText(t, sample(), Terminal{Width: 44, Color: true})
	assert.Contains(t, coloured, "\x1b[1;31m1m1s\x1b[0m")
	assert.Equal(t, terminalText(t, sample(), Terminal{Width: 44}), regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""))
}

func TestWideTableIsSplitAndKeepsItsKeys(t *testing.T) {
	table := &Table{Columns: []Column{{Title: "name", Key: true}}}
	for _, title := range []string{"first figure", "second figure", "third figure"} {
		table.Columns = append(table.Columns, Column{Title: title, Numeric: true})
	}
	table.TextRow("web", "1", "2", "3")
	assert.Equal(t, `name  first figure  second figure
web              1              2

name  third figure
web              3
`, terminalText(t, &Document{Blocks: []Block{table}}, Terminal{Width: 40}))
}

func TestMarkdown(t *testing.T) {
	var text strings.Builder
	require.NoError(t, sample().WriteMarkdown(&text))
	assert.Equal(t, "# Title\n\n**Broken:** web was down\n\n| workload | down | why |\n| --- | ---: | --- |\n"+
		"| web | **1m1s** | member1 failed and nothing else had room for it |\n| 日本語 | 0s |  |\n\n"+
		"- **20s** fail member1\n- **1m1s** web is evicted from member1 and placed in member2\n\n> One run.\n\n```sh\nsim run x.yaml\n```\n", text.String())
}

func TestCSVIsLong(t *testing.T) {
	var text strings.Builder
	require.NoError(t, sample().WriteCSV(&text))
	assert.Equal(t, `table,workload,name,value
figures,web,downtimeSeconds,61.25
figures,web,why,member1 failed and nothing else had room for it
figures,日本語,downtimeSeconds,0s
`, text.String())
}

func TestEscapeCodesNeverReachTheTerminal(t *testing.T) {
	const text = "a\x1b[2Jb\u009b\r\a\u202e\xffc"
	table := &Table{Columns: []Column{{Title: text}}}
	table.TextRow(text)
	written := terminalText(t, &Document{Blocks: []Block{
		Heading{1, text}, Text(Bad, text), Note(text), List{{Label: text, Text: text}}, Drawing{{{Text: text}}}, Command(text), table,
	}}, Terminal{})
	assert.Equal(t, 9, strings.Count(written, `a\x1b[2Jb\u009b\r\a\u202e`+"\ufffdc"))
	assert.NotRegexp(t, "[\x1b\u009b\r\a\u202e]", written)
}

func TestMarkupStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"<img src=x>":       `\<img src=x\>`,
		"[a](b) *c* `d` e|": "\\[a\\](b) \\*c\\* \\`d\\` e\\|",
		"# a\n- b":          `\# a - b`,
		"- a":               `\- a`,
		"---":               `\---`,
		"12. a":             `12\. a`,
		"http://a www.b @c": `http\://a www\.b \@&#8203;c`,
		"see #12":           `see \#&#8203;12`,
		"-1.5 s":            "-1.5 s",
	} {
		assert.Equal(t, want, markdownText(text))
	}
	assert.Equal(t, []string{"````text", "```", "````"}, markdownLines(Drawing{{{Text: "```"}}}))
}

func TestTextIsNoFormula(t *testing.T) {
	var text strings.Builder
	require.NoError(t, NewCSV(&text, "=1+1", "+a", "-2+3", "@a", "\t=1", "-inf", "-1.5", "a=b").Close())
	record, err := csv.NewReader(strings.NewReader(text.String())).Read()
	require.NoError(t, err)
	assert.Equal(t, []string{"'=1+1", "'+a", "'-2+3", "'@a", "' =1", "'-inf", "-1.5", "a=b"}, record)
}
