package core

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// bug notes that the lack of a behaviour has struck in this pass.
func (p *pass) bug(lacking *bool, fault string) { p.lacking, p.fault = lacking, fault }

// noteStrayShares looks at the result of an attempt.
func (p *pass) noteStrayShares(selected []candidate) {
	if p.release.ScaleDownUsesSelected || p.plan.strategy < dynamic {
		return
	}
	for _, share := range p.result {
		isIt := func(c candidate) bool { return c.cluster == share.Cluster }
		if p.clusters[share.Cluster].current && !slices.ContainsFunc(selected, isIt) {
			p.bug(&p.release.ScaleDownUsesSelected, "a scale-down leaves replicas in a cluster that the scheduler has not selected")
			return
		}
	}
}

// noteZoneBug looks at a cluster's refusals in an attempt that no cluster passes.
func (p *pass) noteZoneBug(refusals filterSet, term int, c *api.Cluster) {
	if refusals != affinityFilter || p.release.AnyZoneMatches || len(c.Spec.Zones) < 2 {
		return
	}
	fixed := *p.release
	fixed.AnyZoneMatches = true
	if affinity := p.plan.affinity(term); affinity.Matches(c, &fixed) && !affinity.Matches(c, p.release) {
		p.bug(&p.release.AnyZoneMatches, "a zone selector with In refuses a cluster unless it lists all of that cluster's zones")
	}
}
