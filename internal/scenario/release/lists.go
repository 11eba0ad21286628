package release

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
)

// The names that the flags "controllers" and "plugins" take.
var (
	controllerNames = []string{
		"agentcsrapproving", "applicationFailover", "binding", "bindingStatus", "certRotation", "cluster", "clusterStatus",
		"clustertaintpolicy", "cronFederatedHorizontalPodAutoscaler", "deploymentReplicasSyncer", "endpointSlice",
		"endpointsliceCollect", "endpointsliceDispatch", "execution", "federatedHorizontalPodAutoscaler",
		"federatedResourceQuotaEnforcement", "federatedResourceQuotaStatus", "federatedResourceQuotaSync", "gracefulEviction",
		"hpaScaleTargetMarker", "multiclusterservice", "namespace", "remedy", "serviceExport", "serviceImport", "unifiedAuth",
		"workStatus", "workloadRebalancer",
	}
	offByDefault = []string{"certRotation", "deploymentReplicasSyncer", "hpaScaleTargetMarker"}
	pluginNames  = []string{
		"APIEnablement", "ClusterAffinity", "ClusterEviction", "ClusterLocality", "SpreadConstraint", "TaintToleration",
		"WorkloadAffinity", "WorkloadAntiAffinity",
	}
)

func parseSwitches(what, value string, valid []string) ([]string, error) {
	entries := api.SplitList(value)
	for _, entry := range entries {
		if name := strings.TrimPrefix(entry, "-"); entry != "*" && !slices.Contains(valid, name) {
			return nil, unknown(what, name, valid)
		}
	}
	return entries, nil
}

// parseControllers returns the controllers that are off. The first mention of a name decides.
func parseControllers(value string) (map[string]bool, error) {
	entries, err := parseSwitches("controller", value, controllerNames)
	disabled := map[string]bool{}
	for _, name := range controllerNames {
		on := slices.Contains(entries, "*") && !slices.Contains(offByDefault, name)
		if i := slices.IndexFunc(entries, func(entry string) bool { return strings.TrimPrefix(entry, "-") == name }); i >= 0 {
			on = entries[i] == name
		}
		if !on {
			disabled[name] = true
		}
	}
	return disabled, err
}

// parsePlugins returns the plugins that are off. The last mention of a name decides.
func parsePlugins(value string) (map[string]bool, error) {
	entries, err := parseSwitches("scheduler plugin", value, pluginNames)
	disabled := map[string]bool{}
	for _, name := range pluginNames {
		on := slices.Contains(entries, "*")
		for _, entry := range entries {
			if strings.TrimPrefix(entry, "-") == name {
				on = entry == name
			}
		}
		if !on {
			disabled[name] = true
		}
	}
	return disabled, err
}

func setSkippedNamespaces(k *api.Karmada, _ component, value string) error {
	return setSkips(&k.Manager, value, k.Manager.SkippedAPIs)
}

func setSkippedAPIs(k *api.Karmada, _ component, value string) error {
	return setSkips(&k.Manager, k.Manager.SkippedNamespaces, value)
}

func setSkips(manager *api.ControllerFlags, namespaces, apis string) error {
	var patterns []*regexp.Regexp
	for _, entry := range api.SplitList(namespaces) {
		pattern, err := regexp.Compile("^" + entry + "$")
		if err != nil {
			return fmt.Errorf("%q is not a regular expression; write one such as kube-.*", entry)
		}
		patterns = append(patterns, pattern)
	}
	skipped, err := parseSkippedAPIs(apis)
	if err != nil {
		return err
	}
	manager.SkippedNamespaces, manager.SkippedAPIs = namespaces, apis
	manager.Skips = func(object *api.Meta) bool {
		return isKarmadas(object) || slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(object.Namespace) }) ||
			slices.ContainsFunc(skipped, func(s skippedAPI) bool { return s.covers(object) })
	}
	return nil
}

// isKarmadas reports whether an object is in one of Karmada's own namespaces, or claimed by a controller other than the detector.
func isKarmadas(object *api.Meta) bool {
	return object.Namespace == "karmada-system" || object.Namespace == "karmada-cluster" ||
		strings.HasPrefix(object.Namespace, "karmada-es-") || object.Labels["resourcetemplate.karmada.io/claimed-by"] != ""
}

// skippedAPI is a group, one version of it, or some kinds of that version.
type skippedAPI struct {
	group, version string
	kinds          []string
}

func (s skippedAPI) covers(object *api.Meta) bool {
	group, version, named := strings.Cut(object.APIVersion, "/")
	if !named {
		group, version = "", group
	}
	return group == s.group && (s.version == "" || version == s.version) && (s.kinds == nil || slices.Contains(s.kinds, object.Kind))
}

func parseSkippedAPIs(value string) ([]skippedAPI, error) {
	if value == "" {
		return nil, nil
	}
	var skipped []skippedAPI
	for entry := range strings.SplitSeq(value, ";") {
		switch parts := strings.Split(entry, "/"); {
		case len(parts) == 1:
			skipped = append(skipped, skippedAPI{group: entry})
		case len(parts) == 2 && strings.HasPrefix(entry, "v1"):
			skipped = append(skipped, skippedAPI{"", "v1", strings.Split(parts[1], ",")})
		case len(parts) == 2:
			skipped = append(skipped, skippedAPI{group: parts[0], version: parts[1]})
		case len(parts) == 3:
			skipped = append(skipped, skippedAPI{parts[0], parts[1], strings.Split(parts[2], ",")})
		default:
			return nil, fmt.Errorf("%q has too many parts; write GROUP, GROUP/VERSION or GROUP/VERSION/KIND,KIND with semicolons between", entry)
		}
	}
	return skipped, nil
}
