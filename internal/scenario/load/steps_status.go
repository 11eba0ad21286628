package load

import (
	"fmt"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// statusField is a field of a status that a patch can set. A null leaves it at its zero value.
type statusField struct {
	key  string
	read func(*statusReader, *yaml.Node)
}

var (
	bindingStatusFields = []statusField{
		{"schedulerObservingAffinityName", func(r *statusReader, node *yaml.Node) {
			r.patch.ObservedAffinityName = new(string)
			r.DecodeAs(r.path, node, r.patch.ObservedAffinityName)
		}},
		{"lastScheduledTime", func(r *statusReader, node *yaml.Node) {
			r.patch.LastScheduledTime = new(time.Time)
			r.DecodeAs(r.path, node, r.patch.LastScheduledTime)
		}},
		{"schedulerObservedGeneration", func(r *statusReader, node *yaml.Node) { r.patch.SchedulerObservedGeneration = r.count(node) }},
		{"aggregatedStatus", (*statusReader).aggregatedStatus},
	}
	clusterStatusFields  = []statusField{{"conditions", (*statusReader).conditions}}
	workloadStatusFields = []statusField{
		{"observedGeneration", func(r *statusReader, node *yaml.Node) { r.patch.ObservedGeneration = r.count(node) }},
		{"replicas", func(r *statusReader, node *yaml.Node) { r.patch.Replicas = r.count(node) }},
		{"updatedReplicas", func(r *statusReader, node *yaml.Node) { r.patch.UpdatedReplicas = r.count(node) }},
		{"readyReplicas", func(r *statusReader, node *yaml.Node) { r.patch.ReadyReplicas = r.count(node) }},
		{"availableReplicas", func(r *statusReader, node *yaml.Node) { r.patch.AvailableReplicas = r.count(node) }},
	}
)

// warnOfStatus is for a patch of an object itself.
func (c *compiler) warnOfStatus(merge g.Value, cure string) {
	for key, value := range merge.Entries() {
		if key == "status" {
			c.warn(value.Position(), warn.IgnoredField, "the API server ignores the status in this patch; "+cure)
		}
	}
}

func (c *compiler) patchStatusStep(v g.Value) []describedAction {
	merge := v.Get("merge")
	var status g.Value
	for key, value := range merge.Entries() {
		if key == "status" {
			status = value
		} else {
			c.warn(value.Position(), warn.IgnoredField, "the API server ignores "+key+" in a patch of the status; move it to a patch without subresource")
		}
	}
	if !status.IsMapping() {
		if merge.Present() {
			c.refuse(merge, "this patch of the status sets no field of it", "write it like {status: {schedulerObservingAffinityName: primary}}")
		}
		return nil
	}
	byKind := map[string]*api.StatusPatch{}
	return mapped(c.pickObjects(v.Get("object"), anyObjects), func(ref api.Ref) describedAction {
		if byKind[ref.Kind] == nil {
			byKind[ref.Kind] = c.statusPatch(ref, status)
		}
		return describedAction{api.Patch{Object: ref, Merge: []byte("{}"), Status: byKind[ref.Kind]}, "the status of " + objectWords(ref) + " is patched"}
	})
}

func (c *compiler) statusFieldsOf(ref api.Ref) []statusField {
	switch {
	case ref.Kind == "ResourceBinding" || ref.Kind == "ClusterResourceBinding":
		return bindingStatusFields
	case ref.Kind == "Cluster":
		return clusterStatusFields
	case HasPods(c.names.byRef[ref]):
		return workloadStatusFields
	}
	return nil
}

func (c *compiler) statusPatch(ref api.Ref, status g.Value) *api.StatusPatch {
	fields := c.statusFieldsOf(ref)
	keys := mapped(fields, func(f statusField) string { return f.key })
	cure := "remove the step"
	if len(keys) > 0 {
		cure = "a patch can set " + words.List(keys, namesSpelledOut)
	}
	r := statusReader{Decoder: source.Decoder{File: status.Position().File, Lenient: true}, clusters: c.memberNames()}
	for key, value := range source.Entries(status.Node()) {
		r.path = "status." + key.Value
		if i := slices.Index(keys, key.Value); i >= 0 {
			fields[i].read(&r, value)
		} else {
			c.warn(status.Position(), warn.NotModelled, fmt.Sprintf("a %s's %s is not modelled, so patching it changes nothing; %s", ref.Kind, r.path, cure))
		}
	}
	for _, problem := range r.Problems {
		c.refuse(status, problem.Cause, problem.Cure)
	}
	return &r.patch
}

type statusReader struct {
	source.Decoder
	clusters []string
	// path is that of the field in hand.
	path  string
	patch api.StatusPatch
}

func (r *statusReader) count(node *yaml.Node) *int32 {
	var count int32
	r.DecodeAs(r.path, node, &count)
	if count < 0 {
		r.Fail(node, r.path+" is negative", "write 0 or more")
	}
	return &count
}

func (r *statusReader) aggregatedStatus(node *yaml.Node) {
	r.patch.AggregatedStatus = new([]api.HealthReport)
	r.DecodeAs(r.path, node, r.patch.AggregatedStatus)
	for _, report := range *r.patch.AggregatedStatus {
		if !slices.Contains(r.clusters, report.Cluster) {
			r.Fail(node, r.path+": no cluster is named "+source.Quote(report.Cluster), source.Suggest(report.Cluster, r.clusters))
		}
		if !slices.Contains([]string{"", "Healthy", "Unhealthy", "Unknown"}, report.Health) {
			r.Fail(node, r.path+": "+source.Quote(report.Health)+" is no health", "write Healthy, Unhealthy or Unknown")
		}
	}
}

func (r *statusReader) conditions(node *yaml.Node) {
	var given []struct {
		Type   string `json:"type"`
		Status string `json:"status"`
		Reason string `json:"reason"`
	}
	r.DecodeAs(r.path, node, &given)
	var conditions []api.Condition
	for _, condition := range given {
		if condition.Type == "" || !slices.Contains([]string{"True", "False", "Unknown"}, condition.Status) {
			r.Fail(node, r.path+": a condition lacks its type or status", `write it like {type: Ready, status: "False"}`)
		}
		conditions = append(conditions, api.Condition(condition))
	}
	r.patch.Conditions = &conditions
}
