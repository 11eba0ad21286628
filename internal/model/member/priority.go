package member

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// systemPriorities has the classes that every cluster has.
var systemPriorities = map[string]int32{"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}

// priorities is what a member knows of the priorities of its pods.
type priorities struct {
	// defaultClasses lists the templates that have been a global default here.
	defaultClasses []object.ID
	// lowest is at most 0, and prioritised says that some pod has had a priority other than 0.
	lowest      int32
	prioritised bool
	// unknownClass is the last class that a pod has named and whose value the scenario does not give.
	unknownClass string
}

// prioritisedTemplate is the key under which the pods that get one priority share their template.
type prioritisedTemplate struct {
	template      *api.PodTemplate
	priority      int32
	neverPreempts bool
}

func priorityClassOf(pod *api.PodTemplate) api.Ref {
	return api.Ref{Kind: "PriorityClass", Name: pod.Resources.PriorityClassName}
}

// withPriority returns the template with the priority that its class has now. The pods keep that, whatever becomes of the class.
// Upstream: admitPod
func (c *Cluster) withPriority(pod *api.PodTemplate) *api.PodTemplate {
	if pod.Resources.PriorityClassName == "" && pod.Priority == 0 && len(c.defaultClasses) == 0 {
		return pod
	}
	key := prioritisedTemplate{pod, pod.Priority, pod.NeverPreempts}
	if class := c.classOf(pod); class != nil {
		key.priority, key.neverPreempts = class.Priority, class.NeverPreempts
	} else if value, builtIn := systemPriorities[pod.Resources.PriorityClassName]; builtIn {
		key.priority = value
	} else if pod.Resources.PriorityClassName != "" && pod.Priority == 0 {
		c.unknownClass = pod.Resources.PriorityClassName
	}
	c.lowest, c.prioritised = min(c.lowest, key.priority), c.prioritised || key.priority != 0
	if key.priority == pod.Priority && key.neverPreempts == pod.NeverPreempts {
		return pod
	}
	if c.admitted[key] == nil {
		admitted := *pod
		admitted.Priority, admitted.NeverPreempts = key.priority, key.neverPreempts
		c.admitted[key] = &admitted
	}
	return c.admitted[key]
}

// Upstream: getDefaultPriorityClass
func (c *Cluster) classOf(pod *api.PodTemplate) (class *api.Template) {
	if pod.Resources.PriorityClassName != "" {
		return c.find(priorityClassOf(pod))
	}
	for _, template := range c.defaultClasses {
		if spec := c.specOf(template); spec != nil && spec.GlobalDefault && (class == nil || spec.Priority < class.Priority) {
			class = spec
		}
	}
	return class
}

// warnOfUnknownClass is for when pods are left Pending, since until then priorities change nothing.
func (c *Cluster) warnOfUnknownClass() {
	if c.unknownClass != "" {
		c.series.Warn(warn.PriorityUnknown, fmt.Sprintf(
			"pods are Pending in %s, where the value of the PriorityClass %s is not known and counts as 0, so the wrong ones may run; "+
				"add the class to the manifests, with a policy that propagates it", c.member.Cluster.Name, c.unknownClass))
		c.unknownClass = ""
	}
}

// pendingPriority is the highest among the copy's pods without a node.
func (w *workload) pendingPriority() int32 {
	highest := int32(math.MinInt32)
	for i := range w.pods {
		if w.pods[i].phase == pending {
			highest = max(highest, w.pods[i].template.Priority)
		}
	}
	return highest
}

// Upstream: PrioritySort.Less
func (c *Cluster) sortByPriority(copies []object.ID) {
	slices.SortStableFunc(copies, func(a, b object.ID) int {
		return cmp.Compare(c.workloads.at(b).pendingPriority(), c.workloads.at(a).pendingPriority())
	})
}

// yieldTo lets Pending pods of a higher priority go first, if room has been made that they have not yet been offered.
func (v *copyState) yieldTo(priority int32) {
	if !v.retrying || !v.prioritised {
		return
	}
	var ahead []object.ID
	for _, id := range v.waiting {
		if w := v.workloads.at(id); id != v.id && !w.isParked() && w.hint() == nil && w.pendingPriority() > priority {
			ahead = append(ahead, id)
		}
	}
	v.sortByPriority(ahead)
	cause := v.Cause()
	for _, id := range ahead {
		other := v.open(id)
		other.bindPending()
		other.close()
		v.SetCause(cause)
	}
}
