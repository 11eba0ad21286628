// Package eviction is the one binding update by which the taint manager and application failover evict.
package eviction

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/machinery"
	"github.com/karmasim/karmasim/model/internal/object"
	"github.com/karmasim/karmasim/model/internal/plane"
	"github.com/karmasim/karmasim/model/trace"
)

// Evict takes clusters out of a binding, as it was read, and adds their tasks.
// Nobody checks first that another cluster can take the replicas.
func Evict(p *plane.Plane, pass *machinery.Pass, read *object.Binding, tasks ...object.Task) error {
	if err := pass.Request(&p.Latency.BindingWrite); err != nil {
		return err
	}
	if err := store(p, read, tasks); err != nil {
		return err
	}
	// What the proposal promises needs the group to leave in one moment, before the scheduler sees any of it.
	for _, companion := range p.Companions(read.ID) {
		for _, task := range tasks {
			if b := p.Bindings.Get(companion); b != nil && !b.Terminating && b.Targets(task.From) {
				if err := store(p, b, []object.Task{Follow(task)}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// Follow makes the task of a related workload from that of the one that it follows.
func Follow(task object.Task) object.Task {
	task.Related, task.State, task.Before = true, "", nil
	return task
}

func store(p *plane.Plane, read *object.Binding, tasks []object.Task) error {
	if live := p.Bindings.Get(read.ID); live != nil && live.Version != read.Version {
		return machinery.ErrConflict
	}
	b := machinery.Revise(read)
	var event trace.Event
	for _, task := range tasks {
		p.Aside(event)
		target, _ := read.Target(task.From)
		event = trace.Event{Reason: trace.Evicted, Workload: b.ID, Cluster: task.From, From: target.Replicas, Detail: string(task.Mode)}
		b.Evict(task)
	}
	return p.Bindings.Update(b, event)
}

// PreserveState evaluates the rules on the old cluster's status, and returns the labels.
func PreserveState(p *plane.Plane, b *object.Binding, cluster object.ID, preservation *api.StatePreservation) (string, error) {
	if preservation == nil || !p.Karmada.Gates.StatefulFailoverInjection {
		return "", nil
	}
	entry := b.Entry(cluster)
	if entry == nil || entry.Health == object.Unknown {
		return "", fmt.Errorf("statePreservation needs a status from %s, and there is none", p.Members[cluster].Name)
	}
	labels := make([]string, len(preservation.Rules))
	for i, rule := range preservation.Rules {
		value, ok := statusField(b.Source, &entry.Report, strings.Trim(rule.JSONPath, "{}. "))
		if !ok {
			return "", fmt.Errorf("statePreservation finds nothing at %s in the status from %s", rule.JSONPath, p.Members[cluster].Name)
		}
		labels[i] = rule.AliasLabelName + "=" + value
	}
	return strings.Join(labels, ","), nil
}

// statusField reads a reflected status, from which Kubernetes leaves out counters that are 0.
// What an operator writes is not modelled, so any path of a custom kind is taken to exist.
func statusField(source *api.Template, report *object.Report, path string) (string, bool) {
	var value int32
	switch path {
	case "replicas":
		value = report.Replicas
	case "updatedReplicas":
		value = report.Updated
	case "readyReplicas":
		value = report.Ready
	case "availableReplicas":
		value = report.Available
	case "unavailableReplicas":
		value = max(0, report.Replicas-report.Available)
	case "generation":
		value = report.Generation
	case "observedGeneration":
		value = report.ObservedGeneration
	case "resourceTemplateGeneration":
		value = report.TemplateGeneration
	default:
		return "(" + path + ")", source.APIVersion != "apps/v1" || source.Kind != "Deployment"
	}
	return strconv.Itoa(int(value)), value != 0 || source.Kind != "Deployment"
}
