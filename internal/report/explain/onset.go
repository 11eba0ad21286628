package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// onset says what began a shortage. The gist leaves out the words of a step, which may name the workload.
func (h *history) onset(shortage figure.Shortage) (text, gist string) {
	from := shortage.From
	h.moveTo(from)
	var failed, emptied, shrunk, other []string
	var step *trace.Event
	had := series.At(series.Listed(h.workload.Deployed), max(from-together, 0))
	for _, c := range h.changes.serving.at(from) {
		step = h.engine.nearestCause(c.event, math.MinInt64, trace.StepPlayed)
		switch cluster := &h.run.Clusters[c.Cluster]; {
		case c.rises():
		case series.ValueAt(cluster.State, from) == trace.Failed:
			failed = append(failed, cluster.Name)
		case !h.deployed.Has(c.Cluster):
			emptied = append(emptied, cluster.Name)
		case h.deployed.In(c.Cluster) < had.In(c.Cluster):
			shrunk = append(shrunk, cluster.Name)
		default:
			other = append(other, cluster.Name)
		}
	}
	purged := slices.ContainsFunc(h.engine.Events(h.index, from-promptly, from), func(e *trace.Event) bool { return e.Fact == trace.PurgeDirectly })
	switch {
	case from == 0 && len(h.scheduled) == 0:
		text = "it began in no cluster, as no policy claimed it or none could place it"
	case from == 0 && len(h.pending) > 0:
		text = "it began with pods Pending in " + words.Placement(h.pending, h.run.Clusters)
	case from == 0:
	case len(failed) > 0:
		text = words.List(failed, 3) + " failed"
	case len(emptied) > 0 && purged:
		text = "purge mode Directly deleted its copy in " + words.List(emptied, 3) + " before other pods were ready"
	case len(emptied) > 0:
		text = "its copy in " + words.List(emptied, 3) + " was deleted before other pods were ready"
	case len(shrunk) > 0:
		text = "its copy in " + words.List(shrunk, 3) + " was scaled down before other pods were ready"
	case len(other) > 0 && step != nil && step.At == from:
		return step.Detail, fmt.Sprint(from, other)
	case len(other) > 0 && strings.HasPrefix(h.workload.Name, "Job/"):
		text = "its pods in " + words.List(other, 3) + " ended with work still to do"
	case len(other) > 0 && step != nil:
		text = fmt.Sprintf("its pods in %s stopped after “%s”", words.List(other, 3), step.Detail)
	case len(other) > 0:
		text = "its pods in " + words.List(other, 3) + " stopped"
	case series.ValueAt(h.workload.Replicas, from-1) == 0:
		text = "it was just starting"
	default:
		text = "more replicas were asked for"
	}
	return text, text
}
