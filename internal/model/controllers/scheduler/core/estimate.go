package core

import (
	"iter"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Estimators stands for the karmada-scheduler-estimator of every cluster.
type Estimators interface {
	// Ask reports whether every one of the clusters answers.
	Ask(clusters []int32) bool
	// Fit returns how many whole sets of the components a cluster's nodes take beside the reserved pods.
	Fit(cluster int32, components, reserved []api.Component) int64
}

// QuotaEstimators stands for their plugin ResourceQuotaEstimator.
type QuotaEstimators interface {
	// Fit returns how many whole sets a cluster's quotas admit beside the pods that each binding has reserved.
	Fit(cluster int32, namespace string, set []api.Component, reserved iter.Seq2[int32, []api.Component]) int64
	// FitEverywhere lowers a number of sets by the quotas of all namespaces, which a request that names none is held to.
	FitEverywhere(cluster int32, set []api.Component, sets int64) int64
}

// capacity is a cluster's status, worked into what estimates read. Reservations are already taken off.
type capacity struct {
	stale    bool
	modelled bool
	left     api.Resources
	nodes    []nodeRun
	reserved []reservation
}

// reservation is room that a binding was given and that the cluster's status may not show yet.
type reservation struct {
	owner int32
	pods  []api.Component
}

const podsPerModelledNode = 110

// Reserve takes pods off every later estimate of the cluster, in place of what the owner had reserved there.
func (f *Fleet) Reserve(index, owner int32, pods []api.Component) {
	f.Release(index, owner)
	c := &f.clusters[index]
	c.reserved = append(c.reserved, reservation{owner, pods})
	if !c.stale {
		c.deduct(pods)
	}
}

// Release ends a reservation, if there is one.
func (f *Fleet) Release(index, owner int32) {
	c := &f.clusters[index]
	if i := slices.IndexFunc(c.reserved, func(r reservation) bool { return r.owner == owner }); i >= 0 {
		c.reserved, c.stale = slices.Delete(c.reserved, i, i+1), true
	}
}

func (c *capacity) reservations(yield func(owner int32, pods []api.Component) bool) {
	for _, r := range c.reserved {
		if !yield(r.owner, r.pods) {
			return
		}
	}
}

func (c *capacity) deduct(pods []api.Component) {
	for i := range pods {
		c.left = without(c.left, orNone(pods[i].Requirements), int64(pods[i].Replicas))
	}
	c.nodes, _ = packSet(c.nodes, pods)
}

// Unallocated is what a summary, which may be nil, shows that no pod has or waits for.
func Unallocated(summary *api.ResourceSummary) api.Resources {
	if summary == nil {
		return api.Resources{}
	}
	return less(less(summary.Allocatable, &summary.Allocated, 1), &summary.Allocating, 1)
}

// Upstream: buildModelNodes, deductAssumedWorkloadsFromSummary
func (f *Fleet) measure(c *cluster) {
	c.capacity = capacity{nodes: c.nodes[:0], reserved: c.reserved}
	summary := c.object.Status.Summary
	if summary == nil {
		return
	}
	c.left = Unallocated(summary)
	c.modelled = f.karmada.Gates.CustomizedClusterResourceModeling &&
		len(c.object.Spec.ResourceModels) > 0 && len(summary.Modelings) > 0
	if c.modelled {
		for _, grade := range c.object.Spec.ResourceModels {
			for _, counted := range summary.Modelings {
				if counted.Grade == grade.Grade && counted.Count > 0 {
					c.nodes = append(c.nodes, nodeRun{int64(counted.Count), f.modelledNode(grade)})
				}
			}
		}
	}
	for _, r := range c.reserved {
		c.deduct(r.pods)
	}
}

func (f *Fleet) modelledNode(grade api.Grade) api.Resources {
	node := api.Resources{Pods: math.MaxInt32}
	if f.release.ModelsCapPodsPerNode {
		node.Pods = podsPerModelledNode
	}
	for _, q := range grade.Min {
		switch q.Name {
		case "cpu":
			node.MilliCPU = q.Value
		case "memory":
			node.Memory = q.Value
		default:
			node.Extended = append(node.Extended, q)
		}
	}
	return node
}

// calAvailableReplicas fills in how many more replicas, or whole sets of components, each candidate takes.
func (p *pass) calAvailableReplicas(candidates []candidate) {
	b := p.binding
	if b.Replicas == 0 && len(p.components) == 0 {
		for i := range candidates {
			candidates[i].free = math.MaxInt32
		}
		return
	}
	inSets := p.estimatesSets()
	for i := range candidates {
		c := &p.clusters[candidates[i].cluster]
		if c.stale {
			p.measure(c)
		}
		if inSets {
			candidates[i].free = generalSets(&c.capacity, p.components, math.MaxInt32)
		} else {
			candidates[i].free = min(p.generalReplicas(c, b.Requirements), math.MaxInt32)
		}
	}
	if p.Estimators != nil {
		p.refine(candidates, inSets)
	}
}

// Upstream: isMultiTemplateSchedulingApplicable
func (p *pass) estimatesSets() bool {
	several := len(p.components) > 1 || len(p.components) == 1 && p.release.SingleComponentSetEstimate
	one := p.plan.byCluster
	return several && p.karmada.Gates.MultiplePodTemplatesScheduling && one != nil && one.MinGroups == 1 && one.MaxGroups == 1
}

// Upstream: maxAvailableReplicas, getMaximumReplicasBasedOnClusterSummary, getMaximumReplicasBasedOnResourceModels
func (f *Fleet) generalReplicas(c *cluster, needs *api.Requirements) int64 {
	switch {
	case needs == nil || c.left.Pods <= 0:
		return max(c.left.Pods, 0)
	case !c.modelled:
		return fits(&c.left, &needs.Request)
	case f.release.ModelsCapPodsPerNode:
		return min(c.left.Pods, replicasOn(c.nodes, needs))
	}
	requested, listed := requestsInModel(&needs.Request, c.object.Spec.ResourceModels[0].Min)
	switch {
	case listed < requested:
		return fits(&c.left, &needs.Request)
	case requested > 0:
		return min(c.left.Pods, replicasOn(c.nodes, needs))
	}
	// With nothing requested, these releases add up the largest integer once a node, and the sum wraps.
	var nodes int64
	for i := range c.nodes {
		nodes += c.nodes[i].count
	}
	return min(c.left.Pods, nodes*math.MaxInt64)
}

func requestsInModel(request *api.Resources, model []api.Quantity) (requested, listed int) {
	count := func(name string, amount int64) {
		if amount > 0 {
			requested++
			if slices.ContainsFunc(model, func(q api.Quantity) bool { return q.Name == name }) {
				listed++
			}
		}
	}
	count("cpu", request.MilliCPU)
	count("memory", request.Memory)
	for _, q := range request.Extended {
		count(q.Name, q.Value)
	}
	return requested, listed
}

// Upstream: maxAvailableComponentSets, getMaximumSetsBasedOnResourceModels
func generalSets(c *capacity, components []api.Component, limit int64) int64 {
	var set api.Resources
	for _, component := range components {
		request, pods := &orNone(component.Requirements).Request, int64(component.Replicas)
		set.Pods += pods
		set.MilliCPU += product(request.MilliCPU, pods)
		set.Memory += product(request.Memory, pods)
		for _, q := range request.Extended {
			i := slices.IndexFunc(set.Extended, func(sum api.Quantity) bool { return sum.Name == q.Name })
			if i < 0 {
				i, set.Extended = len(set.Extended), append(set.Extended, api.Quantity{Name: q.Name})
			}
			set.Extended[i].Value += product(q.Value, pods)
		}
	}
	left := c.left
	left.Pods /= max(set.Pods, 1)
	sets := min(fits(&left, &set), limit)
	if c.modelled && set.Pods > 0 {
		return setsOn(c.nodes, components, sets)
	}
	return sets
}

// refine lowers the general estimates to the accurate ones. One failed call drops all of those.
// Upstream: runReplicaEstimator, mergeReplicaResults
func (p *pass) refine(candidates []candidate, inSets bool) {
	p.asked = p.asked[:0]
	for i := range candidates {
		p.asked = append(p.asked, candidates[i].cluster)
	}
	if !p.Estimators.Ask(p.asked) {
		return
	}
	set := p.components
	if !inSets {
		set = []api.Component{{Replicas: 1, Requirements: p.binding.Requirements}}
	}
	for i := range candidates {
		candidates[i].free = min(candidates[i].free, p.accurateSets(candidates[i].cluster, set))
		if c := &candidates[i]; p.Quotas != nil {
			c.free = min(c.free, p.Quotas.Fit(c.cluster, p.binding.Namespace, set, p.clusters[c.cluster].reservations))
			// Only the script for Flink put the namespace into its requirements by itself.
			if !p.release.QuotaEstimatedInNamespace && !inSets && p.binding.API.Kind != "FlinkDeployment" {
				c.free = p.Quotas.FitEverywhere(c.cluster, set, c.free)
			}
		}
	}
}

func (f *Fleet) accurateSets(index int32, components []api.Component) int64 {
	var reserved []api.Component
	for _, r := range f.clusters[index].reserved {
		reserved = append(reserved, r.pods...)
	}
	return f.Estimators.Fit(index, components, reserved)
}
