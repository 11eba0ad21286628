// Package autoscaler has the demand on workloads and everything that scales them: FederatedHPA,
// CronFederatedHPA, the HorizontalPodAutoscalers inside members and Karmada's two helpers for those.
//
// Simplified in autoscalers: a pass that changes nothing takes no time and no requests, which matters with hundreds of
// FederatedHPAs. Load is even among pods, and a deleted pod has no late sample. The pod cache does not lag after a link returns.
// Left out are Pull members that can never be dialled, selectors that overlap between workloads, and writes of an autoscaler's
// status.
//
// Upstream: pkg/controllers/federatedhpa/{federatedhpa_controller,replica_calculator,metrics/utilization}.go
// Upstream: pkg/controllers/cronfederatedhpa/cronfederatedhpa_{controller,handler,job}.go
// Upstream: pkg/controllers/hpascaletargetmarker/hpa_scale_target_marker_{predicate,worker}.go
// Upstream: pkg/controllers/deploymentreplicassyncer/deployment_replicas_syncer_controller.go
// Upstream: pkg/metricsadapter/provider/{resourcemetrics,custommetrics}.go
package autoscaler

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Autoscalers is all the autoscaling of one run.
type Autoscalers struct {
	*control.Context
	manager     *control.Process
	controllers []control.Controller
	// workloads is indexed by template ID, and servers by cluster ID. Both are empty if nothing needs them.
	workloads []workload
	servers   []metricsServer
	// longestDelay is that of any metrics server at any time of the run.
	longestDelay time.Duration
}

// workload is the demand on one template, and the autoscalers that answer it.
type workload struct {
	demands []*demand
	// specs are those stored on the control plane, and loops those that are running.
	specs []*api.AutoscalerSpec
	loops []*loop
	// past is empty unless some metrics come late.
	past []moment
}

// Start runs the controllers that the world has work for.
func Start(p *control.Process) *Autoscalers {
	a := &Autoscalers{Context: p.Context, manager: p}
	var federated, local, cron bool
	p.Mentions(func(o api.Object) bool {
		switch o := o.(type) {
		case *api.FederatedHPA:
			federated = true
		case *api.CronFederatedHPA:
			cron = true
		case *api.Template:
			local = local || o.Autoscaler != nil
		}
		return false
	})
	loaded := slices.ContainsFunc(p.World.Steps, func(step api.Step) bool {
		_, isLoad := step.Action.(api.Load)
		return isLoad
	})
	if loaded || federated || local {
		a.workloads = make([]workload, p.TemplateNames.Len())
		a.startMetricsServers()
	}
	if loaded {
		a.recordLoads()
	}
	if federated || local {
		a.watchMembers()
	}
	off := p.Karmada.Manager.Disabled
	if federated && !off["federatedHorizontalPodAutoscaler"] {
		a.controllers = append(a.controllers, startFederated(a))
	}
	if cron && !off["cronFederatedHorizontalPodAutoscaler"] {
		a.controllers = append(a.controllers, startCron(p))
	}
	if local {
		a.controllers = append(a.controllers, startLocal(a))
	}
	if local && !off["hpaScaleTargetMarker"] {
		a.controllers = append(a.controllers, startMarker(p))
	}
	if !off["deploymentReplicasSyncer"] {
		a.controllers = append(a.controllers, startSyncer(p))
	}
	return a
}

// watchMembers wakes the loops on each change in a member that one of their passes could see.
func (a *Autoscalers) watchMembers() {
	p := a.manager
	copyChanged := func(id object.ID) { a.wake(p.CopyNames.Pair(id).Template) }
	p.Fleet.WatchPods(func(id object.ID) {
		a.rememberMoment(p.CopyNames.Pair(id).Template)
		copyChanged(id)
	})
	control.RemoteOf[*object.Copy](p).Truth().Observe(func(old, updated *object.Copy) {
		if updated == nil {
			updated = old
		}
		copyChanged(updated.ID)
	})
	for i := range p.Members {
		p.Members[i].Link.Observe(func() { a.wakeIn(object.ID(i)) })
		p.Members[i].OnImpairment = append(p.Members[i].OnImpairment, a.wakeIn)
	}
}

// workload returns nil for an object that no manifest has.
func (a *Autoscalers) workload(ref api.Ref) (object.ID, *workload) {
	if id, ok := a.manager.TemplateNames.Find(ref); ok && int(id) < len(a.workloads) {
		return id, &a.workloads[id]
	}
	return none, nil
}

func (a *Autoscalers) wake(template object.ID) {
	if int(template) < len(a.workloads) {
		for _, l := range a.workloads[template].loops {
			l.wake()
		}
	}
}

// wakeIn wakes the loops of every workload that has had to do with the cluster.
func (a *Autoscalers) wakeIn(cluster object.ID) {
	for id := range a.workloads {
		if len(a.workloads[id].loops) > 0 {
			if _, there := a.manager.CopyNames.Find(object.ID(id), cluster); there {
				a.wake(object.ID(id))
			}
		}
	}
}

// scalable reports whether the kind has a scale subresource.
func scalable(t *api.Template) bool {
	return t.Class == api.Deployment || t.Class == api.ReplicaSet || t.Class == api.StatefulSet
}

var errWrongAPIVersion = errors.New("the apiVersion of its scaleTargetRef is missing or not that of its target")

// namesVersion reports whether a reference has just the target's apiVersion.
func namesVersion(written *string, target *api.Meta) bool {
	return written == nil || *written == target.APIVersion
}

// namesGroup reports whether a reference has at least the target's group.
func namesGroup(written *string, target *api.Meta) bool {
	return written == nil || api.GroupOf(*written) == target.Group()
}
