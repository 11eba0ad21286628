package trap

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// placements judges the policies that are in force, and the workloads under them.
type placements struct {
	*Survey
	list *warnings
	fits map[uint64]*fit
	// evicting is true if the loss of a cluster leads to evictions, with the taints onLoss unless they are set by hand.
	evicting       bool
	onLoss         []api.Taint
	slowestStartup time.Duration
}

func (s *Survey) warnOfPlacements(list *warnings) {
	p := placements{Survey: s, list: list, fits: map[uint64]*fit{}, onLoss: s.taintsOnLoss(nil)}
	if len(s.switchesOff()) == 0 {
		p.evicting = len(p.onLoss) > 0
		for name := range s.timeline.lost {
			p.evicting = p.evicting || s.timeline.drained[name]
		}
	}
	for i := range s.world.Members {
		p.slowestStartup = max(p.slowestStartup, slow(&s.world.Members[i].Timing.PodStartup))
	}
	withPods := make(map[*policy]bool, len(s.policies))
	for _, t := range s.templates {
		if withPods[t.holder] = withPods[t.holder] || t.Class != api.Plain; s.steady(t.holder) {
			p.judgeWorkload(t)
		}
	}
	for _, policy := range s.policies {
		// Bare policies often come without their workloads.
		alone := s.bare() && policy.selected == 0
		if alone {
			p.judgeToleration(policy, &policy.Meta, api.MeasuredMemberTiming().PodStartup.Max, "by default")
		}
		if final := s.final(policy); final != nil {
			if alone || withPods[policy] {
				p.judgeFailover(final)
			}
			if policy.held > 0 && !s.bare() {
				p.judgeNames(final)
			}
		}
	}
}

// final returns a policy as the last step to apply it leaves it, or nil if it is only patched or deleted.
func (s *Survey) final(p *policy) *policy {
	switch {
	case len(p.later) > 0:
		return &policy{PropagationPolicy: p.later[len(p.later)-1]}
	case s.steady(p):
		return p
	}
	return nil
}

func (p *placements) fit(policy *policy) *fit {
	placement := &policy.Spec.Placement
	if p.fits[placement.Hash] == nil {
		p.fits[placement.Hash] = p.fitOf(placement)
	}
	return p.fits[placement.Hash]
}

func (p *placements) judgeNames(policy *policy) {
	for _, affinity := range p.fit(policy).affinities {
		if affinity == nil {
			continue
		}
		if i := slices.IndexFunc(affinity.ClusterNames, func(name string) bool { return p.members[name] == nil }); i >= 0 {
			p.list.add(warn.UnknownCluster, &policy.Meta, func() string {
				name := affinity.ClusterNames[i]
				return "the fleet has no cluster " + source.Quote(name) + "; " + source.Suggest(name, slices.Sorted(maps.Keys(p.members)))
			})
			return
		}
	}
}

func (p *placements) judgeFailover(policy *policy) {
	if toleratesForEver(&policy.Spec.Placement, p.onLoss) {
		p.list.add(warn.FailoverTolerated, &policy.Meta, func() string { return "its workloads never fail over: " + inWords([]gap{tolerated(p.onLoss)}) })
		return
	}
	if p.purgesDirectly(policy) && (p.evicting || p.bare()) {
		p.list.add(warn.PurgeDirectly, &policy.Meta, func() string { return inWords([]gap{p.directlyStalls()}) })
	}
	if !p.evicting || p.timeline.refits {
		return
	}
	if fit := p.fit(policy); fit.atLeast(1) && !fit.atLeast(2) {
		if only := fit.found[0].Cluster.Name; len(p.timeline.lost) == 0 || p.timeline.lost[only] {
			p.list.add(warn.NoSpareCluster, &policy.Meta, func() string {
				return "only " + only + " suits it, so a failover evicts its workloads with nowhere to go, and deletes their only copy; " +
					"allow a second cluster, or tolerate the taint for ever"
			})
		}
	}
}

func tolerated(taints []api.Taint) gap {
	return gap{"the policy tolerates the taint " + taints[0].Key + " for ever", "give that entry of clusterTolerations a tolerationSeconds, or remove it"}
}

func (p *placements) judgeWorkload(t *template) {
	if why := p.nowhere(t); why != nil {
		p.list.add(warn.NowhereToGo, &t.Meta, why)
	}
	failover := t.holder.Spec.Failover
	if t.Pod == nil || t.Health == api.NoHealthRule || failover == nil || failover.Application == nil {
		return
	}
	startup, origin := time.Duration(0), "by its own podStartup"
	switch {
	case t.Pod.Startup != nil:
		startup = slow(t.Pod.Startup)
	case p.bare():
		startup, origin = api.MeasuredMemberTiming().PodStartup.Max, "by default"
		if delay := probeDelay(t.Template); delay > startup {
			startup, origin = delay, "by their probes' initialDelaySeconds"
		}
	case failover.Application.Toleration() < p.slowestStartup+t.Rollout.MinReady:
		for member := range p.fit(t.holder).members() {
			if own := slow(&member.Timing.PodStartup); own > startup {
				startup, origin = own, "in "+member.Cluster.Name
			}
		}
	}
	p.judgeToleration(t.holder, &t.Meta, startup+t.Rollout.MinReady, origin)
}

func (p *placements) judgeToleration(policy *policy, subject *api.Meta, startup time.Duration, origin string) {
	if failover := policy.Spec.Failover; failover != nil && failover.Application != nil && failover.Application.Toleration() < startup {
		p.list.add(warn.TolerationTooShort, subject, func() string {
			return fmt.Sprintf("pods take %s to start %s and count as Unhealthy meanwhile, but the application failover of %s tolerates only %s, "+
				"so each new copy is evicted in turn; raise tolerationSeconds above the start-up time", startup, origin, policy.Ref, failover.Application.Toleration())
		})
	}
}

// probeDelay is all that a manifest says of how long its pods take to start.
func probeDelay(t *api.Template) (longest time.Duration) {
	type probe struct{ InitialDelaySeconds int32 }
	var document struct {
		Spec struct {
			Template struct {
				Spec struct {
					Containers []struct{ ReadinessProbe, StartupProbe probe }
				}
			}
		}
	}
	if t.Document != nil {
		_ = json.Unmarshal(t.Document.JSON(), &document) // a kind of another shape states no delay
	}
	for _, c := range document.Spec.Template.Spec.Containers {
		longest = max(longest, time.Duration(max(c.ReadinessProbe.InitialDelaySeconds, c.StartupProbe.InitialDelaySeconds))*time.Second)
	}
	return longest
}

// nowhere returns the words for a template that the fleet cannot take, or nil.
func (p *placements) nowhere(t *template) func() string {
	if p.bare() || t.placed || p.timeline.refits {
		return nil
	}
	fit := p.fit(t.holder)
	if !fit.atLeast(1) {
		return func() string {
			return fmt.Sprintf("no cluster suits %s, so it runs nowhere; check that policy's cluster names, labels and fields, and the clusters' taints", t.holder.Ref)
		}
	}
	for _, spread := range fit.placement.SpreadConstraints {
		if groups := fit.groups(&spread); groups < spread.MinGroups {
			return func() string {
				return fmt.Sprintf("%s needs minGroups: %d by %s, and the clusters that suit it make %d, so it runs nowhere; lower minGroups, or add clusters",
					t.holder.Ref, spread.MinGroups, spread.SpreadByField, groups)
			}
		}
	}
	if t.Pod == nil || len(t.later) > 0 || p.timeline.changed[t.Ref] {
		return nil
	}
	if room := fit.room(&t.Pod.Needs.Request, int64(t.Replicas)); room < int64(t.Replicas) {
		return func() string {
			return fmt.Sprintf("the clusters that suit %s have room for at most %d of its %d replicas; give them more or larger nodes, or lower its requests",
				t.holder.Ref, room, t.Replicas)
		}
	}
	return nil
}

// groups counts the groups that a constraint could spread over, up to the least that it needs.
func (f *fit) groups(spread *api.SpreadConstraint) int {
	if spread.SpreadByField != "cluster" && spread.SpreadByField != "region" || !dividesBySpread(f.placement) {
		return spread.MinGroups
	}
	seen := map[string]bool{}
	for member := range f.members() {
		if len(seen) >= spread.MinGroups {
			break
		}
		if spread.SpreadByField == "cluster" {
			seen[member.Cluster.Name] = true
		} else if region := member.Cluster.Spec.Region; region != "" {
			seen[region] = true
		}
	}
	return len(seen)
}

// dividesBySpread is false under static weights, for which the scheduler overlooks spread constraints.
func dividesBySpread(placement *api.Placement) bool {
	r := placement.ReplicaScheduling
	return r == nil || r.ReplicaSchedulingType != "Divided" || r.ReplicaDivisionPreference != "Weighted" ||
		r.WeightPreference != nil && r.WeightPreference.DynamicWeight != ""
}
