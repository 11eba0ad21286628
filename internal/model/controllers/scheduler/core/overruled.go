package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
)

// SpreadIgnored words what IgnoresSpread finds.
const SpreadIgnored = "static weights, which Weighted has unless dynamicWeight is set, ignore spreadConstraints: minGroups and maxGroups have no effect"

// Ignored lists the parts of a placement that the scheduler reads for no binding.
func Ignored(placement *api.Placement) (sentences []string) {
	if len(placement.SpreadConstraints) > 0 && IgnoresSpread(placement) {
		sentences = append(sentences, SpreadIgnored)
	}
	for _, constraint := range placement.SpreadConstraints {
		if field := constraint.SpreadByField; (field == "zone" || field == "provider") && !IgnoresSpread(placement) {
			sentences = append(sentences, "the spread constraint by "+field+" only keeps out clusters that have no "+field+
				": the scheduler counts groups by cluster and region alone")
		}
	}
	if placement.ReplicaScheduling == nil || placement.ReplicaScheduling.WeightPreference == nil {
		return sentences
	}
	switch strategyOf(placement) {
	case duplicated:
		sentences = append(sentences, "weightPreference is ignored, as Duplicated gives every cluster all the replicas")
	case aggregated:
		sentences = append(sentences, "weightPreference is ignored, as Aggregated fills as few clusters as it can")
	case dynamic:
		if len(placement.ReplicaScheduling.WeightPreference.StaticWeightList) > 0 {
			sentences = append(sentences, "staticWeightList is ignored, as dynamicWeight is set too")
		}
	case static:
	}
	return sentences
}

// WithoutMaxGroups says what comes of a spread constraint that the scheduler reads and that has no maxGroups; empty if there is none.
func WithoutMaxGroups(placement *api.Placement) string {
	switch p := newPlan(placement, 0); {
	case !p.spreads:
	case p.byRegion != nil && p.byRegion.MaxGroups <= 0:
		return "the spread constraint by region has no maxGroups, which the scheduler takes as 0, so it selects no cluster"
	case p.byCluster == nil || p.byCluster.MaxGroups > 0:
	case p.byRegion != nil:
		return "the spread constraint by cluster has no maxGroups, which the scheduler takes as 0, so it selects just one cluster in each region"
	default:
		return "the spread constraint by cluster has no maxGroups, which the scheduler takes as 0, so it selects no cluster"
	}
	return ""
}

// overruled says where the attempt that has just succeeded is not what the placement seems to ask for.
func (p *pass) overruled(selected []candidate) (sentences []string) {
	if why := WithoutMaxGroups(p.plan.placement); why != "" {
		sentences = append(sentences, why)
	}
	switch {
	case p.plan.strategy == duplicated:
		return sentences
	case !p.divides():
		return append(sentences, "Karmada has no replicas to divide for it, so each selected cluster gets the whole object")
	}
	var weightless, empty []string
	var held int64
	for _, c := range selected {
		held += int64(c.held)
		switch name := p.clusters[c.cluster].object.Name; {
		case p.plan.weights != nil && p.plan.weights[c.cluster] == 0:
			weightless = append(weightless, name)
		case !slices.ContainsFunc(p.result, func(s Share) bool { return s.Cluster == c.cluster && s.Replicas > 0 }):
			empty = append(empty, name)
		}
	}
	say := func(applies bool, format string, clusters []string) {
		if applies && len(clusters) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, firstFew(clusters)))
		}
	}
	unweighted := len(weightless) == len(selected)
	say(unweighted, "staticWeightList has no entry for any cluster that it may use, so the replicas are divided equally among %s", weightless)
	say(!unweighted, "staticWeightList has no entry for %s, so no replica goes there", weightless)
	say(p.plan.strategy == static && p.binding.Replicas > 0, "the weight of %s comes to less than one replica", empty)
	say(p.plan.strategy == static, "the weight of %s goes to the other clusters, as the scheduler's filters refuse it", p.weightedAndRefused())
	if p.plan.spreads && p.plan.strategy != static && len(empty) > 0 && p.binding.Replicas > 0 {
		say(true, "spreadConstraints only select clusters, and the division that follows gives %s no replica", empty)
	}
	if p.plan.strategy == dynamic && !p.binding.Fresh && held > 0 && held < int64(p.binding.Replicas) {
		sentences = append(sentences, fmt.Sprintf("dynamicWeight divided only the %d of its %d replicas that had no place; the others stayed where they were",
			int64(p.binding.Replicas)-held, p.binding.Replicas))
	}
	return sentences
}

func (p *pass) weightedAndRefused() (names []string) {
	for index := range p.Registered() {
		passes := func(c candidate) bool { return c.cluster == index }
		if p.plan.weights != nil && p.plan.weights[index] > 0 && !slices.ContainsFunc(p.candidates, passes) {
			names = append(names, p.clusters[index].object.Name)
		}
	}
	return names
}

func firstFew(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}
