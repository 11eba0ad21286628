package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// selection is some clusters, and how to speak of them.
type selection struct {
	names []string
	// traits is how they were picked if not by name, such as "region east".
	traits string
}

func (s selection) String() string {
	if s.traits != "" && len(s.names) > namesSpelledOut {
		return fmt.Sprintf("%d clusters with %s", len(s.names), s.traits)
	}
	return words.List(s.names, namesSpelledOut)
}

// does makes a sentence of the clusters and the verb's right form.
func (s selection) does(one, many string) string {
	return s.String() + " " + plural(len(s.names), one, many)
}

func namesClusters(step g.Value) bool {
	return step.Get("cluster").Present() || statesTraits(step)
}

func statesTraits(v g.Value) bool {
	return slices.ContainsFunc(traitFields, func(field g.Field) bool { return v.Get(field.Key).Present() })
}

// clustersOf returns the clusters of a step that must name some.
func (c *compiler) clustersOf(step g.Value) selection {
	if !namesClusters(step) {
		c.refuse(step, "the step names no cluster", "add cluster, zone, region, provider or labels")
		return selection{}
	}
	return c.clustersOrAll(step)
}

func (c *compiler) clustersOrAll(step g.Value) selection {
	if named := step.Get("cluster"); named.Present() {
		return c.narrowed(c.pickClusters(named), step)
	}
	return c.narrowed(selection{names: c.memberNames()}, step)
}

// pickClusters resolves a clustersShape.
func (c *compiler) pickClusters(v g.Value) selection {
	if v.IsMapping() && statesTraits(v) {
		return c.narrowed(selection{names: c.memberNames()}, v)
	}
	if v.IsMapping() || len(v.Items()) == 0 {
		c.refuse(v, "this names no cluster", `name one, or write "*" for all`)
		return selection{}
	}
	var names []string
	for _, item := range v.Items() {
		names = append(names, c.clustersNamed(item)...)
	}
	return selection{names: source.Distinct(names)}
}

func (c *compiler) clustersNamed(v g.Value) []string {
	name := strings.TrimPrefix(v.Text(), "Cluster/")
	if _, known := c.members[name]; known {
		return []string{name}
	}
	names := slices.DeleteFunc(c.memberNames(), func(member string) bool { return !matches(name, member) })
	fleetIsRefused := len(c.members) == 0 && len(c.problems) > 0
	if len(names) == 0 && !fleetIsRefused && len(c.problems) < enoughProblems {
		c.refuse(v, noSuch("cluster", name), source.Suggest(name, c.memberNames()))
	}
	return names
}

// narrowed keeps the clusters that have all the traits which v states, as the clusters are at time zero.
func (c *compiler) narrowed(s selection, v g.Value) selection {
	c.named += len(s.names)
	s = c.withTrait(s, "zone", v.Get("zone"), func(cluster *api.Cluster) []string { return cluster.Spec.Zones })
	s = c.withTrait(s, "region", v.Get("region"), func(cluster *api.Cluster) []string { return []string{cluster.Spec.Region} })
	s = c.withTrait(s, "provider", v.Get("provider"), func(cluster *api.Cluster) []string { return []string{cluster.Spec.Provider} })
	if labels := v.Get("labels"); labels.Present() && len(maps.Collect(labels.Entries())) == 0 {
		c.refuse(labels, "labels is empty", `give one, or write cluster: "*" for all`)
	}
	for key, value := range v.Get("labels").Entries() {
		s = c.withTrait(s, "label "+key, value, func(cluster *api.Cluster) []string { return []string{cluster.Labels[key]} })
	}
	return s
}

func (c *compiler) withTrait(s selection, trait string, wanted g.Value, valuesOf func(*api.Cluster) []string) selection {
	if !wanted.Present() || len(s.names) == 0 {
		return s
	}
	if len(wanted.Items()) == 0 {
		c.refuse(wanted, "the list names no "+trait, "name one")
	}
	kept := map[string]bool{}
	for _, item := range wanted.Items() {
		var present []string
		found := false
		for _, name := range s.names {
			for _, value := range valuesOf(c.member(name).Cluster) {
				if value == "" {
					continue
				}
				present = append(present, value)
				if matches(item.Text(), value) {
					kept[name], found = true, true
				}
			}
		}
		if !found {
			c.refuse(item, fmt.Sprintf("none of these clusters has the %s %s", trait, source.Quote(item.Text())), source.Suggest(item.Text(), source.Distinct(present)))
		}
	}
	return selection{
		names:  slices.DeleteFunc(s.names, func(name string) bool { return !kept[name] }),
		traits: strings.TrimPrefix(s.traits+", "+trait+" "+words.Either(wanted.Texts(), namesSpelledOut), ", "),
	}
}
