package api

import "time"

// Distribution is a random length of time. It is log-normal above Min if Median is set,
// exponential if Mean is set, and otherwise uniform from Min to Max; a constant has the two equal.
type Distribution struct {
	Median, P90 time.Duration
	Mean        time.Duration
	Min, Max    time.Duration
}

// Constant is the distribution that always gives d.
func Constant(d time.Duration) Distribution { return Distribution{Min: d, Max: d} }

// Timing holds the control plane's latencies. The tags are the scenario's keys and their help.
type Timing struct {
	Watch  Distribution `json:"watch" doc:"From a write to its arrival in a cache."`
	Client Distribution `json:"client" doc:"A process's own work before each request."`

	TemplateRead       Distribution `json:"templateRead" doc:"Reading a template."`
	TemplateWrite      Distribution `json:"templateWrite" doc:"Writing a template."`
	PolicyWrite        Distribution `json:"policyWrite" doc:"Writing a policy."`
	BindingWrite       Distribution `json:"bindingWrite" doc:"Writing a binding."`
	BindingStatusWrite Distribution `json:"bindingStatusWrite" doc:"Writing a binding's status."`
	WorkWrite          Distribution `json:"workWrite" doc:"Writing a Work."`
	WorkStatusWrite    Distribution `json:"workStatusWrite" doc:"Writing a Work's status."`
	ClusterWrite       Distribution `json:"clusterWrite" doc:"Writing a Cluster."`
	EventPost          Distribution `json:"eventPost" doc:"Posting an Event."`

	Scheduling           Distribution `json:"scheduling" doc:"Working out one placement."`
	SchedulerPatch       Distribution `json:"schedulerPatch" doc:"The scheduler's patch of a binding."`
	SchedulerStatusPatch Distribution `json:"schedulerStatusPatch" doc:"The scheduler's patch of its status."`
}

// MemberTiming holds the latencies of one member and of its link.
type MemberTiming struct {
	PodStartup   Distribution `json:"podStartup" doc:"From a pod's placement on a node to Ready."`
	PodShutdown  Distribution `json:"podShutdown" doc:"From a pod's deletion until it is gone."`
	Request      Distribution `json:"memberRequest" doc:"One write to a member's API."`
	Probe        Distribution `json:"probe" doc:"One round of health check and discovery."`
	Watch        Distribution `json:"memberWatch" doc:"From a write in a member to Karmada's cache."`
	Controller   Distribution `json:"memberController" doc:"A member's own controllers acting on a change."`
	MetricsDelay Distribution `json:"metricsDelay" doc:"The age of a metrics server's samples. Each cluster draws it once."`
}

func milliseconds(median, p90 float64) Distribution {
	const unit = float64(time.Millisecond)
	return Distribution{Median: time.Duration(median * unit), P90: time.Duration(p90 * unit)}
}

// measured fits all three quantiles of a latency whose slow side is too long for a plain log-normal.
func measured(p10, median, p90 float64) Distribution {
	d := milliseconds(median, p90)
	if floor := (p10*p90 - median*median) / (p10 + p90 - 2*median); floor > 0 && floor < p10 {
		d.Min = time.Duration(floor * float64(time.Millisecond)).Round(time.Microsecond)
	}
	return d
}

// MeasuredTiming returns the latencies of a real control plane with no network delay.
func MeasuredTiming() Timing {
	return Timing{
		Watch:                milliseconds(1, 4),
		Client:               milliseconds(2, 5),
		TemplateRead:         measured(1, 2, 6),
		TemplateWrite:        measured(3, 4, 8),
		PolicyWrite:          measured(7, 13, 33), // not measured; a binding's update passes a webhook too
		BindingWrite:         measured(7, 13, 33),
		BindingStatusWrite:   measured(6, 10, 20),
		WorkWrite:            measured(10, 18, 33),
		WorkStatusWrite:      measured(4, 7, 16),
		ClusterWrite:         milliseconds(6, 12),
		EventPost:            measured(2, 3, 10),
		Scheduling:           Constant(0),
		SchedulerPatch:       measured(8, 11, 19),
		SchedulerStatusPatch: measured(10, 12, 19),
	}
}

// MeasuredMemberTiming returns the latencies of a real member with no network delay.
func MeasuredMemberTiming() MemberTiming {
	return MemberTiming{
		PodStartup:  Constant(5 * time.Second),
		PodShutdown: Constant(0),
		Request:     measured(4, 6, 12),
		Probe:       Constant(8 * time.Millisecond),
		Watch:       milliseconds(1, 4),
		Controller:  milliseconds(20, 45),
	}
}
