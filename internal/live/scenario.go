package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Scenario is the text of scenario.yaml.
type Scenario struct {
	Text    []byte
	Guesses []string
	// Steps counts those of the timeline, and Inferred those of them that were not seen as they stand.
	Steps, Inferred int
}

// Scenario writes what has been seen so far. It must not be called while the fleet is recorded.
func (f *Fleet) Scenario() Scenario {
	s := Scenario{Guesses: slices.Clone(f.installation.guesses)}
	var body strings.Builder
	line := func(parts ...string) { body.WriteString(strings.Join(parts, "") + "\n") }

	line("formatVersion: 1\nstart: ", f.startText())
	if f.end > 0 {
		line("duration: ", clock(f.end))
	}
	line("\nkarmada:")
	for key, value := range source.Entries(source.FromJSON(source.JSON(f.installation.node))) {
		line("  ", key.Value, ": ", flowNode(value))
	}
	line("\nmanifests: [manifests/]")
	steps := f.writeClusters(line)
	each, usual := f.startups()
	if usual.median == 0 {
		usual.median = api.MeasuredMemberTiming().PodStartup.Min
		s.Guesses = append(s.Guesses, "pods take "+clock(usual.median)+" to get Ready, as none was seen that could be measured; set timing.podStartup")
	} else {
		f.writeStartups(line, each, usual)
	}

	steps = append(steps, f.steps(each, usual)...)
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	for i, one := range steps {
		if i == 0 {
			line("\ntimeline:")
		}
		if one.inferred != "" {
			line("  # inferred: ", document.Printable(one.inferred))
			s.Inferred++
		}
		line("  - {at: ", clock(one.at), ", ", one.key, ": ", one.value, "}")
	}
	s.Steps = len(steps)
	s.Text = []byte(f.heading(s.Guesses) + body.String())
	return s
}

func (f *Fleet) heading(guesses []string) string {
	text := "# A running Karmada, as sim read it. Try `sim run` and `sim drill` on this file.\n"
	list := func(title string, items []string) {
		for i, item := range items {
			if i == 0 {
				text += "#\n# " + title + "\n"
			}
			text += "#   - " + document.Printable(item) + "\n"
		}
	}
	list("These are guesses. Check them before you trust an answer:", guesses)
	list("These were warned of:", slices.Sorted(slices.Values(f.warnings)))
	return text + "\n"
}

// writeClusters lays the members' pools over their Cluster objects. It returns the steps that resize them.
func (f *Fleet) writeClusters(line func(...string)) (steps []step) {
	mentioned, withUse := f.mentionedTexts(), f.knowsAllPods()
	title := "\n# The clusters are the Cluster objects among the manifests. `used` is what the pods of others take on each node.\nclusters:\n"
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		m := f.members[name]
		pools, traits := m.poolsOf(mentioned, withUse), f.control.traitsOfNewcomer(name)
		if pools == nil && traits == nil {
			continue
		}
		line(title, "  - name: ", flow(name))
		title = ""
		for _, trait := range traits {
			line("    ", trait)
		}
		if pools != nil {
			line("    pools:")
			for _, p := range pools.list {
				line("      - ", flow(p))
			}
			steps = append(steps, m.nodeSteps(pools)...)
		}
	}
	return steps
}

// knowsAllPods is false if some workload's pods cannot be told from those of others, and would be counted twice.
// The model then takes the others' use from the clusters' totals.
func (f *Fleet) knowsAllPods() bool {
	found := map[api.Ref]bool{}
	for _, m := range f.members {
		for _, seen := range m.pods {
			workload, _ := f.control.workloadOf(seen[0].value)
			found[workload] = true
		}
	}
	for ref := range f.control.bindings {
		if valueOf(f.control.bindings.at(ref, 0)).hasReplicas && f.control.intents[ref] != nil && !f.control.kindOf(ref).hasPods() && !found[ref] {
			return false
		}
	}
	return true
}

// traitsOfNewcomer is nil for a cluster that was there at time zero.
func (c *controlPlane) traitsOfNewcomer(name string) (traits []string) {
	seen := c.intents[api.ClusterRef(name)]
	if len(seen) == 0 || c.objects[api.ClusterRef(name)] != nil {
		return nil
	}
	root := source.FromJSON([]byte(seen[0].value.json))
	for _, path := range [][]string{{"metadata", "labels"}, {"spec", "provider"}, {"spec", "region"}, {"spec", "zones"}, {"spec", "syncMode"}} {
		if value := source.Field(root, path...); value != nil {
			traits = append(traits, path[1]+": "+flowNode(value))
		}
	}
	return append(traits, "joined: false")
}

func (f *Fleet) writeStartups(line func(...string), each map[api.Ref]startup, usual startup) {
	line("\n# Measured on the members' pods, from their start on a node to Ready.\ntiming: {podStartup: ", usual.String(), "}")
	title := "workloads:\n"
	for _, ref := range slices.SortedFunc(maps.Keys(each), compareRefs) {
		// Whether a custom kind has pods in the model is not known here.
		if each[ref] != usual && f.control.kindOf(ref).hasPods() {
			line(title, fmt.Sprintf("  - {workload: %s, podStartup: %s}", flow(ref.String()), each[ref]))
			title = ""
		}
	}
}
