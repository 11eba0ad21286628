package eviction

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// PreserveState evaluates the rules on the old cluster's status, and returns the labels.
// Upstream: BuildPreservedLabelState, FindTargetStatusItemByCluster
func (e Evictor) PreserveState(b *object.Binding, cluster object.ID, preservation *api.StatePreservation) (string, error) {
	if preservation == nil || len(preservation.Rules) == 0 || !e.Karmada.Gates.StatefulFailoverInjection {
		return "", nil
	}
	entry := b.StatusItem(cluster)
	if entry == nil || entry.Health == object.Unknown {
		return "", fmt.Errorf("statePreservation needs a status from %s, and there is none", e.ClusterName(cluster))
	}
	fields, modelled := reflectedStatus(b.Source, &entry.ManifestStatus)
	labels := make([]string, len(preservation.Rules))
	for i, rule := range preservation.Rules {
		name, plain := fieldName(rule.JSONPath)
		value, found := fields[name]
		switch {
		case !strings.Contains(rule.JSONPath, "{"):
			// To a JSONPath, what is outside braces is text.
			labels[i] = rule.AliasLabelName + "=" + rule.JSONPath
		case !modelled || !plain:
			e.Warn(warn.StateAssumed, fmt.Sprintf(
				"%s: the model cannot evaluate statePreservation's %s on its status, and takes it to find a value; "+
					"if it finds none, Karmada does not evict. Check the path against the binding's aggregatedStatus",
				b.Source.Ref, rule.JSONPath))
			labels[i] = rule.AliasLabelName + "=" + rule.JSONPath
		case !found:
			return "", fmt.Errorf("statePreservation finds nothing at %s in the status from %s",
				rule.JSONPath, e.ClusterName(cluster))
		default:
			labels[i] = rule.AliasLabelName + "=" + strconv.Itoa(int(value))
		}
	}
	return strings.Join(labels, ","), nil
}

// fieldName reads a path that is one expression with no text around it, such as { .replicas }.
func fieldName(path string) (name string, plain bool) {
	inner, opened := strings.CutPrefix(path, "{")
	inner, closed := strings.CutSuffix(inner, "}")
	name, dotted := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(inner), "$"), ".")
	return name, opened && closed && dotted && !strings.HasPrefix(name, ".") && !strings.ContainsAny(name, "{}*")
}

// reflectedStatus lists what Karmada keeps of a copy's status. Most counters are left out when they are 0.
// Upstream: reflectDeploymentStatus, reflectStatefulSetStatus
func reflectedStatus(source *api.Template, report *object.ManifestStatus) (fields map[string]int32, modelled bool) {
	if source.APIVersion != "apps/v1" || source.Kind != "Deployment" && source.Kind != "StatefulSet" {
		return nil, false
	}
	fields = map[string]int32{}
	unlessZero := func(name string, value int32) {
		if value > 0 {
			fields[name] = value
		}
	}
	unlessZero("generation", report.Generation)
	unlessZero("resourceTemplateGeneration", report.TemplateGeneration)
	unlessZero("updatedReplicas", report.Updated)
	unlessZero("readyReplicas", report.Ready)
	if source.Kind == "StatefulSet" {
		fields["replicas"], fields["availableReplicas"] = report.Replicas, report.Available
		// Outside a rollout, every pod is of both the current and the updated revision.
		unlessZero("currentReplicas", cmp.Or(report.Replicas-report.Updated, report.Replicas))
		return fields, true
	}
	unlessZero("observedGeneration", report.ObservedGeneration)
	unlessZero("replicas", report.Replicas)
	unlessZero("availableReplicas", report.Available)
	unlessZero("unavailableReplicas", report.Replicas-report.Available)
	return fields, true
}
