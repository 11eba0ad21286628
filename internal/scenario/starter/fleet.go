package starter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/scenario/trap"
)

// mostMadeUp bounds the clusters that are invented for selectors.
const mostMadeUp = 200

// fleet is made up to suit the policies.
type fleet struct {
	clusters []*api.Cluster
	byName   map[string]*api.Cluster
	madeUp   int
	nodes    nodes
	release  api.Behaviours
}

// need is a number of clusters that should suit an affinity, which may be nil.
type need struct {
	affinity *api.ClusterAffinity
	count    int
}

func (g *generator) makeUpFleet() {
	f := &g.fleet
	f.byName, f.release = map[string]*api.Cluster{}, defaultsOf(g.installation.version).Behaviours
	needs, spreadBy := f.gather(g.objects)
	named := len(f.clusters)
	// Meeting one need can spoil an earlier one, which the second round makes up for.
	for range 2 {
		for _, n := range append(needs, need{count: 2}) {
			f.meet(n)
		}
	}
	for i, cluster := range f.clusters {
		for _, field := range spreadBy {
			fill(cluster, field, field+"-"+strconv.Itoa(i+1))
		}
	}
	f.nodes = nodesFor(g.objects)
	if f.madeUp == 0 {
		g.guess(fmt.Sprintf("the fleet is the %d clusters that the policies name; add the output of `kubectl get clusters -o yaml` to have it read", named))
	} else {
		g.guess(fmt.Sprintf("the fleet has %d clusters, of which %d are made up to suit the policies; add the output of `kubectl get clusters -o yaml` to have it read",
			len(f.clusters), f.madeUp))
	}
	if slices.ContainsFunc(f.clusters, func(c *api.Cluster) bool {
		return len(c.Labels)+len(c.Spec.Zones)+len(c.Spec.Region+c.Spec.Provider) > 0
	}) {
		g.guess("the clusters' labels, providers, regions and zones are those that the policies ask for")
	}
	g.guess(fmt.Sprintf("each cluster has %d nodes of %d CPU, which is room for all the workloads; set its nodes", f.nodes.count, f.nodes.cpu))
}

// gather adds the clusters that objects name, and returns what they ask of the rest.
func (f *fleet) gather(objects []api.Object) (needs []need, spreadBy []string) {
	want := func(affinity *api.ClusterAffinity, count int) {
		if affinity != nil {
			f.addNamed(affinity.ClusterNames...)
			f.addNamed(affinity.Exclude...)
		}
		needs = append(needs, need{affinity, count})
	}
	seen := map[uint64]bool{}
	for _, object := range objects {
		switch object := object.(type) {
		case *api.PropagationPolicy:
			placement := &object.Spec.Placement
			if seen[placement.Hash] {
				continue
			}
			seen[placement.Hash] = true
			// One group needs a spare cluster to fail over to.
			affinities := trap.Affinities(placement)
			count := max(3-len(affinities), 1)
			for _, spread := range placement.SpreadConstraints {
				count = max(count, spread.MinGroups)
				spreadBy = append(spreadBy, spread.SpreadByField)
			}
			for _, affinity := range affinities {
				want(affinity, count)
			}
			if r := placement.ReplicaScheduling; r != nil && r.WeightPreference != nil {
				for _, weight := range r.WeightPreference.StaticWeightList {
					want(weight.TargetCluster, 1)
				}
			}
		case *api.OverridePolicy:
			for _, rule := range object.Rules {
				want(rule.TargetCluster, 1)
			}
		case *api.ClusterTaintPolicy:
			want(object.Spec.TargetClusters, 1)
		case *api.ResourceBinding:
			for _, target := range object.Spec.Clusters {
				f.addNamed(target.Name)
			}
		}
	}
	return needs, source.Distinct(spreadBy)
}

// addNamed passes over what no cluster could be called, of which loading warns.
func (f *fleet) addNamed(names ...string) {
	for _, name := range names {
		if f.byName[name] == nil && manifest.IsClusterName(name) {
			f.add(&api.Cluster{Meta: api.Meta{Ref: api.Ref{Name: name}}})
		}
	}
}

func (f *fleet) add(cluster *api.Cluster) {
	f.clusters = append(f.clusters, cluster)
	f.byName[cluster.Name] = cluster
}

// meet gives the clusters that there are what they lack, before it makes up new ones.
func (f *fleet) meet(n need) {
	missing := n.count
	if n.affinity != nil && len(n.affinity.ClusterNames) > 0 {
		missing = len(n.affinity.ClusterNames)
	}
	var others []*api.Cluster
	for _, cluster := range f.clusters {
		if !n.affinity.Matches(cluster, &f.release) {
			others = append(others, cluster)
		} else {
			missing--
		}
	}
	for _, cluster := range others {
		if missing > 0 && f.makeMatch(cluster, n.affinity, missing) {
			missing--
		}
	}
	for ; missing > 0 && f.madeUp < mostMadeUp; missing-- {
		number := 1
		for f.byName["member"+strconv.Itoa(number)] != nil {
			number++
		}
		cluster := &api.Cluster{Meta: api.Meta{Ref: api.Ref{Name: "member" + strconv.Itoa(number)}}}
		if !f.makeMatch(cluster, n.affinity, missing) {
			return
		}
		f.add(cluster)
		f.madeUp++
	}
}

// makeMatch makes a cluster match by adding to it, if that can be done. The turn picks among the values that would do.
func (f *fleet) makeMatch(cluster *api.Cluster, affinity *api.ClusterAffinity, turn int) bool {
	if affinity == nil {
		return true
	}
	trial := *cluster
	trial.Labels = map[string]string{}
	if selector := affinity.LabelSelector; selector != nil {
		maps.Copy(trial.Labels, selector.MatchLabels)
		for _, test := range selector.MatchExpressions {
			if value, needed := valueFor(&test, turn); needed && trial.Labels[test.Key] == "" {
				trial.Labels[test.Key] = value
			}
		}
	}
	maps.Copy(trial.Labels, cluster.Labels)
	if selector := affinity.FieldSelector; selector != nil {
		for _, test := range selector.MatchExpressions {
			if value, needed := valueFor(&test, turn); needed {
				fill(&trial, test.Key, value)
			}
		}
	}
	for key, value := range trial.Labels {
		if isNoLabel(key, value) {
			return false
		}
	}
	if !affinity.Matches(&trial, &f.release) {
		return false
	}
	*cluster = trial
	return true
}

func isNoLabel(key, value string) bool {
	return len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) > 0
}

func valueFor(test *api.Requirement, turn int) (value string, needed bool) {
	if test.Operator == "In" && len(test.Values) > 0 {
		return test.Values[turn%len(test.Values)], true
	}
	return "true", test.Operator == "Exists"
}

// fill sets a field that is still empty.
func fill(cluster *api.Cluster, field, value string) {
	switch spec := &cluster.Spec; {
	case field == "provider" && spec.Provider == "":
		spec.Provider = value
	case field == "region" && spec.Region == "":
		spec.Region = value
	case field == "zone" && spec.Zones == nil:
		spec.Zones = []string{value}
	}
}
