package timeline

import (
	"errors"
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// cordonTaint may be removed from a cluster that lacks it, as uncordon does not mind that.
const cordonTaint = "cluster.karmada.io/unschedulable"

var errNoSuchTaint = errors.New("none of its clusters has that taint")

// requests are those that one step makes of the control plane, one after another.
type requests struct {
	*Timeline
	pass *machinery.Pass
	step *api.Step
}

// request has the user make a step's requests, when its turn has come.
func (t *Timeline) request(step *api.Step, occasion string, send func(requests)) {
	if t.user == nil {
		t.user = t.plane.NewProcess("user", api.RateLimit{}).Process
		t.user.Client.Link = &t.plane.Link
	}
	t.inTurn(func(done func()) {
		t.user.Go(component, occasion, func(pass *machinery.Pass) {
			send(requests{t, pass, step})
			done()
		})
	})
}

func (r requests) send(latency *machinery.Latency, write func() error) {
	err := r.pass.Request(latency)
	if err == nil {
		err = write()
	}
	r.report(r.step, err)
}

func (r requests) toClusters(names []string, write func(*object.Cluster) error) {
	r.eachMember(names, func(m *control.Member) {
		r.send(&r.plane.Latency.ClusterWrite, func() error {
			if cluster := r.plane.Clusters.Get(m.ID); cluster != nil {
				return write(cluster)
			}
			return fmt.Errorf("%s is not registered", m.Name)
		})
	})
}

func (r requests) addTaint(a api.AddTaint) {
	p := r.plane
	r.toClusters(a.Clusters, func(c *object.Cluster) error {
		others := control.WithoutTaint(c.Spec.Taints, a.Taint.Key, a.Taint.Effect)
		return p.SetTaints(p.Clusters, c, control.WithTaint(others, a.Taint, p.Stamp()))
	})
}

func (r requests) removeTaint(a api.RemoveTaint) {
	reached, found := false, a.Key == cordonTaint
	r.toClusters(a.Clusters, func(c *object.Cluster) error {
		left := control.WithoutTaint(c.Spec.Taints, a.Key, a.Effect)
		reached, found = true, found || len(left) < len(c.Spec.Taints)
		return r.plane.SetTaints(r.plane.Clusters, c, left)
	})
	if reached && !found {
		r.report(r.step, errNoSuchTaint)
	}
}

func (r requests) setCondition(a api.SetCondition) {
	r.toClusters(a.Clusters, func(c *object.Cluster) error {
		c = c.Clone()
		c.SetCondition(a.Condition)
		return r.plane.Clusters.Update(c, trace.Event{})
	})
}

func (r requests) join(a api.Join) {
	p := r.plane
	r.eachMember(a.Clusters, func(m *control.Member) {
		r.send(&p.Latency.ClusterWrite, func() error {
			if p.Clusters.Get(m.ID) != nil {
				return about(m.Cluster.Ref, machinery.ErrAlreadyExists)
			}
			return p.Put(m.Cluster)
		})
	})
}

func (r requests) patch(a api.Patch) {
	p := r.plane
	r.send(p.WriteLatency(p.Live(a.Object)), func() error {
		live := p.Live(a.Object)
		if live == nil {
			return about(a.Object, machinery.ErrNotFound)
		}
		if a.Status != nil {
			return p.PatchStatus(live, a.Status)
		}
		patched, err := p.Editor.Merge(live, a.Merge)
		if err != nil {
			return err
		}
		r.tools.NotePatch(live, patched)
		return p.Put(patched)
	})
}

func (r requests) delete(a api.Delete) {
	p := r.plane
	for _, ref := range a.Objects {
		r.send(p.WriteLatency(p.Live(ref)), func() error { return about(ref, p.Remove(ref)) })
	}
}

func (r requests) scale(a api.Scale) {
	p := r.plane
	for _, ref := range a.Workloads {
		r.send(&p.Latency.TemplateWrite, func() error {
			id, ok := p.TemplateNames.Find(ref)
			if !ok {
				return about(ref, machinery.ErrNotFound)
			}
			return about(ref, control.Scale(p.Templates, id, a.Replicas, object.WorkloadEvent(trace.ObjectApplied, id, ref.String())))
		})
	}
}

func (r requests) rebalance(a api.Rebalance, occasion string) {
	name := api.Ref{Kind: "WorkloadRebalancer", Name: "rebalance-" + occasion[len("step "):]}
	rebalancer := &api.WorkloadRebalancer{Meta: api.Meta{Ref: name}, Workloads: a.Workloads}
	r.send(&r.plane.Latency.PolicyWrite, func() error { return r.plane.Put(rebalancer) })
}
