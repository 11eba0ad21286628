package manifest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// admitPlacement defaults and checks a placement that passes the webhook.
func (r *objectReader) admitPlacement(path string, p *api.Placement) {
	if s := p.ReplicaScheduling; s != nil {
		s.ReplicaSchedulingType = cmp.Or(s.ReplicaSchedulingType, "Divided")
		if s.ReplicaSchedulingType == "Divided" {
			s.ReplicaDivisionPreference = cmp.Or(s.ReplicaDivisionPreference, "Weighted")
		}
		r.checkReplicaScheduling(path+".replicaScheduling", s)
	}
	for i := range p.SpreadConstraints {
		c := &p.SpreadConstraints[i]
		c.MinGroups = cmp.Or(c.MinGroups, 1)
		if c.SpreadByLabel == "" {
			c.SpreadByField = cmp.Or(c.SpreadByField, "cluster")
		}
	}
	r.checkSpread(path+".spreadConstraints", p.SpreadConstraints)
	for i, t := range p.ClusterTolerations {
		if (t.Operator == "Lt" || t.Operator == "Gt") && r.release.StricterPolicyValidation {
			r.oneOf(item(path+".clusterTolerations", i)+".operator", t.Operator, "Equal", "Exists")
		}
	}
	r.fitPlacement(path, p)
	r.checkAffinities(path, p)
	r.checkWorkloadAffinity(path+".workloadAffinity", p.WorkloadAffinity)
}

// fitPlacement makes a placement what the release would see of it, and gives it its hash.
func (r *objectReader) fitPlacement(path string, p *api.Placement) {
	if p.WorkloadAffinity != nil && !r.release.WorkloadAffinityField {
		r.dropped(path+".workloadAffinity", "workloadAffinity")
		p.WorkloadAffinity = nil
	}
	for i := range p.ClusterAffinities {
		if term := &p.ClusterAffinities[i]; term.OverflowAffinities != nil && !r.release.OverflowAffinities {
			r.dropped(item(path+".clusterAffinities", i)+".overflowAffinities", "overflowAffinities")
			term.OverflowAffinities = nil
		}
	}
	var tolerations []api.Toleration
	for i, t := range p.ClusterTolerations {
		if t.Operator == "" || t.Operator == "Equal" || t.Operator == "Exists" {
			tolerations = append(tolerations, t)
		} else {
			r.warn(warn.MatchesNothing, item(path+".clusterTolerations", i),
				"a toleration with the operator "+source.Quote(t.Operator)+" tolerates nothing; use Equal or Exists")
		}
	}
	p.ClusterTolerations = tolerations
	p.Hash = hash(p)
}

func (r *objectReader) checkReplicaScheduling(path string, s *api.ReplicaScheduling) {
	r.oneOf(path+".replicaSchedulingType", s.ReplicaSchedulingType, "Duplicated", "Divided")
	r.oneOf(path+".replicaDivisionPreference", s.ReplicaDivisionPreference, "Aggregated", "Weighted")
	if s.WeightPreference == nil {
		return
	}
	r.oneOf(path+".weightPreference.dynamicWeight", s.WeightPreference.DynamicWeight, "AvailableReplicas")
	for i, entry := range s.WeightPreference.StaticWeightList {
		path := item(path+".weightPreference.staticWeightList", i)
		if r.require(path+".targetCluster", entry.TargetCluster != nil) {
			r.checkLabelSelector(path+".targetCluster.labelSelector", entry.TargetCluster.LabelSelector)
		}
		if entry.Weight < 1 {
			r.refuse(path+".weight", "must be at least 1", "to give a cluster nothing, leave it out of the list")
		}
	}
}

func (r *objectReader) checkSpread(path string, constraints []api.SpreadConstraint) {
	byField := map[string]bool{}
	for i, c := range constraints {
		path := item(path, i)
		r.oneOf(path+".spreadByField", c.SpreadByField, "cluster", "region", "zone", "provider")
		switch {
		case c.SpreadByField != "" && c.SpreadByLabel != "":
			r.refuse(path, "spreadByField and spreadByLabel are both set", "keep one of the two")
		case byField[c.SpreadByField]:
			r.refuse(path, "a second constraint spreads by "+c.SpreadByField, "keep one of the two")
		}
		if c.SpreadByField != "" {
			byField[c.SpreadByField] = true
		}
		if c.MinGroups < 0 || c.MaxGroups < 0 {
			r.refuse(path, "minGroups and maxGroups cannot be negative", "use 0 or more")
		} else if c.MaxGroups > 0 && c.MaxGroups < c.MinGroups {
			r.refuse(path, fmt.Sprintf("maxGroups %d is below minGroups %d", c.MaxGroups, c.MinGroups), "raise maxGroups")
		}
	}
	if len(byField) > 0 && !byField["cluster"] {
		r.refuse(path, "spreading by a field needs a constraint on cluster too", "add one with spreadByField: cluster")
	}
}

func (r *objectReader) checkAffinities(path string, p *api.Placement) {
	if p.ClusterAffinity != nil && p.ClusterAffinities != nil {
		r.refuse(path+".clusterAffinities", "cannot be set together with clusterAffinity", "keep one of the two")
	}
	r.checkAffinity(path+".clusterAffinity", p.ClusterAffinity)
	names := map[string]bool{}
	for i := range p.ClusterAffinities {
		term, path := &p.ClusterAffinities[i], item(path+".clusterAffinities", i)
		r.checkGroup(path, term.AffinityName, &term.ClusterAffinity, names)
		if term.OverflowAffinities == nil {
			continue
		}
		if !core.FollowsCapacity(p) {
			r.refuse(path+".overflowAffinities", "needs replicas that are divided by free capacity", "use Divided with Aggregated or with dynamicWeight")
		}
		if term.LabelSelector == nil && term.FieldSelector == nil && term.ClusterNames == nil && term.Exclude == nil {
			r.refuse(path+".overflowAffinities", "its term selects no clusters of its own", "give the term clusterNames or a selector")
		}
		inTerm := map[string]bool{term.AffinityName: true}
		for j := range term.OverflowAffinities {
			overflow := &term.OverflowAffinities[j]
			r.checkGroup(item(path+".overflowAffinities", j), overflow.AffinityName, &overflow.ClusterAffinity, inTerm)
		}
	}
}

func (r *objectReader) checkGroup(path, name string, affinity *api.ClusterAffinity, taken map[string]bool) {
	const longestName = 32
	switch {
	case len(name) > longestName:
		r.refuse(path+".affinityName", source.Quote(name)+" is too long", "use at most 32 characters")
	case name != "" && taken[name]:
		r.refuse(path+".affinityName", source.Quote(name)+" is already used", "give each group its own name")
	default:
		r.checkLabelKey(path+".affinityName", name)
	}
	taken[name] = true
	r.checkAffinity(path, affinity)
}

func (r *objectReader) checkAffinity(path string, affinity *api.ClusterAffinity) {
	if affinity == nil {
		return
	}
	r.checkLabelSelector(path+".labelSelector", affinity.LabelSelector)
	if affinity.FieldSelector == nil {
		return
	}
	for i, requirement := range affinity.FieldSelector.MatchExpressions {
		path := item(path+".fieldSelector.matchExpressions", i)
		r.requireOneOf(path+".key", requirement.Key, "provider", "region", "zone")
		r.requireOneOf(path+".operator", requirement.Operator, "In", "NotIn")
	}
}

// checkLabelSelector warns of what admission lets through and matching then fails on, and makes that match nothing.
func (r *objectReader) checkLabelSelector(path string, selector *api.LabelSelector) {
	if selector == nil {
		return
	}
	for i := range selector.MatchExpressions {
		e, path := &selector.MatchExpressions[i], item(path+".matchExpressions", i)
		if !r.require(path+".key", e.Key != "") || !r.require(path+".operator", e.Operator != "") {
			continue
		}
		takesValues := e.Operator == "In" || e.Operator == "NotIn"
		if !takesValues && !slices.Contains([]string{"Exists", "DoesNotExist"}, e.Operator) || takesValues != (e.Values != nil) {
			r.warn(warn.MatchesNothing, path, "this label selector is invalid and selects nothing; use In or NotIn with values, or Exists or DoesNotExist without")
			e.Operator, e.Values = "In", nil
		}
	}
}

func (r *objectReader) checkWorkloadAffinity(path string, w *api.WorkloadAffinity) {
	if w == nil {
		return
	}
	if w.Affinity != nil {
		r.checkLabelKey(path+".affinity.groupByLabelKey", w.Affinity.GroupByLabelKey)
	}
	if w.AntiAffinity != nil {
		r.checkLabelKey(path+".antiAffinity.groupByLabelKey", w.AntiAffinity.GroupByLabelKey)
	}
	if w.Affinity != nil && w.AntiAffinity != nil && *w.Affinity == *w.AntiAffinity {
		r.refuse(path, "affinity and antiAffinity group by the same label", "use two different keys")
	}
}
