package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/model/trace"
)

// Versions is either the list of Karmada's releases, or what differs between the two that From and To name.
type Versions struct {
	Releases    []trace.Release    `json:"releases,omitzero"`
	From        string             `json:"from,omitzero"`
	To          string             `json:"to,omitzero"`
	Differences []trace.Difference `json:"differences,omitzero"`
}

var versionsFormats = formatsOf((*Versions).document, writers[Versions]{CSV: tablesAsCSV((*Versions).document)})

// Formats lists the formats in which versions can be written.
func (*Versions) Formats() []Format { return versionsFormats.list() }

// Write writes the versions in a format.
func (v *Versions) Write(out io.Writer, format Format, view View) error {
	return versionsFormats.write(out, v, format, view)
}

func (v *Versions) document() *document.Document {
	if v.Releases != nil {
		return v.releaseList()
	}
	d := &document.Document{}
	d.Add(document.Heading{Level: 1, Text: fmt.Sprintf("From %s to %s", v.From, v.To)})
	if len(v.Differences) == 0 {
		d.Add(document.Text(document.Normal, "The model knows of no difference between these two."))
	}
	for _, sort := range []struct{ name, title string }{{"behaviour", "Behaviours"}, {"gate", "Feature gates"}, {"flag", "Flags"}} {
		table := &document.Table{Name: sort.name, Columns: []document.Column{
			{Title: "Name", Key: true}, {Title: v.From, Name: "from"}, {Title: v.To, Name: "to"},
		}}
		if sort.name == "behaviour" {
			table.Columns = append(table.Columns,
				document.Column{Title: "Changed in", Name: "since"}, document.Column{Title: "Pull requests", Name: "pullRequests"})
		}
		for _, difference := range v.Differences {
			if difference.Sort == sort.name {
				row := []string{difference.Name, difference.From, difference.To, strings.Join(difference.Since, ", "), numbered(difference.PullRequests)}
				table.TextRow(row[:len(table.Columns)]...)
			}
		}
		if len(table.Rows) > 0 {
			d.Add(document.Heading{Level: 2, Text: sort.title}, table)
		}
	}
	return d
}

func numbered(pullRequests []int) string {
	names := make([]string, len(pullRequests))
	for i, number := range pullRequests {
		names[i] = fmt.Sprint("#", number)
	}
	return strings.Join(names, ", ")
}

func (v *Versions) releaseList() *document.Document {
	table := &document.Table{Name: "releases", Columns: []document.Column{
		{Title: "Version", Key: true}, {Title: "Stands for", Name: "newest"}, {Title: "Default"},
	}}
	for _, release := range v.Releases {
		isDefault := ""
		if release.Default {
			isDefault = "yes"
		}
		table.TextRow(release.Name, release.Newest, isDefault)
	}
	d := &document.Document{}
	d.Add(table, document.Note("Every earlier patch can be named too. The newest release is modelled on the main branch just after its first "+
		"release candidate. Name two versions to see what differs."))
	return d
}
