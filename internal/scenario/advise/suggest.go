package advise

import (
	"math"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
)

// findings are what the misses have shown so far. They only grow.
type findings struct {
	looked map[look]bool
	// limits are those that the time of shortages went to, the longest first.
	limits []explain.Limit
	// For each objective, short has the workloads that lacked pods, and hasty those that left a cluster which would have served on.
	short, hasty map[int][]string
	// roomless is set once pods have found no node, or replicas no cluster, and doubled once two copies were too many.
	roomless, doubled bool
}

type look struct {
	plan  string
	trial trial
}

// replay plays the worst miss of a trial again with events, and gives the indexes of the workloads that miss.
func (a *adviser) replay(p plan, misses []miss) (run *outcome.Run, workloads []int) {
	player := a.playerOf(p)
	if player == nil {
		return nil, nil
	}
	if run, a.err = player.Run(Play{Loss: &a.Losses[misses[0].trial.loss], Seed: misses[0].seed, Events: true}); a.err != nil {
		return nil, nil
	}
	indexes := map[string]int{}
	for i := range run.Workloads {
		indexes[run.Workloads[i].Name] = i
	}
	for _, m := range misses {
		workloads = append(workloads, indexes[m.workload])
	}
	return run, workloads
}

func (a *adviser) lookInto(p plan) {
	f := &a.findings
	if f.looked == nil {
		f.looked, f.short, f.hasty = map[look]bool{}, map[int][]string{}, map[int][]string{}
	}
	for _, t := range a.trials {
		misses := a.play(p, []trial{t}, false).misses
		if len(misses) == 0 || f.looked[look{p.key(), t}] {
			continue
		}
		f.looked[look{p.key(), t}] = true
		run, workloads := a.replay(p, misses)
		if run == nil {
			return
		}
		engine := explain.New(run)
		f.limits = append(f.limits, engine.Limits(source.Distinct(slices.Clone(workloads)))...)
		passes := a.Losses[t.loss].Disconnected || a.Losses[t.loss].ForSeconds > 0
		for i, m := range misses {
			w, tested := &run.Workloads[workloads[i]], m.claim.Tests[0].Name
			if moved(w) && (passes || strings.HasPrefix(tested, "churn.")) {
				f.hasty[m.objective] = append(f.hasty[m.objective], m.workload)
			}
			if run.Figures.Workloads[workloads[i]].DegradedSeconds > 0 || !moved(w) {
				f.short[m.objective] = append(f.short[m.objective], m.workload)
			}
			f.doubled = f.doubled || tested == "strandedSeconds" || tested == "maxDeployed"
			f.roomless = f.roomless || slices.ContainsFunc(w.Pending, func(c trace.Change) bool { return c.Count > 0 }) ||
				slices.ContainsFunc(engine.Events(workloads[i], math.MinInt64, run.Duration), failsToSchedule)
		}
	}
}

// suggest puts first the switches without which nothing moves, and last what changes the shape of the fleet.
func (a *adviser) suggest(plans ...plan) (levers []*lever.Lever) {
	a.lookInto(nil)
	for _, p := range plans {
		a.lookInto(p)
	}
	f, fleet := &a.findings, a.Fleet
	add := func(l lever.Lever) {
		if len(l.Dials) > 0 && slices.Contains(a.Families, l.Family) && !slices.ContainsFunc(levers, func(other *lever.Lever) bool { return other.Name == l.Name }) {
			levers = append(levers, &l)
		}
	}
	// Objectives may want one setting turned to different values, so each has levers of its own.
	addEach := func(workloads map[int][]string, of func([]string) lever.Lever) {
		for i, objective := range a.Objectives {
			l := of(slices.Compact(slices.Sorted(slices.Values(workloads[i]))))
			if len(a.Objectives) > 1 {
				l.Title, l.Name = l.Name, l.Name+" for "+objective.Name
			}
			add(l)
		}
	}
	purge := func(workloads map[int][]string, mode api.PurgeMode) {
		add(fleet.PurgeFlag(mode))
		addEach(workloads, func(names []string) lever.Lever { return fleet.PurgeMode(names, mode) })
	}
	if len(f.short) > 0 {
		add(fleet.Failover())
		purge(f.short, api.Gracefully)
	}
	for _, limit := range f.limits {
		switch limit.Kind {
		case explain.ByFlag:
			add(fleet.Flag(limit.Name, lever.Quicker(limit.Name)))
		case explain.ByToleration, explain.ByBlock:
			addEach(f.short, func(names []string) lever.Lever { return fleet.Tolerations(names, lever.Down) })
		case explain.ByStartup, explain.ByFixed, explain.ByOther:
		}
	}
	if len(f.hasty) > 0 {
		addEach(f.hasty, func(names []string) lever.Lever { return fleet.Tolerations(names, lever.Up) })
		add(fleet.Flag("cluster-failure-threshold", lever.Up))
		add(fleet.Flag("cluster-success-threshold", lever.Down))
		if slices.ContainsFunc(fleet.World.Members, func(m api.Member) bool { return m.Cluster.Spec.Pull }) {
			add(fleet.Flag("cluster-monitor-grace-period", lever.Up))
		}
		purge(f.hasty, api.Gracefully)
	}
	if f.doubled {
		purge(f.hasty, api.Directly)
		add(fleet.Flag("graceful-eviction-timeout", lever.Down))
	}
	// One setting that serves many workloads goes before a setting for each.
	slices.SortStableFunc(levers, func(x, y *lever.Lever) int { return breadth(x) - breadth(y) })
	if f.roomless {
		addEach(f.short, fleet.FurtherTerm)
		add(fleet.Nodes(a.outlivesALoss))
	}
	if slices.ContainsFunc(f.limits, func(l explain.Limit) bool { return l.Name == string(trace.PodsWaiting) }) {
		addEach(f.short, fleet.PropagateDeps)
	}
	addEach(f.short, fleet.Spread)
	return levers
}

func breadth(l *lever.Lever) int {
	if l.Family == lever.Flags {
		return 1
	}
	return len(l.Dials)
}

func (a *adviser) outlivesALoss(cluster *api.Cluster) bool {
	return slices.ContainsFunc(a.Losses, func(loss study.Loss) bool { return !slices.Contains(loss.Clusters, cluster.Name) })
}

func failsToSchedule(event *trace.Event) bool { return event.Reason == trace.ScheduleFailed }
