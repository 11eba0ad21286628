package trap

import (
	"maps"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/detector"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/model/trace"
)

// findServices relates each workload to the Services that select its pods.
func (a *Analysis) findServices() {
	type label struct{ namespace, key, value string }
	// Each Service is listed under the label that the fewest before it were.
	byLabel := map[label][]*template{}
	for _, t := range a.templates {
		var rarest label
		for i, key := range slices.Sorted(maps.Keys(t.PodSelector)) {
			if l := (label{t.Namespace, key, t.PodSelector[key]}); i == 0 || len(byLabel[l]) < len(byLabel[rarest]) {
				rarest = l
			}
		}
		// One that a step rewrites may come to select other pods.
		reselects := func(version *api.Template) bool { return !maps.Equal(version.PodSelector, t.PodSelector) }
		if len(t.PodSelector) > 0 && !slices.ContainsFunc(t.versions, reselects) && !slices.Contains(a.Exported, t.Ref) {
			byLabel[rarest] = append(byLabel[rarest], t)
		}
	}
	if len(byLabel) == 0 {
		return
	}
	a.services, a.serviceNames = map[string][]*template{}, map[string][]string{}
	for _, t := range a.templates {
		if t.Pod == nil || t.Class == api.Job || t.Class == api.CronJob {
			continue
		}
		var services []*template
		for key, value := range t.Pod.Labels {
			for _, service := range byLabel[label{t.Namespace, key, value}] {
				if (&api.LabelSelector{MatchLabels: service.PodSelector}).Matches(t.Pod.Labels) {
					services = append(services, service)
				}
			}
		}
		slices.SortFunc(services, func(x, y *template) int { return x.order - y.order })
		var names []string
		for _, service := range services {
			names = append(names, service.String())
		}
		a.services[t.String()], a.serviceNames[t.String()] = services, slices.Clip(names)
	}
}

// LinkServices gives the workloads of a run the names of their Services.
func (a *Analysis) LinkServices(run *trace.Trace) {
	for i := 0; a.services != nil && i < len(run.Workloads); i++ {
		run.Workloads[i].Services = a.serviceNames[run.Workloads[i].Name]
	}
}

// leftBehind reports, once each, the objects that some workload's pods need and that will not be wherever those are.
func (f *finder) leftBehind() {
	told, reasons := map[*template]bool{}, map[pairing]string{}
	for _, t := range f.templates {
		if t.Pod == nil || !f.steady(t.holder) || f.scriptedDependencies[t.API()] {
			continue
		}
		for _, companion := range f.companionsOf(t) {
			cure := "set propagateDeps: true in " + t.holder.String()
			if companion.Kind == "Service" {
				cure = "propagateDeps does not take a Service along, so give it a policy for every cluster that the pods may reach"
			}
			var why string
			switch {
			case told[companion] || detector.Skips(f.karmada, companion.Template):
			case companion.holder == nil && t.exported == nil && companion.exported == nil:
				why = "no policy selects it"
			case f.steady(companion.holder) && !f.fleetChanges:
				pair := pairing{t.holder.Spec.Placement.Hash, companion.holder.Spec.Placement.Hash, failsOver(t.holder.PropagationPolicy) && f.hasHealthRule(t.Template)}
				if _, known := reasons[pair]; !known {
					reasons[pair] = f.whyApart(&t.holder.Spec.Placement, &companion.holder.Spec.Placement, pair.failsOver)
				}
				why = reasons[pair]
			}
			if why != "" {
				told[companion] = true
				f.report(&companion.Meta, "it will not follow the pods of %s: %s%s", t.Ref, why, f.cure(cure))
			}
		}
	}
}

// pairing is the placements of a workload and of something that it needs.
type pairing struct {
	workload, companion uint64
	failsOver           bool
}

// companionsOf lists the manifests that a workload's pods need, and that Karmada does not take along with it.
func (f *finder) companionsOf(t *template) []*template {
	companions, needs := slices.Clone(f.services[t.String()]), &t.Pod.References
	takesAlong := t.holder.Spec.PropagateDeps && f.karmada.Gates.PropagateDeps
	for _, ref := range slices.Concat(needs.Configuration, needs.Claims, []api.Ref{needs.ServiceAccount}) {
		if needed := f.templateByName[ref.String()]; needed != nil && !takesAlong && !f.followsAnother()[ref] {
			companions = append(companions, needed)
		}
	}
	return companions
}

// listFollowers marks what propagateDeps takes along with some workload. Only a run can tell whether that is enough for the others.
func (a *Analysis) listFollowers() map[api.Ref]bool {
	followers := map[api.Ref]bool{}
	for _, t := range a.templates {
		if t.holder != nil && t.holder.Spec.PropagateDeps && a.karmada.Gates.PropagateDeps {
			mark(followers, t.Dependencies)
		}
	}
	return followers
}

// whyApart says why an object without replicas will not be in some cluster that a workload may reach; empty if it will.
func (f *finder) whyApart(workload, companion *api.Placement, failsOver bool) string {
	const staysHealthy = "application failover moves only the workload that is Unhealthy"
	alike := core.SamePlacement(workload, companion)
	if f.bare {
		if alike && failsOver && len(workload.ClusterAffinities) > 1 {
			return staysHealthy + " to the next affinity term"
		}
		return ""
	}
	placed := slices.Clone(f.fleet.Schedule(&core.Binding{Placement: companion}).Clusters)
	// Where room plays no part, the scheduler can say which clusters get replicas.
	var shares []core.Share
	if !core.FollowsCapacity(workload) && (len(workload.SpreadConstraints) == 0 || core.IgnoresSpread(workload)) {
		shares = f.fleet.Schedule(&core.Binding{Placement: workload, Replicas: 1 << 20}).Clusters
	}
	terms, firstTerm := make([]int, len(f.members)), math.MaxInt
	for i, member := range f.members {
		if terms[i] = core.FeasibleTerm(f.karmada, workload, member.Cluster); terms[i] >= 0 {
			firstTerm = min(firstTerm, terms[i])
		}
	}
	for i, member := range f.members {
		switch name, index := member.Cluster.Name, int32(i); {
		case terms[i] < 0 || len(placed) == 0 || core.Lists(placed, index):
		case terms[i] == firstTerm && shares != nil && !core.Lists(shares, index):
		case core.FeasibleTerm(f.karmada, companion, member.Cluster) < 0:
			return "they may run in " + name + ", which its own policy does not allow"
		case terms[i] == firstTerm:
			return "they may run in " + name + ", and the scheduler places it by itself, and not there"
		case failsOver:
			return staysHealthy + ", which may go to " + name
		}
	}
	return ""
}
