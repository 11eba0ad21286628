package manifest

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// component reads a set of pods whose template lies under the key "template" of holder.
func (r *objectReader) component(name, path string, holder *yaml.Node, replicas int32) api.Component {
	pod, requirements := r.pod(path+".template", source.Field(holder, "template"), false)
	return api.Component{Name: name, Replicas: replicas, Requirements: requirements, Pod: pod}
}

// largestComponent is the single requirement that Karmada reports for a kind with several: the first
// component's, with the most CPU and the most memory of any.
func largestComponent(components []api.Component) *api.Requirements {
	var largest api.Requirements
	for i, c := range components {
		own := valueOr(c.Requirements, api.Requirements{})
		if i == 0 {
			largest = own
		}
		largest.Request.MilliCPU = max(largest.Request.MilliCPU, own.Request.MilliCPU)
		largest.Request.Memory = max(largest.Request.Memory, own.Request.Memory)
	}
	return orNothing(largest)
}

// roleComponents reads Kubeflow's training jobs, which map roles to pod sets.
func roleComponents(key string, defaultWorkers int32) func(*objectReader) []api.Component {
	return func(r *objectReader) []api.Component {
		var components []api.Component
		for role, holder := range source.Entries(source.Field(r.root, "spec", key)) {
			name, path, otherwise := strings.ToLower(role.Value), "spec."+key+"."+role.Value, int32(1)
			if name == "worker" {
				otherwise = defaultWorkers
			}
			components = append(components, r.component(name, path, holder, r.countAt(holder, path, otherwise, "replicas")))
		}
		// By name, so that the order does not change when a patch rewrites the document.
		slices.SortFunc(components, func(a, b api.Component) int { return strings.Compare(a.Name, b.Name) })
		return components
	}
}

// volcanoComponents sizes a task by its minAvailable, which is all that Karmada reads of it.
func (r *objectReader) volcanoComponents() []api.Component {
	var components []api.Component
	for i, task := range source.Items(r.root, "spec", "tasks") {
		path := item("spec.tasks", i)
		least := r.countAt(task, path, 1, "minAvailable")
		if r.countAt(task, path, least, "replicas") != least {
			r.warn(warn.ApproximatedKind, path, "Karmada sizes a Volcano task by minAvailable and so does the model, which leaves out its other pods; set minAvailable to replicas")
		}
		components = append(components, r.component(cmp.Or(source.Text(task, "name"), fmt.Sprint("task-", i)), path, task, least))
	}
	return components
}

func rayComponents(keys ...string) func(*objectReader) []api.Component {
	return func(r *objectReader) []api.Component {
		var components []api.Component
		cluster, path := source.Field(r.root, keys...), strings.Join(keys, ".")
		if head := source.Field(cluster, "headGroupSpec"); head != nil {
			components = append(components, r.component("ray-head", path+".headGroupSpec", head, 1))
		}
		for i, group := range source.Items(cluster, "workerGroupSpecs") {
			name, path := cmp.Or(source.Text(group, "groupName"), fmt.Sprint("worker-", i+1)), item(path+".workerGroupSpecs", i)
			components = append(components, r.component(name, path, group, r.countAt(group, path, 0, "replicas")))
		}
		return components
	}
}

// resizeRayService gives the head one replica and shares the rest in proportion, to the nearest pod, or evenly
// among groups that are all empty. The last group has what is left.
func resizeRayService(root *yaml.Node, replicas int32) *yaml.Node {
	path := []string{"spec", "rayClusterConfig", "workerGroupSpecs"}
	groups := source.Items(root, path...)
	sizes, total := make([]int64, len(groups)), int64(0)
	for i, group := range groups {
		sizes[i], _ = source.Int(source.Field(group, "replicas"))
		total += sizes[i]
	}
	workers := int64(max(replicas-1, 0))
	left := workers
	return source.With(root, source.WithItems(source.Field(root, path...), func(i int, group *yaml.Node) *yaml.Node {
		share := left
		if i < len(groups)-1 && total > 0 {
			share = (2*workers*sizes[i] + total) / (2 * total)
		} else if i < len(groups)-1 {
			share = (workers + int64(len(groups)-1-i)) / int64(len(groups))
		}
		left -= share
		return source.With(group, source.Number(max(share, 0)), "replicas")
	}), path...)
}

// describedComponent is for operators that describe pods in their own words. Any change of the spec restarts them.
func (r *objectReader) describedComponent(name string, replicas int32, claim *yaml.Node, request amounts) api.Component {
	var spec podSpec
	r.decodePart("spec", claim, &spec)
	needs := api.Requirements{Request: request.request(), NodeSelector: spec.NodeSelector, NodeAffinity: spec.Affinity.Node.Required.terms(), Tolerations: spec.Tolerations}
	pod := &api.PodTemplate{
		Revision: hashNode(source.Field(r.root, "spec")), Needs: needs,
		Containers: []api.Container{{Name: name, Image: source.Text(r.root, "spec", "image"), MilliCPU: request["cpu"], Memory: request["memory"]}},
	}
	r.applyPodSettings(pod)
	return api.Component{Name: name, Replicas: replicas, Requirements: orNothing(needs), Pod: pod}
}

func (r *objectReader) flinkComponents() []api.Component {
	spec := source.Field(r.root, "spec")
	taskManagers := int32(1)
	slots, _ := strconv.ParseInt(source.Text(spec, "flinkConfiguration", "taskmanager.numberOfTaskSlots"), 10, 32)
	if parallelism := int64(r.countAt(spec, "spec", 0, "job", "parallelism")); parallelism > 0 && slots > 0 {
		taskManagers = int32((parallelism + slots - 1) / slots)
	}
	// Karmada passes on the node selector and the tolerations, but not the affinity.
	claim := source.With(source.Field(spec, "podTemplate", "spec"), nil, "affinity")
	manager := func(key string, otherwise int32) api.Component {
		var given struct {
			CPU    quantity   `json:"cpu"`
			Memory *yaml.Node `json:"memory"`
		}
		path := "spec." + key + ".resource"
		r.decodePart(path, source.Field(spec, key, "resource"), &given)
		// Karmada reads the memory as a Kubernetes quantity, to which Flink's usual 2048m is 2 bytes.
		var seen quantity
		readable := new(source.Decoder).Decode(given.Memory, &seen)
		c := r.describedComponent(strings.ToLower(key), r.countAt(spec, "spec", otherwise, key, "replicas"), claim,
			amounts{"cpu": given.CPU.thousandths, "memory": seen.whole})
		if actual, isJava := javaBytes(source.Text(given.Memory)); isJava && float64(seen.whole) < actual/2 {
			c.Pod.Needs.Request.Memory, c.Pod.Containers[0].Memory = int64(actual), int64(actual)
			r.warn(warn.IgnoredField, path+".memory", "Karmada reads Flink's memory as a Kubernetes quantity, in which m is a thousandth and g is no unit, "+
				"so it schedules as if the pods needed none; write it like 2048Mi")
		} else if !readable {
			r.DecodeAs(path+".memory", given.Memory, &seen)
		}
		return c
	}
	return []api.Component{manager("jobManager", 1), manager("taskManager", taskManagers)}
}

// requireFlinkFields finds the field without which the older script for GetReplicas fails.
func (r *objectReader) requireFlinkFields(t *api.Template) {
	if r.release.FlinkFieldsOptional || t.ComponentsRead {
		return
	}
	required := []string{"spec.jobManager.resource.cpu", "spec.taskManager.resource.cpu"}
	if source.Field(r.root, "spec", "taskManager", "replicas") == nil {
		required = append(required, "spec.job", "spec.flinkConfiguration")
	}
	for _, path := range required {
		if source.Field(r.root, strings.Split(path, ".")...) == nil {
			t.ReplicasFault = "the bundled script for GetReplicas fails without " + path + ", so its binding is neither made nor updated"
			return
		}
	}
}

var javaSize = regexp.MustCompile(`^(\d{1,12}\.?\d*) ?([kmgtp]?)b?$`)

func javaBytes(text string) (float64, bool) {
	parts := javaSize.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return 0, false
	}
	size, err := strconv.ParseFloat(parts[1], 64)
	if parts[2] != "" {
		size *= math.Pow(1024, float64(1+strings.Index("kmgtp", parts[2])))
	}
	return size, err == nil && size < 1<<60
}

func (r *objectReader) sparkComponents() []api.Component {
	spec := source.Field(r.root, "spec")
	overheadFactor := 0.4
	if language := strings.ToLower(source.Text(spec, "type")); language == "java" || language == "scala" {
		overheadFactor = 0.1
	}
	if given, err := strconv.ParseFloat(source.Text(spec, "memoryOverheadFactor"), 64); err == nil && given >= 0 && given <= 4 {
		overheadFactor = given
	}
	executors := r.countAt(spec, "spec", 1, "executor", "instances")
	if dynamic, _ := source.Bool(source.Field(spec, "dynamicAllocation", "enabled")); dynamic {
		executors = max(executors, r.countAt(spec, "spec", 1, "dynamicAllocation", "initialExecutors"), r.countAt(spec, "spec", 1, "dynamicAllocation", "minExecutors"))
	}
	role := func(name string, replicas int32) api.Component {
		holder, path := source.Field(spec, name), "spec."+name
		size := func(key string, otherwise float64) float64 {
			text := source.Text(holder, key)
			if text == "" {
				return otherwise
			}
			bytes, ok := javaBytes(text)
			if !ok {
				r.fail(path+"."+key, source.Quote(text)+" is not a Java memory size", "write it like 512m or 2g")
			}
			return bytes
		}
		const leastOverhead = 384 << 20
		heap := size("memory", 1<<30)
		request := amounts{
			"cpu":    1000 * int64(r.countAt(holder, path, 1, "cores")),
			"memory": int64(math.Ceil(heap + size("memoryOverhead", max(float64(heap*overheadFactor), leastOverhead)))),
		}
		if gpu := source.Text(holder, "gpu", "name"); gpu != "" {
			request[gpu] = int64(r.countAt(holder, path, 0, "gpu", "quantity"))
		}
		return r.describedComponent(name, replicas, holder, request)
	}
	return []api.Component{role("driver", 1), role("executor", executors)}
}
