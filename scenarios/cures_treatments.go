package scenarios

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/model/trace"
)

// treatment is a change that may help. It is a large one, which shows what there is to gain: to find the least is for Advise.
type treatment []*lever.Change

// String tells a few changes in full, and many by the first.
func (t treatment) String() string {
	const most = 4
	var parts []string
	if t[0].Nodes > 0 {
		for _, change := range t {
			parts = append(parts, change.Cluster)
		}
		where := "in "
		if len(t) > 1 {
			where = "in each pool of "
		}
		return words.Count(t[0].Nodes, "more node") + " " + where + words.List(slices.Compact(parts), most)
	}
	for _, change := range t {
		if change.IsFlag {
			parts = append(parts, change.Subject+"="+change.To)
		} else {
			parts = append(parts, change.Subject+" ("+change.To+")")
		}
	}
	if len(parts) > most {
		return fmt.Sprintf("%s and %d more like it", parts[0], len(parts)-1)
	}
	return words.List(parts, most)
}

// treatmentsFor lists those for the limits that took much of the time, the longest first. A further round
// looks only at what the last has uncovered: a queue, or something that still blocks.
func treatmentsFor(loaded *load.Scenario, run *outcome.Run, workloads []string, further bool) (all []treatment) {
	const worthwhile = 0.1
	d := diagnosis{lever.Fleet{Scenario: loaded}, run, nil}
	indexes := indexesOf(run, workloads)
	for _, i := range indexes {
		if explain.HarmOf(run, []int{i}, run.Duration) != (explain.Harm{}) {
			d.harmed = append(d.harmed, run.Workloads[i].Name)
		}
	}
	harm, limits, total := explain.HarmOf(run, indexes, run.Duration), explain.New(run).Limits(indexes), 0.0
	if harm.Compare(explain.Harm{}) == 0 {
		return nil
	}
	for _, limit := range limits {
		total += limit.Seconds
	}
	for _, limit := range limits {
		long := limit.ToTheEnd || limit.Seconds >= worthwhile*total || limit.DownSeconds > worthwhile*harm.DownSeconds*float64(len(d.harmed))
		if long && (!further || limit.Queue != "" || limit.Kind == explain.ByBlock) {
			all = append(all, d.forLimit(&limit)...)
		}
	}
	if !further {
		all = append(all, d.gracefully()...)
	}
	if !further && harm.DownSeconds > 0 && len(limits) > 0 && limits[0].Queue == "" {
		all = append(all, d.Spread(d.harmed).At(1))
	}
	var distinct []treatment
	for _, t := range all {
		same := func(other treatment) bool { return slices.Equal(lever.Settings(t), lever.Settings(other)) }
		if len(t) > 0 && !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, t)
		}
	}
	return distinct
}

// diagnosis is the levers of a scenario, with a run of it in which some workloads came to harm.
type diagnosis struct {
	lever.Fleet
	run    *outcome.Run
	harmed []string
}

// unhealthyFor is the toleration of the application failover that is tried, in seconds.
const unhealthyFor = 60

const evictionTimeout = "graceful-eviction-timeout"

// forLimit may return empty treatments, for levers that have nothing to change.
func (d *diagnosis) forLimit(limit *explain.Limit) []treatment {
	switch {
	case limit.Name == evictionTimeout, limit.Name == string(trace.WorkHeld):
		return append(d.gracefully(), d.Lifted(evictionTimeout))
	case limit.Kind == explain.ByFlag:
		return []treatment{d.Lifted(limit.Name)}
	}
	switch limit.Name {
	case explain.TaintToleration:
		return []treatment{fully(d.Tolerations(d.harmed, lever.Down))}
	case explain.ApplicationToleration, explain.NotReady:
		return []treatment{fully(d.ApplicationFailover(d.harmed, unhealthyFor))}
	case explain.NotNoticed:
		return []treatment{d.Lifted("cluster-failure-threshold")}
	case explain.NotEvicted:
		return []treatment{fully(d.Failover()), fully(d.Tolerations(d.NeverEvicted(d.harmed), lever.Down))}
	case explain.NoRoom, string(trace.PodsPending):
		return []treatment{d.moreNodes(), fully(d.Descheduler())}
	case string(trace.ScheduleFailed):
		if limit.Fact == trace.Unschedulable {
			return []treatment{d.moreNodes(), d.FurtherTerm(d.harmed).At(1)}
		}
		terms := d.FurtherTerm(d.harmed)
		return []treatment{terms.At(1), d.moreNodes(), fully(terms)}
	case string(trace.PodsWaiting):
		return []treatment{fully(d.PropagateDeps(d.harmed))}
	}
	return nil
}

func fully(l lever.Lever) treatment { return l.At(l.Rungs) }

// gracefully changes the policies or, in a release that has no such field, the flag.
func (d *diagnosis) gracefully() []treatment {
	if own := fully(d.PurgeMode(d.harmed, api.Gracefully)); len(own) > 0 {
		return []treatment{own}
	}
	return []treatment{fully(d.PurgeFlag(api.Gracefully))}
}

// moreNodes about doubles the clusters that are left, and that the policies allow.
func (d *diagnosis) moreNodes() treatment {
	nodes := d.Nodes(func(cluster *api.Cluster) bool {
		i := slices.IndexFunc(d.run.Clusters, func(c trace.Cluster) bool { return c.Name == cluster.Name })
		return !explain.Lost(&d.run.Clusters[i], d.run.Duration) && slices.ContainsFunc(d.harmed, func(workload string) bool {
			p := d.Analysis.HolderOf(workload)
			return p == nil || core.FeasibleTerm(&d.World.Karmada, &p.Spec.Placement, cluster) >= 0
		})
	})
	return nodes.At(nodes.Rungs / 4)
}
