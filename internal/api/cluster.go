package api

import (
	"slices"
	"strings"
	"time"
)

// Cluster is the control plane's record of a member.
type Cluster struct {
	Meta
	Spec        ClusterSpec
	Status      ClusterStatus
	Terminating bool
}

// ClusterSpec is the part of a Cluster's spec that bears on outcomes.
type ClusterSpec struct {
	Pull     bool
	Provider string
	Region   string
	Zones    []string
	Taints   []Taint
	// ResourceModels holds the grades in ascending order.
	ResourceModels []Grade
}

// Grade is one step of a resource model. Its upper bounds are the next grade's lower ones.
type Grade struct {
	Grade int
	// Min lists the resources that the model names, in its order: CPU in millicores, others in whole units.
	Min []Quantity
}

// ClusterStatus is what the status controller has collected.
type ClusterStatus struct {
	Conditions []Condition
	// APIs lists what the member serves. It counts only when APIsKnown; otherwise the member serves everything.
	APIs      []API
	APIsKnown bool
	Summary   *ResourceSummary
	// Undiscovered is what the last discovery failed to list, whether the member serves it or not; nil if it was complete.
	Undiscovered *Undiscovered
}

// Undiscovered is all of a member's APIs, or some of them.
type Undiscovered struct {
	All bool
	// APIs are groups, such as apps, or their versions, such as apps/v1. The core group is v1.
	APIs []string
}

// Covers reports whether an API version is among them.
func (u *Undiscovered) Covers(apiVersion string) bool {
	group, _, _ := strings.Cut(apiVersion, "/")
	return u != nil && (u.All || slices.Contains(u.APIs, apiVersion) || slices.Contains(u.APIs, group))
}

// CompleteAPIEnablements is the condition that says whether a cluster's list of APIs is whole.
const CompleteAPIEnablements = "CompleteAPIEnablements"

// API is one kind at one version.
type API struct {
	APIVersion, Kind string
}

// Condition is a status condition. Status is True, False or Unknown.
// Reason counts only in that a new one is a change, which wakes the taint policy controller.
type Condition struct {
	Type, Status, Reason string
}

// ResourceSummary is a cluster's capacity and use.
type ResourceSummary struct {
	Allocatable, Allocated, Allocating Resources
	// Modelings counts the nodes in each grade.
	Modelings []GradeCount
}

// GradeCount is the number of nodes whose free resources reach a grade and no higher one.
type GradeCount struct {
	Grade, Count int
}

// Member is a member cluster as it really is, with the Cluster object that registers it.
type Member struct {
	Cluster *Cluster
	Pools   []NodePool
	Timing  MemberTiming
	// Unjoined members are not registered at time zero; a Join step registers them.
	Unjoined bool
	// Exported members take Cluster.Status as their state at time zero. What the summary
	// shows in use beyond the pods of the scenario's own workloads is other people's.
	Exported bool
}

// NodePool is a number of equal nodes.
type NodePool struct {
	Name  string
	Count int
	// Capacity and Used are per node. Used is taken by pods that the scenario does not describe.
	Capacity, Used Resources
	Labels         map[string]string
	Taints         []Taint
	// MaxCount is how far the pool grows for pods that find no node, and NodeStartup how long they then wait.
	MaxCount    int
	NodeStartup time.Duration
}

// ClusterRef is the Ref of a Cluster.
func ClusterRef(name string) Ref { return Ref{Kind: "Cluster", Name: name} }
