package manifest

import (
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// countIn reads a number of pods from a status. A custom kind may use the name for anything.
func countIn(status *yaml.Node, key string) int32 {
	count, _ := source.Int(source.Field(status, key))
	return int32(min(max(count, 0), MaxReplicas))
}

// progressOf reads the status of one of Kubernetes' workloads: a template's own, or a copy's as its binding has it.
func progressOf(apiVersion, kind string, status *yaml.Node) (p api.ExportedProgress) {
	// A real status leaves out a count of 0, but one written by hand leaves out what it does not care about.
	rolled := func(all, updated string) {
		p.Pods = countIn(status, all)
		if source.Field(status, updated) != nil || source.Field(status, "observedGeneration") != nil {
			p.Outdated = max(p.Pods-countIn(status, updated), 0)
		}
	}
	switch apiVersion + " " + kind {
	case "apps/v1 Deployment", "apps/v1 StatefulSet":
		rolled("replicas", "updatedReplicas")
	case "apps/v1 DaemonSet":
		rolled("currentNumberScheduled", "updatedNumberScheduled")
	case "apps/v1 ReplicaSet":
		p.Pods = countIn(status, "replicas")
	case "batch/v1 Job":
		p.Succeeded, p.Failed = countIn(status, "succeeded"), countIn(status, "failed")
		for _, c := range source.Items(status, "conditions") {
			if kind := source.Text(c, "type"); source.Text(c, "status") == "True" && (kind == "Complete" || kind == "Failed") {
				p.Outcome = kind
			}
		}
	case "v1 Pod":
		p.Outcome = map[string]string{"Succeeded": "Complete", "Failed": "Failed"}[source.Text(status, "phase")]
	}
	return p
}

// ownProgress is what an exported template's status says of all its copies together.
func (r *objectReader) ownProgress() *api.ExportedProgress {
	status := source.Field(r.root, "status")
	observed, reported := source.Int(source.Field(status, "observedGeneration"))
	generation, _ := source.Int(source.Field(r.root, "metadata", "generation"))
	return &api.ExportedProgress{Outcome: progressOf(r.meta.APIVersion, r.meta.Kind, status).Outcome, Behind: reported && observed < generation}
}
