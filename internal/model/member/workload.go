package member

import (
	"math"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

const never sim.Time = math.MaxInt64

// workload is what a member holds for one copy. There may be millions, so what few need is in extra.
type workload struct {
	pods []cohort
	// template and wanted are a Deployment's newest ReplicaSet. For a StatefulSet, template is the last one fully rolled out.
	template *api.PodTemplate
	extra    *extra
	refusals *refusals
	// passAt is when the controller next looks, if passDue.
	passAt    sim.Time
	passCause int32
	wanted    int32
	// owner is the incarnation of the copy that the pods belong to.
	owner uint32
	draws uint32
	alarm int32

	passDue, prompted, staggered bool
	// known and queued say that it is on the cluster's lists of copies and of those waiting.
	known, queued bool
}

// extra is the state of rollouts, Jobs, waits and paced creation.
type extra struct {
	// old holds a Deployment's earlier ReplicaSets, oldest first.
	old []replicaSet
	// replicas is the count that they were last sized for, and ceiling that count plus the surge.
	replicas, ceiling int32
	// revision is that which a StatefulSet, DaemonSet or operator last began to roll out.
	revision uint64
	// While rechecking, a StatefulSet's controller looks every minReadySeconds, counted from recheckFrom.
	rechecking  bool
	recheckFrom sim.Time
	job         jobProgress
	waits       waits
	cron        *cronJob
	// reminder prompts a pass at a CronJob's next start, or at the end of a time to live.
	reminder sim.Timer
	// credit is a number of pods that may be created from creditAt on.
	credit   int32
	creditAt sim.Time
	// provisioned is set once the object has been fully up, and provisioning while a Plain one is on its way there.
	provisioned, provisioning bool
	provisionAt               sim.Time
}

func (w *workload) more() *extra {
	if w.extra == nil {
		w.extra = &extra{}
	}
	return w.extra
}

// copyState is one copy with its pods, as open gives it. Work on it that changes anything ends with close.
type copyState struct {
	*Cluster
	*workload
	id object.ID
	// copy is nil once the object is deleted; spec is then an empty one.
	copy *object.Copy
	spec *api.Template
	// changed says that the pods differ from what was last published, and moved that the nodes do.
	changed, moved bool
}

var (
	noSpec     api.Template
	noTemplate api.PodTemplate
)

func (f *Fleet) open(id object.ID) copyState {
	v := copyState{workload: f.workloads.at(id), id: id, copy: f.store.Get(id), spec: &noSpec}
	v.Cluster = &f.clusters[f.names.Pair(id).Cluster]
	if v.copy != nil {
		v.spec = v.copy.Spec
	}
	return v
}

// wake does all that is due.
func (v *copyState) wake() {
	v.disown()
	v.advancePods()
	v.advanceProvisioning()
	if v.passDue && v.passAt <= v.Now() {
		if !v.publish() {
			v.SetCause(v.passCause)
		}
		v.passDue, v.prompted = false, false
		v.report()
		v.act()
	}
	v.close()
}

// close publishes what has changed, prompts the controller to look at it, and sets the next alarm.
func (v *copyState) close() {
	if v.publish() {
		v.prompt()
	}
	v.setAlarm()
}

// disown deletes the pods of an object that is gone, even if another has taken its name.
func (v *copyState) disown() {
	var owner uint32
	if v.copy != nil {
		owner = v.copy.Incarnation
	}
	if v.owner == owner {
		return
	}
	v.SetCause(v.passCause)
	v.deleteAll()
	v.reviewRefusals()
	if v.extra != nil {
		v.Cancel(v.extra.reminder)
	}
	v.owner, v.extra = owner, nil
	v.template, v.wanted = nil, 0
}

// act is one pass of the copy's controller.
func (v *copyState) act() {
	switch v.spec.Class {
	case api.Deployment:
		v.syncDeployment()
	case api.ReplicaSet:
		v.manageReplicas(selection{}, v.podTemplate(), v.replicas())
	case api.StatefulSet:
		v.updateStatefulSet()
	case api.DaemonSet:
		v.syncDaemonSet()
	case api.Job:
		v.syncJob()
	case api.CronJob:
		v.syncCronJob()
	case api.Pod:
		v.syncPod()
	case api.Operated:
		v.syncOperated()
	case api.Plain:
		v.provision()
	}
	v.dropUnusedCredit()
	v.reviewRefusals()
}

// prompt asks for a pass after the controller's latency.
func (v *copyState) prompt() {
	if v.prompted {
		return
	}
	v.prompted = true
	v.passBy(v.Now() + v.draw(&v.Latency.Controller, controllerDraws))
}

// passBy asks for a pass no later than at.
func (v *copyState) passBy(at sim.Time) {
	at = v.whenDue(at)
	if !v.passDue || at < v.passAt {
		v.passDue, v.passAt = true, at
		v.passCause = v.Cause()
	}
}

func (v *copyState) replicas() int32 { return max(v.copy.Replicas, 0) }

func (v *copyState) podTemplate() *api.PodTemplate { return orEmpty(v.spec.Pod) }

func orEmpty(template *api.PodTemplate) *api.PodTemplate {
	if template == nil {
		return &noTemplate
	}
	return template
}

func (v *copyState) isCrashed() bool {
	return v.crashed != nil && v.crashed[v.names.Pair(v.id).Template]
}
