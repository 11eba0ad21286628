package manifest

import (
	"cmp"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// bindingControls is the part of a binding's spec that a patch may change. The detector owns the rest.
type bindingControls struct {
	Clusters    []api.TargetCluster `json:"clusters,omitempty"`
	Tasks       []evictionTask      `json:"gracefulEvictionTasks,omitempty"`
	TriggeredAt time.Time           `json:"rescheduleTriggeredAt,omitzero"`
	Suspension  struct {
		api.Suspension
		Scheduling bool `json:"scheduling,omitempty"`
	} `json:"suspension"`
}

type evictionTask struct {
	api.EvictionTask
	Message        string            `json:"message,omitempty"`
	PreservedState map[string]string `json:"preservedLabelState,omitempty"`
	ClustersBefore []string          `json:"clustersBeforeFailover,omitempty"`
}

type bindingSpec struct {
	bindingControls
	Resource struct {
		objectReference
		Namespace       string `json:"namespace"`
		UID             string `json:"uid"`
		ResourceVersion string `json:"resourceVersion"`
	} `json:"resource"`
	Replicas      int32                `json:"replicas"`
	Requirements  *replicaRequirements `json:"replicaRequirements"`
	Components    []bindingComponent   `json:"components"`
	Placement     *api.Placement       `json:"placement"`
	SchedulerName string               `json:"schedulerName"`
	Groups        struct {
		Affinity     string `json:"affinityGroup"`
		AntiAffinity string `json:"antiAffinityGroup"`
	} `json:"workloadAffinityGroups"`

	// The model derives these from the policy again.
	PropagateDeps      *yaml.Node    `json:"propagateDeps"`
	RequiredBy         []requirer    `json:"requiredBy"`
	Failover           *api.Failover `json:"failover"`
	ConflictResolution *yaml.Node    `json:"conflictResolution"`
	Preserve           *yaml.Node    `json:"preserveResourcesOnDeletion"`
	SchedulePriority   struct {
		Priority int32 `json:"priority"`
	} `json:"schedulePriority"`
}

type bindingComponent struct {
	Name         string               `json:"name"`
	Replicas     int32                `json:"replicas"`
	Requirements *replicaRequirements `json:"replicaRequirements"`
}

func (c *bindingComponent) convert() api.Component {
	return api.Component{Name: c.Name, Replicas: c.Replicas, Requirements: c.Requirements.convert()}
}

type requirer struct {
	Namespace string              `json:"namespace"`
	Name      string              `json:"name"`
	Clusters  []api.TargetCluster `json:"clusters"`
}

type replicaRequirements struct {
	Request resourceList `json:"resourceRequest"`
	Claim   struct {
		NodeSelector map[string]string `json:"nodeSelector"`
		Affinity     *nodeSelector     `json:"hardNodeAffinity"`
		Tolerations  []api.Toleration  `json:"tolerations"`
	} `json:"nodeClaim"`
	Namespace         string `json:"namespace"`
	PriorityClassName string `json:"priorityClassName"`
}

func (q *replicaRequirements) convert() *api.Requirements {
	if q == nil {
		return nil
	}
	request := q.Request.Resources
	request.Pods = 0
	return &api.Requirements{
		Request: request, PriorityClassName: q.PriorityClassName,
		NodeSelector: q.Claim.NodeSelector, NodeAffinity: q.Claim.Affinity.terms(), Tolerations: q.Claim.Tolerations,
	}
}

func (r *objectReader) binding() api.Object {
	var given bindingSpec
	if !r.decodeSpec(&given) {
		return nil
	}
	target := given.Resource
	if target.APIVersion == "" || target.Kind == "" || target.Name == "" {
		r.fail("spec.resource", "needs apiVersion, kind and name", "name the template that is bound")
	}
	spec := api.BindingSpec{
		Resource:           api.Ref{Kind: target.Kind, Namespace: cmp.Or(target.Namespace, r.meta.Namespace), Name: target.Name},
		ResourceAPIVersion: target.APIVersion, ResourceUID: target.UID,
		Replicas: r.count("spec.replicas", given.Replicas), Requirements: given.Requirements.convert(),
		Placement: given.Placement, SchedulerName: given.SchedulerName,
		AffinityGroup: given.Groups.Affinity, AntiAffinityGroup: given.Groups.AntiAffinity,
	}
	r.setControls(&spec, &given.bindingControls)
	for i, c := range given.Components {
		r.count(item("spec.components", i)+".replicas", c.Replicas)
		spec.Components = append(spec.Components, c.convert())
	}
	if spec.Placement != nil {
		r.bindingPlacement("spec.placement", spec.Placement)
	}
	r.meta.Content = hash(&spec)
	result := &api.ResourceBinding{Meta: r.meta, Spec: spec, Policy: r.claim, Status: r.bindingStatus(target.objectReference), AppliedPlacement: r.appliedPlacement()}
	r.DecodeAs("metadata.generation", source.Field(r.root, "metadata", "generation"), &result.Generation)
	return result
}

// bindingPlacement takes an export as it stands, since no webhook defaults a binding's placement.
func (r *objectReader) bindingPlacement(path string, placement *api.Placement) {
	if r.exported {
		r.fitPlacement(path, placement)
	} else {
		r.admitPlacement(path, placement)
	}
}

func (r *objectReader) setControls(spec *api.BindingSpec, given *bindingControls) {
	spec.Clusters, spec.RescheduleTriggeredAt = given.Clusters, given.TriggeredAt
	spec.SchedulingSuspended, spec.EvictionTasks = given.Suspension.Scheduling, nil
	listed := map[string]bool{}
	for i, target := range given.Clusters {
		path := item("spec.clusters", i)
		if target.Name == "" || listed[target.Name] {
			r.fail(path+".name", "is missing or repeated", "list each cluster once")
		}
		listed[target.Name] = true
		r.count(path+".replicas", target.Replicas)
	}
	for i, task := range given.Tasks {
		path := item("spec.gracefulEvictionTasks", i)
		task.PurgeMode = currentSpelling(task.PurgeMode)
		r.require(path+".fromCluster", task.FromCluster != "")
		r.oneOf(path+".purgeMode", string(task.PurgeMode), string(api.Directly), string(api.Gracefully), string(api.Never))
		r.count(path+".replicas", task.Replicas)
		spec.EvictionTasks = append(spec.EvictionTasks, task.EvictionTask)
	}
}

func controlsOf(spec *api.BindingSpec) *bindingControls {
	controls := &bindingControls{Clusters: spec.Clusters, TriggeredAt: spec.RescheduleTriggeredAt}
	controls.Suspension.Scheduling = spec.SchedulingSuspended
	for _, task := range spec.EvictionTasks {
		controls.Tasks = append(controls.Tasks, evictionTask{EvictionTask: task})
	}
	return controls
}

func (r *objectReader) appliedPlacement() *api.Placement {
	text := source.Text(r.root, "metadata", "annotations", appliedPlacement)
	if text == "" {
		return nil
	}
	// Its faults are those of spec.placement over again, so only an unreadable one is reported.
	inner := r.newObjectReader(r.File, source.FromJSON([]byte(text)))
	inner.exported, inner.Lenient = r.exported, true
	placement := &api.Placement{}
	if inner.root == nil || !inner.Decode(inner.root, placement) {
		r.fail("metadata.annotations", appliedPlacement+" does not hold a placement in JSON", "remove the annotation")
		return nil
	}
	inner.bindingPlacement("", placement)
	return placement
}

func (r *objectReader) bindingStatus(of objectReference) api.BindingStatus {
	var given struct {
		Generation int64       `json:"schedulerObservedGeneration"`
		Affinity   string      `json:"schedulerObservingAffinityName"`
		Scheduled  time.Time   `json:"lastScheduledTime"`
		Conditions []condition `json:"conditions"`
		Copies     []struct {
			Cluster string     `json:"clusterName"`
			Applied bool       `json:"applied"`
			Health  string     `json:"health"`
			Status  *yaml.Node `json:"status"`
		} `json:"aggregatedStatus"`
	}
	r.decodePart("status", source.Field(r.root, "status"), &given)
	status := api.BindingStatus{SchedulerObservedGeneration: given.Generation, ObservedAffinityName: given.Affinity, LastScheduledTime: given.Scheduled}
	for _, c := range given.Conditions {
		if c.Type == "Scheduled" {
			status.ScheduledReason = c.Reason
		}
	}
	for _, c := range given.Copies {
		status.Copies = append(status.Copies, api.CopyStatus{
			Cluster: c.Cluster, Applied: c.Applied,
			Replicas: countIn(c.Status, "replicas"), ReadyReplicas: countIn(c.Status, "readyReplicas"),
			Progress: progressOf(of.APIVersion, of.Kind, c.Status),
		})
	}
	return status
}
