package words

import (
	"fmt"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Sentence says what an event was. It starts with the name given for its workload, if it has one.
func (n Wording) Sentence(event *trace.Event, workloadNames []string) string {
	if event.Workload == trace.None {
		return n.Event(event)
	}
	return workloadNames[event.Workload] + ": " + n.Event(event)
}

// Event says what an event was, without naming its workload: "evicted from member1".
func Event(run *trace.Trace, event *trace.Event) string { return NewWording(run).Event(event) }

// Wording tells many events of one run, and is quick if they come in order.
type Wording struct {
	run       *trace.Trace
	scheduled series.Cursors
}

// NewWording starts at the beginning of a run.
func NewWording(run *trace.Trace) Wording { return Wording{run, series.Cursors{}} }

// Event is as the function of that name.
func (n Wording) Event(event *trace.Event) string {
	told := telling{Event: event, Wording: n, cluster: "its cluster"}
	if event.Cluster != trace.None {
		told.cluster = n.run.Clusters[event.Cluster].Name
	}
	for _, topic := range [...]func(telling) string{ofTools, ofClusters, ofBindings, ofScheduling, ofEviction, ofDispatch, ofPods, ofMachinery} {
		if text := topic(told); text != "" {
			return text
		}
	}
	// A result saved by a later sim may have reasons that this one does not know.
	return string(event.Reason) + told.because()
}

type telling struct {
	*trace.Event
	Wording
	cluster string
}

func (t telling) because() string { return t.detail(": ", "") }

func (t telling) detail(before, after string) string {
	if t.Detail == "" {
		return ""
	}
	return before + t.Detail + after
}

func (t telling) change() string { return fmt.Sprintf("from %d to %d", t.From, t.To) }

func (t telling) seconds() string { return Exact(time.Duration(t.To) * time.Second) }

func (t telling) inCluster() string {
	if t.Cluster == trace.None {
		return ""
	}
	return " in " + t.cluster
}

// with names a replica count, which an object without replicas does not have.
func (t telling) with(replicas int32) string {
	if replicas <= 0 {
		return ""
	}
	return " with " + Count(replicas, "replica")
}

func (t telling) resized() string {
	if t.From == t.To {
		return "updated"
	}
	return "scaled " + t.change()
}

func ofTools(t telling) string {
	switch t.Reason {
	case trace.StepPlayed:
		return t.Detail
	case trace.ObjectApplied:
		return t.Detail + " is applied"
	case trace.ObjectDeleted:
		return t.Detail + " is deleted"
	case trace.ObjectRefused:
		return "a write is refused" + t.because()
	case trace.SyncWaiting:
		return "the sync waits for " + t.Detail + " to be healthy"
	case trace.DriftReverted:
		return t.Component + " puts " + t.Detail + " back as it is in git"
	case trace.ProcessDown:
		return t.Detail + t.inCluster() + " stops"
	case trace.ProcessUp:
		return t.Detail + t.inCluster() + " runs again"
	}
	return ""
}

func ofClusters(t telling) string {
	switch t.Reason {
	case trace.ProbeFailed:
		return "a probe of " + t.cluster + " fails; Karmada waits " + t.seconds() + " before it believes that"
	case trace.ProbeSucceeded:
		return "a probe of " + t.cluster + " succeeds; Karmada waits " + t.seconds() + " before it believes that"
	case trace.ClusterReady:
		return "Karmada marks " + t.cluster + " Ready"
	case trace.ClusterNotReady:
		return "Karmada marks " + t.cluster + " not Ready" + t.detail(" (", ")")
	case trace.TaintAdded:
		return t.cluster + " gets the taint " + t.Detail
	case trace.TaintRemoved:
		return t.cluster + " loses the taint " + t.Detail
	case trace.ClusterRemoved:
		return t.cluster + " is removed from Karmada"
	case trace.WatchResumed:
		return "Karmada hears from " + t.cluster + " again"
	}
	return ""
}

func ofBindings(t telling) string {
	switch t.Reason {
	case trace.PolicyClaimed:
		return "claimed by " + t.Detail
	case trace.PolicyReleased:
		return "released by " + t.Detail
	case trace.PolicyPreempted:
		return "taken over by " + t.Detail
	case trace.NoPolicy:
		return "matches no propagation policy"
	case trace.BindingUpdated:
		return "binding " + t.resized() + t.detail(" under ", "")
	case trace.BindingHeld:
		return "binding not updated" + t.because()
	case trace.RebalanceAsked:
		return "WorkloadRebalancer/" + t.Detail + " asks for a fresh placement, and reports success"
	case trace.DependencyBound:
		return "follows " + t.Detail + ", which needs it"
	}
	return ""
}

func ofScheduling(t telling) string {
	switch t.Reason {
	case trace.Scheduled:
		if t.Workload == trace.None || t.At < 0 {
			return "scheduled" + t.detail(" by affinity ", "")
		}
		counts := t.scheduled.At(t.Workload, t.run.Workloads[t.Workload].Scheduled, t.At)
		return "scheduled to " + Placement(counts, t.run.Clusters) + t.detail(" by affinity ", "")
	case trace.ScheduleKept:
		return "the scheduler moves nothing" + t.because()
	case trace.ScheduleFailed:
		return "cannot be scheduled" + t.because()
	case trace.NoCommonTarget:
		return "no one cluster suits all of " + t.Detail + ", so it is placed alone"
	case trace.Descheduled:
		return "the descheduler cuts " + t.cluster + " " + t.change() + " replicas"
	case trace.Autoscaled:
		return "autoscaled " + t.change() + t.inCluster() + t.because()
	case trace.AutoscalerHeld:
		return fmt.Sprintf("the autoscaler%s does not go to %d%s", t.inCluster(), t.To, t.because())
	case trace.AutoscalerError:
		return "the autoscaler" + t.inCluster() + " fails" + t.because()
	}
	return ""
}

func ofEviction(t telling) string {
	switch t.Reason {
	case trace.TaintTolerated:
		if t.To == trace.None {
			return "stays in " + t.cluster + ", as it tolerates " + t.Detail + " for ever"
		}
		return "stays in " + t.cluster + " for now, as it tolerates " + t.Detail + " for " + t.seconds() + " more"
	case trace.EvictionQueued:
		return "waits its turn to be evicted from " + t.cluster
	case trace.EvictionOff:
		return "nothing is evicted from " + t.cluster + ", as " + t.Detail + " is off"
	case trace.UnhealthyNoted:
		return "unhealthy in " + t.cluster + ", which is tolerated for " + t.seconds()
	case trace.Evicted:
		return "evicted from " + t.cluster + t.detail(" (purge mode ", ")")
	case trace.EvictionFailed:
		return "cannot be evicted from " + t.cluster + t.because()
	case trace.EvictionWaiting:
		return "the eviction from " + t.cluster + " waits" + t.detail(" for ", "")
	case trace.EvictionEnded:
		return "the eviction from " + t.cluster + " ends" + t.because()
	}
	return ""
}

func ofDispatch(t telling) string {
	switch t.Reason {
	case trace.WorkCreated:
		return "Work for " + t.cluster + " created" + t.with(t.To)
	case trace.WorkUpdated:
		return "Work for " + t.cluster + " " + t.resized()
	case trace.WorkDeleted:
		return "Work for " + t.cluster + " is being deleted"
	case trace.WorkHeld:
		return "held up at " + t.cluster + t.because()
	case trace.DispatchHeld:
		return "the copy in " + t.cluster + " cannot be changed" + t.because()
	case trace.CopyCreated:
		return "copy created in " + t.cluster + t.with(t.To) + t.detail(", given ", "")
	case trace.CopyUpdated:
		return "copy in " + t.cluster + " " + t.resized()
	case trace.CopyDeleted:
		return "copy deleted from " + t.cluster
	case trace.CopyAbandoned:
		return "the copy in " + t.cluster + " is left behind" + t.because()
	case trace.HealthReported:
		return "Work for " + t.cluster + " reports " + t.Detail
	case trace.HealthGathered:
		return "the binding has " + t.cluster + " as " + t.Detail
	}
	return ""
}

func ofPods(t telling) string {
	switch t.Reason {
	case trace.PodsReady:
		return "serving pods in " + t.cluster + " rise " + t.change()
	case trace.PodsLost:
		return "serving pods in " + t.cluster + " fall " + t.change() + t.because()
	case trace.PodsPending:
		if t.To == 0 {
			return "no pod is Pending in " + t.cluster + " any more"
		}
		return "no room in " + t.cluster + " for " + Count(t.To, "pod")
	case trace.RolloutStarted:
		return "a rollout starts in " + t.cluster + ", to replace " + Count(t.From, "pod")
	case trace.JobFinished:
		return "finished in " + t.cluster + t.because()
	}
	return ""
}

func ofMachinery(t telling) string {
	switch t.Reason {
	case trace.Delayed:
		return t.Detail + " is held up for " + Exact(time.Duration(t.To)*time.Millisecond)
	case trace.ExtensionActed:
		if t.About != nil {
			return "the extension " + t.About.Name + " acts" + t.inCluster() + t.because()
		}
		return "an extension acts" + t.inCluster() + t.because()
	case trace.StaleRead:
		return fmt.Sprintf("%s reads version %d of %s, while %d is stored", t.Component, t.From, t.Detail, t.To)
	}
	return ""
}

// Taint shortens one of Karmada's own taints to the part that tells it apart: not-ready:NoSchedule.
func Taint(taint string) string { return strings.TrimPrefix(taint, "cluster.karmada.io/") }
