package eviction

import (
	"fmt"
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
	if entry == nil || entry.Reflected == nil {
		return "", fmt.Errorf("statePreservation needs a status from %s, and there is none", e.ClusterName(cluster))
	}
	// Only a customization holds a kind to the status that it borrows.
	known := entry.Reflected.Fidelity == api.Whole || entry.Reflected.Fidelity == api.Borrowed && e.Customized[b.Source.API()]
	labels := make([]string, len(preservation.Rules))
	for i, rule := range preservation.Rules {
		value, err := e.Scripts.Find(entry.Reflected, rule.JSONPath)
		if err != nil && known {
			return "", fmt.Errorf("statePreservation finds nothing at %s in the status from %s", rule.JSONPath, e.ClusterName(cluster))
		} else if err != nil {
			value = rule.JSONPath
			e.Warn(warn.StateAssumed, fmt.Sprintf(
				"%s: the model knows only part of its status, and takes statePreservation's %s to find a value; if it finds none, "+
					"Karmada does not evict. Check the path against the binding's aggregatedStatus, or describe the status under kinds",
				b.Source.Ref, rule.JSONPath))
		}
		labels[i] = rule.AliasLabelName + "=" + value
	}
	return strings.Join(labels, ","), nil
}
