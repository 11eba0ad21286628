package extend

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// forEver outlasts any run, and cannot overflow the clock.
const forEver = 100 * 365 * 24 * time.Hour

func (a *adapter) plugin(fleet *core.Fleet, b *object.Binding) core.Plugin {
	workload := a.workload(b)
	cluster := func(index int32) extension.Cluster { return clusterView(fleet.Cluster(index), fleet.Room(index)) }
	plugin := core.Plugin{Name: a.extension.Name}
	if a.extension.Filter != nil {
		plugin.Filter = func(index int32) string {
			defer a.guard("Filter", b)
			return a.extension.Filter(workload, cluster(index))
		}
	}
	if a.extension.Score != nil {
		plugin.Score = func(index int32) (int32, string) {
			defer a.guard("Score", b)
			score, reason := a.extension.Score(workload, cluster(index))
			if score < 0 || score > extension.MaxScore {
				a.fail("Score", b, fmt.Sprintf("it gave %s %d; keep scores from 0 to %d",
					a.ClusterName(index), score, extension.MaxScore))
			}
			return score, reason
		}
	}
	return plugin
}

func (a *adapter) delayScheduling(b *object.Binding, trigger extension.Trigger) (time.Duration, trace.Event) {
	defer a.guard("DelayScheduling", b)
	delay, reason := a.extension.DelayScheduling(a.workload(b), trigger)
	return min(delay, forEver), a.event(trace.Held, "scheduler", object.Pair{Template: b.ID, Cluster: trace.None}, reason)
}

func (a *adapter) event(fact trace.Fact, component string, about object.Pair, reason string) trace.Event {
	if a.builtIn || !a.Records(about.Template) {
		return trace.Event{}
	}
	return a.why(reason).Explain(trace.Event{
		Reason: trace.ExtensionActed, Fact: fact, Component: component, Workload: about.Template, Cluster: about.Cluster,
	})
}

func (a *adapter) rankScheduling(b *object.Binding) int32 {
	defer a.guard("RankScheduling", b)
	rank, reason := a.extension.RankScheduling(a.workload(b))
	a.tellRank("scheduler", object.Pair{Template: b.ID, Cluster: trace.None}, toldRank{b.Generation, rank, reason})
	return rank
}

func (a *adapter) rankEviction(b *object.Binding, from object.ID) int32 {
	defer a.guard("RankEviction", b)
	rank, reason := a.extension.RankEviction(a.workload(b), a.cachedCluster(from))
	a.tellRank("taint-manager", object.Pair{Template: b.ID, Cluster: from}, toldRank{b.Generation, rank, reason})
	return rank
}

type toldRank struct {
	generation, rank int32
	reason           string
}

// tellRank leaves out the repeats of a key that is retried, unless its workload is being explained.
func (a *adapter) tellRank(component string, about object.Pair, told toldRank) {
	event := a.event(trace.Ranked, component, about, told.reason)
	if event.Reason == "" || a.ranks[about] == told && !a.Explained(about.Template) {
		return
	}
	if a.ranks == nil {
		a.ranks = map[object.Pair]toldRank{}
	}
	a.ranks[about] = told
	event.To = told.rank
	a.Note(event)
}

// endEviction takes the blame only for a verdict that it changes.
func (a *adapter) endEviction(b *object.Binding, task object.GracefulEvictionTask, ending control.Ending) control.Ending {
	defer a.guard("EndEviction", b)
	verdict := a.extension.EndEviction(extension.Eviction{
		Workload: a.workload(b), From: a.cachedCluster(task.FromCluster), Replicas: task.Replicas,
		Age: a.Now() - task.Created, Reports: a.reports(b), Ends: ending.Ends,
	})
	if verdict.End != ending.Ends {
		ending.Ends, ending.Why = verdict.End, a.why(verdict.Reason)
	}
	if again := min(verdict.AskAgainIn, forEver); again > 0 && (ending.AskAgainIn == 0 || again < ending.AskAgainIn) {
		ending.AskAgainIn = again
	}
	return ending
}

func (a *adapter) autoscale(b *object.Binding, view extension.Autoscaling) (int32, control.Why) {
	defer a.guard("Autoscale", b)
	view.Workload = a.workload(b)
	replicas, reason := a.extension.Autoscale(view)
	return replicas, a.why(reason)
}
