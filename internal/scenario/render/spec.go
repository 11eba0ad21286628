package render

import (
	"encoding/json"
	"slices"
)

// Spec is a source as a scenario writes it. One of the first four fields is set. Its paths start at the Renderer's base.
type Spec struct {
	Kustomize string   `json:"kustomize,omitempty"`
	Helm      string   `json:"helm,omitempty"`
	ArgoCD    []string `json:"argocd,omitempty"`
	Flux      []string `json:"flux,omitempty"`

	// With Repo, Helm is a chart's name there.
	Repo        string          `json:"repo,omitempty"`
	Version     string          `json:"version,omitempty"`
	Values      []string        `json:"values,omitempty"`
	Set         json.RawMessage `json:"set,omitempty"`
	Release     string          `json:"release,omitempty"`
	Namespace   string          `json:"namespace,omitempty"`
	KubeVersion string          `json:"kubeVersion,omitempty"`
	APIVersions []string        `json:"apiVersions,omitempty"`

	Destination []string          `json:"destination,omitempty"`
	Substitute  map[string]string `json:"substitute,omitempty"`
	Root        string            `json:"root,omitempty"`
	Repos       map[string]string `json:"repos,omitempty"`
}

// Paths lists the files and folders that are to be rendered. A chart of a repository has none.
func (s Spec) Paths() []string {
	paths := slices.Concat(s.ArgoCD, s.Flux, []string{s.Kustomize})
	if !s.remoteChart() {
		paths = append(paths, s.Helm)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func (s Spec) remoteChart() bool { return s.Helm != "" && (s.Repo != "" || hasScheme(s.Helm)) }

// WithPaths returns the spec with every path in it changed.
func (s Spec) WithPaths(change func(string) string) Spec {
	one := func(path string) string {
		if path == "" {
			return ""
		}
		return change(path)
	}
	all := func(paths []string) (changed []string) {
		for _, path := range paths {
			changed = append(changed, one(path))
		}
		return changed
	}
	if !s.remoteChart() {
		s.Helm = one(s.Helm)
	}
	s.Kustomize = one(s.Kustomize)
	s.Root = one(s.Root)
	s.ArgoCD = all(s.ArgoCD)
	s.Flux = all(s.Flux)
	s.Values = all(s.Values)
	repos := map[string]string{}
	for url, folder := range s.Repos {
		repos[url] = one(folder)
	}
	s.Repos = repos
	return s
}

// JSON writes the spec as an entry of manifests.
func (s Spec) JSON() []byte {
	text, _ := json.Marshal(s) // plain text and collections of it
	return text
}
