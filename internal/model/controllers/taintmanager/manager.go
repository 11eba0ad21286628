// Package taintmanager evicts bindings from clusters whose NoExecute taints they do not tolerate.
//
// Simplified in the taint manager: the order of a cluster's bindings is drawn once a run, not once a rescan. Pacing and retries
// do not share a bucket. The failing eviction of a binding that was never scheduled stops when the taint goes.
//
// Upstream: pkg/controllers/cluster/{taint_manager,eviction_worker,dynamic_rate_limiter}.go
// Upstream: pkg/util/helper/taint.go
package taintmanager

import (
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/eviction"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	name   = "taint-manager"
	rescan = 10 * time.Second
)

type manager struct {
	*control.Context
	clusters *machinery.Cache[*object.Cluster]
	bindings *machinery.Cache[*object.Binding]

	scans *machinery.Worker
	// The eviction queues are keyed by copy ID. The second serves ClusterResourceBindings.
	queues     [2]*machinery.Worker
	pacers     [2]machinery.Bucket
	scanStates []scanState
	evictor    eviction.Evictor
	// announced holds, by copy, the last reason given, so that a rescan does not repeat it.
	announced []trace.Reason
}

// scanState stands for nothing upstream, which lists all of a cluster's bindings at every scan. It lets a scan skip
// those that have not changed: they are queued or have their timers already, and adding them again would do nothing.
type scanState struct {
	// tainted says that the last scan found a NoExecute taint.
	tainted bool
	// listedAt is the cluster's generation at the last full listing. At 0 the next one also announces every verdict anew.
	listedAt int32
	// changed lists the copies that the next scan must look at in any case.
	changed []object.ID
}

// Start runs the taint manager or, if it is switched off, says so whenever that matters.
func Start(p *control.Process) control.Controller {
	if off := SwitchesOff(p.Karmada); len(off) > 0 {
		control.CacheOf[*object.Cluster](p).On(func(old, updated *object.Cluster) {
			if old == nil || updated == nil {
				return
			}
			if old.Ready() && !updated.Ready() || !hasNoExecuteTaints(old) && hasNoExecuteTaints(updated) {
				event := object.ClusterEvent(trace.EvictionOff, updated.ID, off[0].String())
				event.Component = name
				p.Aside(event)
			}
		})
		return nil
	}
	m := &manager{
		Context:  p.Context,
		clusters: control.CacheOf[*object.Cluster](p),
		bindings: control.CacheOf[*object.Binding](p),
		evictor:  eviction.New(p), scanStates: make([]scanState, len(p.Members)),
	}
	m.scans = p.NewController(machinery.Config{
		Name: name, Space: &p.ClusterNames, Workers: p.Karmada.Manager.ClusterSyncs, WorkersFlag: "concurrent-cluster-syncs",
		Restores: true, Reconcile: m.syncCluster,
	})
	for i := range m.queues {
		m.queues[i] = p.NewWorker(m.evictionQueue())
	}
	m.clusters.On(func(old, updated *object.Cluster) { m.scans.Add(machinery.IDOf(old, updated)) })
	m.bindings.On(m.bindingChanged)
	m.forget()
	p.OnStart(m.forget)
	p.AtTimeZero(func() {
		for id := range m.scanStates {
			m.scanStates[id].listedAt = 0
			m.scans.Rouse(object.ID(id))
		}
	})
	return m
}

func (m *manager) forget() {
	clear(m.scanStates)
	for i := range m.pacers {
		m.pacers[i] = machinery.NewBucket(m.Karmada.Manager.Retry.Bucket)
	}
}

// Switch is a setting that turns something on.
type Switch struct{ Kind, Name string }

// The kinds of switch.
const (
	FeatureGate = "feature gate"
	Flag        = "flag"
	Controller  = "controller"
)

func (s Switch) String() string { return "the " + s.Kind + " " + s.Name }

// SwitchesOff lists all that keeps the taint manager from running.
func SwitchesOff(k *api.Karmada) (off []Switch) {
	need := func(on bool, kind, name string) {
		if !on {
			off = append(off, Switch{kind, name})
		}
	}
	need(k.Gates.Failover, FeatureGate, "Failover")
	need(k.Manager.NoExecuteEviction, Flag, "enable-no-execute-taint-eviction")
	need(k.Manager.TaintManager, Flag, "enable-taint-manager")
	need(!k.Manager.Disabled["cluster"], Controller, "cluster")
	return off
}

func hasNoExecuteTaints(cluster *object.Cluster) bool {
	return cluster != nil && slices.ContainsFunc(cluster.Spec.Taints, func(t api.Taint) bool { return t.Effect == api.NoExecute })
}

// bindingChanged is only bookkeeping. The real manager does not watch bindings, and finds a newcomer at its next rescan.
func (m *manager) bindingChanged(old, updated *object.Binding) {
	if updated == nil || old != nil && old.Applied == updated.Applied && old.Generation == updated.Generation {
		return
	}
	for _, target := range updated.Clusters {
		if !m.scanStates[target.Cluster].tainted {
			continue
		}
		if old == nil || old.Applied != updated.Applied || !old.TargetContains(target.Cluster) {
			id := m.CopyNames.ID(updated.ID, target.Cluster)
			m.unannounce(id)
			m.markChanged(id)
		}
	}
}

func (m *manager) markChanged(id object.ID) {
	cluster := m.CopyNames.Pair(id).Cluster
	if state := &m.scanStates[cluster]; state.tainted {
		state.changed = append(state.changed, id)
		m.scans.Rouse(cluster)
	}
}

// Upstream: Reconcile, syncCluster
func (m *manager) syncCluster(_ *machinery.Pass, id object.ID) machinery.Result {
	cluster := m.clusters.Get(id)
	if !hasNoExecuteTaints(cluster) {
		m.scanStates[id] = scanState{}
		return machinery.Result{}
	}
	var anyQueued, anyDue, anyFailing bool
	for _, key := range m.copiesToScan(cluster) {
		b := m.bindings.Get(m.CopyNames.Pair(key).Template)
		if b == nil || !b.TargetContains(id) || m.queueOf(b.ID).Holds(key) {
			continue
		}
		verdict := needEviction(cluster.Spec.Taints, b.Applied, m.Now())
		m.enqueueBinding(m.queueOf(b.ID), key, verdict)
		anyQueued = true
		if m.queueOf(b.ID).Failures(key) > 0 {
			anyFailing = true
		} else if !verdict.never {
			anyDue = true
		}
	}
	// The next scan always comes after the same time. The cases only tell whether it can change anything.
	queuesAll := !m.Release.OnlyDueBindingsQueued
	switch {
	case queuesAll && anyDue:
		return machinery.Again(rescan)
	case anyFailing, queuesAll && anyQueued && m.Release.PacedEviction:
		return machinery.Recheck(rescan)
	}
	return machinery.Idle(rescan)
}

// enqueueBinding leaves the verdict to the eviction worker in older releases.
func (m *manager) enqueueBinding(queue *machinery.Worker, key object.ID, verdict verdict) {
	defer m.SetCause(m.Cause())
	m.announce(key, verdict)
	switch {
	case !m.Release.OnlyDueBindingsQueued:
		queue.Add(key)
	case !verdict.never:
		queue.AddAfter(key, verdict.left)
	}
}

// copiesToScan lists all of a cluster's copies, or only those that have changed if that comes to the same.
func (m *manager) copiesToScan(cluster *object.Cluster) []object.ID {
	state := &m.scanStates[cluster.ID]
	keys := state.changed
	if state.listedAt != cluster.Generation || !m.Release.OnlyDueBindingsQueued {
		keys = m.copiesOn(cluster.ID)
	}
	if state.listedAt == 0 {
		for _, key := range keys {
			m.unannounce(key)
		}
	}
	*state = scanState{tainted: true, listedAt: cluster.Generation}
	m.shuffle(keys)
	return keys
}

// shuffle puts keys in the run's own order, as upstream lists them from a map.
func (m *manager) shuffle(keys []object.ID) {
	order, ranked := m.Random().Named("listing order"), make([]uint64, len(keys))
	for i, key := range keys {
		ranked[i] = uint64(order.Keyed(m.CopyNames.Key(key)))&^math.MaxUint32 | uint64(key)
	}
	slices.Sort(ranked)
	for i, rank := range ranked {
		keys[i] = object.ID(uint32(rank))
	}
}

func (m *manager) copiesOn(cluster object.ID) (ids []object.ID) {
	for binding, b := range m.bindings.All() {
		if id, ok := m.CopyNames.Find(object.ID(binding), cluster); ok && b != nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// announce records a verdict in the trace, unless the last for that copy was of the same sort.
func (m *manager) announce(key object.ID, verdict verdict) {
	if !m.Tracing {
		return
	}
	event := m.CopyNames.Event(trace.TaintTolerated, key, verdict.taint)
	switch {
	case verdict.never:
		event.To = trace.None
	case verdict.left > 0:
		event.To = int32(verdict.left.Round(time.Second) / time.Second)
	default:
		event.Reason = trace.EvictionQueued
	}
	if last := machinery.Slot(&m.announced, key); *last != event.Reason {
		*last = event.Reason
		m.Note(event)
	}
}

func (m *manager) unannounce(key object.ID) {
	if int(key) < len(m.announced) {
		m.announced[key] = ""
	}
}

func (m *manager) queueOf(binding object.ID) *machinery.Worker { return m.queues[m.scopeOf(binding)] }

func (m *manager) scopeOf(binding object.ID) int {
	if m.TemplateNames.Ref(binding).Namespace == "" {
		return 1
	}
	return 0
}
