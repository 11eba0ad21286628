// Package rebalancer is the WorkloadRebalancer controller.
//
// All it does is set a timestamp on each binding. Its success says nothing of whether anything moves.
//
// Simplified in the WorkloadRebalancer: a failed entry that is removed and listed again is not retried.
//
// Upstream: pkg/controllers/workloadrebalancer/workloadrebalancer_controller.go
package rebalancer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

type controller struct {
	*control.Context
	rebalancers control.Client[*object.Rebalancer]
	templates   *machinery.Cache[*object.Template]
	bindings    control.Client[*object.Binding]

	// statuses stands for the objects' status, so a restart keeps it.
	statuses map[statusKey]*status
}

type statusKey struct {
	id          object.ID
	incarnation uint32
}

type status struct {
	decided    map[api.Ref]bool
	generation int32
	finished   sim.Time
}

// Start runs the controller.
func Start(p *control.Process) control.Controller {
	if p.Karmada.Manager.Disabled["workloadRebalancer"] {
		return nil
	}
	c := &controller{
		Context:     p.Context,
		rebalancers: control.ClientOf[*object.Rebalancer](p),
		templates:   control.CacheOf[*object.Template](p),
		bindings:    control.ClientOf[*object.Binding](p),
		statuses:    map[statusKey]*status{},
	}
	queue := p.NewController(machinery.Config{
		Name: "workload-rebalancer", Space: &p.OtherNames, Workers: 1, Reconcile: c.Reconcile,
	})
	c.rebalancers.On(func(old, updated *object.Rebalancer) {
		if updated != nil && machinery.SpecChanged(old, updated) {
			queue.Add(updated.ID)
		}
	})
	return c
}

// Upstream: Reconcile, handleWorkloadRebalance, syncWorkloadsFromSpecToStatus, deleteWorkloadRebalancer
func (c *controller) Reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	rebalancer := c.rebalancers.Get(id)
	if rebalancer == nil {
		return machinery.Result{}
	}
	s := c.statusOf(rebalancer)
	workloads := slices.SortedFunc(slices.Values(rebalancer.Spec.Workloads), func(a, b api.Ref) int {
		return cmp.Or(cmp.Compare(c.apiVersion(a), c.apiVersion(b)), cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	var failure error
	statusChanged := s.generation != rebalancer.Generation
	for _, ref := range workloads {
		if s.decided[ref] {
			continue
		}
		if err := c.triggerReschedule(pass, rebalancer, ref); err != nil {
			failure = cmp.Or(failure, err)
		} else {
			s.decided[ref], statusChanged = true, true
		}
	}
	if statusChanged {
		if err := pass.Request(&c.Latency.PolicyWrite); err != nil {
			return machinery.Outcome(err)
		}
		s.generation, s.finished = rebalancer.Generation, c.Stamp()
	}
	ttl := rebalancer.Spec.TTLSecondsAfterFinished
	if failure != nil || ttl == nil {
		return machinery.Outcome(failure)
	}
	if left := s.finished + time.Duration(*ttl)*time.Second - c.Now(); left > 0 {
		return machinery.Eventually(left)
	}
	return machinery.Outcome(c.rebalancers.Delete(pass, &c.Latency.PolicyWrite, id, trace.Event{}))
}

func (c *controller) apiVersion(ref api.Ref) string {
	if id, ok := c.TemplateNames.Find(ref); ok {
		if template := c.templates.Get(id); template != nil {
			return template.Spec.APIVersion
		}
	}
	return ""
}

func (c *controller) statusOf(rebalancer *object.Rebalancer) *status {
	key := statusKey{rebalancer.ID, rebalancer.Incarnation}
	if c.statuses[key] == nil {
		c.statuses[key] = c.firstStatus(rebalancer)
	}
	return c.statuses[key]
}

// firstStatus is empty, unless the rebalancer is exported and had done its work.
func (c *controller) firstStatus(rebalancer *object.Rebalancer) *status {
	s := &status{decided: map[api.Ref]bool{}}
	switch spec := rebalancer.Spec; {
	case !spec.Finished.IsZero():
		s.finished = c.TimeOf(spec.Finished)
	case spec.UID != "" && spec.Created.IsZero():
		// An export that has been stripped of its times most likely shows an old one.
		s.finished = c.Stamp()
	default:
		return s
	}
	s.generation = rebalancer.Generation
	for _, ref := range rebalancer.Spec.Workloads {
		s.decided[ref] = true
	}
	return s
}

// triggerReschedule sets the binding's timestamp to that of the rebalancer's creation. A missing binding fails for good.
func (c *controller) triggerReschedule(pass *machinery.Pass, rebalancer *object.Rebalancer, ref api.Ref) error {
	var read *object.Binding
	if id, ok := c.TemplateNames.Find(ref); ok {
		read = c.bindings.Get(id)
	}
	if read == nil {
		c.Warn(warn.RebalanceFails, fmt.Sprintf("%s lists %s, which has no binding, so Karmada marks it Failed; "+
			"check its kind, namespace and name", rebalancer.Spec.Ref, ref))
		return nil
	}
	if rebalancer.Created <= read.RescheduleTriggeredAt {
		return nil
	}
	b := machinery.Revise(read)
	b.RescheduleTriggeredAt = rebalancer.Created
	event := object.WorkloadEvent(trace.RebalanceAsked, b.ID, rebalancer.Spec.Name)
	return c.bindings.Write(pass, &c.Latency.BindingWrite, b, event)
}
