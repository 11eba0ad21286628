package timeline

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// predicatesOf binds a step's tests to the trace that the run is writing.
func predicatesOf(p *plane.Plane, when []api.StateTest) []*series.Predicate {
	predicates := make([]*series.Predicate, len(when))
	for i, stated := range when {
		workload, cluster := trace.None, trace.None
		if id, found := p.TemplateNames.Find(stated.Workload); found {
			workload = int(id)
		}
		if id, found := p.ClusterID(stated.Cluster); found {
			cluster = int(id)
		}
		test := series.Test{
			Name: stated.Series, Operator: stated.Operator, Number: float64(stated.Number),
			Counts: stated.Counts, Names: slices.Sorted(slices.Values(stated.Names)),
		}
		predicates[i] = series.Bind(test, p.Recorder.Trace, workload, cluster)
	}
	return predicates
}
