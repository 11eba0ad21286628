package object

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
)

// Template is a user's object on the control plane.
type Template struct {
	machinery.Header
	// Spec keeps its pointer while only the count changes, so Replicas is the one to read.
	Spec     *api.Template
	Replicas int32
	UID      string
	Claim    Claim
	Status   TemplateStatus
}

// Claim names the policy that holds a template. The zero Claim is none.
type Claim struct {
	Policy      ID
	Incarnation uint32
}

// Held reports whether there is a claim.
func (c Claim) Held() bool { return c.Incarnation != 0 }

// TemplateStatus is what Karmada makes of the members' reports. It is all that a user's tools can see of them.
type TemplateStatus struct {
	ObservedGeneration int32
	Counters
	// Desired is a DaemonSet's desiredNumberScheduled.
	Desired int32
	Phase   Phase
	// StartTime is the earliest of a Job's copies.
	StartTime sim.Time
	// Scripted is all that a script for AggregateStatus gave; nil without one.
	Scripted *api.Status
}

// Phase is what a status says beside its counts: a Pod's or claim's phase, a Job's conditions, a load balancer's address.
type Phase uint8

// The phases. Of a Pod's, the later in this list prevails over the members.
const (
	NoPhase Phase = iota
	PhaseSucceeded
	PhaseRunning
	PhasePending
	// PhaseBackOff is a running Pod whose container waits to be restarted.
	PhaseBackOff
	PhaseFailed
	// PhaseReady is a claim that is Bound, a Service or Ingress with an address, or a custom kind whose copies are all Healthy.
	PhaseReady
)

// Ended reports whether a Job or Pod has run to its end.
func (p Phase) Ended() bool { return p == PhaseSucceeded || p == PhaseFailed }

// Counters are a workload's pods as its status reports them.
type Counters struct {
	Replicas, Updated, Ready, Available int32
}

// Stored is an object of which the model changes nothing but the header.
type Stored[S comparable] struct {
	machinery.Header
	Spec    S
	Created sim.Time
}

// The kinds that are stored as the user wrote them.
//
//nolint:revive // a comment on each would only repeat its name
type (
	Policy                 = Stored[*api.PropagationPolicy]
	OverridePolicy         = Stored[*api.OverridePolicy]
	TaintPolicy            = Stored[*api.ClusterTaintPolicy]
	Rebalancer             = Stored[*api.WorkloadRebalancer]
	FederatedHPA           = Stored[*api.FederatedHPA]
	CronFederatedHPA       = Stored[*api.CronFederatedHPA]
	FederatedResourceQuota = Stored[*api.FederatedResourceQuota]
	Application            = Stored[*api.Application]
	Customization          = Stored[*api.ResourceInterpreterCustomization]
)

// Cluster is the control plane's record of a member. Its taints' times are made by Wall.
// The header says whether it is terminating; the embedded field of that name is not kept up.
type Cluster struct {
	machinery.Header
	apiCluster
	// Established is set for a member that joined before the run, and so has long had the cluster controller's finalizer.
	Established bool
}

// apiCluster lies one level deeper than the header, so that the header's fields win.
type apiCluster struct{ api.Cluster }

// NewCluster makes the record of a member.
func NewCluster(id ID, cluster *api.Cluster) *Cluster {
	return &Cluster{Header: machinery.Header{ID: id, Finalizer: true}, apiCluster: apiCluster{*cluster}}
}

// The taints that follow the Ready condition.
const (
	NotReadyTaint    = "cluster.karmada.io/not-ready"
	UnreachableTaint = "cluster.karmada.io/unreachable"
)

// Condition returns the status of a condition; empty if the cluster lacks it.
func (c *Cluster) Condition(kind string) string {
	for i := range c.Status.Conditions {
		if condition := &c.Status.Conditions[i]; condition.Type == kind {
			return condition.Status
		}
	}
	return ""
}

// SetCondition gives a clone a new list of conditions that has this one.
func (c *Cluster) SetCondition(condition api.Condition) {
	conditions := append(make([]api.Condition, 0, len(c.Status.Conditions)+1), condition)
	for _, other := range c.Status.Conditions {
		if other.Type != condition.Type {
			conditions = append(conditions, other)
		}
	}
	c.Status.Conditions = conditions
}

// Ready reports whether the cluster exists and its Ready condition is True.
func (c *Cluster) Ready() bool { return c != nil && c.Condition("Ready") == "True" }

// Wall writes a time on the virtual clock as a timestamp.
func Wall(t sim.Time) time.Time { return time.Unix(0, int64(t)).UTC() }

// TimeOf undoes Wall.
func TimeOf(t time.Time) sim.Time { return sim.Time(t.UnixNano()) }

// Clone implements machinery.Object.
func (t *Template) Clone() *Template { clone := *t; return &clone }

// Clone implements machinery.Object.
func (s *Stored[S]) Clone() *Stored[S] { clone := *s; return &clone }

// Clone implements machinery.Object.
func (c *Cluster) Clone() *Cluster { clone := *c; return &clone }

// SameValue compares two optional values.
func SameValue[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }
