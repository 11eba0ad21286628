package object

import (
	"errors"
	"maps"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Manifest is an object as it is sent to one member.
type Manifest struct {
	// Spec is the template after overrides. Copies share it whatever their counts, so read Replicas and Completions, not its own.
	Spec *api.Template
	// State holds the labels of state preservation; nil for none.
	State                 *string
	Replicas, Completions int32
	// TemplateGeneration is an annotation, and Claim a label.
	TemplateGeneration int32
	Claim              Claim
	// Mark is for a hook to write, and comes back in the copy's status. It is 0 in every release.
	Mark int32
}

// ConditionStatus is the status of a condition that may be absent.
type ConditionStatus uint8

// The statuses.
const (
	ConditionAbsent ConditionStatus = iota
	ConditionTrue
	ConditionFalse
)

// ConditionOf is Yes or No.
func ConditionOf(holds bool) ConditionStatus {
	if holds {
		return ConditionTrue
	}
	return ConditionFalse
}

// Health is what Karmada makes of a copy.
type Health uint8

// The states of health.
const (
	Unknown Health = iota
	Healthy
	Unhealthy
)

// Fact is the health as an event has it.
func (h Health) Fact() trace.Fact {
	return [...]trace.Fact{Unknown: trace.HealthUnknown, Healthy: trace.Healthy, Unhealthy: trace.Unhealthy}[h]
}

// ManifestStatus is what the work status controller has seen of a copy. The zero value is none.
type ManifestStatus struct {
	Health Health
	// Phase is reported of Jobs and Pods, and Desired of DaemonSets.
	Phase   Phase
	Desired int32
	// StartTime is as in Copy; 0 until the Job has begun.
	StartTime sim.Time
	// Reflected is the status as a document. It is kept only where a script or statePreservation may read it.
	Reflected *api.Status
	Counters
	Generation, ObservedGeneration int32
	TemplateGeneration, Mark       int32
}

// ErrClusterGone refuses a Work whose execution namespace is missing or being deleted.
var ErrClusterGone = errors.New("the cluster is not registered, or is being removed")

// Work is one manifest on its way to one member.
type Work struct {
	machinery.Header
	Suspended, Preserve, Overwrite bool
	Manifest
	// Binding is the incarnation of the binding that it belongs to.
	Binding uint32
	WorkStatus
}

// WorkStatus is a Work's two conditions, and the status of its one manifest.
type WorkStatus struct {
	Dispatching, Applied ConditionStatus
	ManifestStatus       ManifestStatus
}

// Copy is the object that a template has become in one member.
// A writer of its spec raises its generation as Kubernetes would.
type Copy struct {
	machinery.Header
	// Managed is false for an object that Karmada did not make, or has let go of.
	Managed bool
	// Expires is set for a Job that has the time to live of its Spec. Karmada strips that from all that it writes.
	Expires bool
	// StartTime is a Job's, rounded up to a second. It is 0 in releases to which it makes no difference.
	StartTime sim.Time
	Manifest
	Status CopyStatus
}

// With returns a clone with another manifest, and the generation that the member's API server would give it.
func (c *Copy) With(manifest Manifest, managed bool) *Copy {
	updated := c.Clone()
	updated.Manifest, updated.Managed = manifest, managed
	updated.Expires = false
	annotated := c.TemplateGeneration != manifest.TemplateGeneration || c.Claim != manifest.Claim || c.Managed != managed
	if c.Replicas != manifest.Replicas || c.Completions != manifest.Completions ||
		RaisesGeneration(c.Spec, manifest.Spec) || annotated && manifest.Spec.Kind == "Deployment" {
		updated.Generation++
	}
	return updated
}

// RaisesGeneration reports whether replacing one text by the other counts as a change of spec.
func RaisesGeneration(old, updated *api.Template) bool {
	return old != updated && (old.Content != updated.Content ||
		updated.Kind == "Deployment" && !maps.Equal(old.Annotations, updated.Annotations))
}

// CopyStatus is what the member's controllers write.
type CopyStatus struct {
	ObservedGeneration int32
	Counters
	// Desired is the number of pods that its spec asks for; for a DaemonSet, the eligible nodes.
	Desired int32
	// Crashed is set while pods that should be running have crashed, and Finished once a Job or Pod has ended.
	Crashed, Finished bool
	// Up is set once what a health rule waits for beside the counters has come, such as an address or a node.
	Up bool
}

// Clone implements machinery.Object.
func (w *Work) Clone() *Work { clone := *w; return &clone }

// Clone implements machinery.Object.
func (c *Copy) Clone() *Copy { clone := *c; return &clone }
