package lever

import (
	"cmp"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const (
	placementField = "spec.placement"
	// mostAreas bounds the regions or clusters that are tried as a policy's second home.
	mostAreas = 3
)

// area is a region or, in a fleet that is not spread over regions, a cluster.
type area struct {
	name     string
	isRegion bool
	clusters []*api.Cluster
	milliCPU int64
}

// areas lists them, the largest first.
func (f Fleet) areas() (all []*area) {
	regions := map[string]bool{}
	for _, member := range f.World.Members {
		regions[member.Cluster.Spec.Region] = true
	}
	byRegion, named := len(regions) > 1 && !regions[""], map[string]*area{}
	for _, member := range f.World.Members {
		name := member.Cluster.Name
		if byRegion {
			name = member.Cluster.Spec.Region
		}
		if member.Unjoined {
			continue
		}
		if named[name] == nil {
			named[name] = &area{name: name, isRegion: byRegion}
			all = append(all, named[name])
		}
		named[name].clusters = append(named[name].clusters, member.Cluster)
		named[name].milliCPU += milliCPU(member.Pools)
	}
	slices.SortStableFunc(all, func(a, b *area) int { return cmp.Compare(b.milliCPU, a.milliCPU) })
	return all
}

// affinityOf selects whole areas.
func affinityOf(areas ...*area) api.ClusterAffinity {
	if areas[0].isRegion {
		return api.ClusterAffinity{FieldSelector: &api.FieldSelector{MatchExpressions: []api.Requirement{{Key: "region", Operator: "In", Values: namesOf(areas)}}}}
	}
	return api.ClusterAffinity{ClusterNames: namesOf(areas)}
}

func namesOf(areas []*area) (names []string) {
	for _, a := range areas {
		names = append(names, a.name)
	}
	return names
}

// termsOf has one term, which is nil, for a policy that allows every cluster.
func termsOf(p *api.PropagationPolicy) (terms []*api.ClusterAffinity) {
	for i := range p.Spec.Placement.ClusterAffinities {
		terms = append(terms, &p.Spec.Placement.ClusterAffinities[i].ClusterAffinity)
	}
	if terms == nil {
		terms = append(terms, p.Spec.Placement.ClusterAffinity)
	}
	return terms
}

// selected returns those of an area's clusters that one of some terms selects.
func (f Fleet) selected(a *area, terms ...*api.ClusterAffinity) (names []string) {
	for _, cluster := range a.clusters {
		if slices.ContainsFunc(terms, func(term *api.ClusterAffinity) bool { return term.Matches(cluster, &f.World.Karmada.Behaviours) }) {
			names = append(names, cluster.Name)
		}
	}
	return names
}

// choices makes a lever whose rungs are each policy's own options. A policy with few stays at its last.
func (f Fleet) choices(name string, workloads []string, optionsOf func(*api.PropagationPolicy, []*area) []*Change) Lever {
	l, areas := Lever{Family: Placement, Name: name, Choices: true}, f.areas()
	for _, p := range f.policiesOf(workloads) {
		if options := optionsOf(p, areas); len(options) > 0 {
			l.Rungs = max(l.Rungs, len(options))
			l.add(func(rung int) *Change { return options[min(rung, len(options))-1] })
		}
	}
	return l
}

// FurtherTerm gives the policies of some workloads a last affinity term: an area that they lack, or else every cluster.
func (f Fleet) FurtherTerm(workloads []string) Lever {
	return f.choices("add an affinity term", workloads, func(p *api.PropagationPolicy, areas []*area) (options []*Change) {
		terms := termsOf(p)
		if !slices.ContainsFunc(areas, func(a *area) bool { return len(f.selected(a, terms[len(terms)-1])) < len(a.clusters) }) {
			return nil
		}
		for _, a := range areas {
			if len(f.selected(a, terms...)) < len(a.clusters) && len(options) < mostAreas {
				options = append(options, withTerm(p, affinityOf(a), a.name))
			}
		}
		return append(options, withTerm(p, api.ClusterAffinity{}, "any cluster"))
	})
}

func withTerm(p *api.PropagationPolicy, affinity api.ClusterAffinity, where string) *Change {
	const key = "clusterAffinities"
	named := func(term *yaml.Node, name string) *yaml.Node {
		return source.Merged(source.With(nil, source.String(name), "affinityName"), term)
	}
	name := "fallback"
	for n := 2; slices.ContainsFunc(p.Spec.Placement.ClusterAffinities, func(t api.AffinityTerm) bool { return t.AffinityName == name }); n++ {
		name = "fallback-" + strconv.Itoa(n)
	}
	old, term := written(&p.Meta, placementField), named(nodeOf(affinity), name)
	terms := slices.Clone(source.Items(old, key))
	if len(terms) == 0 {
		terms = append(terms, named(source.Field(old, "clusterAffinity"), "primary"))
	}
	value := source.With(source.With(old, nil, "clusterAffinity"), source.List(append(terms, term)...), key)
	return inObject(&p.Meta, placementField, old, value, "the placement", words.Count(len(terms), "term"), "a further term: "+where)
}

// Spread has some workloads run in two regions at once, or in two clusters where the fleet has no two regions.
// Its last choices give each of the two all the replicas.
func (f Fleet) Spread(workloads []string) Lever {
	return f.choices("spread over two places", workloads, func(p *api.PropagationPolicy, areas []*area) (options []*Change) {
		terms := termsOf(p)
		var home, others []*area
		for _, a := range areas {
			if len(f.selected(a, terms[0])) > 0 {
				home = append(home, a)
			} else {
				others = append(others, a)
			}
		}
		// Where a later term leads is the likeliest second home.
		slices.SortStableFunc(others, func(a, b *area) int {
			return min(len(f.selected(b, terms...)), 1) - min(len(f.selected(a, terms...)), 1)
		})
		seconds := others[:min(len(others), mostAreas)]
		if len(home) != 1 {
			seconds = []*area{nil}
		}
		for _, duplicate := range []bool{false, true} {
			for _, second := range seconds {
				if len(home) > 0 && (duplicate || isDivided(p)) {
					options = append(options, f.spread(p, home, second, duplicate))
				}
			}
		}
		return options
	})
}

func isDivided(p *api.PropagationPolicy) bool {
	scheduling := p.Spec.Placement.ReplicaScheduling
	return scheduling != nil && scheduling.ReplicaSchedulingType == "Divided"
}

// spread asks for one cluster in each of two areas. The first term gains the second area, unless that is nil.
func (f Fleet) spread(p *api.PropagationPolicy, home []*area, second *area, duplicate bool) *Change {
	old := written(&p.Meta, placementField)
	value, where := old, words.List(namesOf(home), mostAreas)
	if len(home) > 2 {
		where = "two of " + where
	}
	if second != nil {
		where = home[0].name + " and " + second.name
		both := affinityOf(home[0], second)
		if own := f.selected(home[0], termsOf(p)[0]); len(own) < len(home[0].clusters) {
			both = api.ClusterAffinity{ClusterNames: append(own, f.selected(second, nil)...)}
		}
		value = source.With(source.With(old, nil, "clusterAffinities"), nodeOf(both), "clusterAffinity")
	}
	constraints := []api.SpreadConstraint{{SpreadByField: "cluster", MinGroups: 2, MaxGroups: 2}}
	// A Service is placed by itself, so only in all the clusters is it sure to be beside its pods.
	if !duplicate && slices.ContainsFunc(p.Spec.ResourceSelectors, func(s api.ResourceSelector) bool { return s.Kind == "Service" }) {
		constraints[0].MaxGroups = len(f.World.Members)
	}
	if home[0].isRegion {
		constraints = slices.Insert(constraints, 0, api.SpreadConstraint{SpreadByField: "region", MinGroups: 2, MaxGroups: 2})
	}
	// Static weights would ignore the constraints, and Aggregated would fill one of the two.
	how, scheduling := "divided over ", api.ReplicaScheduling{
		ReplicaSchedulingType: "Divided", ReplicaDivisionPreference: "Weighted", WeightPreference: &api.WeightPreference{DynamicWeight: "AvailableReplicas"},
	}
	if duplicate {
		how, scheduling = "duplicated in ", api.ReplicaScheduling{ReplicaSchedulingType: "Duplicated"}
	}
	value = source.With(source.With(value, nodeOf(constraints), "spreadConstraints"), nodeOf(scheduling), "replicaScheduling")
	return inObject(&p.Meta, placementField, old, value, "the placement", words.Either(namesOf(home), mostAreas), how+where)
}
