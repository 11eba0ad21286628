package manifest

import (
	"cmp"
	"math"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

type autoscalerSpec struct {
	Target      objectReference `json:"scaleTargetRef"`
	MinReplicas *int32          `json:"minReplicas"`
	MaxReplicas int32           `json:"maxReplicas"`
	Metrics     []metricSpec    `json:"metrics"`
	Behavior    *struct {
		ScaleUp   scalingRules `json:"scaleUp"`
		ScaleDown scalingRules `json:"scaleDown"`
	} `json:"behavior"`
}

type scalingRules struct {
	api.ScalingRules
	Tolerance *quantity `json:"tolerance"`
}

type metricSpec struct {
	Type              string        `json:"type"`
	Resource          *metricSource `json:"resource"`
	ContainerResource *metricSource `json:"containerResource"`
	Pods              *metricSource `json:"pods"`
	Object            *metricSource `json:"object"`
	External          *metricSource `json:"external"`
}

// metricSource has the fields of all five sources.
type metricSource struct {
	Name      string          `json:"name"`
	Container string          `json:"container"`
	Described objectReference `json:"describedObject"`
	Metric    struct {
		Name     string     `json:"name"`
		Selector *yaml.Node `json:"selector"`
	} `json:"metric"`
	Target struct {
		Type               string    `json:"type"`
		Value              *quantity `json:"value"`
		AverageValue       *quantity `json:"averageValue"`
		AverageUtilization *int32    `json:"averageUtilization"`
	} `json:"target"`
}

func (r *objectReader) federatedHPA() api.Object {
	var given autoscalerSpec
	if !r.decodeSpec(&given) {
		return nil
	}
	if len(r.Problems) == 0 {
		r.checkAs("list:autoscaling.MetricSpec", "spec.metrics", source.Field(r.root, "spec", "metrics"))
	}
	spec := r.admitAutoscaler(&given)
	r.meta.Content = hash(spec)
	return &api.FederatedHPA{Meta: r.meta, Spec: *spec}
}

func (r *objectReader) memberAutoscaler() *api.AutoscalerSpec {
	var given autoscalerSpec
	if !r.decodePart("spec", source.Field(r.root, "spec"), &given) {
		return nil
	}
	spec := r.admitAutoscaler(&given)
	for i := range spec.Metrics {
		spec.Metrics[i].WithSidecars = true
	}
	return spec
}

func cpuMetric(percent int32) []metricSpec {
	cpu := &metricSource{Name: "cpu"}
	cpu.Target.Type, cpu.Target.AverageUtilization = "Utilization", &percent
	return []metricSpec{{Type: "Resource", Resource: cpu}}
}

func (r *objectReader) scaleTarget(target objectReference) api.Ref {
	r.require("spec.scaleTargetRef.kind", target.Kind != "")
	r.require("spec.scaleTargetRef.name", target.Name != "")
	return api.Ref{Kind: target.Kind, Namespace: r.meta.Namespace, Name: target.Name}
}

func (r *objectReader) admitAutoscaler(given *autoscalerSpec) *api.AutoscalerSpec {
	spec := &api.AutoscalerSpec{Target: r.scaleTarget(given.Target), MinReplicas: valueOr(given.MinReplicas, 1), MaxReplicas: given.MaxReplicas}
	spec.TargetAPIVersion = &given.Target.APIVersion
	r.within("spec.minReplicas", spec.MinReplicas, 1, MaxReplicas)
	if r.require("spec.maxReplicas", spec.MaxReplicas != 0) && spec.MaxReplicas < spec.MinReplicas {
		r.refuse("spec.maxReplicas", "is below minReplicas", "raise it")
	}
	if given.Metrics == nil {
		given.Metrics = cpuMetric(80)
	}
	for i := range given.Metrics {
		if metric, ok := r.metric(item("spec.metrics", i), &given.Metrics[i]); ok {
			spec.Metrics = append(spec.Metrics, metric)
		}
	}
	if b := given.Behavior; b != nil {
		double := api.ScalingPolicy{Type: "Percent", Value: 100, PeriodSeconds: 15}
		b.ScaleUp.StabilizationWindowSeconds = new(valueOr(b.ScaleUp.StabilizationWindowSeconds, 0))
		spec.Behavior = &api.ScalingBehavior{
			ScaleUp:   r.scalingRules("spec.behavior.scaleUp", b.ScaleUp, api.ScalingPolicy{Type: "Pods", Value: 4, PeriodSeconds: 15}, double),
			ScaleDown: r.scalingRules("spec.behavior.scaleDown", b.ScaleDown, double),
		}
	}
	return spec
}

func (r *objectReader) scalingRules(path string, given scalingRules, defaults ...api.ScalingPolicy) api.ScalingRules {
	rules := given.ScalingRules
	if given.Tolerance != nil && r.meta.APIVersion == autoscalingAPI {
		r.warn(warn.IgnoredField, path+".tolerance", "Karmada drops the tolerance of a scaling direction; set the flag horizontal-pod-autoscaler-tolerance instead")
	}
	rules.SelectPolicy = cmp.Or(rules.SelectPolicy, "Max")
	r.oneOf(path+".selectPolicy", rules.SelectPolicy, "Max", "Min", "Disabled")
	r.within(path+".stabilizationWindowSeconds", valueOr(rules.StabilizationWindowSeconds, 0), 0, 3600)
	for i, policy := range rules.Policies {
		path := item(path+".policies", i)
		r.requireOneOf(path+".type", policy.Type, "Pods", "Percent")
		r.within(path+".value", policy.Value, 1, math.MaxInt32)
		r.within(path+".periodSeconds", policy.PeriodSeconds, 1, 1800)
	}
	if rules.Policies == nil {
		rules.Policies = defaults
	}
	return rules
}

func (r *objectReader) metric(path string, given *metricSpec) (api.Metric, bool) {
	valid := []string{"Resource", "ContainerResource", "Pods", "Object", "External"}
	if r.meta.APIVersion == autoscalingAPI {
		valid = valid[:len(valid)-1]
		if given.Type == "External" {
			r.refuse(path+".type", "a FederatedHPA has no External metrics", "use a Pods or Object metric")
			return api.Metric{}, false
		}
	}
	r.requireOneOf(path+".type", given.Type, valid...)
	var from *metricSource
	var fromPath string
	for _, option := range []struct {
		name, key string
		source    *metricSource
	}{
		{"Resource", "resource", given.Resource}, {"ContainerResource", "containerResource", given.ContainerResource},
		{"Pods", "pods", given.Pods}, {"Object", "object", given.Object}, {"External", "external", given.External},
	} {
		if option.name == given.Type {
			from, fromPath = option.source, path+"."+option.key
			r.require(fromPath, from != nil)
		} else if option.source != nil {
			r.refuse(path+"."+option.key, "does not go with the metric's type", "keep one source per metric, and name it in type")
		}
	}
	if from == nil {
		return api.Metric{}, false
	}
	return r.metricFrom(fromPath, given.Type, from), true
}

// metricFrom goes by which target value is set and not by target.type, as the controller does.
func (r *objectReader) metricFrom(path, sort string, from *metricSource) api.Metric {
	metric, target := api.Metric{Source: sort, Name: from.Name, Container: from.Container}, from.Target
	r.requireOneOf(path+".target.type", target.Type, "Utilization", "AverageValue", "Value")
	ofResource := sort == "Resource" || sort == "ContainerResource"
	if ofResource {
		r.require(path+".name", from.Name != "")
		r.require(path+".container", from.Container != "" || sort == "Resource")
	} else {
		metric.Name = from.Metric.Name
		r.require(path+".metric.name", metric.Name != "")
		r.require(path+".describedObject", sort != "Object" || from.Described.Kind != "" && from.Described.Name != "")
	}
	switch {
	case ofResource && target.AverageUtilization != nil && target.AverageValue != nil:
		r.refuse(path+".target", "averageUtilization and averageValue are both set", "keep one of the two")
	case ofResource && target.AverageUtilization != nil:
		metric.Type, metric.Target = "Utilization", int64(*target.AverageUtilization)
	case !ofResource && sort != "Pods" && target.Value != nil && (target.AverageValue == nil || target.Type == "Value"):
		metric.Type, metric.Target = "Value", target.Value.thousandths
	case target.AverageValue != nil:
		metric.Type, metric.Target = "AverageValue", target.AverageValue.thousandths
	}
	if metric.Target <= 0 {
		r.fail(path+".target", "needs a value above 0", "set averageValue, or averageUtilization for a resource, or value for an Object")
	}
	// To the model both are one figure that does not depend on the pods.
	if sort == "External" {
		metric.Source = "Object"
	}
	return metric
}
