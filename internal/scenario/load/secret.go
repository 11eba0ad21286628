package load

import (
	"regexp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"gopkg.in/yaml.v3"
)

// withheld stands for a value that is not written out. It is valid base64, so a printed command still runs.
const withheld = "WITHHELD"

var (
	// An entry that is picked by its index or by a glob of kinds may be a Secret as well.
	secretPath = regexp.MustCompile(`(?i)^(manifests\.(secret/|[^./]*[*?[][^./]*/|\d+\.)|timeline\.)(.*\.)?(data|stringData)(\.|$)|^manifests\.secret/.*last-applied`)
	secretKind = regexp.MustCompile(`\bSecret\b`)
	dataKey    = regexp.MustCompile(`\b(data|stringData)["']?\s*:`)

	inOverriders = regexp.MustCompile(`\.(plaintext|fieldOverrider)\.(.*\.)?(value|json|yaml)(\.|$)`)
	intoData     = regexp.MustCompile(`[pP]ath["']?\s*:\s*["']?/(data|stringData)\b`)

	inValues = regexp.MustCompile(`\.(set|substitute|values|valuesObject)(\.|$)`)
	// A chart may put any of its values into a Secret, so those are known only by their names, or by a login in a URL.
	secretName = regexp.MustCompile(`(?i)(password|passwd|passphrase|secret|token|credentials?|(api|access|private|secret|license)[-_]?key)$`)
	login      = regexp.MustCompile(`://[^/@\s]*:[^/@\s]+@`)
)

// Shown is the value of a setting as it may be printed or saved: without what could become a Secret's data.
func (s *Scenario) Shown(setting Setting) string {
	path, text := setting.Path, setting.Value
	value, err := source.Parse("", []byte(text))
	switch {
	case text == "null":
		return text
	case err != nil && (strings.HasPrefix(path, "manifests") || strings.HasPrefix(path, "timeline")), secretPath.MatchString(path), intoData.MatchString(text), inOverriders.MatchString(path) && s.overridesSecrets(path),
		dataKey.MatchString(text) && (secretKind.MatchString(text) || strings.HasSuffix(path, ".merge")):
		return withheld
	case err != nil:
		return text
	}
	kept := withoutSecretValues(value, path, inValues.MatchString(path))
	switch {
	case kept == value:
		return text
	case kept.Kind == yaml.ScalarNode:
		return withheld
	}
	return string(source.JSON(kept))
}

// overridesSecrets reports whether a policy that a path may lead to writes into a Secret's data.
func (s *Scenario) overridesSecrets(path string) bool {
	return strings.HasPrefix(path, "timeline.") || slices.ContainsFunc(s.World.Objects, func(object api.Object) bool {
		policy, ok := object.(*api.OverridePolicy)
		return ok && slices.ContainsFunc(policy.Rules, func(rule api.OverrideRule) bool { return intoData.Match(rule.Overriders.JSON) }) &&
			(len(policy.ResourceSelectors) == 0 || slices.ContainsFunc(policy.ResourceSelectors, func(s api.ResourceSelector) bool { return s.Kind == "Secret" }))
	})
}

// WithoutSecretValues withholds the secrets among the values that a source, an Application or a HelmRelease gives to Helm or Flux.
func WithoutSecretValues(node *yaml.Node) *yaml.Node { return withoutSecretValues(node, "", false) }

func withoutSecretValues(node *yaml.Node, name string, among bool) *yaml.Node {
	if _, isBool := source.Bool(node); isBool || source.IsNull(node) {
		return node
	}
	if node.Kind == yaml.ScalarNode && among {
		// Argo CD has the values as YAML in a text.
		if inner, err := source.Parse("", []byte(node.Value)); name == "values" && err == nil && inner.Kind == yaml.MappingNode {
			if kept := withoutSecretValues(inner, "", true); kept != inner {
				return source.String(string(source.JSON(kept)))
			}
		}
		if node.Value != "" && secretName.MatchString(name) && !strings.HasSuffix(name, "existingSecret") || login.MatchString(node.Value) {
			return source.String(withheld)
		}
	}
	kept := source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return withoutSecretValues(item, name, among) })
	for key, value := range source.Entries(node) {
		name := key.Value
		if name == "value" {
			name = source.Text(node, "name")
		}
		kept = source.With(kept, withoutSecretValues(value, name, among || key.Value == "helm" || inValues.MatchString("."+key.Value)), key.Value)
	}
	return kept
}
