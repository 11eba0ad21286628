package member

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// withDefaults returns the template that pods get under some LimitRanges. Its revision stays the same.
// Upstream: mergePodResourceRequirements
func withDefaults(template *api.PodTemplate, ranges []*api.Template) *api.PodTemplate {
	if len(ranges) == 0 {
		return template
	}
	pod := *template
	pod.Resources.Containers = slices.Clone(pod.Resources.Containers)
	var requested api.ResourceList
	for i := range pod.Resources.Containers {
		c := &pod.Resources.Containers[i]
		for _, limitRange := range ranges {
			for _, item := range limitRange.LimitRange.Containers {
				c.Limits = c.Limits.WithDefaults(item.Default)
				c.Requests = c.Requests.WithDefaults(item.DefaultRequest)
			}
		}
		requested = requested.WithDefaults(c.Requests)
	}
	pod.Needs.Request = api.Resources{MilliCPU: pod.Resources.Request("cpu"), Memory: pod.Resources.Request("memory")}
	for _, q := range requested.WithDefaults(pod.Resources.Overhead) {
		if amount := pod.Resources.Request(q.Name); amount > 0 && q.Name != "cpu" && q.Name != "memory" {
			pod.Needs.Request.Extended = append(pod.Needs.Request.Extended, api.Quantity{Name: q.Name, Value: amount})
		}
	}
	pod.Containers = slices.Clone(pod.Containers)
	for i, c := range pod.Resources.Containers[len(pod.Resources.Containers)-len(pod.Containers):] {
		pod.Containers[i].MilliCPU, pod.Containers[i].Memory = c.Requests.Amount("cpu"), c.Requests.Amount("memory")
	}
	return &pod
}

// outOfRange says why the LimitRanges refuse a pod that has its defaults; empty if they do not.
// Upstream: PodValidateLimitFunc
func outOfRange(pod *api.PodResources, ranges []*api.Template) string {
	for _, limitRange := range ranges {
		for _, c := range pod.Containers {
			why := aboveDefaultLimit(&c, limitRange.LimitRange)
			for _, item := range limitRange.LimitRange.Containers {
				why = cmp.Or(why, breach(&item, c.Requests.Amount, c.Limits.Amount))
			}
			if why != "" {
				return fmt.Sprintf("under %s the container %s %s", limitRange.Ref, c.Name, why)
			}
		}
		for _, item := range limitRange.LimitRange.Pods {
			if why := breach(&item, pod.Request, pod.Limit); why != "" {
				return fmt.Sprintf("under %s the pod %s", limitRange.Ref, why)
			}
		}
	}
	return ""
}

// aboveDefaultLimit is the API server's own check, which a request fails only once a default has given it a limit.
func aboveDefaultLimit(c *api.ContainerResources, limitRange *api.LimitRange) string {
	for _, item := range limitRange.Containers {
		for _, q := range item.Default {
			if request := c.Requests.Amount(q.Name); request > q.Value && c.Limits.Amount(q.Name) == q.Value {
				return fmt.Sprintf("requests %s %s, above its default limit of %s", q.Name, api.Spell(q.Name, request), api.Spell(q.Name, q.Value))
			}
		}
	}
	return ""
}

// Upstream: minConstraint, maxConstraint, limitRequestRatioConstraint
func breach(item *api.LimitRangeItem, request, limit func(name string) int64) string {
	for _, q := range item.Min {
		if request(q.Name) < q.Value {
			return fmt.Sprintf("must request at least %s %s", q.Name, api.Spell(q.Name, q.Value))
		}
	}
	for _, q := range item.Max {
		if limit(q.Name) == 0 || max(limit(q.Name), request(q.Name)) > q.Value {
			return fmt.Sprintf("needs a limit of at most %s %s", q.Name, api.Spell(q.Name, q.Value))
		}
	}
	for _, q := range item.MaxLimitRequestRatio {
		if limit(q.Name) == 0 || float64(limit(q.Name))*1000 > float64(request(q.Name))*float64(q.Value) {
			return fmt.Sprintf("needs a limit on %s of at most %g times its request", q.Name, float64(q.Value)/1000)
		}
	}
	return ""
}
