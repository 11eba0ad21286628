// Package scheduler is the process karmada-scheduler: what wakes it, its queue, and what a pass writes.
// Where a binding goes is decided in package core.
//
// Simplified in the scheduler: an estimator answers at once. While its member is cut off, it sees the nodes as they are, not as
// last watched. Where an old release's scheduler crashes, only that binding fails.
//
// Upstream: pkg/scheduler/{scheduler,event_handler,helper,cache/cache,internal/queue/scheduling_queue}.go
// Upstream: pkg/{util/binding,estimator/server/framework/plugins/resourcequota/resourcequota}.go
package scheduler

import (
	"maps"
	"slices"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

const name = "scheduler"

type scheduler struct {
	*control.Context
	worker   *machinery.Worker
	clusters *machinery.Cache[*object.Cluster]
	bindings control.Client[*object.Binding]
	// members is for the estimators.
	members []control.Member
	expire  func(binding int)

	memory
}

// memory is what a restart loses.
type memory struct {
	fleet      *core.Fleet
	states     []state
	groups     map[groupKey][]object.ID
	backingOff []object.ID
	// reservedIn lists the clusters in which each binding has room reserved.
	reservedIn map[object.ID][]object.ID
	// input is reused, so that a pass allocates nothing for it.
	input core.Binding
}

// state is what the process remembers of one binding.
type state struct {
	// patched is the binding as the last result was stored, which the cache may not show yet.
	patched *object.Binding
	// steady is the binding as a pass last found nothing to do for it. Only a cluster's removal can change that answer.
	steady    *object.Binding
	lastEvent lastEvent
	waiting   waiting
	// expiry is pending while it has room reserved anywhere.
	expiry sim.Timer
}

// Start runs the scheduler.
func Start(p *control.Installation) control.Controller {
	process := p.NewComponent(name, p.Karmada.Scheduler.KubeAPI, &p.Karmada.Scheduler.LeaderFlags)
	s := &scheduler{Context: p.Context, members: p.Members}
	s.expire = func(binding int) { s.releaseAll(object.ID(binding)) }
	config := machinery.Config{
		Name: name, Space: &p.TemplateNames, Workers: 1, Places: true, Resume: s.resume, Reconcile: s.reconcile,
		Prioritised: p.Karmada.Gates.PriorityBasedScheduling, Retry: p.Karmada.Scheduler.Retry,
	}
	if p.Hooks.RankScheduling != nil {
		config.Rank = s.rank
	}
	s.worker = process.NewWorker(config)
	s.clusters = control.CacheOf[*object.Cluster](process)
	s.clusters.On(s.clusterChanged)
	s.bindings = control.ClientOf[*object.Binding](process)
	s.bindings.On(s.bindingChanged)
	s.forget()
	process.OnStart(s.forget)
	return s
}

func (s *scheduler) forget() {
	for i := range s.states {
		s.Cancel(s.states[i].expiry)
	}
	names := make([]string, len(s.members))
	for i := range names {
		names[i] = s.members[i].Name
	}
	s.memory = memory{fleet: core.NewFleet(s.Karmada, names), states: make([]state, s.TemplateNames.Len())}
	if s.Karmada.EstimatorInstalled && s.Karmada.Scheduler.Estimator {
		s.fleet.Estimators = estimators{&s.Karmada.Scheduler, s.members}
		if s.Karmada.Gates.ResourceQuotaEstimate {
			s.fleet.Quotas = quotaEstimators{s.Context, s.members}
		}
	}
}

func (s *scheduler) random() sim.Stream { return s.Random().Named("scheduling order") }

func (s *scheduler) state(id object.ID) *state { return machinery.Slot(&s.states, id) }

// ignores says why the scheduler does not queue a binding that has a placement; empty if it does.
func (s *scheduler) ignores(b *object.Binding) string {
	return core.Ignores(s.Karmada, b.Policy.SchedulerName, b.SchedulingSuspended)
}

// watches reports whether the binding's own events reach the scheduler.
// Upstream: resourceBindingEventFilter
func (s *scheduler) watches(b *object.Binding) bool {
	return b != nil && b.Policy != nil && b.Claim.Held() && s.ignores(b) == ""
}

// Upstream: onResourceBindingAdd, onResourceBindingUpdate, onResourceBindingDelete
func (s *scheduler) bindingChanged(old, updated *object.Binding) {
	s.indexGroups(old, updated)
	switch watched := s.watches(old); {
	case !s.watches(updated):
		if watched {
			s.releaseAll(old.ID)
		}
		if updated != nil && updated.Policy != nil && !updated.Terminating && machinery.SpecChanged(old, updated) {
			s.tellIgnored(updated)
		}
	case !watched:
		s.queue(updated, extension.BindingAdded)
	default:
		s.releaseHealthyClusterAssumptions(old, updated)
		if old.Generation != updated.Generation {
			s.queue(updated, extension.BindingUpdated)
		}
	}
}

// Upstream: addCluster, updateCluster, deleteCluster
func (s *scheduler) clusterChanged(old, updated *object.Cluster) {
	if updated == nil {
		s.fleet.Set(old.ID, nil, false)
		return
	}
	s.fleet.Set(updated.ID, &updated.Cluster, updated.Terminating)
	switch {
	case old == nil:
	case updated.Terminating && !old.Terminating:
		for i := range s.states {
			s.states[i].steady = nil
		}
		s.enqueueAffectedBindings(updated)
	case old.Generation != updated.Generation || !maps.Equal(old.Labels, updated.Labels):
		s.enqueueAffectedBindings(old, updated)
	}
}

// enqueueAffectedBindings queues in random order, as upstream walks a map.
func (s *scheduler) enqueueAffectedBindings(versions ...*object.Cluster) {
	// Most bindings of a large fleet share their placement with many others.
	type question struct {
		placement    uint64
		term         string
		acknowledged bool
	}
	answers := map[question]bool{}
	var affected []*object.Binding
	for _, b := range s.bindings.All() {
		if b == nil || b.Policy == nil || s.ignores(b) != "" {
			continue
		}
		asked := question{b.Policy.Placement.Hash, b.ObservedAffinity, b.ObservedGeneration == b.Generation}
		affects, known := answers[asked]
		if !known {
			affects = slices.ContainsFunc(versions, func(cluster *object.Cluster) bool {
				return core.Affects(&cluster.Cluster, &b.Policy.Placement, asked.term, asked.acknowledged, s.Release)
			})
			answers[asked] = affects
		}
		if affects {
			affected = append(affected, b)
		}
	}
	last := versions[len(versions)-1]
	order := s.random().Keyed(s.ClusterNames.Key(last.ID)).Keyed(uint64(last.Generation))
	for i := range affected {
		j := i + order.Below(uint32(i), len(affected)-i)
		affected[i], affected[j] = affected[j], affected[i]
		s.queue(affected[i], extension.ClusterChanged)
	}
}

// resume takes up an exported binding if the real scheduler had not finished with it.
func (s *scheduler) resume(id object.ID) {
	s.state(id).waiting = waiting{}
	b := s.bindings.Get(id)
	if s.watches(b) && s.Explained(id) {
		s.Overrule(name, id, trace.None, core.Ignored(&b.Policy.Placement))
	}
	if s.watches(b) && b.ObservedGeneration != b.Generation {
		s.queue(b, extension.BindingAdded)
	}
}
