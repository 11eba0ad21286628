// Package expect reads a scenario's `expect` key, and the tests of series that it shares with a step's `when`.
package expect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/series"
)

var qualifiers = []string{"workload", "selector", "cluster", "at", "always", "eventually", "from", "until", "share"}

const settled = "settled"

// Parse gives one expectation for each figure of an entry, and one for all its series together.
// The node may be nil. The error is source.Problems.
func Parse(file string, list *yaml.Node) ([]outcome.Claim, error) {
	if source.IsNull(list) {
		return nil, nil
	}
	var all []outcome.Claim
	var problems source.Problems
	for _, node := range oneOrMore(list) {
		e := entry{file: file, node: node, key: "expect"}
		all = append(all, e.parse()...)
		problems = append(problems, e.problems...)
	}
	return all, problems.Err()
}

// entry reads one item of the list.
type entry struct {
	file     string
	node     *yaml.Node
	problems source.Problems

	// key is the scenario's key that it stands under, and own lists further keys that are no tests.
	key string
	own []string

	// common holds what all its expectations share, and timed the one on its series.
	common, timed outcome.Claim
	timedTexts    []string
	untimed       []outcome.Claim
}

func (e *entry) position(node *yaml.Node) api.Position {
	if node.Line == 0 {
		return api.Position{File: "--set " + e.key}
	}
	return api.Position{File: e.file, Line: node.Line}
}

func (e *entry) refuse(node *yaml.Node, cause, cure string) {
	e.problems.Add(e.position(node), cause, cure)
}

// refuser takes the faults within a node. A null has no place of its own.
func (e *entry) refuser(node *yaml.Node) Refuse {
	return func(v g.Value, cause, cure string) { e.refuse(cmp.Or(v.Node(), node), cause, cure) }
}

func freeValue(node *yaml.Node) g.Value { return g.NewTree("", node, g.Free()).Root() }

func (e *entry) parse() []outcome.Claim {
	if e.node.Kind != yaml.MappingNode {
		e.refuse(e.node, "an expectation must be a mapping, not "+source.Describe(e.node), `write it as {workload: web, downtimeSeconds: "<= 60"}`)
		return nil
	}
	e.common = outcome.Claim{Place: e.position(e.node).String(), Workload: e.glob("workload"), Cluster: e.glob("cluster"), Share: e.share()}
	e.common.Selector = e.selector()
	e.timed = e.common
	when := e.when()
	for key, value := range source.Entries(e.node) {
		_, isSeries := series.Named(key.Value)
		switch name := key.Value; {
		case name == "always" || name == "eventually":
			for key, value := range source.Entries(value) {
				e.series(key, value)
			}
		case slices.Contains(qualifiers, name) || slices.Contains(e.own, name) || strings.HasPrefix(name, "x-"):
		case isSeries:
			e.series(key, value)
		default:
			e.figure(name, key, value)
		}
	}
	switch hasSeries := len(e.timed.Tests) > 0; {
	case len(e.problems) > 0:
	case !hasSeries && len(e.untimed) == 0:
		e.refuse(e.node, "the expectation tests nothing", `add a figure, such as downtimeSeconds: "<= 60", or a series`)
	case !hasSeries && when != "":
		e.refuse(e.node, "a figure is of the whole run, and cannot be tested "+when, `remove the time, or test a series such as serving: ">= 1"`)
	case hasSeries && when == "":
		e.refuse(e.node, e.timed.Tests[0].Name+" is a series, and needs a time", "add at: 3m or at: end, or put it under always or eventually")
	case hasSeries:
		e.timed.Text = e.subject() + when + " " + strings.Join(e.timedTexts, " and ")
		return append(e.untimed, e.timed)
	}
	return e.untimed
}

func (e *entry) subject() string {
	switch workload, cluster := strings.TrimSpace(e.common.Workload+" "+e.common.Selector), e.common.Cluster; {
	case e.own != nil:
	case workload != "" && cluster != "":
		return workload + " in " + cluster + ": "
	case workload+cluster != "":
		return workload + cluster + ": "
	}
	return ""
}

func (e *entry) glob(key string) string {
	node := source.Field(e.node, key)
	if node == nil {
		return ""
	}
	if _, err := path.Match(node.Value, ""); err != nil {
		e.refuse(node, source.Quote(node.Value)+" is not a valid glob", "close each [ with ]")
	} else if source.Text(node) == "" {
		e.refuse(node, key+" must be a name or a glob, not "+source.Describe(node), "give one, or leave the key out for all")
	}
	return node.Value
}

// picksWorkloads is true of every objective.
func (e *entry) picksWorkloads() bool {
	return e.common.Workload+e.common.Selector != "" || e.own != nil
}

func (e *entry) selector() string {
	node := source.Field(e.node, "selector")
	selector := source.Text(node)
	if node != nil && node.Kind == yaml.MappingNode {
		var pairs []string
		for key, value := range source.Entries(node) {
			pairs = append(pairs, key.Value+"="+value.Value)
		}
		selector = strings.Join(pairs, ",")
	}
	if _, err := outcome.ParseSelector(selector); err != nil {
		e.refuse(node, err.Error(), "")
	} else if node != nil && strings.TrimSpace(selector) == "" {
		e.refuse(node, "selector must hold labels, not "+source.Describe(node), "write it as tier=1, or leave the key out for all")
	}
	return selector
}

func (e *entry) share() float64 {
	node := source.Field(e.node, "share")
	if node == nil {
		return 0
	}
	share, ok := parseShare(strings.TrimSpace(strings.TrimPrefix(node.Value, ">=")))
	if !ok || share == 0 {
		e.refuse(node, "share: "+source.Describe(node)+" is no share of the runs", "write a number above 0 and up to 1, or a percentage such as 95%")
	}
	return share
}

// when fills in the time of the series, and returns it in words.
func (e *entry) when() (text string) {
	for _, key := range []string{"at", "always", "eventually"} {
		node := source.Field(e.node, key)
		switch on, _ := source.Bool(node); {
		case node == nil:
			continue
		case text != "":
			e.refuse(node, "an expectation has only one of at, always and eventually", "give each an entry of its own")
		case key == "at" && node.Value == "end":
			e.timed.When, text = "end", "at the end"
		case key == "at":
			e.timed.When, e.timed.From = key, e.duration(key, node)
			text = "at " + g.FormatDuration(e.timed.From)
		case on || node.Kind == yaml.MappingNode:
			e.timed.When, text = key, key
		default:
			e.refuse(node, key+" must hold series, not "+source.Describe(node), "write "+key+`: {serving: ">= 1"}, and bound it with from and until`)
		}
	}
	for _, bound := range []struct {
		key  string
		time *time.Duration
	}{{"from", &e.timed.From}, {"until", &e.timed.Until}} {
		node := source.Field(e.node, bound.key)
		if node == nil {
			continue
		}
		before := len(e.problems)
		*bound.time = e.duration(bound.key, node)
		text += " " + bound.key + " " + g.FormatDuration(*bound.time)
		switch {
		case len(e.problems) > before:
		case e.timed.When != "always" && e.timed.When != "eventually":
			e.refuse(node, bound.key+" bounds always or eventually, and the entry has neither", "add one, or remove "+bound.key)
		case bound.key == "until" && e.timed.Until <= e.timed.From:
			e.refuse(node, "until is not after from", "give a later time")
		}
	}
	return text
}

func (e *entry) duration(key string, node *yaml.Node) time.Duration {
	length, err := g.ParseDuration(node.Value)
	if err != nil {
		e.refuse(node, fmt.Sprintf("%s: %s %v", key, source.Describe(node), err), "")
	}
	return length
}

func (e *entry) figure(name string, key, value *yaml.Node) {
	f, isFigure := figure.Named(name)
	isGroup := slices.ContainsFunc(figure.All, func(f figure.Figure) bool { return strings.HasPrefix(f.Name, name+".") })
	add := func(test series.Test, text string) {
		one := e.common
		one.Tests, one.Text = []series.Test{test}, e.subject()+text
		e.untimed = append(e.untimed, one)
	}
	switch {
	case isGroup && (value.Kind != yaml.MappingNode || len(value.Content) == 0):
		e.refuse(value, name+" is a group of figures", "name one, as in churn: {excess: 0}")
	case isGroup:
		for key, value := range source.Entries(value) {
			e.figure(name+"."+key.Value, key, value)
		}
	case name == settled && (e.picksWorkloads() || e.common.Cluster != ""):
		e.refuse(key, "settled is of the whole run", "give it an entry without workload and cluster")
	case name == settled:
		add(parseTruth(name, freeValue(value), e.refuser(value)))
	case !isFigure:
		e.refuse(key, source.Quote(name)+" is no figure, series or key of an expectation", suggest(name, e.own))
	case e.common.Cluster != "":
		e.refuse(key, name+" is of a workload in all its clusters", "remove cluster, or test a series")
	default:
		test, text, ok := parseComparison(name, value.Value, func(text string) (float64, bool) { return parseAmount(f, text) })
		if !ok {
			cure := comparisonCure
			if f.Unit == figure.Share {
				cure = `write a share from 0 to 1, or a comparison in quotes such as ">= 99.9%"`
			}
			e.refuse(value, name+" cannot be tested against "+source.Describe(value), cure)
		}
		add(test, text)
	}
}

func seriesNames() (names []string) {
	for _, kind := range series.Kinds {
		names = append(names, kind.Name)
	}
	return names
}

// suggest also finds a figure whose unit or group has been left out, as in downtime or excess.
func suggest(name string, own []string) string {
	valid := slices.Concat(figure.Names(), seriesNames(), qualifiers, own, []string{settled})
	for _, full := range figure.Names() {
		if full == name+"Seconds" || strings.HasSuffix(full, "."+name) {
			return fmt.Sprintf("did you mean %q?", full)
		}
		if group, _, nested := strings.Cut(full, "."); nested {
			valid = append(valid, group)
		}
	}
	if source.Nearest(name, valid) != "" {
		return source.Suggest(name, valid)
	}
	return "the figures are " + strings.Join(figure.Names(), ", ") + "; the series are " + strings.Join(seriesNames(), ", ")
}

func (e *entry) series(key, value *yaml.Node) {
	kind, known := series.Named(key.Value)
	if !known {
		e.refuse(key, source.Quote(key.Value)+" is no series", source.Suggest(key.Value, seriesNames()))
		return
	}
	test, text := ParseTest(kind, freeValue(value), e.picksWorkloads(), e.common.Cluster != "", e.refuser(value))
	e.timed.Tests = append(e.timed.Tests, test)
	e.timedTexts = append(e.timedTexts, text)
	if first, _ := series.Named(e.timed.Tests[0].Name); !e.picksWorkloads() && first.OfCluster() != kind.OfCluster() {
		e.refuse(key, "the entry mixes series of clusters and of workloads", "give "+kind.Name+" an entry of its own")
	}
}
