package plane

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/model/trace"
)

func (p *Plane) nameTemplates() {
	t := p.Recorder.Trace
	name := func(ref api.Ref, labels map[string]string, plain bool) {
		if int(p.TemplateNames.ID(ref)) == len(t.Workloads) {
			t.Workloads = append(t.Workloads, trace.Workload{
				Name: ref.String(), Labels: labels, Plain: plain, Replicas: make([]trace.Point[int32], 1, 2),
			})
			if !plain {
				t.Workloads[len(t.Workloads)-1].ReportedReady = make([]trace.Point[int32], 1)
			}
		}
	}
	control.EachObject(p.World, func(o api.Object) {
		switch o := o.(type) {
		case *api.Template:
			name(o.Ref, o.Labels, o.Class == api.Plain)
		case *api.FederatedResourceQuota:
			if len(o.StaticAssignments) > 0 {
				name(api.ShareRef(o.Ref), o.Labels, true)
			}
		}
	})
	for _, step := range p.World.Steps {
		patch, ok := step.Action.(api.Patch)
		if ok && patch.Object.Kind == "FederatedResourceQuota" && bytes.Contains(patch.Merge, []byte("staticAssignments")) {
			name(api.ShareRef(patch.Object), nil, true)
		}
	}
}

// recordSeries follows the control plane's objects. The members record their own series.
func (p *Plane) recordSeries() {
	p.Templates.Observe(func(old, updated *object.Template) {
		var replicas int32
		if updated != nil {
			replicas = updated.Replicas
		}
		id := machinery.IDOf(old, updated)
		w := &p.Recorder.Trace.Workloads[id]
		recorder.MarkCount(p.Recorder, id, &w.Replicas, replicas)
		if !w.Plain {
			recorder.MarkEcho(p.Recorder, id, &w.ReportedReady, reportedReady(updated))
		}
	})
	p.recordRevisions()
	p.Clusters.Observe(func(old, updated *object.Cluster) { p.recordCluster(machinery.IDOf(old, updated), updated) })
	p.Bindings.Observe(p.recordBinding)
}

// reportedReady is 0 for a Job, whose ready pods Karmada does not add up.
func reportedReady(t *object.Template) int32 {
	if t == nil || t.Spec.APIVersion == "batch/v1" {
		return 0
	}
	return t.Status.Ready
}

func (p *Plane) recordCluster(id object.ID, cluster *object.Cluster) {
	var taints []string
	if cluster != nil {
		for _, taint := range cluster.Spec.Taints {
			taints = append(taints, taint.Key+":"+taint.Effect)
		}
		slices.Sort(taints)
	}
	series := &p.Recorder.Trace.Clusters[id]
	recorder.Mark(p.Recorder, &series.Ready, cluster.Ready())
	recorder.MarkList(p.Recorder, &series.Taints, taints)
}

var noBinding object.Binding

func (p *Plane) recordBinding(old, updated *object.Binding) {
	if !machinery.SpecChanged(old, updated) {
		return
	}
	id := machinery.IDOf(old, updated)
	before, after := cmp.Or(old, &noBinding), cmp.Or(updated, &noBinding)
	if !slices.Equal(before.Clusters, after.Clusters) {
		p.CopyNames.Reserve(id, after.Clusters)
		p.kept = append(p.kept[:0], make([]bool, len(p.Members))...)
		for _, target := range after.Clusters {
			p.kept[target.Cluster] = true
		}
		for _, target := range before.Clusters {
			if !p.kept[target.Cluster] {
				p.Recorder.Set(recorder.Scheduled, p.CopyNames.ID(id, target.Cluster), trace.None)
			}
		}
		for _, target := range after.Clusters {
			p.Recorder.Set(recorder.Scheduled, p.CopyNames.ID(id, target.Cluster), target.Replicas)
		}
	}
	for _, task := range before.GracefulEvictionTasks {
		if !after.ClusterInGracefulEvictionTasks(task.FromCluster) {
			p.Recorder.Set(recorder.Evicting, p.CopyNames.ID(id, task.FromCluster), trace.None)
		}
	}
	for _, task := range after.GracefulEvictionTasks {
		p.Recorder.Set(recorder.Evicting, p.CopyNames.ID(id, task.FromCluster), 0)
	}
}
