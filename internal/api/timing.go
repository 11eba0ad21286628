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

// Timing holds the control plane's latencies. The tags are the scenario's keys.
type Timing struct {
	// Watch is from a write to its arrival in a cache; Client is a process's own work before each request.
	Watch  Distribution `json:"watch"`
	Client Distribution `json:"client"`

	TemplateRead       Distribution `json:"templateRead"`
	TemplateWrite      Distribution `json:"templateWrite"`
	PolicyWrite        Distribution `json:"policyWrite"`
	BindingWrite       Distribution `json:"bindingWrite"`
	BindingStatusWrite Distribution `json:"bindingStatusWrite"`
	WorkWrite          Distribution `json:"workWrite"`
	WorkStatusWrite    Distribution `json:"workStatusWrite"`
	ClusterWrite       Distribution `json:"clusterWrite"`
	EventPost          Distribution `json:"eventPost"`

	Scheduling           Distribution `json:"scheduling"`
	SchedulerPatch       Distribution `json:"schedulerPatch"`
	SchedulerStatusPatch Distribution `json:"schedulerStatusPatch"`
}

// MemberTiming holds the latencies of one member and of its link.
type MemberTiming struct {
	// PodStartup is from a pod's placement on a node to Ready; PodShutdown from its deletion until it is gone.
	PodStartup  Distribution `json:"podStartup"`
	PodShutdown Distribution `json:"podShutdown"`
	// Request is one write to the member's API; Probe one round of health check and discovery.
	Request Distribution `json:"memberRequest"`
	Probe   Distribution `json:"probe"`
	// Watch is from a write in the member to its arrival in Karmada's cache.
	Watch Distribution `json:"memberWatch"`
	// Controller is how long the member's own controllers take to act on a change and report it.
	Controller Distribution `json:"memberController"`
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
