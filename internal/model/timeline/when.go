package timeline

import (
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/model/trace"
)

var seriesByName = map[string]recorder.Series{
	"scheduled": recorder.Scheduled, "deployed": recorder.Deployed, "serving": recorder.Serving,
	"pending": recorder.Pending, "evicting": recorder.Evicting,
}

func holds(p *plane.Plane, test *api.StateTest) bool {
	values := present(p, test)
	if test.Operator == "" {
		if test.Series == "evicting" || test.Series == "taints" {
			return slices.Equal(slices.Sorted(maps.Keys(values)), slices.Sorted(slices.Values(test.Names)))
		}
		return maps.Equal(values, test.Counts)
	}
	var total int32
	for name, value := range values {
		if test.Workload.Name == "" || test.Cluster == "" || name == test.Cluster {
			total += value
		}
	}
	switch test.Operator {
	case "<":
		return total < test.Number
	case "<=":
		return total <= test.Number
	case ">":
		return total > test.Number
	case ">=":
		return total >= test.Number
	case "!=":
		return total != test.Number
	}
	return total == test.Number
}

// present returns a series' value as counts by name. Each entry of a list counts 1.
func present(p *plane.Plane, test *api.StateTest) map[string]int32 {
	values, t := map[string]int32{}, p.Recorder.Trace
	if id, ok := p.TemplateNames.Find(test.Workload); ok {
		series, byCluster := seriesByName[test.Series]
		if !byCluster {
			return map[string]int32{test.Cluster: last(t.Workloads[id].Replicas)}
		}
		for _, at := range p.CopyNames.Of(id) {
			if count := p.Recorder.Count(series, at.Copy); count != trace.None {
				if series == recorder.Evicting {
					count = 1
				}
				values[p.Members[at.Cluster].Name] = count
			}
		}
	} else if id, ok := p.ClusterID(test.Cluster); ok {
		if test.Series == "taints" {
			for _, taint := range last(t.Clusters[id].Taints) {
				values[taint] = 1
			}
		} else if last(t.Clusters[id].Ready) {
			values["ready"] = 1
		}
	}
	return values
}

func last[V bool | int32 | []string](series []trace.Point[V]) V { return series[len(series)-1].Value }
