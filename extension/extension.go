// Package extension lets a program try a change to Karmada without a fork of the simulator.
//
// An Extension is a name and some hooks, which the model's controllers call as they decide.
// Give one to scenarios.Scenario.WithExtensions, or to a scenarios.Variant to compare it with the release.
//
// Hooks must be pure: the answer may depend only on the arguments, and on data that never changes.
// Many runs call a hook at the same time, and a run may call it for one question many times or skip
// a repeat. The maps in a view are shared with all runs, so a hook must not write to them.
// A hook that panics ends the run with an error.
//
// Each hook gives a reason, in a few words, which explanations show with the extension's name.
// Views and Extension may gain fields, and Trigger values, so name the fields in literals.
package extension

import "time"

// Extension is one change to Karmada. It needs a name and at least one hook.
//
// Several extensions are asked in the order in which they were given, after the scenario's own proposals.
// Hooks also act on the way to time zero, except for DelayScheduling.
type Extension struct {
	// Name is all that results, shards and replays know of the extension,
	// so put its parameters into it, as in "debounce=2s".
	Name string

	// Filter says why a workload must not be placed on a cluster, or returns "" to allow it.
	// Like the scheduler's own filters it evicts nothing: it counts only in a pass that schedules the workload.
	// In such a pass it can also refuse a cluster that the workload has, which Workload.Clusters tells.
	Filter func(Workload, Cluster) (refusal string)

	// Score rates a cluster that passed the filters, from 0 to MaxScore. Scores are added up,
	// with the 100 that ClusterLocality gives each cluster that the workload has.
	//
	// A score ranks clusters, and so picks among them where a spread constraint leaves some out.
	// It is no weight: without such a constraint it can only break ties in the division of replicas.
	Score func(Workload, Cluster) (score int32, reason string)

	// DelayScheduling says how long after an event the workload joins the scheduler's queue; 0 for at once.
	// A wait that is under way is not made longer, and any other pass, such as a retry, does not wait for it.
	// Of several extensions the longest delay counts.
	DelayScheduling func(Workload, Trigger) (delay time.Duration, reason string)

	// RankScheduling orders the scheduler's queue, and is asked as a workload joins that.
	// A higher rank goes first, and equal ranks keep the release's order. Only one extension may have it.
	RankScheduling func(Workload) (rank int32, reason string)

	// RankEviction is RankScheduling for the evictions from tainted clusters that are due.
	// Application failover has no such queue.
	RankEviction func(w Workload, from Cluster) (rank int32, reason string)

	// EndEviction says whether an eviction task ends, which lets the old copy go. It is asked whenever the
	// binding changes. It is not asked under purge mode Never, and cannot keep a task past its timeout.
	EndEviction func(Eviction) Verdict

	// Autoscale revises the count that a FederatedHPA's metrics ask for. To agree, return Proposed.
	// The autoscaler's windows, policies and bounds then apply to the answer. It is not asked in a pass
	// that has no such count, nor by a HorizontalPodAutoscaler inside a member.
	Autoscale func(Autoscaling) (replicas int32, reason string)
}

// MaxScore is the highest score that one extension may give, as for one of Karmada's plugins.
const MaxScore = 100

// Trigger is an event that puts a workload into the scheduler's queue.
type Trigger string

// The triggers.
const (
	// BindingAdded is also that of a binding which the scheduler sees anew, as after a restart.
	BindingAdded Trigger = "BindingAdded"
	// BindingUpdated is any change of the binding's spec, evictions and the scheduler's own results included.
	BindingUpdated Trigger = "BindingUpdated"
	// ClusterChanged is a change of the spec or labels of a cluster that the workload's affinity may match.
	ClusterChanged Trigger = "ClusterChanged"
)

// Verdict is the answer of EndEviction. To agree, set End to Eviction.Ends.
type Verdict struct {
	End    bool
	Reason string
	// AskAgainIn, if above 0, has a task that stays looked at after that time, even if nothing changes.
	AskAgainIn time.Duration
}
