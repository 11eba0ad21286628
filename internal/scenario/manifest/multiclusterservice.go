package manifest

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// MultiClusterService is one of the type CrossCluster. It is no object of the model, and only routes a scenario's traffic.
type MultiClusterService struct {
	// Service is the one of the same name.
	Service api.Ref
	// Providers is empty for all clusters.
	Providers []string
}

func (r *objectReader) multiClusterService() *MultiClusterService {
	if r.meta.Kind != "MultiClusterService" || r.meta.APIVersion != networkingAPI ||
		!slices.ContainsFunc(source.Items(r.root, "spec", "types"), func(node *yaml.Node) bool { return node.Value == "CrossCluster" }) {
		return nil
	}
	read := &MultiClusterService{Service: api.Ref{Kind: "Service", Namespace: r.meta.Namespace, Name: r.meta.Name}}
	for _, provider := range source.Items(r.root, "spec", "providerClusters") {
		read.Providers = append(read.Providers, source.Text(provider, "name"))
	}
	return read
}
