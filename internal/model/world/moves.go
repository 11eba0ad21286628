package world

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member"
	"github.com/karmasim/karmasim/internal/model/member/selectors"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/warn"
)

// moves warns of what Karmada does not look at when it takes replicas out of a cluster: disruption budgets and volumes.
type moves struct {
	*plane.Plane
	begun bool
	// scaledDown holds the templates whose count has fallen since they were last scheduled.
	scaledDown map[object.ID]bool
	// leaving holds the copies whose share last changed by a move.
	leaving map[object.ID]bool
	// budgets relates PodDisruptionBudgets and workloads. It is made for the first move.
	budgets *selectors.Index
}

// watchMoves returns nil for a world without budgets and volumes.
func watchMoves(p *plane.Plane) *moves {
	matters := false
	control.EachObject(p.World, func(o api.Object) {
		t, isTemplate := o.(*api.Template)
		matters = matters || isTemplate && (t.Budget != nil || hasVolumes(t))
	})
	if !matters {
		return nil
	}
	m := &moves{Plane: p, scaledDown: map[object.ID]bool{}, leaving: map[object.ID]bool{}}
	p.AtTimeZero(func() { m.begun = true })
	p.Bindings.Observe(m.observeBinding)
	p.Copies.Observe(m.observeCopy)
	p.Templates.Observe(func(old, updated *object.Template) {
		if m.budgets != nil && updated != nil && (old == nil || old.Spec != updated.Spec) {
			m.enter(updated)
		}
	})
	return m
}

func hasVolumes(t *api.Template) bool {
	for pod := range t.PodTemplates() {
		if len(pod.References.Claims) > 0 {
			return true
		}
	}
	return t.ClaimTemplates
}

func (m *moves) observeBinding(old, updated *object.Binding) {
	if !m.begun || old == nil || updated == nil || !machinery.SpecChanged(old, updated) {
		return
	}
	if updated.Replicas != old.Replicas {
		m.scaledDown[updated.ID] = updated.Replicas < old.Replicas
	}
	if slices.Equal(old.Clusters, updated.Clusters) {
		return
	}
	for i, before := range old.Clusters {
		if i < len(updated.Clusters) && updated.Clusters[i] == before {
			continue
		}
		after, stays := updated.TargetCluster(before.Cluster)
		id, placed := m.CopyNames.Find(updated.ID, before.Cluster)
		if !placed || stays && after == before {
			continue
		}
		m.leaving[id] = (!stays || after.Replicas < before.Replicas) &&
			(!m.scaledDown[updated.ID] || updated.ClusterInGracefulEvictionTasks(before.Cluster))
		// Pods that share a claim leave it in use for as long as one of them stays.
		if m.leaving[id] && (!stays || updated.Source.ClaimTemplates) {
			m.warnOfVolumes(id, updated.Source)
		}
	}
	delete(m.scaledDown, updated.ID)
}

func (m *moves) warnOfVolumes(copyID object.ID, t *api.Template) {
	if hasVolumes(t) && m.Recorder.Count(recorder.Deployed, copyID) > 0 {
		m.Warn(warn.VolumeLeftBehind, fmt.Sprintf(
			"pods of %s are moved out of %s and the data in their volumes is not, so pods elsewhere start without it; "+
				"replicate the data, or keep the workload where it is", t.Ref, m.ClusterName(m.CopyNames.Pair(copyID).Cluster)))
	}
}

// observeCopy comes after the member has recorded the copy's new count, and before any pod has gone.
func (m *moves) observeCopy(old, updated *object.Copy) {
	if len(m.leaving) == 0 || old == nil || updated != nil && updated.Replicas >= old.Replicas || !m.leaving[old.ID] {
		return
	}
	pair := m.CopyNames.Pair(old.ID)
	workload := m.Templates.Get(pair.Template)
	if workload == nil || m.count(recorder.Serving, old.ID) <= m.count(recorder.Deployed, old.ID) {
		return
	}
	for _, id := range m.related(pair.Template) {
		budget := m.Templates.Get(id)
		if !covers(budget, workload) {
			continue
		}
		if ready, expected := m.podsUnder(budget); ready < member.DesiredHealthy(budget.Spec.Budget, expected) {
			m.Warn(warn.DisruptionBudgetBroken, fmt.Sprintf(
				"moving %s out of %s leaves %d Ready in all clusters, where %s asks for %d; Karmada ignores such budgets, "+
					"so see in sim explain why the old pods went before new ones were Ready",
				workload.Spec.Ref, m.ClusterName(pair.Cluster), ready, budget.Spec.Ref, member.DesiredHealthy(budget.Spec.Budget, expected)))
		}
	}
}

func (m *moves) count(series recorder.Series, copyID object.ID) int32 {
	return max(m.Recorder.Count(series, copyID), 0)
}

// podsUnder counts the Ready pods that no copy has been told to give up, and the pods that there should be.
func (m *moves) podsUnder(budget *object.Template) (ready, expected int32) {
	for _, id := range m.related(budget.ID) {
		workload := m.Templates.Get(id)
		if !covers(budget, workload) {
			continue
		}
		var scheduled int32
		for _, at := range m.CopyNames.Of(id) {
			ready += min(m.count(recorder.Serving, at.Copy), m.count(recorder.Deployed, at.Copy))
			scheduled += m.count(recorder.Scheduled, at.Copy)
		}
		expected += max(scheduled, workload.Replicas)
	}
	return ready, expected
}

// covers is false if either has been deleted.
func covers(budget, workload *object.Template) bool {
	if budget == nil || workload == nil || budget.Spec.Budget == nil {
		return false
	}
	for pod := range workload.Spec.PodTemplates() {
		if budget.Spec.Budget.Selects(pod, nil) {
			return true
		}
	}
	return false
}

func (m *moves) related(template object.ID) []object.ID {
	if m.budgets == nil {
		m.budgets = selectors.New()
		for _, t := range m.Templates.All() {
			if t != nil {
				m.enter(t)
			}
		}
	}
	return m.budgets.Related(template)
}

func (m *moves) enter(t *object.Template) {
	for pod := range t.Spec.PodTemplates() {
		m.budgets.AddPods(t.ID, pod)
	}
	if t.Spec.Budget != nil {
		m.budgets.AddSelector(t.ID, &t.Spec.Budget.PodSelector)
	}
}
