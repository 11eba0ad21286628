package lever

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/taintmanager"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var forEver = math.Inf(1)

// Tolerations turns the time for which the policies of some workloads tolerate the taints of a lost cluster.
func (f Fleet) Tolerations(workloads []string, way Direction) Lever {
	policies, taints := f.policiesOf(workloads), f.lossTaints()
	var ladder []float64
	for _, p := range policies {
		if own := way.ladder(append(roundSeconds(0, 86400), forEver), tolerated(p, taints)); len(own) > len(ladder) {
			ladder = own
		}
	}
	l := Lever{Family: Tolerations, Name: way.word("shorten", "lengthen") + " tolerations", Rungs: len(ladder), Delays: way == Up}
	for _, p := range policies {
		l.add(func(rung int) *Change {
			if !way.beyond(ladder[rung-1], tolerated(p, taints)) {
				return nil
			}
			return tolerate(p, taints, way, ladder[rung-1])
		})
	}
	return l
}

// NeverEvicted keeps those of some workloads whose policies tolerate the taints of a lost cluster for ever.
func (f Fleet) NeverEvicted(workloads []string) []string {
	taints := f.lossTaints()
	return slices.DeleteFunc(slices.Clone(workloads), func(workload string) bool {
		p := f.Analysis.HolderOf(workload)
		return p == nil || tolerated(p, taints) != forEver
	})
}

// tolerated is the time in seconds after which the first of some taints evicts.
func tolerated(p *api.PropagationPolicy, taints []api.Taint) float64 {
	least := forEver
	for i := range taints {
		switch t := api.FirstToleration(p.Spec.Placement.ClusterTolerations, &taints[i]); {
		case t == nil:
			return 0
		case t.TolerationSeconds != nil:
			least = min(least, float64(max(*t.TolerationSeconds, 0)))
		}
	}
	return least
}

// tolerate changes the entry that covers each taint. One that is missing, or covers other effects too, gets one of its own.
func tolerate(p *api.PropagationPolicy, taints []api.Taint, way Direction, seconds float64) *Change {
	const field = "spec.placement.clusterTolerations"
	var limit *yaml.Node
	if seconds != forEver {
		limit = source.Number(int64(seconds))
	}
	change := func(field string, old, value *yaml.Node) *Change {
		return inObject(&p.Meta, field, old, value, "the toleration", tolerationText(tolerated(p, taints)), tolerationText(seconds))
	}
	old, admitted := written(&p.Meta, field), p.Spec.Placement.ClusterTolerations
	entries := slices.Clone(source.Items(old))
	var before, after []*yaml.Node
	var edited []int
	for n := range taints {
		if !way.beyond(seconds, tolerated(p, taints[n:n+1])) {
			continue
		}
		taint := &taints[n]
		own := source.With(nodeOf(api.Toleration{Key: taint.Key, Operator: "Exists", Effect: api.NoExecute}), limit, "tolerationSeconds")
		// The webhook puts its own entries last.
		i := slices.IndexFunc(admitted[:len(entries)], func(t api.Toleration) bool { return api.FirstToleration([]api.Toleration{t}, taint) != nil })
		switch {
		case i < 0:
			after = append(after, own)
		case admitted[i].Effect != api.NoExecute:
			before = append(before, own)
		default:
			entries[i] = source.With(entries[i], limit, "tolerationSeconds")
			edited = append(edited, i)
		}
	}
	if edited = source.Distinct(edited); len(edited) == 1 && len(before)+len(after) == 0 {
		return change(field+"."+strconv.Itoa(edited[0])+".tolerationSeconds", source.Field(old.Content[edited[0]], "tolerationSeconds"), limit)
	}
	return change(field, old, source.List(slices.Concat(before, entries, after)...))
}

func tolerationText(seconds float64) string {
	if seconds == forEver {
		return "for ever"
	}
	return tunable{isTime: true}.text(seconds)
}

// PurgeMode gives the policies of some workloads a purge mode for the loss of a cluster.
func (f Fleet) PurgeMode(workloads []string, mode api.PurgeMode) Lever {
	const field = "spec.failover.cluster.purgeMode"
	l := Lever{Family: Tolerations, Name: "purge " + string(mode), Rungs: 1}
	for _, p := range f.policiesOf(workloads) {
		tolerates, _ := taintmanager.Tolerates(&p.Spec.Placement, f.lossTaints())
		if now := taintmanager.GetPurgeMode(&f.World.Karmada, &p.Spec, p.Namespace, tolerates); now != mode && f.World.Karmada.Behaviours.ClusterFailoverField {
			old := cmp.Or(written(&p.Meta, field), source.String(string(now)))
			change := inObject(&p.Meta, field, old, source.String(string(mode)), "the purge mode", string(now), string(mode))
			l.add(func(int) *Change { return change })
		}
	}
	return l
}

// PurgeFlag gives a purge mode to all the policies that state none.
func (f Fleet) PurgeFlag(mode api.PurgeMode) Lever {
	l := Lever{Family: Flags, Name: "purge " + string(mode) + " by default", Rungs: 1}
	if f.World.Karmada.Manager.PurgeMode != mode {
		f.switchTo(&l, "no-execute-taint-eviction-purge-mode", string(mode))
	}
	return l
}
