package manifest

import (
	"cmp"
	"slices"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

type clusterSpec struct {
	SyncMode string          `json:"syncMode"`
	Provider string          `json:"provider"`
	Region   string          `json:"region"`
	Zone     string          `json:"zone"`
	Zones    []string        `json:"zones"`
	Taints   []api.Taint     `json:"taints"`
	Models   []resourceModel `json:"resourceModels"`

	ID                 *yaml.Node      `json:"id"`
	APIEndpoint        *yaml.Node      `json:"apiEndpoint"`
	SecretRef          secretReference `json:"secretRef"`
	ImpersonatorSecret secretReference `json:"impersonatorSecretRef"`
	SkipVerification   *yaml.Node      `json:"insecureSkipTLSVerification"`
	ProxyURL           *yaml.Node      `json:"proxyURL"`
	ProxyHeader        *yaml.Node      `json:"proxyHeader"`
}

type secretReference struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type resourceModel struct {
	Grade  int `json:"grade"`
	Ranges []struct {
		Name string   `json:"name"`
		Min  quantity `json:"min"`
		Max  quantity `json:"max"`
	} `json:"ranges"`
}

type condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
	Reason string `json:"reason"`
}

// DefaultResourceModels returns the grades that a Cluster gets when it is created without any.
func DefaultResourceModels() []api.Grade {
	cores := []int64{0, 1, 2, 4, 8, 16, 32, 64, 128}
	gibibytes := []int64{0, 4, 16, 32, 64, 128, 256, 512, 1024}
	grades := make([]api.Grade, len(cores))
	for i := range grades {
		grades[i] = api.Grade{Grade: i, Min: []api.Quantity{{Name: "cpu", Value: cores[i] * 1000}, {Name: "memory", Value: gibibytes[i] << 30}}}
	}
	return grades
}

// LongestClusterName is Karmada's limit.
const LongestClusterName = 48

// IsClusterName reports whether Karmada lets a cluster have this name.
func IsClusterName(name string) bool {
	return len(name) <= LongestClusterName && len(validation.IsDNS1123Label(name)) == 0
}

func (r *objectReader) cluster() api.Object {
	var given clusterSpec
	if !r.decodeSpec(&given) {
		return nil
	}
	if !IsClusterName(r.meta.Name) {
		r.refuseText("metadata.name", r.meta.Name, "cluster name", "use at most 48 lower-case letters, digits and -")
	}
	r.requireOneOf("spec.syncMode", given.SyncMode, "Push", "Pull")
	r.checkClusterTaints(given.Taints)
	spec := api.ClusterSpec{
		Pull: given.SyncMode == "Pull", Provider: given.Provider, Region: given.Region,
		Zones: given.Zones, Taints: given.Taints, ResourceModels: r.grades(given.Models),
	}
	if spec.Zones == nil && given.Zone != "" {
		spec.Zones = []string{given.Zone}
	}
	// Only creation gives the default, so a patch can take the models away.
	if spec.ResourceModels == nil && !r.exported && !r.update && r.karmada.Gates.CustomizedClusterResourceModeling {
		spec.ResourceModels = DefaultResourceModels()
	}
	r.meta.Content = hash(&spec)
	return &api.Cluster{
		Meta: r.meta, Spec: spec, Status: r.clusterStatus(),
		Terminating: source.Text(r.root, "metadata", "deletionTimestamp") != "",
	}
}

func (r *objectReader) grades(models []resourceModel) []api.Grade {
	const path = "spec.resourceModels"
	slices.SortStableFunc(models, func(a, b resourceModel) int { return cmp.Compare(a.Grade, b.Grade) })
	var grades []api.Grade
	for i, model := range models {
		grade := api.Grade{Grade: model.Grade}
		if model.Grade < 0 || i > 0 && model.Grade == models[i-1].Grade || len(model.Ranges) != len(models[0].Ranges) {
			r.fail(path, "the grades must be distinct, not negative, and name the same resources", "list each grade once, with the same ranges")
			return nil
		}
		for j, span := range model.Ranges {
			// The server stretches the first and the last grade to cover every amount.
			if i == 0 {
				span.Min = quantity{}
			} else if below := models[i-1].Ranges[j]; below.Name != span.Name || below.Max != span.Min {
				r.refuse(path, "the ranges of "+source.Quote(span.Name)+" leave a gap or overlap", "make each min the max of the grade before, with resources in the same order")
			}
			if i < len(models)-1 && span.Max.of(span.Name) <= span.Min.of(span.Name) {
				r.refuse(path, "a range of "+source.Quote(span.Name)+" is empty", "make its max larger than its min")
			}
			grade.Min = append(grade.Min, api.Quantity{Name: span.Name, Value: span.Min.of(span.Name)})
		}
		grades = append(grades, grade)
	}
	return grades
}

func (r *objectReader) clusterStatus() api.ClusterStatus {
	var given struct {
		Conditions []condition `json:"conditions"`
		APIs       []struct {
			GroupVersion string `json:"groupVersion"`
			Resources    []struct {
				Kind string `json:"kind"`
			} `json:"resources"`
		} `json:"apiEnablements"`
		Summary *struct {
			Allocatable resourceList `json:"allocatable"`
			Allocated   resourceList `json:"allocated"`
			Allocating  resourceList `json:"allocating"`
			Modelings   []struct {
				Grade int   `json:"grade"`
				Count int32 `json:"count"`
			} `json:"allocatableModelings"`
		} `json:"resourceSummary"`
	}
	r.decodePart("status", source.Field(r.root, "status"), &given)
	// A member that has never answered serves nothing, but a Cluster written by hand serves everything.
	status := api.ClusterStatus{APIsKnown: given.APIs != nil || r.exported}
	for _, c := range given.Conditions {
		status.Conditions = append(status.Conditions, api.Condition(c))
	}
	for _, group := range given.APIs {
		for _, served := range group.Resources {
			status.APIs = append(status.APIs, api.API{APIVersion: group.GroupVersion, Kind: served.Kind})
		}
	}
	if s := given.Summary; s != nil {
		status.Summary = &api.ResourceSummary{Allocatable: s.Allocatable.Resources, Allocated: s.Allocated.Resources, Allocating: s.Allocating.Resources}
		for i, m := range s.Modelings {
			if m.Grade < 0 || m.Count < 0 {
				r.fail(item("status.resourceSummary.allocatableModelings", i), "grade and count cannot be negative", "export the cluster again")
			}
			status.Summary.Modelings = append(status.Summary.Modelings, api.GradeCount{Grade: m.Grade, Count: int(m.Count)})
		}
	}
	return status
}
