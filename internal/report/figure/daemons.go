package figure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// countedKinds have a replica count even while it is 0.
var countedKinds = []string{"Deployment", "StatefulSet", "ReplicaSet", "Job"}

// replicasOf is the template's count. A DaemonSet, or a custom kind like one, has none: it wants a pod on each
// eligible node of its scheduled clusters, and at least one while it is scheduled or has been evicted with nowhere to go.
func replicasOf(w *trace.Workload) (wants []trace.Point[int32]) {
	kind, _, _ := strings.Cut(w.Name, "/")
	counted := slices.Contains(countedKinds, kind) || slices.ContainsFunc(w.Replicas, func(p trace.Point[int32]) bool { return p.Value > 0 })
	if counted || len(w.Serving) == 0 || !slices.ContainsFunc(w.Deployed, func(c trace.Change) bool { return c.Count > 0 }) {
		return w.Replicas
	}
	changes := slices.Concat(w.Scheduled, w.Deployed, w.Evicting)
	slices.SortStableFunc(changes, func(a, b trace.Change) int { return cmp.Compare(a.At, b.At) })
	var scheduled, deployed, evicting series.Cursor
	var total, last int32
	pods, homeless := map[int32]int32{}, false
	for _, change := range changes {
		clusters := scheduled.At(w.Scheduled, change.At)
		total -= pods[change.Cluster]
		pods[change.Cluster] = 0
		if clusters.Has(change.Cluster) {
			pods[change.Cluster] = max(0, deployed.At(w.Deployed, change.At).In(change.Cluster))
		}
		total += pods[change.Cluster]
		homeless = len(clusters) == 0 && (homeless || len(evicting.At(w.Evicting, change.At)) > 0)
		now := total
		if len(clusters) > 0 || homeless {
			now = max(now, 1)
		}
		if now != last {
			wants, last = append(wants, trace.Point[int32]{At: change.At, Value: now}), now
		}
	}
	return wants
}
