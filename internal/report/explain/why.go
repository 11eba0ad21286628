package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// onset says what began a shortage.
func (t *Engine) onset(workload int, shortage figure.Shortage) string {
	w := &t.run.Workloads[workload]
	if shortage.From == 0 {
		return t.unmetAtStart(w)
	}
	var failed, emptied, shrunk, other []string
	var cause trace.EventID
	for point := range series.Pods(w.Serving) {
		if point.At != shortage.From {
			continue
		}
		cause = point.Cause
		had, has := series.At(series.Listed(w.Deployed), max(shortage.From-together, 0)), series.At(series.Listed(w.Deployed), shortage.From)
		for _, change := range point.Changes() {
			cluster := &t.run.Clusters[change.Cluster]
			before, _ := had.Of(change.Cluster)
			switch after, exists := has.Of(change.Cluster); {
			case change.After > change.Before:
			case series.ValueAt(cluster.State, shortage.From) == trace.Failed:
				failed = append(failed, cluster.Name)
			case !exists:
				emptied = append(emptied, cluster.Name)
			case after < before:
				shrunk = append(shrunk, cluster.Name)
			default:
				other = append(other, cluster.Name)
			}
		}
	}
	switch step := t.rootStep(cause); {
	case len(failed) > 0:
		return words.List(failed, 3) + " failed"
	case len(emptied) > 0 && slices.ContainsFunc(t.between(int32(workload), shortage.From-promptly, shortage.From), purgesDirectly):
		return "purge mode Directly deleted its copy in " + words.List(emptied, 3) + " before other pods were ready"
	case len(emptied) > 0:
		return "its copy in " + words.List(emptied, 3) + " was deleted before other pods were ready"
	case len(shrunk) > 0:
		return "its copy in " + words.List(shrunk, 3) + " was scaled down before other pods were ready"
	case len(other) > 0 && step != nil && step.At == shortage.From:
		return step.Detail
	case len(other) > 0 && strings.HasPrefix(w.Name, "Job/"):
		return "its pods in " + words.List(other, 3) + " ended with work still to do"
	case len(other) > 0 && step != nil:
		return fmt.Sprintf("its pods in %s stopped after “%s”", words.List(other, 3), step.Detail)
	case len(other) > 0:
		return "its pods in " + words.List(other, 3) + " stopped"
	case series.ValueAt(w.Replicas, shortage.From-1) == 0:
		return "it was just starting"
	}
	return "more replicas were asked for"
}

// unmetAtStart says what the series show of a workload that was short of pods before the timeline began.
func (t *Engine) unmetAtStart(w *trace.Workload) string {
	switch pending := series.At(series.Pods(w.Pending), 0); {
	case len(series.At(series.Listed(w.Scheduled), 0)) == 0:
		return "it began in no cluster, as no policy claimed it or none could place it"
	case len(pending) > 0:
		return "it began with pods Pending in " + words.Placement(pending, t.run.Clusters)
	}
	return ""
}

func purgesDirectly(event *trace.Event) bool {
	return event.Reason == trace.Evicted && event.Fact == trace.PurgeDirectly
}

// noticedAt is when, within a shortage, Karmada first marked not Ready a cluster in which the workload had lost pods.
func (t *Engine) noticedAt(workload int, shortage figure.Shortage) (at time.Duration, noticed bool) {
	at = shortage.To
	left := t.servingAt(workload, shortage.From)
	for _, entry := range t.servingAt(workload, shortage.From-1) {
		if pods, _ := left.Of(entry.Cluster); pods >= entry.Count {
			continue
		}
		for period := range series.Periods(t.run.Clusters[entry.Cluster].Ready, false, shortage.To) {
			if period.From > shortage.From && period.From < at {
				at, noticed = period.From, true
			}
		}
	}
	return at, noticed
}

// clause is one link in the account of a shortage.
type clause struct {
	at   time.Duration
	text string
}

// course tells, in order, what a shortage's time went on before new pods were sent. It returns when the last of that ended.
func (t *Engine) course(workload int, shortage figure.Shortage) (clauses []clause, since time.Duration) {
	since = shortage.From
	if at, noticed := t.noticedAt(workload, shortage); noticed {
		clauses, since = append(clauses, clause{at, "Karmada noticed after " + words.Duration(at-shortage.From)}), at
	}
	if obstacle := t.obstacle(workload, shortage); obstacle.text != "" {
		clauses = append(clauses, obstacle)
	}
	evicted := since
	for at, change := range series.Differences(series.Listed(t.run.Workloads[workload].Evicting)) {
		if change.Before == trace.None && at > evicted && at < shortage.To && (evicted == since || t.servingAt(workload, at).Total() > 0) {
			evicted = at
		}
	}
	if wait := evicted - since; wait > together {
		text := "it was evicted " + words.Duration(wait) + " later"
		if t.happened(workload, since, since+together, trace.EvictionQueued) {
			text = "it waited " + words.Duration(wait) + " in the eviction queue"
		}
		clauses = append(clauses, clause{evicted, text})
	}
	slices.SortStableFunc(clauses, func(a, b clause) int { return cmp.Compare(a.at, b.at) })
	return clauses, evicted
}

// obstacle gives the most telling reason for which a shortage did not end sooner.
func (t *Engine) obstacle(workload int, shortage figure.Shortage) clause {
	// A change that was held up just before the shortage can be its cause.
	from := shortage.From - inOneGo
	if shortage.From == 0 {
		from = -1 << 62
	}
	var best *trace.Event
	clusters := outcome.ClustersOf(&t.run.Workloads[workload])
	for _, event := range slices.Concat(t.between(int32(workload), from, shortage.To), t.between(trace.None, from, shortage.To)) {
		dead := event.Cluster != trace.None && series.ValueAt(t.run.Clusters[event.Cluster].State, event.At) == trace.Failed
		rank := slices.Index(obstacles, event.Reason)
		switch {
		case !t.obstructs(event), event.At < shortage.From && shortage.From > 0 && event.Reason != trace.DispatchHeld:
		case event.Workload == trace.None && (!dead || !slices.Contains(clusters, event.Cluster)):
		case event.Reason == trace.DispatchHeld && dead:
		case !shortage.Open && rank > slices.Index(obstacles, trace.DispatchHeld):
			// These hold up a count or a sync, and not the pods that are missing.
		case best == nil || rank < slices.Index(obstacles, best.Reason):
			best = event
		}
	}
	if best == nil {
		return clause{}
	}
	return clause{best.At, words.Event(t.run.Trace, best)}
}

// ending says how a shortage ended, and how its time divides between Karmada and the pods' start.
func (t *Engine) ending(workload int, shortage figure.Shortage, since time.Duration) string {
	w := &t.run.Workloads[workload]
	if shortage.Open {
		return t.inaction(w, shortage)
	}
	gained := int32(trace.None)
	for at, change := range series.Differences(series.Pods(w.Serving)) {
		if at == shortage.To && change.After > change.Before {
			gained = change.Cluster
			break
		}
	}
	if gained == trace.None {
		return "it ended when fewer replicas were wanted"
	}
	cluster := &t.run.Clusters[gained]
	sent := time.Duration(trace.None)
	for _, point := range series.Sum(series.Listed(w.Deployed), func(c int32) bool { return c == gained }) {
		if point.At > 0 && point.At >= shortage.From-together && point.At <= shortage.To {
			sent = point.At
		}
	}
	switch starting := words.Duration(shortage.To - sent); {
	case sent != trace.None && sent-since > together:
		return fmt.Sprintf("%s got replicas %s later, and they took %s to start", cluster.Name, words.Duration(sent-since), starting)
	case sent != trace.None:
		return fmt.Sprintf("new pods in %s took %s to start", cluster.Name, starting)
	case series.ValueAt(cluster.State, shortage.From) == trace.Failed:
		return "it lasted until " + cluster.Name + " was back"
	}
	return "it lasted until the pods in " + cluster.Name + " were ready"
}

// inaction says of a shortage that never ended whether Karmada did anything.
func (t *Engine) inaction(w *trace.Workload, shortage figure.Shortage) string {
	if shortage.From == 0 || series.LastChange(series.Listed(w.Scheduled)) >= max(shortage.From-together, 1) {
		return ""
	}
	return "Karmada did not move it"
}
