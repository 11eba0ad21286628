package render

import (
	"path"
	"regexp"
	"slices"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// ignoreRule is one of Argo CD's ignoreDifferences, or of Flux's like it.
type ignoreRule struct {
	Group                 string   `json:"group"`
	Kind                  string   `json:"kind"`
	Name                  string   `json:"name"`
	Namespace             string   `json:"namespace"`
	JSONPointers          []string `json:"jsonPointers"`
	JQPathExpressions     []string `json:"jqPathExpressions"`
	ManagedFieldsManagers []string `json:"managedFieldsManagers"`
}

var jqReplicas = regexp.MustCompile(`\.spec\.replicas\b`)

func (r *ignoreRule) coversReplicasOf(o Object) bool {
	matches := func(pattern, text string) bool {
		matched, _ := path.Match(pattern, text)
		return matched
	}
	if !matches(r.Group, o.Group()) || !matches(r.Kind, o.Kind()) || r.Name != "" && r.Name != o.Name() || r.Namespace != "" && r.Namespace != o.Ref().Namespace {
		return false
	}
	// A FederatedHPA writes the count as Karmada's controller manager.
	return slices.Contains(r.JSONPointers, "/spec/replicas") || slices.Contains(r.JSONPointers, "/spec") ||
		slices.ContainsFunc(r.JQPathExpressions, jqReplicas.MatchString) || slices.Contains(r.ManagedFieldsManagers, "karmada-controller-manager")
}

// ignoresReplicas decides for the whole app, as an apply has one switch for it.
func (j *job) ignoresReplicas(rules []ignoreRule) bool {
	ignored := false
	var others []string
	for _, o := range j.app.Objects {
		switch {
		case source.Field(o.Node, "spec", "replicas") == nil:
		case slices.ContainsFunc(rules, func(rule ignoreRule) bool { return rule.coversReplicasOf(o) }):
			ignored = true
		default:
			others = append(others, o.Name())
		}
	}
	if ignored && others != nil {
		j.caveat("the replicas of only some workloads are ignored, which is modelled as of all, so those of " +
			FirstFew(others) + " are not put back; give them an app of their own")
	}
	return ignored
}
