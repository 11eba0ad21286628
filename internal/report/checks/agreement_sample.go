package checks

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// smallestFamily is the fewest workloads whose share says anything about a frequency.
	smallestFamily = 5
	shareSlack     = 0.2
	// noticeableSeconds is the downtime under which a family says nothing about sharpness.
	noticeableSeconds = 1
)

// family is the workloads whose names differ only in a number at the end: repeats of one experiment.
type family struct {
	name      string
	members   []string
	recorded  means
	simulated []means
}

// means holds a family's averages in one run.
type means struct {
	downtimeSeconds float64
	// detours is the share of members with excess churn, in each of detourSeries.
	detours [2]float64
}

var detourSeries = [2]string{"scheduled", "deployed"}

type sample struct {
	recording evidence
	families  []*family
}

func newSample(recording evidence) *sample {
	s := &sample{recording: recording}
	byName := map[string]*family{}
	for i := range recording.Workloads {
		member := recording.Workloads[i].Name
		name := strings.TrimRight(member, "0123456789")
		if name != member {
			name = strings.TrimSuffix(name, "-")
		}
		if byName[name] == nil {
			byName[name] = &family{name: name}
			s.families = append(s.families, byName[name])
		}
		byName[name].members = append(byName[name].members, member)
	}
	for i, measured := range s.measure(recording.Trace) {
		s.families[i].recorded = measured
	}
	return s
}

func (s *sample) add(run *trace.Trace) {
	for i, measured := range s.measure(run) {
		s.families[i].simulated = append(s.families[i].simulated, measured)
	}
}

// measure treats a run as a recording would have it: as long as that, and without steps.
func (s *sample) measure(run *trace.Trace) []means {
	bare := trace.Trace{Duration: s.recording.Duration, Clusters: run.Clusters, Workloads: run.Workloads}
	deployed := figure.Measure(&bare).Workloads
	bare.Workloads = make([]trace.Workload, len(run.Workloads))
	for i := range run.Workloads {
		bare.Workloads[i].Deployed = run.Workloads[i].Scheduled
	}
	scheduled := figure.Measure(&bare).Workloads

	_, indexes := subjectsOf(run)
	all := make([]means, len(s.families))
	for i, family := range s.families {
		var sums means
		for _, member := range family.members {
			if index, known := indexes[subject{name: member}]; known {
				sums.downtimeSeconds += deployed[index].DowntimeSeconds
				sums.detours[0] += float64(min(scheduled[index].Churn.Excess, 1))
				sums.detours[1] += float64(min(deployed[index].Churn.Excess, 1))
			}
		}
		n := float64(len(family.members))
		all[i] = means{sums.downtimeSeconds / n, [2]float64{sums.detours[0] / n, sums.detours[1] / n}}
	}
	return all
}

// hasAll reports whether a series was recorded in full for a whole family, without which its figures mean nothing.
func (s *sample) hasAll(f *family, name string) bool {
	return !slices.ContainsFunc(f.members, func(member string) bool { return !s.recording.hasAll(member, name) })
}

func (s *sample) unlikeFrequencies() (faults []string) {
	for _, family := range s.families {
		if len(family.members) < smallestFamily {
			continue
		}
		for i, name := range detourSeries {
			if !s.hasAll(family, name) {
				continue
			}
			low, high := 1.0, 0.0
			for _, run := range family.simulated {
				low, high = min(low, run.detours[i]), max(high, run.detours[i])
			}
			if share := family.recorded.detours[i]; share < low-shareSlack || share > high+shareSlack {
				faults = append(faults, fmt.Sprintf("%s*: %s have excess churn in %s in the recording, and %s to %s in the simulation",
					family.name, words.Percent(share), name, words.Percent(low), words.Percent(high)))
			}
		}
	}
	return faults
}

func (s *sample) downtimeErrors() (errors []float64) {
	for _, family := range s.families {
		runs := slices.SortedFunc(slices.Values(family.simulated), func(a, b means) int { return cmp.Compare(a.downtimeSeconds, b.downtimeSeconds) })
		median := (runs[(len(runs)-1)/2].downtimeSeconds + runs[len(runs)/2].downtimeSeconds) / 2
		if recorded := family.recorded.downtimeSeconds; max(median, recorded) > noticeableSeconds && s.hasAll(family, "serving") {
			errors = append(errors, math.Abs(median-recorded))
		}
	}
	return errors
}
