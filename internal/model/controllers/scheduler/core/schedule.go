// Package core decides where a binding goes: filter, rank, select and assign, as karmada-scheduler does.
// It knows nothing of queues or time, and a Fleet remembers nothing that changes an answer.
//
// Upstream: pkg/scheduler/{scheduler,event_handler,helper}.go
// Upstream: pkg/scheduler/core/{generic_scheduler,common,assignment,division_algorithm,estimation,util}.go
// Upstream: pkg/scheduler/core/spreadconstraint/{group_clusters,select_clusters,select_groups,util}.go
// Upstream: pkg/scheduler/core/spreadconstraint/select_clusters_by_{cluster,region}.go
// Upstream: pkg/scheduler/framework/plugins/*/*.go
// Upstream: pkg/{estimator/client/general,estimator/client/accurate,util/helper/binding,util/helper/webstermethod}.go
package core

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Share is one entry of spec.clusters.
type Share = object.TargetCluster

// Binding is what a pass reads. Clusters are indexes into the Fleet.
type Binding struct {
	API       api.API
	Namespace string
	// UID is the template's, not the binding's.
	UID          string
	Replicas     int32
	Requirements *api.Requirements
	Components   []api.Component
	// Applied is the placement of the last result; nil if there was none.
	Placement, Applied *api.Placement
	Clusters           []Share
	Evicting           []int32
	ObservedAffinity   string
	// Fresh is true when a reschedule was asked for after the last success.
	Fresh bool
	// AffinityGroup and Rivals are the clusters of the others in its affinity and anti-affinity group.
	AffinityGroup, AntiAffinityGroup [][]Share
	// Plugins come after the release's own.
	Plugins []Plugin
	// Random breaks the ties that Karmada breaks at random.
	Random sim.Stream
}

// Reason is that of the Scheduled condition.
type Reason string

// The ways in which a pass ends.
const (
	Unchanged      Reason = "Unchanged"
	Success        Reason = "Success"
	NoClusterFit   Reason = "NoClusterFit"
	Unschedulable  Reason = "Unschedulable"
	SchedulerError Reason = "SchedulerError"
	// QuotaExceeded is for the caller to give, when the result cannot be stored.
	QuotaExceeded Reason = "QuotaExceeded"
)

// Result is the outcome of a pass.
type Result struct {
	Reason Reason
	// Clusters and Affinity are spec.clusters and the observed term after it.
	// Clusters is valid until the Fleet's next call.
	Clusters []Share
	Affinity string
	// Why says why the pass failed or, if it did not, why it acted or did nothing.
	Why string
	// FailedAttempts counts the affinity terms that were tried in vain.
	FailedAttempts int
	// Crashed is set where this release's scheduler panics. The Reason is then SchedulerError.
	Crashed bool
	// Fault tells of another bug of the release that has struck, and Lacking points to its fix among the behaviours.
	Fault   string
	Lacking *bool
	// Decision is set only by Explain, and so is Overruled, which has the parts of the placement that a success does not honour.
	Decision  *trace.Decision
	Overruled []string
}

// failure is why an attempt placed nothing.
type failure struct {
	reason  Reason
	why     string
	crashed bool
}

// pass is the state of one call. Its slices are reused by the next.
type pass struct {
	*Fleet
	binding *Binding
	plan    *plan
	// components is empty in releases whose scheduler does not read them.
	components []api.Component
	workload   bool
	draws      uint32
	fault      string
	lacking    *bool

	candidates []candidate
	parties    []party
	claims     []claim
	result     []Share
	asked      []int32
}

// Schedule makes one pass over the binding.
func (f *Fleet) Schedule(b *Binding) Result { return f.run(b, nil) }

// Explain is Schedule with an account of every cluster.
func (f *Fleet) Explain(b *Binding) Result { return f.run(b, &trace.Decision{}) }

// Acts reports whether a pass would schedule the binding at all.
func (f *Fleet) Acts(b *Binding) bool {
	_, acts := f.begin(b).trigger()
	return acts
}

func (f *Fleet) run(b *Binding, decision *trace.Decision) Result {
	p := f.begin(b)
	why, acts := p.trigger()
	result := Result{Reason: Unchanged, Clusters: b.Clusters, Affinity: b.ObservedAffinity, Why: why, Decision: decision}
	if decision != nil {
		decision.Trigger = why
	}
	if acts {
		p.mark(true)
		p.tryTerms(&result)
		p.mark(false)
	}
	result.Fault, result.Lacking = p.fault, p.lacking
	p.bug(nil, "")
	return result
}

func (f *Fleet) begin(b *Binding) *pass {
	p := &f.pass
	p.Fleet, p.binding = f, b
	p.plan = f.planFor(b.Placement)
	p.components, p.draws, p.fault, p.lacking = nil, 0, "", nil
	if f.release.ComponentsScheduled {
		p.components = b.Components
	}
	p.workload = b.Replicas > 0 || f.release.ZeroReplicasIsWorkload && (b.Requirements != nil || len(p.components) > 0)
	return p
}

// mark notes on the fleet's clusters which of them the binding holds or is leaving, or wipes that.
func (p *pass) mark(on bool) {
	for _, share := range p.binding.Clusters {
		c := &p.clusters[share.Cluster]
		c.current, c.held = on, 0
		if on {
			c.held = share.Replicas
		}
	}
	for _, index := range p.binding.Evicting {
		p.clusters[index].evicting = on
	}
}

// tryTerms never wraps round, which is why a workload does not fail back by itself.
// Upstream: scheduleResourceBindingWithClusterAffinity, scheduleResourceBindingWithClusterAffinities
func (p *pass) tryTerms(result *Result) {
	b := p.binding
	start := getAffinityIndex(b.Placement, b.ObservedAffinity)
	if b.Fresh && p.release.RebalanceRestartsAffinities {
		start = 0
	}
	var first *failure
	var whys []string
	for term := start; term < len(p.plan.terms); term++ {
		selected, failed := p.attempt(term)
		if result.Decision != nil {
			result.Decision.Attempts = append(result.Decision.Attempts, p.account(term, selected, failed))
		}
		if failed == nil {
			result.Reason, result.Clusters = Success, p.result
			if len(b.Placement.ClusterAffinities) > 0 {
				result.Affinity = b.Placement.ClusterAffinities[term].AffinityName
			}
			if result.Decision != nil {
				result.Overruled = p.overruled(selected)
			}
			return
		}
		result.FailedAttempts++
		if len(p.plan.terms) > 1 {
			whys = append(whys, "in the affinity term "+b.Placement.ClusterAffinities[term].AffinityName+" "+failed.why)
		}
		if first == nil || failed.crashed {
			first = failed
		}
		if failed.crashed {
			break
		}
	}
	result.Reason, result.Why = first.reason, first.why
	if start > 0 {
		whys = append(whys, "the scheduler does not go back to an earlier term")
	}
	// The reason is the first term's, as upstream's is, but what the user can mend is as often in the last.
	if len(whys) > 0 && !first.crashed {
		result.Why = strings.Join(whys, "; ")
	}
	result.Crashed = first.crashed
	if first.reason == NoClusterFit {
		result.Clusters = nil
	}
}

func getAffinityIndex(placement *api.Placement, name string) int {
	return max(0, slices.IndexFunc(placement.ClusterAffinities, func(t api.AffinityTerm) bool { return t.AffinityName == name }))
}

// Upstream: Schedule
func (p *pass) attempt(term int) ([]candidate, *failure) {
	p.result = p.result[:0]
	p.findClustersThatFit(term)
	if len(p.candidates) == 0 {
		return nil, p.noClusterFit(term)
	}
	p.calAvailableReplicas(p.candidates)
	selected, failed := p.selectClusters(term)
	if failed != nil {
		return nil, failed
	}
	if failed := p.assignReplicas(term, selected); failed != nil {
		return selected, failed
	}
	p.noteStrayShares(selected)
	if p.karmada.Scheduler.EmptyWorkloadPropagation {
		p.attachZeroReplicasCluster(selected)
	}
	return selected, nil
}

func (p *pass) draw(bound int) int {
	p.draws++
	return p.binding.Random.Below(p.draws, bound)
}
