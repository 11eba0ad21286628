package expect

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"gopkg.in/yaml.v3"
)

var objectiveKeys = []string{"name", "lose", "disconnect", "mode", "for"}

// ParseObjectives reads a scenario's `objectives`. The node may be nil. The error is source.Problems.
func ParseObjectives(file string, list *yaml.Node) ([]outcome.Objective, error) {
	var all []outcome.Objective
	var problems source.Problems
	taken := map[string]bool{}
	for _, node := range source.Items(list) {
		e := entry{file: file, node: node, key: "objectives", own: objectiveKeys}
		objective := e.objective()
		if taken[objective.Name] && objective.Name != "" {
			e.refuse(node, "two objectives are named "+source.Quote(objective.Name), "rename one")
		}
		taken[objective.Name] = true
		all = append(all, objective)
		problems = append(problems, e.problems...)
	}
	return all, problems.Err()
}

func (e *entry) objective() outcome.Objective {
	const example = `write it as {name: tier-1, selector: tier=1, lose: [cluster], downtimeSeconds: "<= 120"}`
	if e.node.Kind != yaml.MappingNode {
		e.refuse(e.node, "an objective must be a mapping, not "+source.Describe(e.node), example)
		return outcome.Objective{}
	}
	objective := outcome.Objective{Name: source.Text(e.node, "name"), Place: e.position(e.node).String(), Claims: e.parse()}
	if objective.Name == "" {
		e.refuse(e.node, "the objective has no name", example)
	}
	outage := e.outage()
	for _, key := range []string{"lose", "disconnect"} {
		outage.Disconnected = key == "disconnect"
		objective.Losses = append(objective.Losses, e.losses(key, outage)...)
	}
	if len(objective.Losses) == 0 && len(e.problems) == 0 {
		e.refuse(e.node, "the objective names no loss", "add lose: [cluster, region] or disconnect: [cluster]")
	}
	return objective
}

func (e *entry) outage() (outage outcome.Outage) {
	if node := source.Field(e.node, "mode"); node != nil {
		var err error
		if outage.Drop, err = ParseMode(node.Value); err != nil {
			e.refuse(node, err.Error(), "")
		}
	}
	if node := source.Field(e.node, "for"); node != nil {
		before := len(e.problems)
		if outage.For = e.duration("for", node); outage.For == 0 && len(e.problems) == before {
			e.refuse(node, "a loss cannot last no time", "give a time, or leave out `for` for a loss that never ends")
		}
	}
	return outage
}

// losses takes one loss or a list. Each is a kind, or a mapping from kinds to names.
func (e *entry) losses(key string, outage outcome.Outage) (picks []outcome.LossPick) {
	add := func(node *yaml.Node, text string) {
		pick, err := ParseLoss(text, outage)
		if err != nil {
			e.refuse(node, key+": "+err.Error(), "")
		}
		picks = append(picks, pick)
	}
	for _, item := range oneOrMore(source.Field(e.node, key)) {
		if item.Kind != yaml.MappingNode {
			add(item, item.Value)
		}
		for kind, names := range source.Entries(item) {
			for _, name := range oneOrMore(names) {
				add(name, kind.Value+"="+source.Text(name))
			}
		}
	}
	return picks
}

func oneOrMore(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil:
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

// ParseLoss reads KIND, or KIND=NAME with a name or glob.
func ParseLoss(text string, outage outcome.Outage) (outcome.LossPick, error) {
	kind, name, named := strings.Cut(text, "=")
	pick := outcome.LossPick{Kind: kind, Name: name, Outage: outage}
	switch _, err := path.Match(name, ""); {
	case !slices.Contains(outcome.LossKinds, kind):
		return pick, fmt.Errorf("%s is nothing that can be lost; use %s, alone for each in turn or with a name as in region=us-east",
			source.Quote(kind), strings.Join(outcome.LossKinds, ", "))
	case named && (name == "" || err != nil):
		return pick, fmt.Errorf("%s is no name or glob of a %s; give one, or write %[2]s alone for each in turn", source.Quote(name), kind)
	case named && kind == "pair":
		return pick, errors.New("a pair has no name; write pair alone, for every two clusters")
	}
	return pick, nil
}

// ParseMode reads how a loss meets connections.
func ParseMode(text string) (drop bool, err error) {
	if text != "refuse" && text != "drop" {
		return false, fmt.Errorf("%s is no mode; use refuse or drop", source.Quote(text))
	}
	return text == "drop", nil
}
