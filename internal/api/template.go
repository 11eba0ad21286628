package api

import "time"

// Class says which controller runs an object in a member.
type Class uint8

// The classes. A custom kind takes the class that it behaves like.
const (
	// Plain objects have no pods.
	Plain Class = iota
	Deployment
	ReplicaSet
	StatefulSet
	DaemonSet
	Job
	Pod
	// Operated objects have an operator that runs the pods of each of their Components, and restarts all on a change.
	Operated
	// CronJob objects have no replicas, and start Jobs by the clock.
	CronJob
)

// HealthRule says when Karmada calls a copy Healthy.
type HealthRule uint8

// The health rules.
const (
	// NoHealthRule is Healthy once the object is seen, and rules out application failover.
	NoHealthRule HealthRule = iota
	// HealthyWhenRolledOut needs the generation observed and all pods updated and available.
	HealthyWhenRolledOut
	// HealthyWhenAvailable needs the generation observed and as many available pods as wanted.
	HealthyWhenAvailable
	// HealthyWhenStarted needs the operator to have seen the object, and no pod to have crashed.
	HealthyWhenStarted
	// HealthyAlways is a rule that is met from the start, as for a Service without a load balancer.
	HealthyAlways
	// HealthyWhenProvisioned needs one start-up time to have passed. With pods, all must have been
	// available once, and those of the first component must still be.
	HealthyWhenProvisioned
	// HealthyWhenPlaced needs every pod to have a node, and none to have crashed.
	HealthyWhenPlaced
	// HealthyUnlessStarting is met once all pods are available, and also when they crash.
	HealthyUnlessStarting
	// HealthyWithinBudget needs as many Ready pods as a PodDisruptionBudget wants, which is none until its controller has counted.
	HealthyWithinBudget
)

// Template is any object that Karmada can propagate, with what its interpreter reads from it.
type Template struct {
	Meta
	Class  Class
	Health HealthRule
	// Replicas is the object's own count: spec.replicas, a Job's parallelism, 1 for a Pod, the sum over Components.
	Replicas int32
	// ReplicasStated is false when the manifest leaves the count to its default, so that applying it keeps the live one.
	ReplicasStated bool
	// Counted is true when Karmada reads Replicas into the binding, and Revised when it also writes each cluster's share back.
	Counted, Revised bool
	// Aggregated is true when Karmada writes a status on the template, from those of its copies.
	Aggregated bool
	// LoadBalancer is true for an Ingress and a Service of that type, whose status is an address.
	LoadBalancer bool
	// PodSelector is a Service's spec.selector.
	PodSelector map[string]string
	// Requirements is what Karmada reads for one replica; nil if the pods ask for nothing.
	Requirements *Requirements
	// Components are the pod sets of an Operated object. Karmada reads them only if ComponentsRead.
	Components     []Component
	ComponentsRead bool
	// Pod is nil for Plain and Operated objects.
	Pod     *PodTemplate
	Rollout Rollout
	Job     JobSpec
	// Cron is set for a CronJob.
	Cron *CronJobSpec
	// Dependencies are what propagateDeps takes along.
	Dependencies []Ref
	// Mentions has the same in the order in which Karmada meets them, if it watches only the first of each kind and does not sort them.
	Mentions []Ref
	// ReplicasFault says why Karmada's bundled script cannot read the replicas; empty if it can.
	ReplicasFault string
	// DependenciesFault says why Karmada cannot list them; empty if it can.
	DependenciesFault string
	// Described is set if the scenario's word stands for an interpreter. A customization of the kind then takes
	// the place of all that Health, Counted, Revised and Dependencies say of Karmada.
	Described bool
	// Provisioning has the start-up of a Plain object that is HealthyWhenProvisioned.
	Provisioning *PodTemplate
	// Autoscaler is set for a HorizontalPodAutoscaler, which acts inside each member that it reaches.
	Autoscaler *AutoscalerSpec
	// Quota and LimitRange are set for those kinds, which act inside each member that they reach.
	Quota      *ResourceQuota
	LimitRange *LimitRange
	// Priority, GlobalDefault and NeverPreempts are the value and the settings of a PriorityClass.
	Priority                     int32
	GlobalDefault, NeverPreempts bool
	// ClaimTemplates is true of a StatefulSet whose pods get volumes of their own.
	ClaimTemplates bool
	// Budget is set for a PodDisruptionBudget.
	Budget *DisruptionBudget
	// ClaimedBy is the policy that its annotations name; zero if none. Only an export has one, and what Editor.Override is given.
	ClaimedBy Ref
	// Progress is set for an exported workload. Of its fields only Outcome and Behind are, as the counts are sums.
	Progress *ExportedProgress
	// Verdict is set for the result of overrides that a member does not take as it is.
	Verdict *Verdict
}

// ExportedProgress is how far a workload had come when it was exported.
type ExportedProgress struct {
	// Outdated counts those of the Pods that are not of the newest revision.
	Pods, Outdated int32
	// Succeeded and Failed count a Job's pods that have ended. Outcome is Complete or Failed once a Job or Pod has.
	Succeeded, Failed int32
	Outcome           string
	// Behind says that some copy is older than the template.
	Behind bool
}

// Verdict is what a member's API server finds wrong with an overridden template.
type Verdict struct {
	// Refusal is why it takes no such object. Of the template, only the labels are then the overridden ones.
	Refusal string
	// Dropped tells of an unknown field, which it leaves out.
	Dropped string
	// Renamed says that the overrides give it another name or namespace, which the model does not follow.
	Renamed bool
	// Position is that of the last overriders.
	Position Position
}

// Component is one pod set of a workload that has several.
type Component struct {
	Name     string
	Replicas int32
	// Requirements is nil if the pods ask for nothing.
	Requirements *Requirements
	// Pod is nil in a binding.
	Pod *PodTemplate
}

// PodTemplate is what a member needs to run a pod.
type PodTemplate struct {
	// Revision is a hash of the template's text. A change of it is a rollout.
	Revision   uint64
	Needs      Requirements
	Containers []Container
	Resources  PodResources
	// Sidecars are the init containers that keep running.
	Sidecars  []Container
	Namespace string
	// Labels include those that the pods' controller adds to all of them.
	Labels map[string]string
	// Rules is nil if it has none.
	Rules      *PodRules
	References PodReferences
	// A member sets Priority and NeverPreempts from the class in Resources when it admits the pod.
	Priority      int32
	NeverPreempts bool
	// Startup replaces the cluster's start-up time if it is not nil.
	Startup    *Distribution
	NeverReady bool
	// RestartPolicy may be empty, which stands for Always.
	RestartPolicy string
	// RunTime is how long a Job's pod works, once Ready, until it succeeds; 0 is for ever.
	RunTime time.Duration
}

// Container is one container's name, image and requests. A request of 0 is none.
type Container struct {
	Name, Image      string
	MilliCPU, Memory int64
}

// Rollout says how pods are replaced. It is already defaulted for the class.
type Rollout struct {
	// Strategy is RollingUpdate, Recreate or OnDelete.
	Strategy                 string
	MaxSurge, MaxUnavailable Portion
	MinReady                 time.Duration
	Paused                   bool
	// Parallel and Partition belong to a StatefulSet.
	Parallel  bool
	Partition int32
}

// Portion is a number of pods or a percentage of them.
type Portion struct {
	Value   int32
	Percent bool
}

// JobSpec is what a Job has beside its parallelism.
type JobSpec struct {
	// Completions is 0 when it is not set.
	Completions    int32
	BackoffLimit   int32
	ManualSelector bool
	Suspended      bool
	Indexed        bool
	// ZeroCompletions is set if it asks for none, and so is complete at once.
	ZeroCompletions bool
	// TimeToLive is nil for a Job that stays when it has finished.
	TimeToLive *time.Duration
}

// CronJobSpec says when a CronJob starts which Job.
type CronJobSpec struct {
	Schedule CronSchedule
	// Timetable is the schedule as written, with its zone.
	Timetable string
	// ConcurrencyPolicy is Allow, Forbid or Replace.
	ConcurrencyPolicy string
	Suspended         bool
	// StartingDeadline is nil if a Job may start however late.
	StartingDeadline *time.Duration
	Parallelism      int32
	Job              JobSpec
}

// HasController reports whether anything in a member writes the object's status.
func (t *Template) HasController() bool {
	return t.Class != Plain || t.Health != NoHealthRule && t.Health != HealthyAlways
}
