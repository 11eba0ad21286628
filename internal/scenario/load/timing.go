package load

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
)

// latency is one key under timing.
type latency[T any] struct {
	key, doc string
	in       func(*T) *api.Distribution
}

var controlPlaneLatencies = []latency[api.Timing]{
	{"watch", "From a write to its arrival in a cache.", func(t *api.Timing) *api.Distribution { return &t.Watch }},
	{"client", "A process's own work before each request.", func(t *api.Timing) *api.Distribution { return &t.Client }},
	{"templateRead", "Reading a template.", func(t *api.Timing) *api.Distribution { return &t.TemplateRead }},
	{"templateWrite", "Writing a template.", func(t *api.Timing) *api.Distribution { return &t.TemplateWrite }},
	{"policyWrite", "Writing a policy.", func(t *api.Timing) *api.Distribution { return &t.PolicyWrite }},
	{"bindingWrite", "Writing a binding.", func(t *api.Timing) *api.Distribution { return &t.BindingWrite }},
	{"bindingStatusWrite", "Writing a binding's status.", func(t *api.Timing) *api.Distribution { return &t.BindingStatusWrite }},
	{"workWrite", "Writing a Work.", func(t *api.Timing) *api.Distribution { return &t.WorkWrite }},
	{"workStatusWrite", "Writing a Work's status.", func(t *api.Timing) *api.Distribution { return &t.WorkStatusWrite }},
	{"clusterWrite", "Writing a Cluster.", func(t *api.Timing) *api.Distribution { return &t.ClusterWrite }},
	{"eventPost", "Posting an Event.", func(t *api.Timing) *api.Distribution { return &t.EventPost }},
	{"scheduling", "Working out one placement.", func(t *api.Timing) *api.Distribution { return &t.Scheduling }},
	{"schedulerPatch", "The scheduler's patch of a binding.", func(t *api.Timing) *api.Distribution { return &t.SchedulerPatch }},
	{"schedulerStatusPatch", "The scheduler's patch of its status.", func(t *api.Timing) *api.Distribution { return &t.SchedulerStatusPatch }},
}

var memberLatencies = []latency[api.MemberTiming]{
	{"podStartup", "From a pod's placement on a node to Ready.", func(t *api.MemberTiming) *api.Distribution { return &t.PodStartup }},
	{"podShutdown", "From a pod's deletion until it is gone.", func(t *api.MemberTiming) *api.Distribution { return &t.PodShutdown }},
	{"memberRequest", "One write to a member's API.", func(t *api.MemberTiming) *api.Distribution { return &t.Request }},
	{"probe", "One round of health check and discovery.", func(t *api.MemberTiming) *api.Distribution { return &t.Probe }},
	{"memberWatch", "From a write in a member to Karmada's cache.", func(t *api.MemberTiming) *api.Distribution { return &t.Watch }},
	{"memberController", "A member's own controllers acting on a change.", func(t *api.MemberTiming) *api.Distribution { return &t.Controller }},
}

func latencyFields[T any](latencies []latency[T]) []g.Field {
	var fields []g.Field
	for _, l := range latencies {
		fields = append(fields, g.Optional(l.key, distributionShape, l.doc))
	}
	return fields
}

func setLatencies[T any](c *compiler, timing *T, latencies []latency[T], v g.Value) {
	for _, l := range latencies {
		if stated := v.Get(l.key); stated.Present() {
			*l.in(timing) = c.distribution(stated)
		}
	}
}

// widestSpread bounds p90 over median, past which the tail of a log-normal leaves the range of the clock.
const widestSpread = 100

func (c *compiler) distribution(v g.Value) api.Distribution {
	if !v.IsMapping() || !v.Valid() {
		return api.Constant(v.DurationOr(0))
	}
	d := api.Distribution{
		Min: v.Get("min").DurationOr(0), Max: v.Get("max").DurationOr(0), Mean: v.Get("mean").DurationOr(0),
		Median: v.Get("median").DurationOr(0), P90: v.Get("p90").DurationOr(0),
	}
	var keys []string
	for key := range v.Entries() {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	switch stated := strings.Join(keys, ", "); {
	case stated != "max, min" && stated != "median, p90" && stated != "mean":
		c.refuse(v, "{"+stated+"} is no distribution", "give {min, max}, {median, p90} or {mean}")
	case d.Max < d.Min:
		c.refuse(v, "max is below min", "swap them")
	case d.P90 < d.Median:
		c.refuse(v, "p90 is below the median", "raise p90")
	case d.P90/widestSpread > d.Median || d.Median == 0 && d.P90 > 0:
		c.refuse(v, "p90 is past the limit of 100 times the median", "raise the median, or give {min, max}")
	}
	return d
}
