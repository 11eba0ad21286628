package live

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/grammar"
)

// startup is how long a workload's pods took from their start on a node to Ready.
type startup struct{ median, p90 time.Duration }

func startupOf(samples []time.Duration) startup {
	slices.Sort(samples)
	s := startup{samples[(len(samples)-1)/2], samples[len(samples)*9/10]}
	// Timestamps in whole seconds differ by one where the times do not.
	if s.p90-s.median <= time.Second {
		s.p90 = s.median
	}
	// The loader allows no wider spread.
	s.p90 = min(s.p90, 100*s.median)
	return s
}

func (s startup) String() string {
	if s.p90 == s.median {
		return grammar.FormatDuration(s.median)
	}
	return "{median: " + grammar.FormatDuration(s.median) + ", p90: " + grammar.FormatDuration(s.p90) + "}"
}

// startups measures each workload that has had a Ready pod, and all of them together. That is zero if none has.
func (f *Fleet) startups() (each map[api.Ref]startup, usual startup) {
	samples := map[api.Ref][]time.Duration{}
	for _, m := range f.members {
		for _, seen := range m.pods {
			// A pod that gets Ready a second time did not start then.
			first := slices.IndexFunc(seen, func(s sighting[pod]) bool { return valueOf(s.value).ready })
			if first < 0 || seen[first].value.startup == 0 {
				continue
			}
			if workload, ours := f.control.workloadOf(seen[first].value); ours {
				samples[workload] = append(samples[workload], seen[first].value.startup)
			}
		}
	}
	each = map[api.Ref]startup{}
	var medians []time.Duration
	for workload, times := range samples {
		each[workload] = startupOf(times)
		medians = append(medians, each[workload].median)
	}
	if len(medians) > 0 {
		usual.median = startupOf(medians).median
		usual.p90 = usual.median
	}
	return each, usual
}
