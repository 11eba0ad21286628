package live

import (
	"maps"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// step is one of a timeline. Its value is YAML. Inferred says why, if it was not seen as it stands.
type step struct {
	at                   time.Duration
	key, value, inferred string
}

// steps lists what people and faults did, but for the changes of nodes.
func (f *Fleet) steps(each map[api.Ref]startup, usual startup) []step {
	c := f.control
	steps := slices.Concat(c.objectSteps(), c.suspensionSteps(), c.clusterSteps())
	for i := range steps {
		if blind := f.blindAround(steps[i].at, steps[i].at); blind != nil {
			steps[i].inferred = "the time, as the control plane was out of reach from " + clock(blind.from) + " on"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		m := f.members[name]
		steps = append(steps, m.quotaSteps()...)
		for _, o := range m.outages() {
			steps = append(steps, o.steps(name)...)
		}
		steps = append(steps, m.crashSteps(each, usual)...)
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.at > f.end })
}

func (c *controlPlane) objectSteps() (steps []step) {
	autoscaled := c.autoscaled()
	for _, change := range c.intents.changes() {
		before, after, name := change.before, change.after, flow(change.ref.String())
		k := c.kindOf(change.ref)
		add := func(key, value, inferred string) { steps = append(steps, step{change.at, key, value, inferred}) }
		// A rebalancer acts when it is made, and then Karmada clears it away.
		if change.at == 0 || !manifest.Modelled(k.apiVersion(), k.name) || k.name == "WorkloadRebalancer" && before != nil {
			continue
		}
		replaced := before != nil && after != nil && before.uid != after.uid
		switch {
		case k.isCluster() && after == nil:
			add("unjoin", flow(change.ref.Name), "")
		case k.isCluster() && before == nil:
			add("join", flow(change.ref.Name), "")
		case after == nil:
			add("delete", name, "")
		case replaced && !k.isCluster():
			add("delete", name, "it came back with another UID")
			fallthrough
		case before == nil:
			add("apply", "["+flowNode(source.FromJSON([]byte(after.json)))+"]", "")
		case c.bindings[change.ref] == nil && !k.isKarmadas() && !slices.Contains(usualKinds, api.API{APIVersion: k.apiVersion(), Kind: k.name}):
			// What goes to no member may change all the time, as a lock does, and bears on nothing.
		default:
			// Both sides are JSON objects.
			merge, _ := jsonpatch.CreateMergePatch([]byte(before.json), []byte(after.json))
			patch := source.With(source.FromJSON(merge), nil, "metadata", "uid")
			replicas := source.Text(patch, "spec", "replicas")
			if !k.hasPods() || string(merge) != `{"spec":{"replicas":`+replicas+`}}` {
				add("patch", "{object: "+name+", merge: "+flowNode(patch)+"}", "")
			} else if autoscaled[change.ref] {
				add("scale", "{workload: "+name+", replicas: "+replicas+"}", "it is likely an autoscaler's doing, but the load behind it was not seen")
			} else {
				add("scale", "{workload: "+name+", replicas: "+replicas+"}", "")
			}
		}
	}
	return steps
}

// eachVersion walks all that was seen of the objects of Karmada's whose kind has an ending.
func (c *controlPlane) eachVersion(ending string, visit func(ref api.Ref, text []byte)) {
	for ref, seen := range c.intents {
		for _, one := range seen {
			if one.value != nil && one.value.kind.isKarmadas() && strings.HasSuffix(ref.Kind, ending) {
				visit(ref, []byte(one.value.json))
			}
		}
	}
}

func (c *controlPlane) autoscaled() map[api.Ref]bool {
	targets := map[api.Ref]bool{}
	c.eachVersion("FederatedHPA", func(ref api.Ref, text []byte) {
		target := source.Field(source.FromJSON(text), "spec", "scaleTargetRef")
		targets[api.Ref{Kind: source.Text(target, "kind"), Namespace: ref.Namespace, Name: source.Text(target, "name")}] = true
	})
	return targets
}

func (c *controlPlane) suspensionSteps() (steps []step) {
	for _, change := range c.bindings.changes() {
		if change.before != nil && change.after != nil && change.before.suspended != change.after.suspended {
			merge := "{spec: {suspension: {scheduling: " + flow(change.after.suspended) + "}}}"
			steps = append(steps, step{change.at, "patch", "{object: " + flow(change.after.own.String()) + ", merge: " + merge + "}", ""})
		}
	}
	return steps
}

// ownTaints are those that Karmada's cluster controller sets.
var ownTaints = []string{"cluster.karmada.io/not-ready", "cluster.karmada.io/unreachable", "cluster.karmada.io/terminating"}

// clusterSteps leaves out the taints that the model's controllers will set for themselves.
func (c *controlPlane) clusterSteps() (steps []step) {
	type taintStep struct {
		Cluster string `json:"cluster"`
		taint
	}
	type conditionStep struct {
		Cluster string `json:"cluster"`
		condition
	}
	inPolicy := map[string]bool{}
	c.eachVersion("ClusterTaintPolicy", func(_ api.Ref, text []byte) {
		for _, t := range decode[struct{ Spec struct{ Taints []taint } }](text).Spec.Taints {
			inPolicy[t.String()] = true
		}
	})
	for _, change := range c.clusters.changes() {
		if change.at == 0 || change.after == nil {
			continue
		}
		name, before, after := change.ref.Name, valueOf(change.before), change.after
		for _, t := range before.taints {
			// A policy removes its taint whoever set it, and nobody owns an empty list.
			if !slices.Contains(after.taints, t) && !slices.Contains(ownTaints, t.Key) && (!inPolicy[t.String()] || after.taintedByHand) {
				steps = append(steps, step{change.at, "untaint", flow(taintStep{name, taint{Key: t.Key, Effect: t.Effect}}), ""})
			}
		}
		for _, t := range after.taints {
			switch {
			case slices.Contains(before.taints, t), slices.Contains(ownTaints, t.Key):
			case !inPolicy[t.String()]:
				steps = append(steps, step{change.at, "taint", flow(taintStep{name, t}), ""})
			case after.taintedByHand:
				steps = append(steps, step{change.at, "taint", flow(taintStep{name, t}), "a ClusterTaintPolicy has this taint too, but Karmada did not write it"})
			}
		}
		for _, condition := range after.conditions {
			if !slices.Contains(before.conditions, condition) {
				steps = append(steps, step{change.at, "condition", flow(conditionStep{name, condition}), ""})
			}
		}
	}
	return steps
}

// quotaSteps puts a member's own quotas and limits in place, in the namespaces that Karmada has workloads in.
func (m *member) quotaSteps() (steps []step) {
	used := map[string]bool{}
	for ref := range m.fleet.control.bindings {
		used[ref.Namespace] = true
	}
	for _, change := range m.quotas.changes() {
		if !used[change.ref.Namespace] {
			continue
		}
		cluster, object := "{cluster: "+flow(m.name), ", object: "+flow(change.ref.String())
		at := change.at
		if at <= m.readAt {
			at = 0
			m.fleet.warn("some members have quotas or limits of their own, which steps at 0s put in place; drill and preview play no steps, and so leave them out")
		}
		if change.before != nil {
			steps = append(steps, step{at, "deleteInMember", cluster + object + "}", ""})
		}
		if change.after != nil {
			created := source.With(source.FromJSON([]byte(change.after.json)), nil, "metadata", "uid")
			steps = append(steps, step{at, "createInMember", cluster + ", manifests: [" + flowNode(created) + "]}", ""})
		}
	}
	return steps
}
