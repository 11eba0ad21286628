package manifest

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// objectReference is how Karmada's kinds name a workload.
type objectReference struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

func (r *objectReader) rebalancer() api.Object {
	var spec struct {
		Workloads []struct {
			objectReference
			Namespace string `json:"namespace"`
		} `json:"workloads"`
		TTL *int32 `json:"ttlSecondsAfterFinished"`
	}
	if !r.decodeSpec(&spec) {
		return nil
	}
	r.require("spec.workloads", spec.Workloads != nil)
	r.meta.Content = hash(&spec)
	result := &api.WorkloadRebalancer{Meta: r.meta}
	if r.exported {
		r.DecodeAs("status.finishTime", source.Field(r.root, "status", "finishTime"), &result.Finished)
	}
	if spec.TTL != nil {
		result.TTLSecondsAfterFinished = new(max(*spec.TTL, 0))
	}
	for i, w := range spec.Workloads {
		path := item("spec.workloads", i)
		r.require(path+".apiVersion", w.APIVersion != "")
		r.require(path+".kind", w.Kind != "")
		r.require(path+".name", w.Name != "")
		if w.Namespace == "" && namespaceOf(w.APIVersion, w.Kind, "") != "" {
			r.warn(warn.MatchesNothing, path, "a rebalancer takes a workload with no namespace for a cluster-scoped one, and will not find it; add the namespace")
		}
		result.Workloads = append(result.Workloads, api.Ref{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name})
	}
	return result
}

func (r *objectReader) application() api.Object {
	if r.karmada.Proposals.RelatedApplications == api.Off {
		r.warn(warn.ProposalOff, "kind", "no release of Karmada has the kind Application, so it moves nothing and only says whose time apart to measure; "+
			"set karmada.proposals.relatedApplications to try the proposal")
	}
	var spec struct {
		Related []string `json:"relatedApplications"`
	}
	if !source.IsNull(source.Field(r.root, "spec")) && !r.decodeSpec(&spec) {
		return nil
	}
	for i, name := range spec.Related {
		r.require(item("spec.relatedApplications", i), name != "")
	}
	spec.Related = source.Distinct(spec.Related)
	r.meta.Content = hash(&spec)
	return &api.Application{Meta: r.meta, RelatedApplications: spec.Related}
}
