package manifest

import (
	"cmp"
	"math"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// liveDocument returns an object as the control plane holds it now: its document, with its
// defaults where a patch could tell, and with whatever the model has changed since.
func (r *Reader) liveDocument(live api.Object) *yaml.Node {
	m := live.Metadata()
	root := storedDocument(m)
	apiVersion := m.APIVersion
	switch live := live.(type) {
	case *api.Template:
		root = r.withReplicas(root, live)
	case *api.PropagationPolicy:
		root = source.With(root, asNode(&live.Spec), "spec")
		if f := live.Spec.Failover; f != nil && f.Application != nil {
			root = source.With(root, source.String(string(r.spelling(f.Application.PurgeMode))), "spec", "failover", "application", "purgeMode")
		}
	case *api.FederatedHPA:
		root = source.With(root, source.Number(int64(live.Spec.MinReplicas)), "spec", "minReplicas")
		root = source.With(root, source.Number(int64(live.Spec.MaxReplicas)), "spec", "maxReplicas")
	case *api.Cluster:
		root, apiVersion = source.With(root, clusterSpecNode(&live.Spec), "spec"), clusterAPI
	case *api.ResourceBinding:
		root, apiVersion = source.With(nil, asNode(controlsOf(&live.Spec)), "spec"), bindingAPI
	}
	root = source.With(root, source.String(cmp.Or(m.APIVersion, apiVersion)), "apiVersion")
	root = source.With(root, source.String(m.Kind), "kind")
	return source.With(root, metadataNode(m), "metadata")
}

// storedDocument is an object's document with the defaults of Kubernetes' API server.
func storedDocument(m *api.Meta) *yaml.Node {
	return schemaOf(m).Stored("", source.FromJSON(documentOf(m).text), nil)
}

func asNode(value any) *yaml.Node { return source.FromJSON(encode(value)) }

func (r *Reader) withReplicas(root *yaml.Node, t *api.Template) *yaml.Node {
	switch in := r.interpreterOf(&t.Meta); {
	case in == nil:
	case in.resize != nil:
		return in.resize(root, t.Replicas)
	case in.replicas != nil && (t.ReplicasStated || t.Replicas != 1):
		root = source.With(root, source.Number(int64(t.Replicas)), in.replicas...)
	}
	if t.APIVersion == "batch/v1" && t.Job.Completions > 0 {
		root = source.With(root, source.Number(int64(t.Job.Completions)), "spec", "completions")
	}
	return root
}

func clusterSpecNode(spec *api.ClusterSpec) *yaml.Node {
	type span struct {
		Name string `json:"name"`
		Min  string `json:"min"`
		Max  string `json:"max"`
	}
	type model struct {
		Grade  int    `json:"grade"`
		Ranges []span `json:"ranges"`
	}
	spell := func(q api.Quantity) string {
		if q.Name == "cpu" {
			return strconv.FormatInt(q.Value, 10) + "m"
		}
		return strconv.FormatInt(q.Value, 10)
	}
	models := make([]model, len(spec.ResourceModels))
	for i, grade := range spec.ResourceModels {
		models[i].Grade = grade.Grade
		for j, least := range grade.Min {
			most := strconv.FormatInt(math.MaxInt64, 10)
			if i+1 < len(models) && j < len(spec.ResourceModels[i+1].Min) {
				most = spell(spec.ResourceModels[i+1].Min[j])
			}
			models[i].Ranges = append(models[i].Ranges, span{least.Name, spell(least), most})
		}
	}
	mode := "Push"
	if spec.Pull {
		mode = "Pull"
	}
	return asNode(map[string]any{
		"syncMode": mode, "provider": spec.Provider, "region": spec.Region, "zones": spec.Zones, "taints": spec.Taints, "resourceModels": models,
	})
}
