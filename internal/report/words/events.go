package words

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Sentence says what an event was. It starts with the name given for its workload, if it has one.
func (w Wording) Sentence(event *trace.Event, workloadNames []string) string {
	if event.Workload == trace.None {
		return w.Event(event)
	}
	return workloadNames[event.Workload] + ": " + w.Event(event)
}

// Event says what an event was, without naming its workload: "evicted from member1".
func Event(run *trace.Trace, event *trace.Event) string { return NewWording(run).Event(event) }

// Wording tells many events of one run, and is quick if they come in order.
type Wording struct {
	run       *trace.Trace
	scheduled map[int32]*series.Cursor
}

// NewWording starts at the beginning of a run.
func NewWording(run *trace.Trace) Wording { return Wording{run, map[int32]*series.Cursor{}} }

// phrases has the words for each reason, and those that follow if the event has a detail. Method fill lists the variables.
var phrases = map[trace.Reason][2]string{
	trace.StepPlayed:      {"$detail"},
	trace.ObjectApplied:   {"$detail is applied"},
	trace.ObjectDeleted:   {"$detail is deleted"},
	trace.ObjectRefused:   {"a write is refused", because},
	trace.SyncWaiting:     {"the sync waits for $detail to be healthy"},
	trace.SyncHeld:        {"$component waits for $detail"},
	trace.ObjectSkipped:   {"$component skips $detail"},
	trace.ObjectRecreated: {"$component deletes and creates again $detail"},
	trace.DriftReverted:   {"$component puts $detail back as it is in git"},
	trace.ProcessDown:     {"$detail$inCluster stops"},
	trace.ProcessUp:       {"$detail$inCluster runs again"},

	trace.ProbeFailed:     {"a probe of $cluster fails; Karmada waits $wait before it believes that", " ($detail)"},
	trace.ProbeSucceeded:  {"a probe of $cluster succeeds; Karmada waits $wait before it believes that"},
	trace.ClusterReady:    {"Karmada marks $cluster Ready"},
	trace.ClusterNotReady: {"Karmada marks $cluster not Ready", " ($detail)"},
	trace.TaintAdded:      {"$cluster gets the taint $detail"},
	trace.TaintRemoved:    {"$cluster loses the taint $detail"},
	trace.ClusterRemoved:  {"$cluster is removed from Karmada"},
	trace.WatchResumed:    {"Karmada hears from $cluster again"},
	trace.WatchHeld:       {"after its restart Karmada does not watch $cluster", because},

	trace.DiscoveryFailed:   {"APIs are missing from the status of $cluster", because},
	trace.DiscoveryComplete: {"the status of $cluster lists all its APIs again"},

	trace.PolicyClaimed:   {"claimed by $detail"},
	trace.PolicyReleased:  {"released by $detail"},
	trace.PolicyPreempted: {"taken over by $detail"},
	trace.NoPolicy:        {"matches no propagation policy"},
	trace.BindingUpdated:  {"binding $resized", " under $detail"},
	trace.StatusRefused:   {"the control plane refuses its status", because},
	trace.BindingHeld:     {"binding not updated", because},
	trace.RebalanceAsked:  {"WorkloadRebalancer/$detail asks for a fresh placement, and reports success"},
	trace.DependencyBound: {"follows $detail, which needs it"},

	trace.Scheduled:       {"scheduled$toPlacement", " by affinity $detail"},
	trace.ScheduleKept:    {"the scheduler moves nothing", because},
	trace.ScheduleFailed:  {"cannot be scheduled", because},
	trace.NoCommonTarget:  {"no one cluster suits all of $detail, so it is placed alone"},
	trace.Descheduled:     {"the descheduler cuts $cluster from $from to $to replicas"},
	trace.Autoscaled:      {"autoscaled from $from to $to$inCluster", because},
	trace.AutoscalerHeld:  {"the autoscaler$inCluster does not go to $to", because},
	trace.AutoscalerError: {"the autoscaler$inCluster fails", because},

	trace.TaintTolerated:  {"stays in $cluster for now, as it tolerates $detail for $wait more"},
	trace.EvictionQueued:  {"waits its turn to be evicted from $cluster"},
	trace.EvictionOff:     {"nothing is evicted from $cluster, as $detail is off"},
	trace.UnhealthyNoted:  {"unhealthy in $cluster, which is tolerated for $wait"},
	trace.Evicted:         {"evicted from $cluster", " (purge mode $detail)"},
	trace.EvictionFailed:  {"cannot be evicted from $cluster", because},
	trace.EvictionWaiting: {"the eviction from $cluster waits", " for $detail"},
	trace.EvictionEnded:   {"the eviction from $cluster ends", because},

	trace.WorkCreated:    {"Work for $cluster created$withReplicas"},
	trace.WorkUpdated:    {"Work for $cluster $resized"},
	trace.WorkDeleted:    {"Work for $cluster is being deleted"},
	trace.ShareOverruled: {"$cluster is sent $toReplicas, where its share is $from", because},
	trace.WorkHeld:       {"held up at $cluster", because},
	trace.DispatchHeld:   {"the copy in $cluster cannot be changed", because},
	trace.CopyCreated:    {"copy created in $cluster$withReplicas", ", given $detail"},
	trace.CopyUpdated:    {"copy in $cluster $resized"},
	trace.CopyDeleted:    {"copy deleted from $cluster"},
	trace.CopyAbandoned:  {"the copy in $cluster is left behind", because},
	trace.CopyRetained:   {"the copy in $cluster keeps a count of $to, where its Work has $from", because},
	trace.HealthReported: {"Work for $cluster reports $detail"},
	trace.HealthGathered: {"the binding has $cluster as $detail"},

	trace.InterpreterFailed:    {"it cannot be interpreted$inCluster", because},
	trace.InterpreterRecovered: {"$detail works again$inCluster"},

	trace.PodsReady:      {"serving pods in $cluster rise from $from to $to"},
	trace.PodsLost:       {"serving pods in $cluster fall from $from to $to", because},
	trace.PodsPending:    {"no room in $cluster for $toPods"},
	trace.PodsWaiting:    {"$cluster cannot start $toPods", ": $detail is not there"},
	trace.PodsPreempted:  {"$cluster preempts $toPods", " for $detail"},
	trace.NodesAdded:     {"the pool $detail of $cluster grows from $from to $to nodes"},
	trace.PodsRefused:    {"$cluster refuses to create $toPods", because},
	trace.RolloutStarted: {"a rollout starts in $cluster, to replace $fromPods"},
	trace.JobStarted:     {"starts a Job in $cluster"},
	trace.JobHeld:        {"does not start its Job in $cluster yet", because},
	trace.JobsMissed:     {"misses $to of its starts in $cluster", because},
	trace.JobExpired:     {"its time to live is over$inCluster"},
	trace.JobFinished:    {"finished in $cluster", because},

	trace.Overruled: {"a rule loses", because},
	trace.BugStruck: {"a bug strikes", because},
	trace.PiledUp: {"$cluster was overfilled before time zero: the manifests were applied in one burst, so each workload was placed " +
		"as if the clusters were empty (for a fleet that grew over time, set arrival: oneByOne)"},

	trace.ExtensionActed: {"the extension $about acts$inCluster", because},
	trace.Delayed:        {"$delay is held up for $wait"},
	trace.StaleRead:      {"$component reads $about from its stale cache of $aboutKind: version $from, while $to is stored"},
}

const because = ": $detail"

// Event is as the function of that name.
func (w Wording) Event(event *trace.Event) string {
	phrase, known := phrases[event.Reason]
	switch {
	case !known:
		// A result saved by a later sim may have reasons that this one does not know.
		phrase = [2]string{"$reason", because}
	case event.Reason == trace.TaintTolerated && event.To == trace.None:
		phrase[0] = "stays in $cluster, as it tolerates $detail for ever"
	case event.Reason == trace.ProbeFailed && event.To == 0:
		phrase[0] = "a probe of $cluster fails, and Karmada believes that at once"
	case event.Reason == trace.NoPolicy && event.Detail != "":
		phrase[0] = "no policy claims it any more, and $detail"
	case event.Reason == trace.ShareOverruled && event.From == event.To:
		phrase[0] = "$cluster is sent its share of $toReplicas again"
	case event.Reason == trace.JobStarted && event.To > 0:
		phrase[0] += ", $to s late"
	case event.Reason == trace.PodsPending && event.To == 0:
		phrase[0] = "no pod is Pending in $cluster any more"
	case event.Reason == trace.PodsPending && event.Detail != "":
		phrase[0] = "$cluster has $toPods Pending, $detail"
	case event.Reason == trace.PodsWaiting && event.To == 0:
		phrase[0] = "no pod in $cluster lacks an object any more"
	case event.Reason == trace.PodsRefused && event.To == 0:
		phrase[0] = "$cluster refuses no pod any more"
	case event.Reason == trace.StaleRead && event.From == 0:
		phrase[0] = "$component misses $about, which its stale cache of $aboutKind does not have yet"
	case event.Fact == trace.Held:
		phrase[0] = "the extension $about delays its scheduling by $wait"
	case event.Fact == trace.Ranked && event.Cluster == trace.None:
		phrase[0] = "the extension $about gives it rank $to in the scheduler's queue"
	case event.Fact == trace.Ranked:
		phrase[0] = "the extension $about gives its eviction from $cluster rank $to"
	case event.Reason == trace.EvictionWaiting && event.About != nil:
		phrase = [2]string{"the eviction from $cluster waits for the extension $about", because}
	case event.Reason == trace.EvictionEnded && event.About != nil:
		phrase[0] = "the extension $about ends the eviction from $cluster"
	}
	if event.Detail != "" {
		phrase[0] += phrase[1]
	}
	text := os.Expand(phrase[0], func(variable string) string { return w.fill(variable, event) })
	return cmp.Or(text, string(event.Reason))
}

func (w Wording) fill(variable string, event *trace.Event) string {
	switch variable {
	case "reason":
		return string(event.Reason)
	case "component":
		return event.Component
	case "detail":
		return event.Detail
	case "from":
		return strconv.Itoa(int(event.From))
	case "to":
		return strconv.Itoa(int(event.To))
	case "fromPods":
		return Count(event.From, "pod")
	case "toPods":
		return Count(event.To, "pod")
	case "toReplicas":
		return Count(event.To, "replica")
	case "wait":
		wait, _ := event.Wait()
		return Exact(wait)
	case "cluster":
		if event.Cluster == trace.None {
			return "its cluster"
		}
		return w.run.Clusters[event.Cluster].Name
	case "resized":
		if event.From == event.To {
			return "updated"
		}
		return fmt.Sprintf("scaled from %d to %d", event.From, event.To)
	case "about":
		return subjectOf(event).Name
	case "aboutKind":
		return subjectOf(event).Kind
	case "delay":
		return Delay(event)
	}
	// The rest are empty where they do not apply.
	switch {
	case variable == "inCluster" && event.Cluster != trace.None:
		return " in " + w.run.Clusters[event.Cluster].Name
	case variable == "withReplicas" && event.To > 0:
		return " with " + Count(event.To, "replica")
	case variable == "toPlacement" && event.Workload != trace.None && event.At >= 0:
		if w.scheduled[event.Workload] == nil {
			w.scheduled[event.Workload] = &series.Cursor{}
		}
		counts := w.scheduled[event.Workload].At(w.run.Workloads[event.Workload].Scheduled, event.At)
		return " to " + Placement(counts, w.run.Clusters)
	}
	return ""
}

func subjectOf(event *trace.Event) trace.Subject { return *cmp.Or(event.About, &trace.Subject{}) }

// Delay says what a Delayed event holds up.
func Delay(event *trace.Event) string {
	about := subjectOf(event)
	object := cmp.Or(about.Name, "an object")
	switch about.Kind {
	case trace.WatchDelay:
		return fmt.Sprintf("a change of %s on its way into %s", object, event.Component)
	case trace.RequestDelay:
		return fmt.Sprintf("a request of %s for %s", event.Component, object)
	}
	return fmt.Sprintf("a pass of %s over %s", event.Component, object)
}

// Taint shortens one of Karmada's own taints to the part that tells it apart: not-ready:NoSchedule.
func Taint(taint string) string { return strings.TrimPrefix(taint, "cluster.karmada.io/") }
