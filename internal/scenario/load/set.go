package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Set changes one value of a scenario.
type Set struct {
	Path string
	// Value is YAML. Null takes the value away.
	Value string
	// Position is where a file asks for the change. It is zero for the command line.
	Position api.Position
}

// Variant is a named list of changes.
type Variant struct {
	Name string
	Sets []Set
}

// FullPath spells out a path that has a short name.
func FullPath(path string) string {
	if path == "debounce" {
		return "karmada.proposals.bindingUpdateDebounce"
	}
	return path
}

// draft is a scenario's text with the changes made so far.
type draft struct {
	tree *g.Tree
	// edits are the changes to objects picked by name, which wait until the manifests are read.
	edits []*objectEdit
	sets  []Set
}

type objectEdit struct {
	object pattern
	path   []string
	value  *yaml.Node
	origin api.Position
}

func (d draft) with(sets []Set) (draft, error) {
	var problems source.Problems
	d.edits, d.sets = slices.Clone(d.edits), slices.Concat(d.sets, sets)
	for _, set := range sets {
		problems.Include(set.origin(), d.apply(set, set.origin()))
	}
	return d, problems.Err()
}

func (d *draft) apply(set Set, origin api.Position) error {
	path, err := g.SplitPath(FullPath(set.Path))
	if err != nil {
		return err
	}
	value, err := source.Parse(origin.File, []byte(set.Value))
	if err != nil {
		return fmt.Errorf("the value %s is not valid YAML; close its brackets, or put it in quotes", source.Quote(set.Value))
	}
	if path[0] == "manifests" && len(path) > 1 && strings.Trim(path[1], "0123456789") != "" {
		object, err := parsePattern(path[1])
		if err != nil || object.kind == "" || len(path) == 2 {
			return errors.New("this path names no field of an object; write it as manifests.Deployment/web.spec.replicas or manifests.0.spec.replicas")
		}
		d.edits = append(d.edits, &objectEdit{object, path[2:], value, origin})
		return nil
	}
	tree, err := d.tree.Set(path, value, origin)
	switch {
	case err == nil:
		d.tree = tree
	case len(path) == 1 && source.Nearest(path[0], []string{"debounce"}) != "":
		return fmt.Errorf(`the scenario has no key %q; did you mean "debounce"?`, path[0])
	case path[0] == "manifests":
		return fmt.Errorf("%w; name an object in a file as in manifests.Deployment/web.spec.replicas", err)
	}
	return err
}

func (s Set) origin() api.Position {
	if s.Position.File == "" {
		return api.Position{File: "--set " + s.Path}
	}
	return s.Position
}

// blame leads with the sets each problem that they have caused elsewhere, where the text shows nothing wrong.
func blame(sets []Set, with, without error) error {
	var problems, before source.Problems
	problems.Include(api.Position{}, with)
	before.Include(api.Position{}, without)
	lead, own := sets[0].origin(), map[api.Position]bool{sets[0].origin(): true}
	for _, set := range sets[1:] {
		if own[set.origin()] = true; lead.Line == 0 && set.Position.File == "" {
			lead.File += " " + set.origin().File
		}
	}
	old := setOf(before)
	for i, p := range problems {
		if !old[p] && !own[p.Position] {
			problems[i].Position, problems[i].Cause = lead, p.Position.String()+": "+p.Cause
		}
	}
	return problems
}

// variants checks paths, forms and the installation. The rest waits until a variant is played, as it costs a whole load.
func (c *compiler) variants(d draft) []Variant {
	var variants []Variant
	seen := map[string]bool{}
	for _, entry := range c.root.Get("variants").Items() {
		variant := Variant{Name: entry.Get("name").Text()}
		if seen[variant.Name] {
			c.refuse(entry, fmt.Sprintf("two variants are named %q", variant.Name), "rename one")
		}
		seen[variant.Name] = true
		for path, value := range source.Entries(entry.Get("set").Node()) {
			variant.Sets = append(variant.Sets, Set{path.Value, flowText(value), entry.Get("set").Get(path.Value).Position()})
		}
		variants = append(variants, variant)
		// After a change a variant may no longer fit, which matters only if it is played.
		if len(d.sets) > 0 || len(variant.Sets) == 0 {
			continue
		}
		var trial compiler
		changed, err := d.with(variant.Sets)
		trial.problems.Include(entry.Position(), err)
		changed.tree.Root().Check("the scenario", trial.report)
		trial.karmada(changed.tree.Root().Get("karmada"))
		c.problems.Include(entry.Position(), blame(variant.Sets, trial.problems, c.problems))
	}
	return variants
}

// flowText writes a value on one line, as it would be given to --set.
func flowText(node *yaml.Node) string {
	if node.Kind == yaml.ScalarNode && node.Style == 0 {
		return node.Value
	}
	return string(source.JSON(node))
}
