package member

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// DesiredHealthy returns how many of the expected pods a PodDisruptionBudget wants Ready.
func DesiredHealthy(budget *api.DisruptionBudget, expected int32) int32 {
	switch {
	case budget.MinAvailable != nil:
		return portionOf(*budget.MinAvailable, expected, true)
	case budget.MaxUnavailable != nil:
		return max(expected-portionOf(*budget.MaxUnavailable, expected, true), 0)
	}
	return 0
}

// sortByBudgets sets apart the pods whose loss, with that of those before them, would break a budget.
// Upstream: filterPodsWithPDBViolation
func (p *preemption) sortByBudgets(pods []resident) (protected, others []resident) {
	if p.relations == nil {
		return nil, pods
	}
	var spent []object.ID
	for _, r := range pods {
		violates := false
		for _, template := range p.relations.Related(p.names.Pair(r.copyID).Template) {
			if spec := p.specOf(template); spec != nil && spec.Budget != nil && spec.Budget.Selects(r.template, nil) {
				spent = append(spent, template)
				violates = violates || countOf(spent, template) > p.allowedBy(template, spec.Budget)
			}
		}
		if violates {
			protected = append(protected, r)
		} else {
			others = append(others, r)
		}
	}
	return protected, others
}

func countOf(ids []object.ID, id object.ID) (count int32) {
	for _, other := range ids {
		if other == id {
			count++
		}
	}
	return count
}

// allowedBy returns how many more pods the member's copy of a budget can spare.
func (p *preemption) allowedBy(template object.ID, budget *api.DisruptionBudget) int32 {
	if allowed, known := p.disruptionsAllowed[template]; known {
		return allowed
	}
	healthy, expected := p.podsUnder(template, budget)
	if p.disruptionsAllowed == nil {
		p.disruptionsAllowed = map[object.ID]int32{}
	}
	p.disruptionsAllowed[template] = healthy - DesiredHealthy(budget, expected)
	return p.disruptionsAllowed[template]
}

// podsUnder counts the member's Ready pods that a budget selects, and those that their workloads ask for.
// Upstream: getExpectedPodCount, countHealthyPods
func (c *Cluster) podsUnder(template object.ID, budget *api.DisruptionBudget) (healthy, expected int32) {
	for _, workload := range c.relations.Related(template) {
		pods := c.podsOf(workload)
		if !slices.ContainsFunc(pods, func(p cohort) bool { return budget.Selects(p.template, nil) }) {
			continue
		}
		id, _ := c.names.Find(workload, c.clusterID)
		expected += new(c.open(id)).desired()
		for i := range pods {
			if pods[i].serving() && budget.Selects(pods[i].template, nil) {
				healthy += pods[i].Count
			}
		}
	}
	return healthy, expected
}

// budgetStatus has currentHealthy as Ready, desiredHealthy as Desired, expectedPods as Replicas and disruptionsAllowed as Available.
// Upstream: updatePdbStatus
func (v *copyState) budgetStatus() object.CopyStatus {
	status := object.CopyStatus{ObservedGeneration: v.copy.Generation}
	status.Ready, status.Replicas = v.podsUnder(v.templateID(), v.spec.Budget)
	status.Desired = DesiredHealthy(v.spec.Budget, status.Replicas)
	status.Available = max(status.Ready-status.Desired, 0)
	return status
}

// promptBudgets has the budgets that may cover the copy's pods count them again.
func (v *copyState) promptBudgets() {
	for _, template := range v.relations.Related(v.templateID()) {
		if spec := v.specOf(template); spec != nil && spec.Budget != nil {
			id, _ := v.names.Find(template, v.clusterID)
			budget := v.open(id)
			budget.prompt()
			budget.setAlarm()
		}
	}
}
