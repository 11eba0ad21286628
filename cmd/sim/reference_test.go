package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/release"
	codes "github.com/karmasim/karmasim/internal/warn"
)

// generated are the parts of docs/reference that come from the code. A page has one between <!-- generated: NAME --> and <!-- end -->.
var generated = map[string]func(*testing.T, *markdown){
	"commands": writeCommands, "keys": writeKeys, "warnings": writeWarnings, "figures": writeFigures, "settings": writeSettings,
	"behaviours": writeBehaviours, "omitted fields": writeOmittedFields, "omitted mechanisms": writeOmittedMechanisms,
}

func TestReferenceIsCurrent(t *testing.T) {
	hold := func(path, want string) {
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(want), 0o600))
		}
		assert.True(t, readPage(t, path) == want, "%s is stale; run: go test ./cmd/sim -run Reference -update", path)
	}
	hold(filepath.Join(repository, "docs", "scenario.schema.json"), string(load.Schema()))

	part := regexp.MustCompile(`(?s)<!-- generated: (.*?) -->.*?<!-- end -->`)
	var names []string
	for _, page := range filesOf(t, "docs/reference/*.md") {
		hold(page, part.ReplaceAllStringFunc(readPage(t, page), func(old string) string {
			name, m := part.FindStringSubmatch(old)[1], &markdown{}
			require.Contains(t, generated, name)
			generated[name](t, m)
			names = append(names, name)
			return "<!-- generated: " + name + " -->\n\n" + m.String() + "<!-- end -->"
		}))
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(generated)), names)
}

func TestDocsHaveEachLimit(t *testing.T) {
	page := strings.ReplaceAll(readPage(t, filepath.Join(repository, "docs/reference/limits.md")), ",", "")
	limit := regexp.MustCompile(`(?m)^(?:\t|const )([mM]ax\w+) += ([\d_]+)( << 20)?$`)
	for _, file := range filesOf(t, "internal/scenario/{*/limits,render/*,demand/demand,manifest/template,script/script}.go") {
		for _, match := range limit.FindAllStringSubmatch(readPage(t, file), -1) {
			value := strings.ReplaceAll(match[2], "_", "") + strings.Replace(match[3], "<< 20", "MiB", 1)
			assert.True(t, regexp.MustCompile(`\b`+value+`\b`).MatchString(page), "the page lacks %s, which is %s", match[1], value)
		}
	}
}

type markdown struct{ strings.Builder }

func (m *markdown) block(text string) { m.WriteString(text + "\n\n") }

func (m *markdown) table(head string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	lines := []string{"| " + head + " |", strings.Repeat("| --- ", len(rows[0])) + "|"}
	for _, row := range rows {
		lines = append(lines, "| "+prose(strings.Join(row, " | "))+" |")
	}
	m.block(strings.Join(lines, "\n"))
}

var pageOfDocs = regexp.MustCompile(`\bdocs/((?:\w+/)?([\w-]+)\.md(?:#[\w-]+)?)`)

// prose links the pages that a text of the code names.
func prose(text string) string { return pageOfDocs.ReplaceAllString(text, "[$2](../$1)") }

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func linkTo(text, heading string) string { return "[" + text + "](#" + anchorOf(heading) + ")" }

func writeCommands(t *testing.T, m *markdown) {
	root, longName := newRoot(), regexp.MustCompile(`--[\w-]+`)
	// A flag that three commands or more have with one meaning is described once.
	users := map[string]int{}
	flagsOf := func(command *cobra.Command) (rows [][]string) {
		command.LocalFlags().VisitAll(func(f *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(f)
			name := strings.TrimSpace("--" + f.Name + " " + value)
			if f.Shorthand != "" {
				name = "-" + f.Shorthand + ", " + name
			}
			if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) && !strings.Contains(usage, "(default") {
				usage += " (default " + f.DefValue + ")"
			}
			// The flags that come from kubectl begin with a capital, and have its meanings.
			if !f.Hidden && !unicode.IsUpper(rune(usage[0])) {
				rows = append(rows, []string{code(name), usage})
			}
		})
		return rows
	}
	var index [][]string
	shared := flagsOf(root)
	for _, command := range root.Commands() {
		assert.Contains(t, command.Example, command.CommandPath())
		index = append(index, []string{linkTo(command.Name(), command.CommandPath()), command.Short})
		for _, row := range flagsOf(command) {
			if users[row[0]+row[1]]++; users[row[0]+row[1]] == 3 && !strings.HasPrefix(row[0], "`-o,") {
				shared = append(shared, row)
			}
		}
	}
	m.table("Command | Does", index)
	for _, command := range root.Commands() {
		m.block("## " + command.CommandPath())
		m.block(strings.ReplaceAll(strings.TrimSpace("`"+command.UseLine()+"`\n\n"+prose(command.Long)), "\n  ", "\n    "))
		m.block("```sh" + strings.ReplaceAll("\n"+command.Example, "\n  ", "\n") + "\n```")
		var own [][]string
		var others []string
		for _, row := range flagsOf(command) {
			if slices.ContainsFunc(shared, func(other []string) bool { return slices.Equal(row, other) }) {
				others = append(others, longName.FindString(row[0]))
			} else {
				own = append(own, row)
			}
		}
		m.table("Flag | Meaning", own)
		if others != nil {
			m.block(linkTo("Shared flags", "Shared flags") + ": " + code(strings.Join(others, "`, `")) + ".")
		}
	}
	m.block("## Shared flags")
	slices.SortStableFunc(shared, func(a, b []string) int { return strings.Compare(longName.FindString(a[0]), longName.FindString(b[0])) })
	m.table("Flag | Meaning", shared)
}

// writeKeys has a section for each mapping, level by level. A key that an earlier section describes is only named.
func writeKeys(_ *testing.T, m *markdown) {
	type section struct {
		path  string
		fresh []grammar.Field
		known []string
	}
	describedIn := map[string]string{}
	sectionOf := func(path string, shape *grammar.Shape) section {
		s := section{path: path}
		for _, field := range shape.Fields() {
			if other, ok := describedIn[field.Key+field.Doc]; !ok {
				describedIn[field.Key+field.Doc], s.fresh = path, append(s.fresh, field)
			} else if other != path {
				s.known = append(s.known, linkTo(code(field.Key), other))
			}
		}
		return s
	}
	var write func(s section)
	write = func(s section) {
		var rows [][]string
		var below []section
		for _, field := range s.fresh {
			value, doc := field.Shape.Noun(), field.Doc
			inner := sectionOf(strings.TrimPrefix(s.path+"."+field.Key, "Top level."), field.Shape)
			if inner.fresh != nil {
				value, below = linkTo(value, inner.path), append(below, inner)
			} else if inner.known != nil {
				value = strings.Replace(value, "a mapping", "a mapping of "+strings.Join(inner.known, ", "), 1)
			}
			if field.Required {
				doc = "Required. " + doc
			}
			rows = append(rows, []string{code(field.Key), value, doc})
		}
		m.block(strings.Repeat("#", 2+min(1, strings.Count(s.path, "."))) + " " + s.path)
		m.table("Key | Value | Meaning", rows)
		if s.known != nil {
			m.block("It also takes " + strings.Join(s.known, ", ") + ".")
		}
		for _, inner := range below {
			write(inner)
		}
	}
	top := sectionOf("Top level", load.Shape)
	write(top)
}

func writeWarnings(_ *testing.T, m *markdown) {
	var rows [][]string
	for i, entry := range codes.All {
		rows = append(rows, []string{code(entry.Name), entry.Means, entry.Cure})
		if i+1 == len(codes.All) || codes.All[i+1].Topic != entry.Topic {
			m.block("## " + string(entry.Topic))
			m.table("Code | Means | Cure", rows)
			rows = nil
		}
	}
}

func writeFigures(t *testing.T, m *markdown) {
	var rows [][]string
	for _, f := range figure.All {
		assert.NotEmpty(t, f.Means, f.Name)
		rows = append(rows, []string{code(f.Name), f.Label, f.Means})
	}
	m.table("Figure | Column | Meaning", rows)
}

func writeSettings(_ *testing.T, m *markdown) {
	gates, flags := release.Settings()
	var gateRows, modelled, others [][]string
	for _, gate := range gates {
		gateRows = append(gateRows, []string{code(gate.Name), gate.Default, gate.Releases, gate.Caveat})
	}
	for _, flag := range flags {
		if row := []string{code(flag.Name), flag.Components, code(flag.Default), flag.Releases}; flag.Caveat == "" {
			modelled = append(modelled, row)
		} else {
			others = append(others, append(row, flag.Caveat))
		}
	}
	m.block("## Feature gates")
	m.table("Gate | Default | Only | Not modelled", gateRows)
	m.block("## Flags that are modelled")
	m.table("Flag | Of | Default | Only", modelled)
	m.block("## Flags that have no effect here")
	m.table("Flag | Of | Default | Only | Note", others)
}

func pullRequest(number int) string {
	return fmt.Sprintf("[%d](https://github.com/karmada-io/karmada/pull/%[1]d)", number)
}

func writeBehaviours(t *testing.T, m *markdown) {
	lines := release.Lines()
	differences, err := release.Differences(lines[0].Name+".0", lines[len(lines)-1].Name)
	require.NoError(t, err)
	var rows [][]string
	for _, d := range differences {
		var links []string
		for _, number := range d.PullRequests {
			links = append(links, pullRequest(number))
		}
		if d.Sort == "behaviour" {
			rows = append(rows, []string{code(d.Name), d.From, d.To, strings.Join(d.Since, ", "), strings.Join(links, ", ")})
		}
	}
	m.table("Behaviour | Before | After | Changed in | Pull requests", rows)
}

func writeOmittedFields(_ *testing.T, m *markdown) {
	m.table("Left out | So | Way round", manifest.Omissions())
}

// writeOmittedMechanisms gathers the paragraphs of the model's package comments that begin "Simplified in".
func writeOmittedMechanisms(t *testing.T, m *markdown) {
	paragraph := regexp.MustCompile(`(?ms)^Simplified in (.*?): (.*?)\n(?:\n|\z)`)
	for _, path := range slices.Sorted(slices.Values(filesOf(t, "internal/model/**/*.go"))) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
		require.NoError(t, err)
		for _, match := range paragraph.FindAllStringSubmatch(file.Doc.Text(), -1) {
			m.block("**In " + match[1] + ":** " + match[2])
		}
	}
}
