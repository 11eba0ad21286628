package world

import (
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter/native"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// exports makes time zero the state that exported objects show. Their bindings are stored as
// they stand, and until time zero nothing may move them, while the controllers make their copies.
type exports struct {
	*plane.Plane
	// bindings is indexed by template ID.
	bindings []*api.ResourceBinding
	// restored is set at time zero.
	restored bool
}

func findExports(p *plane.Plane) *exports {
	isExport := func(o api.Object) bool { return o.Metadata().UID != "" || control.Is[*api.ResourceBinding](o) }
	if !slices.ContainsFunc(p.World.Objects, isExport) &&
		!slices.ContainsFunc(p.World.Members, func(m api.Member) bool { return m.Exported }) {
		return nil
	}
	e := &exports{Plane: p, bindings: make([]*api.ResourceBinding, p.TemplateNames.Len())}
	// Exported timestamps are read against time zero, so that must be known beforehand.
	p.Origin = longestSettling + p.Random().Named("time zero").Within(0, time.Second)
	for _, o := range p.World.Objects {
		if b, ok := o.(*api.ResourceBinding); ok {
			if id, known := p.TemplateNames.Find(b.Spec.Resource); known {
				e.bindings[id] = b
				p.TemplateNames.MarkExported(id)
				e.expectPods(id, b)
			} else {
				p.Warn(warn.BindingWithoutTemplate, fmt.Sprintf(
					"%s: %s is left out, because its %s is not among the manifests; export that kind too",
					b.Position, b.Ref, b.Spec.Resource))
			}
		}
	}
	for i := range p.Members {
		if m := &p.Members[i]; m.Exported && object.NewCluster(m.ID, m.Cluster).Condition("Ready") != "" {
			p.ClusterNames.MarkExported(m.ID)
		}
	}
	for _, o := range p.World.Objects {
		if template, ok := o.(*api.Template); ok && template.Progress != nil {
			e.expectProgress(template)
		}
	}
	p.Restoring = e.applied
	admit := p.Copies.Admit
	p.Copies.Admit = func(old, updated *object.Copy) error {
		e.keepCount(updated)
		if admit == nil {
			return nil
		}
		return admit(old, updated)
	}
	return e
}

func (e *exports) expectPods(template object.ID, b *api.ResourceBinding) {
	for _, status := range b.Status.Copies {
		if id, known := e.ClusterID(status.Cluster); known {
			e.Members[id].Inside.Expect(template, status.Replicas, status.ReadyReplicas)
		}
	}
}

// expectProgress goes by the template's own status where no binding tells of each copy.
func (e *exports) expectProgress(template *api.Template) {
	id := e.TemplateNames.ID(template.Ref)
	if b := e.bindings[id]; b != nil && len(b.Status.Copies) > 0 {
		for _, status := range b.Status.Copies {
			if cluster, known := e.ClusterID(status.Cluster); known {
				e.Members[cluster].Inside.ExpectProgress(id, status.Progress)
			}
		}
	} else if template.Rollout.Paused || template.Progress.Outcome != "" {
		for i := range e.Members {
			e.Members[i].Inside.ExpectProgress(id, api.ExportedProgress{Pods: 1, Outcome: template.Progress.Outcome})
		}
	}
}

// keepCount gives a copy the count that the export shows, where Karmada does not correct that.
func (e *exports) keepCount(c *object.Copy) {
	if !e.applied(c.ID) {
		return
	}
	work := e.Works.Get(c.ID)
	if work == nil || !work.Suspended && !interpreter.RetainsReplicas(c.Spec) {
		return
	}
	pair := e.CopyNames.Pair(c.ID)
	for _, status := range e.bindings[pair.Template].Status.Copies {
		// The pods of a rollout are more or fewer than its count.
		if shown := status.Progress; status.Cluster == e.Members[pair.Cluster].Name && shown.Pods > 0 && shown.Outdated == 0 && c.Spec.Revised {
			c.Replicas = shown.Pods
		}
	}
	if own := e.Templates.Get(pair.Template).Spec.Progress; work.Suspended && own != nil && own.Behind {
		e.Warn(warn.ExportedCopyBehind, fmt.Sprintf(
			"dispatch to %s is suspended and its template has changed since, but an export does not say how; it is taken to differ "+
				"in its count alone, so add a patch step if resuming is to restart it", e.CopyNames.Name(c.ID)))
	}
}

func (e *exports) applied(id object.ID) bool {
	pair := e.CopyNames.Pair(id)
	b := e.bindings[pair.Template]
	appliedThere := func(c api.CopyStatus) bool { return c.Applied && c.Cluster == e.Members[pair.Cluster].Name }
	return b != nil && !e.restored && (len(b.Status.Copies) == 0 || slices.ContainsFunc(b.Status.Copies, appliedThere))
}

// restore runs before any controller has looked at the templates. Writes cannot fail here: nothing else is writing.
func (e *exports) restore() {
	for id, exported := range e.bindings {
		template := e.Templates.Get(object.ID(id))
		if template == nil {
			continue
		}
		holder := template.Spec.ClaimedBy
		if exported != nil && exported.Policy.Name != "" {
			holder = exported.Policy
		}
		var policy *object.Policy
		if id, ok := e.PolicyNames.Find(holder); ok {
			policy = control.RemoteOf[*object.Policy](e.Manager).Truth().Get(id)
		}
		if policy != nil {
			template = template.Clone()
			template.Claim = object.Claim{Policy: policy.ID, Incarnation: policy.Incarnation}
			_ = e.Templates.Update(template, trace.Event{})
		} else if holder.Name != "" && exported != nil {
			e.Warn(warn.ClaimWithoutPolicy, fmt.Sprintf(
				"%s: %s is held by %s, which is not among the manifests, "+
					"so it stays where it is but is never rescheduled; export that policy too",
				template.Spec.Position, template.Spec.Ref, holder))
		}
		if exported != nil {
			e.restoreBinding(template, policy, exported)
		}
	}
}

func (e *exports) restoreBinding(template *object.Template, policy *object.Policy, exported *api.ResourceBinding) {
	b := object.NewBinding(template)
	b.SetResource(template)
	native.Replicas(template).Fill(b)
	e.TakeSchedule(b, &exported.Spec)
	b.Claim, b.Applied = template.Claim, exported.AppliedPlacement
	if b.TemplateUID == "" || exported.Spec.ResourceUID != "" {
		b.TemplateUID = exported.Spec.ResourceUID
	}
	if placement := exported.Spec.Placement; placement != nil {
		var spec api.PropagationSpec
		if policy != nil {
			spec = policy.Spec.Spec
		}
		spec.Placement, spec.SchedulerName = *placement, exported.Spec.SchedulerName
		b.Policy, b.Suspension = &spec, spec.Suspension
	}
	status := &exported.Status
	b.ObservedAffinity, b.ScheduledReason = status.ObservedAffinityName, status.ScheduledReason
	b.LastScheduledTime = e.TimeOf(status.LastScheduledTime)
	if len(b.Clusters) < len(exported.Spec.Clusters) {
		e.Warn(warn.BindingOnUnknownCluster, fmt.Sprintf(
			"%s: %s names a cluster that the scenario lacks, and its replicas there are left out; export the clusters too",
			exported.Position, exported.Ref))
	}
	event := object.WorkloadEvent(trace.Scheduled, b.ID, b.ObservedAffinity)
	event.Component, event.Decision = "export", &trace.Decision{Trigger: "the export shows it there"}
	// It was admitted once, and the exported status of its quota counts it already.
	admit := e.Bindings.Admit
	e.Bindings.Admit = nil
	_ = e.Bindings.Create(b, event)
	e.Bindings.Admit = admit
	for _, task := range b.GracefulEvictionTasks {
		if id := e.CopyNames.ID(b.ID, task.FromCluster); task.PurgeMode != api.Directly {
			manifest := object.Manifest{Spec: template.Spec, Replicas: task.Replicas, Claim: template.Claim}
			work := &object.Work{Header: machinery.Header{ID: id, Finalizer: true}, Manifest: manifest, Binding: b.Incarnation}
			_ = e.Works.Create(work, trace.Event{})
		}
	}
}

// bringInStep makes up for the detector's writes, so that the scheduler has seen what it had seen in the export.
func (e *exports) bringInStep() {
	for id, exported := range e.bindings {
		b := e.Bindings.Get(object.ID(id))
		if exported != nil && b != nil {
			b = e.keepLazy(b, exported)
		}
		if exported == nil || b == nil || exported.Status.SchedulerObservedGeneration != exported.Generation {
			continue
		}
		placement := exported.Spec.Placement
		samePlacement := b.Policy == nil || placement == nil || b.Policy.Placement.Hash == placement.Hash
		if samePlacement && b.Replicas == exported.Spec.Replicas {
			b = b.Clone()
			b.ObservedGeneration = b.Generation
			_ = e.Bindings.Update(b, trace.Event{})
		}
	}
}

// keepLazy takes back a placement that the detector has copied from a Lazy policy, which had not taken effect yet.
func (e *exports) keepLazy(b *object.Binding, exported *api.ResourceBinding) *object.Binding {
	placement := exported.Spec.Placement
	if b.Policy == nil || b.Policy.ActivationPreference != "Lazy" || placement == nil || b.Policy.Placement.Hash == placement.Hash {
		return b
	}
	spec := *b.Policy
	spec.Placement = *placement
	b = machinery.Revise(b)
	b.Policy = &spec
	_ = e.Bindings.Update(b, trace.Event{})
	return e.Bindings.Get(b.ID)
}

// begin ends the restoring, and kills the members that the export shows as not Ready.
func (e *exports) begin() {
	e.restored = true
	e.adoptQuotas()
	for i := range e.Members {
		member, cluster := &e.Members[i], e.Clusters.Get(object.ID(i))
		if member.Exported && cluster != nil && !cluster.Ready() {
			e.SetDeath(member, machinery.Refusing)
			e.Warn(warn.ExportedClusterNotReady, fmt.Sprintf(
				"%s: %s is not Ready in the export, and is taken to be dead from time zero; add a `recover` step if it is not",
				member.Cluster.Position, member.Name))
		}
	}
}

// adoptQuotas has each static share as full as the export shows it.
func (e *exports) adoptQuotas() {
	for _, o := range e.World.Objects {
		if quota, ok := o.(*api.FederatedResourceQuota); ok {
			for _, share := range quota.StaticAssignments {
				if id, known := e.ClusterID(share.Cluster); known {
					e.Members[id].Inside.AdoptQuota(share.Quota.Ref, share.Used)
				}
			}
		}
	}
}
