package taintmanager

import (
	"errors"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

const (
	evictionWorkers = 3
	// haltedPace is the pause that an eviction rate of 0 stands for.
	haltedPace = 1800 * time.Second
)

var errNeverScheduled = errors.New("the binding lacks the annotation in which the scheduler keeps the applied placement")

func (m *manager) evictionQueue() machinery.Config {
	config := machinery.Config{
		Name: "eviction-worker", Space: &m.CopyNames, Workers: evictionWorkers, Retry: machinery.DefaultRetry,
		Endless: !m.Release.OnlyDueBindingsQueued, Reconcile: m.processNextWorkItem,
	}
	if m.Release.PacedEviction {
		config.Retry, config.Pace, config.PaceFlag = m.Karmada.Manager.Retry, m.pace(), "resource-eviction-rate"
	}
	if m.Hooks.RankEviction != nil {
		config.Rank = m.rank
	}
	return config
}

// rank leaves alone the keys that are not due, which older releases queue too.
func (m *manager) rank(key object.ID) int32 {
	pair := m.CopyNames.Pair(key)
	b, cluster := m.bindings.Get(pair.Template), m.clusters.Get(pair.Cluster)
	if b == nil || cluster == nil || !b.TargetContains(pair.Cluster) {
		return 0
	}
	if verdict := needEviction(cluster.Spec.Taints, b.Applied, m.Now()); verdict.never || verdict.left > 0 {
		return 0
	}
	return m.Hooks.RankEviction(b, pair.Cluster)
}

// Upstream: getCurrentRate, When
func (m *manager) pace() time.Duration {
	rate := m.Karmada.Manager.EvictionRate
	if rate <= 0 {
		return haltedPace
	}
	return time.Duration(min(float64(time.Second)/rate, float64(365*24*time.Hour)))
}

// processNextWorkItem sleeps after every item that did not fail, even one with nothing to do.
func (m *manager) processNextWorkItem(pass *machinery.Pass, key object.ID) machinery.Result {
	if m.Release.OnlyDueBindingsQueued {
		m.markChanged(key)
	}
	if err := m.syncBindingEviction(pass, key); err != nil {
		return machinery.Outcome(err)
	}
	if m.Release.PacedEviction {
		// Where every rescan refills the queue, it is the rescan that knows whether anything is due.
		urgency := sim.Background
		if m.Release.OnlyDueBindingsQueued {
			urgency = sim.Essential
		}
		// The rate-limiter flags cap a high eviction rate at their own.
		bucket := &m.pacers[m.scopeOf(m.CopyNames.Pair(key).Template)]
		pass.Pause(bucket, urgency)
	}
	return machinery.Result{}
}

// syncBindingEviction tests again, so that a taint which was removed in time cancels the eviction.
func (m *manager) syncBindingEviction(pass *machinery.Pass, key object.ID) error {
	pair := m.CopyNames.Pair(key)
	b, cluster := m.bindings.Get(pair.Template), m.clusters.Get(pair.Cluster)
	if b == nil || b.Terminating || cluster == nil || !b.TargetContains(pair.Cluster) {
		return nil
	}
	verdict := needEviction(cluster.Spec.Taints, b.Applied, m.Now())
	if verdict.never {
		return nil
	}
	if verdict.left > 0 {
		m.queueOf(b.ID).AddAfter(key, verdict.left)
		return nil
	}
	m.announce(key, verdict)
	task, err := m.task(b, pair.Cluster, verdict)
	if err != nil {
		if m.queueOf(b.ID).Failures(key) == 0 {
			m.evictor.ReportFailure(b.ID, pair.Cluster, err)
		}
		return err
	}
	err = m.evictor.Evict(pass, b, []object.GracefulEvictionTask{task})
	for _, evicted := range m.Hooks.Evicted {
		if err == nil {
			err = evicted(b.ID, []object.GracefulEvictionTask{task}, m.taskMaker(verdict))
		}
	}
	return err
}

// taskMaker does without state that cannot be read.
func (m *manager) taskMaker(verdict verdict) control.TaskMaker {
	return func(b *object.Binding, from object.ID) (object.GracefulEvictionTask, bool) {
		task, _ := m.task(b, from, verdict)
		return task, true
	}
}

// Upstream: extractStateForEviction
func (m *manager) task(b *object.Binding, cluster object.ID, verdict verdict) (task object.GracefulEvictionTask, err error) {
	task.FromCluster = cluster
	task.PurgeMode = GetPurgeMode(m.Karmada, b.Policy, b.Source.Namespace, verdict.tolerated)
	if clusterFailover(b.Policy) == nil && task.PurgeMode != m.Karmada.Manager.PurgeMode {
		lacking := &m.Release.PurgeFlagForClusterScoped
		if verdict.tolerated {
			lacking = &m.Release.PurgeModeAfterToleration
		}
		m.BugOf(lacking, b.ID, "it is evicted gracefully, whatever no-execute-taint-eviction-purge-mode says")
	}
	if b.Applied == nil {
		return task, errNeverScheduled
	}
	if failover := clusterFailover(b.Policy); failover != nil {
		task.PreservedLabelState, err = m.evictor.PreserveState(b, cluster, failover.StatePreservation)
	}
	return task, err
}

// GetPurgeMode returns how a template of some namespace is evicted under a policy, which may be nil.
// Tolerated says that the eviction comes when a toleration has run out.
func GetPurgeMode(k *api.Karmada, policy *api.PropagationSpec, namespace string, tolerated bool) api.PurgeMode {
	if failover := clusterFailover(policy); failover != nil {
		return failover.PurgeMode
	}
	if tolerated && !k.Behaviours.PurgeModeAfterToleration || namespace == "" && !k.Behaviours.PurgeFlagForClusterScoped {
		return api.Gracefully
	}
	return k.Manager.PurgeMode
}

func clusterFailover(policy *api.PropagationSpec) *api.ClusterFailover {
	if policy == nil || policy.Failover == nil {
		return nil
	}
	return policy.Failover.Cluster
}
