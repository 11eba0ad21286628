package starter

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// withoutSecrets keeps of a Secret only what selects it and the keys that overrides may name.
func withoutSecrets(object *yaml.Node) *yaml.Node {
	if source.Text(object, "kind") != "Secret" {
		return withoutPassedSecrets(source.With(object, nil, "metadata", "managedFields"))
	}
	kept := source.Mapping()
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"type"}, {"metadata", "name"}, {"metadata", "namespace"}, {"metadata", "uid"}, {"metadata", "labels"}} {
		kept = source.With(kept, source.Field(object, path...), path...)
	}
	for _, section := range []string{"data", "stringData"} {
		for key := range source.Entries(source.Field(object, section)) {
			kept = source.With(kept, source.String(""), "data", key.Value)
		}
	}
	return kept
}

// withoutPassedSecrets leaves out what an override policy or a chart may put into a Secret.
func withoutPassedSecrets(object *yaml.Node) *yaml.Node {
	selectors := source.Items(source.Field(object, "spec", "resourceSelectors"))
	selectsSecrets := len(selectors) == 0 || slices.ContainsFunc(selectors, func(s *yaml.Node) bool { return source.Text(s, "kind") == "Secret" })
	kept := object
	switch kind := source.Text(object, "kind"); {
	case strings.HasSuffix(kind, "OverridePolicy") && selectsSecrets:
		kept = withoutData(object, false, false)
	case slices.Contains([]string{"Application", "ApplicationSet", "HelmRelease", "Kustomization"}, kind):
		kept = load.WithoutSecretValues(object)
	}
	if kept == object {
		return object
	}
	return source.With(kept, nil, "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
}

// withoutData empties the text under value in each overrider whose path leads into a Secret's data.
func withoutData(node *yaml.Node, intoData, inValue bool) *yaml.Node {
	if node.Kind == yaml.ScalarNode && inValue {
		return source.String("")
	}
	for _, key := range []string{"path", "fieldPath"} {
		section, _, _ := strings.Cut(strings.TrimPrefix(source.Text(node, key), "/"), "/")
		intoData = intoData || section == "data" || section == "stringData"
	}
	kept := source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return withoutData(item, intoData, inValue) })
	for key, value := range source.Entries(node) {
		kept = source.With(kept, withoutData(value, intoData, inValue || intoData && key.Value == "value"), key.Value)
	}
	return kept
}
