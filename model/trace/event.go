package trace

import "time"

// EventID is an event's position in Trace.Events, counted from 1. Zero is no event.
type EventID int32

// Event is one thing that a component did, or declined to do.
type Event struct {
	// At is negative for the few events kept from before time zero.
	At time.Duration
	// Began is when the pass that did it started.
	Began time.Duration
	Cause EventID
	// Workload and Cluster are indexes, or None.
	Workload, Cluster int32
	// From and To are counts or versions, as the Reason says. Where To is a time, Wait gives it.
	From, To int32
	Fact     Fact
	// Component is upstream's name for the controller, or "timeline", a GitOps tool or "member".
	Component string
	Reason    Reason
	// Detail is a name, or words for people. What a program needs of the words is in Fact and About.
	Detail string
	About  *Subject
	// Decision is set on the scheduler's events for the workloads that the run was asked to explain.
	Decision *Decision
}

// Wait gives the length of a threshold, a toleration or a delay. It is false for one without end, and for other events.
func (e *Event) Wait() (time.Duration, bool) {
	switch {
	case e.To == None:
		return 0, false
	case e.Reason == Delayed, e.Fact == Held:
		return time.Duration(e.To) * time.Millisecond, true
	case e.Reason == ProbeFailed, e.Reason == ProbeSucceeded, e.Reason == TaintTolerated, e.Reason == UnhealthyNoted:
		return time.Duration(e.To) * time.Second, true
	}
	return 0, false
}

// Reason says what happened. The comment on each says what its event's other fields hold.
type Reason string

// What users and tools do.
const (
	StepPlayed      Reason = "StepPlayed"      // Detail: the step's text
	ObjectApplied   Reason = "ObjectApplied"   // Detail: the object's name
	ObjectDeleted   Reason = "ObjectDeleted"   // Detail: the object's name
	ObjectRefused   Reason = "ObjectRefused"   // Detail: why
	SyncWaiting     Reason = "SyncWaiting"     // Detail: the object whose health holds up the next wave
	SyncHeld        Reason = "SyncHeld"        // Detail: what else a tool waits for
	ObjectSkipped   Reason = "ObjectSkipped"   // a tool leaves it alone; Detail: its name, a colon, and why
	ObjectRecreated Reason = "ObjectRecreated" // a tool is about to delete it for that; Detail: its name, a colon, and why
	DriftReverted   Reason = "DriftReverted"   // Detail: the object's name
	ProcessDown     Reason = "ProcessDown"     // Detail: the process; Cluster for an agent
	ProcessUp       Reason = "ProcessUp"       // as ProcessDown
)

// Cluster health and taints. Cluster is set on all.
const (
	ProbeFailed     Reason = "ProbeFailed"    // the first in a row; To: the threshold in seconds; Detail: why, if not the link
	ProbeSucceeded  Reason = "ProbeSucceeded" // likewise
	ClusterReady    Reason = "ClusterReady"
	ClusterNotReady Reason = "ClusterNotReady" // Detail: False or Unknown
	TaintAdded      Reason = "TaintAdded"      // Detail: key:effect
	TaintRemoved    Reason = "TaintRemoved"    // Detail: key:effect
	ClusterRemoved  Reason = "ClusterRemoved"
	WatchResumed    Reason = "WatchResumed" // Karmada hears from the member again
	WatchHeld       Reason = "WatchHeld"    // since its restart, Karmada has not begun to watch the member; Detail: why

	DiscoveryFailed   Reason = "DiscoveryFailed" // the status now lacks APIs; Detail: which
	DiscoveryComplete Reason = "DiscoveryComplete"
)

// From a template to its binding. Workload is set on all.
const (
	PolicyClaimed   Reason = "PolicyClaimed"   // Detail: the policy
	PolicyReleased  Reason = "PolicyReleased"  // Detail: the policy
	PolicyPreempted Reason = "PolicyPreempted" // Detail: the policy that took it
	NoPolicy        Reason = "NoPolicy"        // Detail: set if it still has a binding
	BindingUpdated  Reason = "BindingUpdated"  // From, To: replicas; Detail: the policy
	BindingHeld     Reason = "BindingHeld"     // the detector did not write the binding; Detail: why
	RebalanceAsked  Reason = "RebalanceAsked"  // Detail: the rebalancer, which reports success
	StatusRefused   Reason = "StatusRefused"   // the API server will not store the template's status; Detail: why
	DependencyBound Reason = "DependencyBound" // Detail: the workload that needs it
)

// Scheduling. Workload is set on all.
const (
	Scheduled       Reason = "Scheduled"       // spec.clusters changed; Detail: the affinity term, if any; Fact: PlacementChanged, if that is why
	ScheduleKept    Reason = "ScheduleKept"    // a pass moved nothing; Detail: why
	ScheduleFailed  Reason = "ScheduleFailed"  // Fact: which failure; Detail: that, a colon, and why
	NoCommonTarget  Reason = "NoCommonTarget"  // no one cluster suits its related applications, so it is placed alone; Cluster: the one being left; Detail: the Application
	Descheduled     Reason = "Descheduled"     // Cluster; From, To: replicas
	Autoscaled      Reason = "Autoscaled"      // From, To: replicas; Detail: why; Cluster for an HPA in a member
	AutoscalerHeld  Reason = "AutoscalerHeld"  // To: the proposal that it did not follow; Detail: why
	AutoscalerError Reason = "AutoscalerError" // Detail: the error
)

// Eviction. Workload and Cluster, the one being left, are set on all.
const (
	TaintTolerated  Reason = "TaintTolerated"  // To: seconds left, or None for ever; Detail: the taint's key
	EvictionQueued  Reason = "EvictionQueued"  // it is due, and waits for a worker
	EvictionOff     Reason = "EvictionOff"     // Workload is None; Detail: the gate or flag that is off
	UnhealthyNoted  Reason = "UnhealthyNoted"  // To: the toleration in seconds
	Evicted         Reason = "Evicted"         // From: replicas; Fact: the purge mode
	EvictionFailed  Reason = "EvictionFailed"  // Detail: why
	EvictionWaiting Reason = "EvictionWaiting" // Detail: what the task waits for
	EvictionEnded   Reason = "EvictionEnded"   // Fact: why the task ended
)

// The Detail of EvictionEnded. Its Fact says the same.
const (
	EndedHealthy = "every target reports Healthy"
	EndedTimeout = "its time ran out"
	EndedByUser  = "a user released it"
	EndedErased  = "a patch made from an older list of tasks erased it"
)

// Dispatch and status. Workload and Cluster are set on all.
const (
	WorkCreated    Reason = "WorkCreated"    // To: replicas
	WorkUpdated    Reason = "WorkUpdated"    // From, To: replicas
	WorkDeleted    Reason = "WorkDeleted"    // it is terminating
	ShareOverruled Reason = "ShareOverruled" // From: the cluster's share; To: the Work's replicas, equal once that is over; Detail: why
	WorkHeld       Reason = "WorkHeld"       // the binding controller could not write it; Detail: why
	DispatchHeld   Reason = "DispatchHeld"   // execution could not apply or delete it; Detail: why
	CopyCreated    Reason = "CopyCreated"    // To: replicas; Detail: preserved state labels, if any
	CopyUpdated    Reason = "CopyUpdated"    // From, To: replicas
	CopyDeleted    Reason = "CopyDeleted"    // From: replicas
	CopyAbandoned  Reason = "CopyAbandoned"  // its Work is gone and it stays; Detail: why
	CopyRetained   Reason = "CopyRetained"   // From: the Work's replicas; To: those that the copy keeps; Detail: why
	HealthReported Reason = "HealthReported" // on the Work; Fact: Healthy, Unhealthy or HealthUnknown
	HealthGathered Reason = "HealthGathered" // on the binding; Fact: Healthy, Unhealthy or HealthUnknown
)

// Interpreters. Cluster is set if the object is a copy.
const (
	InterpreterFailed    Reason = "InterpreterFailed"    // Detail: the operation, the script's line and the error
	InterpreterRecovered Reason = "InterpreterRecovered" // Detail: the operation
)

// Inside a member. Workload and Cluster are set on all.
const (
	PodsReady      Reason = "PodsReady"      // From, To: serving pods
	PodsLost       Reason = "PodsLost"       // From, To: serving pods
	PodsPending    Reason = "PodsPending"    // From, To: pods that fit on no node; Detail: why, unless they lack only room
	PodsWaiting    Reason = "PodsWaiting"    // From, To: pods that have a node and cannot start; Detail: the object that they lack
	PodsPreempted  Reason = "PodsPreempted"  // To: the pods that were deleted; Detail: the workload that took their place
	NodesAdded     Reason = "NodesAdded"     // for its Pending pods; From, To: nodes; Detail: the pool
	PodsRefused    Reason = "PodsRefused"    // From: pods that exist; To: pods that the member refuses to create, 0 once none; Detail: why
	RolloutStarted Reason = "RolloutStarted" // From: the pods to be replaced
	JobFinished    Reason = "JobFinished"    // Detail: Complete, Failed or, for a CronJob's, Replaced
	JobStarted     Reason = "JobStarted"     // by a CronJob; To: seconds late
	JobHeld        Reason = "JobHeld"        // a CronJob's start is due, and waits; Detail: why
	JobsMissed     Reason = "JobsMissed"     // To: the starts of a CronJob that will never be made; Detail: why
	JobExpired     Reason = "JobExpired"     // its time to live is over; Cluster is None on the control plane
)

// What is not as the manifests seem to ask.
const (
	// Overruled is recorded for the workloads that the run was asked to explain. Detail says which rule loses, and to what.
	// From counts a component's remarks on one workload and cluster: at 0 it withdraws the earlier ones, and Detail may be empty.
	Overruled Reason = "Overruled"
	BugStruck Reason = "BugStruck" // Detail: the fault, and the release that fixes it
	PiledUp   Reason = "PiledUp"   // before time zero, workloads that were all shown the same room overfilled Cluster; Workload is None
)

// ExtensionActed is what an extension does to a queue. About: the extension; Detail: its reason.
// With the Fact Held it delays the scheduler, by To milliseconds. With Ranked it gives the rank To,
// in the scheduler's queue or, if Cluster is set, among the evictions.
//
// An EvictionWaiting or EvictionEnded that is an extension's doing has About and Detail likewise.
const ExtensionActed Reason = "ExtensionActed"

// The machinery. These are recorded only in a run with delays.
const (
	Delayed   Reason = "Delayed"   // About: the sort of delay, and the object; To: milliseconds
	StaleRead Reason = "StaleRead" // About: the object; From: the version read; To: the version stored
)

// Decision is the scheduler's account of one pass.
type Decision struct {
	// Trigger says why the pass acted, or why it did not.
	Trigger  string    `json:"trigger"`
	Attempts []Attempt `json:"attempts,omitempty"`
}

// Attempt is the try of one affinity term.
type Attempt struct {
	Affinity string `json:"affinity,omitempty"`
	// Failure is empty if the attempt succeeded.
	Failure  string           `json:"failure,omitempty"`
	Clusters []ClusterVerdict `json:"clusters"`
}

// ClusterVerdict is what an attempt made of one cluster.
type ClusterVerdict struct {
	Cluster string `json:"cluster"`
	// Refusals lists every filter that refused it; the other fields count only if there is none.
	Refusals []Refusal `json:"refusals,omitempty"`
	Score    int32     `json:"score"`
	Free     int64     `json:"free"`
	Selected bool      `json:"selected"`
	Share    int32     `json:"share"`
	// Scores lists the parts of Score that extensions gave.
	Scores []Score `json:"scores,omitempty"`
}

// Score is one extension's rating of a cluster.
type Score struct {
	Extension string `json:"extension"`
	Score     int32  `json:"score"`
	Detail    string `json:"detail,omitempty"`
}

// Refusal is one filter's objection.
type Refusal struct {
	Filter string `json:"filter"`
	Detail string `json:"detail,omitempty"`
}
