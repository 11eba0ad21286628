package core

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/model/trace"
)

func (p *pass) noClusterFit(term int) *failure {
	var counts [len(filterNames)]int
	var example *api.Cluster
	var objections filterSet
	kind := p.kindBit(p.binding.API)
	for _, index := range p.byName {
		if c := &p.clusters[index]; c.object != nil {
			set := p.refusals(index, c, p.plan.terms[term][index], kind)
			// The example is a cluster that the placement allows and, if there is one, that the binding is not leaving.
			if set != 0 && set&affinityFilter == 0 && (example == nil || objections&evictionFilter > set&evictionFilter) {
				example, objections = c.object, set
			}
			p.noteZoneBug(set, term, c.object)
			for i := range counts {
				counts[i] += int(set >> i & 1)
			}
		}
	}
	var parts []string
	for i, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d by %s", count, filterNames[i]))
		}
	}
	for _, plugin := range p.binding.Plugins {
		count := 0
		for index := range p.Registered() {
			if plugin.objection(index) != "" {
				count++
			}
		}
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d by %s", count, plugin.Name))
		}
	}
	if parts == nil {
		return &failure{reason: NoClusterFit, why: "no cluster is registered"}
	}
	why := "every cluster is refused: " + strings.Join(parts, ", ")
	if example != nil {
		// The last filter has the most lasting objection: a taint outlives the eviction that it causes.
		why += " (" + example.Name + ": " + p.objection(1<<(bits.Len16(uint16(objections))-1), term, example) + ")"
	}
	return &failure{reason: NoClusterFit, why: why}
}

// account describes the attempt that has just ended, cluster by cluster in order of name.
func (p *pass) account(term int, selected []candidate, failed *failure) trace.Attempt {
	var attempt trace.Attempt
	if terms := p.binding.Placement.ClusterAffinities; len(terms) > 0 {
		attempt.Affinity = terms[term].AffinityName
	}
	verdicts := make([]trace.ClusterVerdict, len(p.clusters))
	for _, c := range p.candidates {
		verdicts[c.cluster].Score, verdicts[c.cluster].Free = int32(c.score), c.free
		verdicts[c.cluster].Scores = p.pluginScores(c.cluster)
	}
	for _, c := range selected {
		verdicts[c.cluster].Selected = true
	}
	if failed != nil {
		attempt.Failure = string(failed.reason) + ": " + failed.why
	} else {
		for _, share := range p.result {
			verdicts[share.Cluster].Share += share.Replicas
		}
	}
	kind := p.kindBit(p.binding.API)
	for _, index := range p.byName {
		c, v := &p.clusters[index], verdicts[index]
		if c.object == nil {
			continue
		}
		v.Cluster = c.object.Name
		set := p.refusals(index, c, p.plan.terms[term][index], kind)
		for i, name := range filterNames {
			if filter := filterSet(1 << i); set&filter != 0 {
				v.Refusals = append(v.Refusals, trace.Refusal{Filter: name, Detail: p.objection(filter, term, c.object)})
			}
		}
		for _, plugin := range p.binding.Plugins {
			if objection := plugin.objection(index); objection != "" {
				v.Refusals = append(v.Refusals, trace.Refusal{Filter: plugin.Name, Detail: objection})
			}
		}
		attempt.Clusters = append(attempt.Clusters, v)
	}
	return attempt
}

func (p *pass) objection(filter filterSet, term int, c *api.Cluster) string {
	switch filter {
	case terminatingFilter:
		return "it is being removed"
	case evictionFilter:
		return "the binding has an eviction task for it"
	case affinityFilter:
		return mismatch(p.plan.affinity(term), c)
	case spreadFilter:
		return "it has no " + missingField(p.plan.placement, c)
	case taintFilter:
		taint := api.FirstUntolerated(p.plan.placement.ClusterTolerations, c.Spec.Taints)
		return "taint " + taint.Key + ":" + taint.Effect + " is not tolerated"
	case apiFilter:
		if c.Status.Undiscovered.Covers(p.binding.API.APIVersion) {
			return "its discovery failed to list " + p.binding.API.APIVersion
		}
		return "it does not serve " + p.binding.API.APIVersion + " " + p.binding.API.Kind
	case workloadAffinityFilter:
		return "a workload of the same affinity group is not there"
	default:
		return "a workload of the same anti-affinity group is there"
	}
}

func mismatch(affinity *api.ClusterAffinity, c *api.Cluster) string {
	switch {
	case slices.Contains(affinity.Exclude, c.Name):
		return "it is in exclude"
	case len(affinity.ClusterNames) > 0 && !slices.Contains(affinity.ClusterNames, c.Name):
		return "it is not in clusterNames"
	case !affinity.LabelSelector.Matches(c.Labels):
		return "labelSelector does not match"
	}
	return "fieldSelector does not match"
}

// underestimate says what makes the candidates' room less than their free resources seem to give; empty if nothing does.
func (p *pass) underestimate() string {
	needs := p.binding.Requirements
	if needs == nil || p.plan.spreads || p.estimatesSets() {
		return ""
	}
	var summed, general, free int64
	for _, candidate := range p.candidates {
		c := &p.clusters[candidate.cluster]
		summed += min(max(c.left.Pods, 0), fits(&c.left, &needs.Request))
		general += p.generalReplicas(c, needs)
		free += candidate.free
	}
	switch {
	case free >= summed:
		return ""
	case free < general:
		return fmt.Sprintf(" (their free resources add up to %d more, which the estimators find no node or quota for)", summed-free)
	}
	return fmt.Sprintf(" (their free resources add up to %d more, but resourceModels count each node as the least of its grade)", summed-free)
}
