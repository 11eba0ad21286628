package taintmanager

import (
	"time"

	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/eviction"
	"github.com/karmasim/karmasim/model/internal/machinery"
	"github.com/karmasim/karmasim/model/internal/object"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/sim"
)

const (
	evictionWorkers = 3
	// haltedPace is the pause that an eviction rate of 0 stands for.
	haltedPace = 1800 * time.Second
)

func (m *manager) evictionQueue() machinery.Config {
	config := machinery.Config{
		Name: "eviction-worker", Space: &m.CopyNames, Workers: evictionWorkers, Retry: machinery.DefaultRetry,
		Endless: !m.Release.OnlyDueBindingsQueued, Reconcile: m.work,
	}
	if m.Release.PacedEviction {
		config.Retry, config.LeastRetry = m.Karmada.Manager.Retry, m.pace()
	}
	return config
}

func (m *manager) pace() time.Duration {
	rate := m.Karmada.Manager.EvictionRate
	if rate <= 0 {
		return haltedPace
	}
	return time.Duration(min(float64(time.Second)/rate, float64(365*24*time.Hour)))
}

// work sleeps after every item that did not fail, even one with nothing to do.
func (m *manager) work(pass *machinery.Pass, key object.ID) machinery.Result {
	if m.Release.OnlyDueBindingsQueued {
		m.lookAgain(key)
	}
	if err := m.evictIfDue(pass, key); err != nil {
		return machinery.Outcome(err)
	}
	if m.Release.PacedEviction {
		// Where every rescan refills the queue, it is the rescan that knows whether anything is due.
		urgency := sim.Background
		if m.Release.OnlyDueBindingsQueued {
			urgency = sim.Essential
		}
		pass.Wait(nil, m.pace(), urgency)
	}
	return machinery.Result{}
}

// evictIfDue tests again, so that a taint which was removed in time cancels the eviction.
func (m *manager) evictIfDue(pass *machinery.Pass, key object.ID) error {
	pair := m.CopyNames.Pair(key)
	b, cluster := m.Manager.Bindings.Get(pair.Template), m.Manager.Clusters.Get(pair.Cluster)
	if b == nil || b.Terminating || cluster == nil || !b.Targets(pair.Cluster) {
		return nil
	}
	verdict := judge(cluster.Spec.Taints, b.Applied, m.Now())
	if verdict.never {
		return nil
	}
	if verdict.left > 0 {
		m.queueOf(b).AddAfter(key, verdict.left)
		return nil
	}
	m.announce(key, verdict)
	task := object.Task{From: pair.Cluster, Mode: m.purgeMode(b, verdict)}
	if failover := clusterFailover(b); failover != nil {
		var err error
		if task.State, err = eviction.PreserveState(m.Plane, b, pair.Cluster, failover.StatePreservation); err != nil {
			if m.queueOf(b).Failures(key) == 0 {
				m.Aside(m.CopyNames.Event(trace.EvictionFailed, key, err.Error()))
			}
			return err
		}
	}
	return eviction.Evict(m.Plane, pass, b, task)
}

func (m *manager) purgeMode(b *object.Binding, verdict verdict) api.PurgeMode {
	if failover := clusterFailover(b); failover != nil {
		return failover.PurgeMode
	}
	if verdict.tolerated && !m.Release.PurgeModeAfterToleration || b.Source.Namespace == "" && !m.Release.PurgeFlagForClusterScoped {
		return api.Gracefully
	}
	return m.Karmada.Manager.PurgeMode
}

func clusterFailover(b *object.Binding) *api.ClusterFailover {
	if b.Policy == nil || b.Policy.Failover == nil {
		return nil
	}
	return b.Policy.Failover.Cluster
}

// verdict says when a binding must leave a cluster, and for which taint.
type verdict struct {
	never, tolerated bool
	left             time.Duration
	taint            string
}

// judge reads the tolerations of the placement that the scheduler last applied, not those of the spec.
func judge(taints []api.Taint, applied *api.Placement, now sim.Time) verdict {
	const mostSeconds = 100 * 365 * 24 * 3600
	result := verdict{never: true, tolerated: true}
	for i := range taints {
		taint := &taints[i]
		if taint.Effect != api.NoExecute {
			continue
		}
		var toleration *api.Toleration
		if applied != nil {
			toleration = api.FirstToleration(applied.ClusterTolerations, taint)
		}
		switch {
		case toleration == nil:
			return verdict{taint: taint.Key}
		case toleration.TolerationSeconds != nil:
			left := object.Reading(taint.TimeAdded) + time.Duration(min(max(*toleration.TolerationSeconds, 0), mostSeconds))*time.Second - now
			if result.never || left < result.left {
				result = verdict{tolerated: true, left: left, taint: taint.Key}
			}
		case result.never:
			result.taint = taint.Key
		}
	}
	return result
}
