package scheduler

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/member"
)

// quotaEstimators is the estimators' plugin that reads their members' ResourceQuotas.
// It knows of requests only: not of limits, of a number of pods or of what a LimitRange adds.
type quotaEstimators struct {
	*control.Context
	members []control.Member
}

// Upstream: Estimate, EstimateComponents, evaluateComponentsAgainstQuota, deductAssumedResources
func (e quotaEstimators) Fit(cluster int32, namespace string, set []api.Component, reserved iter.Seq2[int32, []api.Component]) int64 {
	sets := int64(math.MaxInt32)
	for _, quota := range e.members[cluster].Inside.Quotas(namespace) {
		if !slices.ContainsFunc(set, func(c api.Component) bool { return e.applies(quota, c.Requirements) }) {
			continue
		}
		for i, hard := range quota.Quota.Hard {
			resource, limits := api.QuotaResource(hard.Name)
			if limits || resource != "cpu" && resource != "memory" && !strings.Contains(resource, "/") {
				continue
			}
			var assumed int64
			for owner, pods := range reserved {
				if e.TemplateNames.Ref(owner).Namespace == namespace {
					assumed = api.AddTimes(assumed, e.requested(quota, pods, resource), 1)
				}
			}
			free := hard.Value - quota.Used[i] - assumed
			if each := e.requested(quota, set, resource); each > 0 {
				sets = min(sets, max(free, 0)/each)
			} else if assumed > 0 && free < 0 {
				return 0
			}
		}
	}
	return sets
}

func (e quotaEstimators) FitEverywhere(cluster int32, set []api.Component, sets int64) int64 {
	nothingReserved := func(func(int32, []api.Component) bool) {}
	for _, namespace := range e.members[cluster].Inside.GuardedNamespaces() {
		if fit := e.Fit(cluster, namespace, set, nothingReserved); fit < sets {
			sets = fit
			e.Bug(&e.Release.QuotaEstimatedInNamespace, e.members[cluster].Name,
				"its estimator caps the workloads of other namespaces by the ResourceQuotas of "+namespace)
		}
	}
	return sets
}

// Upstream: aggregateComponentRequirements, filterComponentsBySelectors
func (e quotaEstimators) requested(quota *member.Quota, components []api.Component, resource string) (sum int64) {
	for _, c := range components {
		if e.applies(quota, c.Requirements) {
			sum = api.AddTimes(sum, c.Requirements.Request.Amount(resource), int64(c.Replicas))
		}
	}
	return sum
}

// applies knows only the scope PriorityClass, and takes any one scope for enough.
// Upstream: quotaAppliesToPriority, matchesScope
func (e quotaEstimators) applies(quota *member.Quota, needs *api.Requirements) bool {
	if needs == nil {
		return false
	}
	if len(quota.Quota.Scopes) == 0 {
		return e.Release.UnscopedQuotaEstimated
	}
	return slices.ContainsFunc(quota.Quota.Scopes, func(scope api.Requirement) bool {
		return scope.Key == "PriorityClass" && scope.Matches(needs.PriorityClassName, needs.PriorityClassName != "")
	})
}
