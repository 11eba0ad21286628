package api

import "time"

// Action is what a step does: one of the types declared below it. Clusters are given by their names.
// A type switch over it lists them all, so that the linter finds each place that a new one must reach.
//
//sumtype:decl
type Action interface {
	action()
}

type (
	// Lose begins an outage: the steps fail and disconnect.
	Lose struct {
		Clusters []string
		Outage   Outage
	}
	// Recover brings dead clusters back.
	Recover struct{ Clusters []string }
	// Reconnect mends cut links.
	Reconnect struct{ Clusters []string }
	// Impair begins the outage NoCredentials or NoDiscovery or, with Over, ends it.
	Impair struct {
		Clusters []string
		Outage   Outage
		Over     bool
		// APIs limits NoDiscovery to some groups or versions.
		APIs []string
	}
	// AddTaint is the steps taint and cordon.
	AddTaint struct {
		Clusters []string
		Taint    Taint
	}
	// RemoveTaint is the steps untaint and uncordon. An empty Effect stands for any.
	RemoveTaint struct {
		Clusters    []string
		Key, Effect string
	}
	// SetCondition writes a condition into the status of Cluster objects.
	SetCondition struct {
		Clusters  []string
		Condition Condition
	}
	// Join registers members.
	Join struct{ Clusters []string }
	// Resize sets the number of nodes in the named pool, or in the first.
	Resize struct {
		Clusters []string
		Pool     string
		Count    int
	}
	// Patch is a JSON merge patch of a control-plane object.
	Patch struct {
		Object Ref
		Merge  []byte
		// Status, if set, makes it a patch of the status subresource. Merge then changes nothing.
		Status *StatusPatch
	}
	// Delete deletes control-plane objects. The step unjoin deletes Clusters.
	Delete struct{ Objects []Ref }
	// Scale sets the replicas of templates.
	Scale struct {
		Workloads []Ref
		Replicas  int32
	}
	// Rebalance creates a new WorkloadRebalancer.
	Rebalance struct{ Workloads []Ref }
	// Crash makes the pods of workloads unready in some clusters or, with Heal, ends that.
	Crash struct {
		Workloads []Ref
		Clusters  []string
		Heal      bool
	}
	// Load sets the total demand on workloads for one metric: cpu, memory or a custom one.
	// A timeline entry with several metrics becomes one Step for each, all played together.
	Load struct {
		Workloads []Ref
		Metric    string
		// Points are in order of time. A plain load is one point at offset 0.
		Points []LoadPoint
	}
	// MetricsOutage takes the metrics servers of members down or, with Over, brings them back.
	MetricsOutage struct {
		Clusters []string
		Over     bool
		// With a Delay they do answer, with samples that are this old.
		Delay time.Duration
	}
	// Restart stops a component and starts it again after Downtime. Component is controller-manager,
	// scheduler, descheduler, agent (of Clusters) or control-plane, which is all of it with its API server.
	Restart struct {
		Component string
		Clusters  []string
		Downtime  time.Duration
	}
	// EditInMember changes an object inside members, behind Karmada's back. One of the last three fields is set.
	EditInMember struct {
		Clusters []string
		Object   Ref
		Merge    []byte
		Delete   bool
		// Create makes an object that Karmada does not manage.
		Create *Template
	}
	// Apply sends objects to the control plane as a tool would.
	Apply struct {
		Objects []Object
		// Tool is kubectl, argocd, flux or helm.
		Tool string
		// Gap lies between one answer and the next request.
		Gap time.Duration
		// App names the Argo CD application, Flux Kustomization or Helm release. A later Apply
		// with the same name is its next revision, and Prune deletes what that no longer has.
		App   string
		Prune bool
		// Owns is what the app held before its first Apply, out of the world's own objects.
		Owns []Object
		// SelfHeal and ServerSide are Argo CD's, as is WaveDelay.
		SelfHeal, ServerSide bool
		WaveDelay            time.Duration
		// IgnoreReplicas hides drift of the replica count; RespectIgnored also keeps it through a sync.
		IgnoreReplicas, RespectIgnored bool
		// Interval is how often Flux corrects drift; 0 is never.
		Interval time.Duration
		// Force is each tool's own option of that name.
		Force bool
		// SyncOptions are those of an Argo CD application, and AssumeHealthy the kinds whose health check it passes.
		SyncOptions, AssumeHealthy []string
		// ConfirmAfter is how long Argo CD waits until someone confirms a prune; nil is for ever.
		ConfirmAfter *time.Duration
		// Timeout bounds each wait of Helm's for a hook; 0 is none. Test runs its tests after a release.
		Timeout time.Duration
		Test    bool
		// PruneAllowlist replaces the kinds that kubectl prunes. With "*" it prunes any kind in any namespace.
		PruneAllowlist []string
	}
)

// StatusPatch holds what a patch writes into a status. Fields that it leaves alone are nil.
type StatusPatch struct {
	// Of a binding.
	ObservedAffinityName        *string
	SchedulerObservedGeneration *int32
	LastScheduledTime           *time.Time
	AggregatedStatus            *[]HealthReport
	// Of a Cluster.
	Conditions *[]Condition
	// Of a workload.
	ObservedGeneration *int32
	Replicas           *int32
	UpdatedReplicas    *int32
	ReadyReplicas      *int32
	AvailableReplicas  *int32
}

// HealthReport is an entry of aggregatedStatus as a user writes it.
type HealthReport struct {
	Cluster string `json:"clusterName"`
	Applied bool   `json:"applied"`
	Health  string `json:"health"`
}

// LoadPoint is a demand, in thousandths of a unit, at an offset from its step.
// With Ramp it is approached in a straight line from the value before.
type LoadPoint struct {
	Offset time.Duration
	Value  int64
	Ramp   bool
}

func (Lose) action()          {}
func (Recover) action()       {}
func (Reconnect) action()     {}
func (Impair) action()        {}
func (AddTaint) action()      {}
func (RemoveTaint) action()   {}
func (SetCondition) action()  {}
func (Join) action()          {}
func (Resize) action()        {}
func (Patch) action()         {}
func (Delete) action()        {}
func (Scale) action()         {}
func (Rebalance) action()     {}
func (Crash) action()         {}
func (Load) action()          {}
func (MetricsOutage) action() {}
func (Restart) action()       {}
func (EditInMember) action()  {}
func (Apply) action()         {}
