// Package member is what really goes on inside the member clusters: nodes, pods, and the
// Kubernetes controllers that run the pods of each copy and report on them.
//
// A change of a copy or of its pods prompts a pass of its controller, which comes after the
// member's latency. A pass reports what it finds and then acts, so its own changes are reported
// by the next one.
//
// Simplified in pods: deletion is not paced, and has no cost. Past 32 pods of a copy the latest go first, however crowded their
// nodes. The order in which a burst's copies get their nodes is drawn only in a cluster that a step resizes. Pods that start
// together report in two steps, not one by one.
//
// Simplified in what a pod needs: left out are missing keys, a volume's zone and access mode, and the kubelet's wait of up to two
// minutes before it looks again.
//
// Simplified in workloads: left out are progressDeadlineSeconds and the tolerations that Kubernetes adds to a DaemonSet's pods.
// Volumes hold no data, and a dead member loses none. A change of one pod template of an operator's object restarts all of its
// pods.
//
// Simplified in Jobs: an exported Job's time to live counts from time zero. So does its run time, which starts again when a dead
// member recovers. No CronJob's Job is running or due at time zero, and such Jobs are no objects, so no quota counts them.
//
// Simplified in a member's quotas: left out are quotas on storage, claims, node ports, load balancers and what the member's own
// controllers make, and a LimitRange on claims; each gets a warning. A quota never admits a pod too many, as a real one can when
// a pod is deleted just as another is created, which puts a rollout under a full quota a step ahead. A default PriorityClass
// brings no pod into the scope PriorityClass, and finished pods do not count under count/pods.
//
// Simplified in a member's refusals: a member takes some rarer invalid values, mostly in volumes, Services and CronJobs. It has
// no schemas of custom kinds, and no admission webhooks.
//
// Upstream: kubernetes/kubernetes pkg/controller/deployment/{sync,rolling,recreate}.go
// Upstream: kubernetes/kubernetes pkg/controller/{replicaset/replica_set,statefulset/stateful_set_control}.go
// Upstream: kubernetes/kubernetes pkg/controller/{daemon/update,job/job_controller}.go
// Upstream: kubernetes/kubernetes pkg/controller/{cronjob/cronjob_controllerv2,cronjob/utils,ttlafterfinished/ttlafterfinished_controller}.go
// Upstream: kubernetes/kubernetes plugin/pkg/admission/priority/admission.go
// Upstream: kubernetes/kubernetes pkg/quota/v1/evaluator/core/pods.go plugin/pkg/admission/limitranger/admission.go
// Upstream: kubernetes/kubernetes staging/src/k8s.io/apiserver/pkg/admission/plugin/resourcequota/controller.go
package member

import (
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Fleet is the insides of all members.
type Fleet struct {
	*machinery.Env
	names  *object.CopyNames
	store  *machinery.Store[*object.Copy]
	series *recorder.Recorder

	// Calendar is the date at time zero.
	Calendar time.Time
	// Customized holds the kinds whose health a script may judge.
	Customized map[api.API]bool
	// Watched reports whether application failover may be timing a copy's health.
	Watched func(object.ID) bool

	clusters  []Cluster
	workloads workloads
	agenda    agenda

	// relations is nil in a fleet without pod rules and budgets.
	relations *relations
	admitted  map[prioritisedTemplate]*api.PodTemplate

	podWatchers, capacityWatchers []func(object.ID)
	retry                         func(cluster int)
	deliver                       func(copyID int)
	// guarded is nil in a world without quotas and limit ranges.
	guarded       map[string]bool
	retryCreation func(copyID int)

	// settling is nil from time zero on.
	settling *settling

	// These are reused from call to call.
	listed  []Pods
	ranking []int
	sets    []replicaSet
	filter  podFilter
}

// Cluster is the inside of one member.
type Cluster struct {
	*Fleet
	Latency Latencies

	clusterID object.ID
	member    *api.Member
	nodes     nodes.Cluster
	dead      bool
	// copies lists every copy that the member has ever had.
	copies     []object.ID
	crashed    map[object.ID]bool
	namespaces map[string]*namespace
	// waiting lists, in order of arrival, the copies that may have pods without a node.
	waiting  []object.ID
	retrying bool
	priorities
	occupancy *occupancy
	// awaited lists the copies whose pods wait for each template's copy. Those in presumed are there without one.
	awaited  map[object.ID][]object.ID
	presumed map[object.ID]bool
	// affinityAssumed holds the copies whose pod affinity is met by pods that an export does not have.
	affinityAssumed map[object.ID]bool
	// grows says that some pool can.
	grows      bool
	daemonSets []object.ID
	// Each of Kubernetes' controllers has a client of its own. Without them nothing is paced.
	clients *[api.CronJob + 1]machinery.Bucket
	// export is nil from time zero on, and for a member that does not come from one.
	export                         *export
	labelsAssumed, topologyAssumed bool
}

// Latencies is api.MemberTiming, ready to be drawn from.
type Latencies struct {
	PodStartup, PodShutdown, Request, Probe, Watch, Controller machinery.Latency
}

// Pods is a number of pods that are alike.
type Pods struct {
	Count    int32
	Template *api.PodTemplate
	// Pending pods have no node. Current ones are of the newest revision.
	Pending, Ready, Terminating, Current bool
	// Started is when they got their node, and ReadyChanged when their Ready condition last changed.
	Created, Started, ReadyChanged sim.Time
	// Ordinal is that of the first, for a StatefulSet.
	Ordinal int32
}

// Start gives every member its inside, and runs the pods of the copies in the store from now on.
func Start(env *machinery.Env, names *object.CopyNames, store *machinery.Store[*object.Copy],
	series *recorder.Recorder, members []api.Member) *Fleet {
	f := &Fleet{
		Env: env, names: names, store: store, series: series, clusters: make([]Cluster, len(members)),
		settling: &settling{overtaken: map[object.ID]object.ID{}, resized: map[string]bool{}},
		admitted: map[prioritisedTemplate]*api.PodTemplate{},
	}
	f.agenda.fire, f.deliver = f.ring, f.wakeWaiters
	f.retry = func(cluster int) { f.clusters[cluster].retryPending() }
	for i := range members {
		m, of := &members[i], machinery.NewLatency
		t := &m.Timing
		f.clusters[i] = Cluster{
			Fleet: f, clusterID: object.ID(i), member: m, nodes: nodes.New(m.Pools),
			Latency: Latencies{of(t.PodStartup), of(t.PodShutdown), of(t.Request), of(t.Probe), of(t.Watch), of(t.Controller)},
		}
		f.clusters[i].grows = slices.ContainsFunc(m.Pools, func(pool api.NodePool) bool { return pool.MaxCount > 0 })
		f.clusters[i].readExport()
	}
	f.retryCreation = f.syncAgain
	f.guardNamespaces()
	store.Observe(f.observe)
	env.AtTimeZero(f.begin)
	return f
}

// Of returns the inside of a member.
func (f *Fleet) Of(cluster object.ID) *Cluster { return &f.clusters[cluster] }

// WatchPods calls a function whenever the pods of a copy change in number, place or readiness.
func (f *Fleet) WatchPods(watcher func(copyID object.ID)) {
	f.podWatchers = append(f.podWatchers, watcher)
}

// WatchCapacity calls a function whenever a member's Summary may give something new.
func (f *Fleet) WatchCapacity(watcher func(cluster object.ID)) {
	f.capacityWatchers = append(f.capacityWatchers, watcher)
}

func (c *Cluster) capacityChanged() {
	for _, watcher := range c.capacityWatchers {
		watcher(c.clusterID)
	}
}

func (f *Fleet) observe(old, updated *object.Copy) {
	if !machinery.SpecChanged(old, updated) && old.Spec == updated.Spec && old.Replicas == updated.Replicas {
		return
	}
	v := f.open(machinery.IDOf(old, updated))
	v.recordDeployed()
	if updated == nil {
		v.series.Set(recorder.Finished, v.id, trace.None)
	} else {
		v.observeObject()
	}
	if len(v.pods) == 0 && (updated == nil || !updated.Spec.HasController()) {
		return
	}
	v.recordServing()
	v.prompt()
	if !v.known {
		v.known, v.copies = true, append(v.copies, v.id)
		v.letOvertake()
	}
	v.setAlarm()
}

// Summary returns capacity and use, with nodes counted by these grades. It returns the same pointer while nothing differs.
func (c *Cluster) Summary(models []api.Grade) *api.ResourceSummary {
	if c.export != nil {
		return c.export.summary
	}
	return c.nodes.Summary(models)
}

// Resources returns capacity and use as they really are, and changes nothing.
func (c *Cluster) Resources() api.ResourceSummary { return c.nodes.Peek() }

// Fit is the accurate estimate: how many more such pods, or whole sets of components, the nodes can take
// after the reserved ones have been packed onto them.
func (c *Cluster) Fit(components, reserved []api.Component) int64 {
	return c.nodes.Fit(components, reserved)
}

// Pods lists the pods of a copy. The list is good until the next call.
func (c *Cluster) Pods(copyID object.ID) []Pods {
	v := c.open(copyID)
	c.listed = c.listed[:0]
	for i := range v.pods {
		pods := &v.pods[i]
		c.listed = append(c.listed, Pods{
			Count: pods.Count, Template: pods.template, Ordinal: pods.ordinal, Current: v.current(pods),
			Pending: pods.unscheduled(), Ready: pods.serving(), Terminating: pods.phase == terminating,
			Created: pods.created, Started: pods.started, ReadyChanged: pods.readyChanged,
		})
	}
	return c.listed
}

// SetDead stops or resumes everything in the member.
func (c *Cluster) SetDead(dead bool) {
	if c.dead == dead {
		return
	}
	c.dead = dead
	c.eachCopy(func(v copyState) {
		if dead {
			v.stopPods()
		} else {
			v.restartPods()
			// The first status that Karmada reads must show the pods unready, so this pass does not wait.
			v.passBy(v.Now())
		}
		v.close()
	})
	c.offerRoom()
}

// SetCrashed keeps the pods of a template, present and future, from being Ready, or ends that.
func (c *Cluster) SetCrashed(template object.ID, crashed bool) {
	if c.crashed[template] == crashed {
		return
	}
	if c.crashed == nil {
		c.crashed = map[object.ID]bool{}
	}
	c.crashed[template] = crashed
	id, ok := c.names.Find(template, c.clusterID)
	if !ok || c.dead {
		return
	}
	cause, v := c.Cause(), c.open(id)
	switch {
	case !crashed:
		v.restartPods()
	case v.runsJobs():
		v.failRunningPods()
	default:
		v.stopPods()
	}
	v.close()
	c.SetCause(cause)
}

// Resize sets the number of nodes of the named pool, or of the first.
func (c *Cluster) Resize(name string, count int) {
	pool, ok := c.nodes.Find(name)
	if !ok {
		c.series.Warn(warn.UnknownNodePool, fmt.Sprintf(
			"%s has no node pool named %q, so it was not resized; name one of its pools", c.member.Cluster.Name, name))
		return
	}
	size, before := int32(max(count, 0)), c.nodes.Size(pool)
	if size == before {
		return
	}
	c.nodes.Resize(pool, size)
	c.occupancy = nil
	c.eachCopy(func(v copyState) {
		if size < before {
			v.dropPodsFrom(uint16(pool), size)
		}
		if v.spec.Class == api.DaemonSet {
			v.recordDeployed()
			v.prompt()
		}
		v.close()
	})
	c.Touch()
	c.capacityChanged()
	c.unparkAll()
}

// eachCopy opens the copies that have an object or pods. What it does to one is no cause of what it does to the next.
func (c *Cluster) eachCopy(do func(copyState)) {
	cause := c.Cause()
	for _, id := range c.copies {
		if v := c.open(id); v.copy != nil || len(v.pods) > 0 {
			do(v)
			c.SetCause(cause)
		}
	}
}
