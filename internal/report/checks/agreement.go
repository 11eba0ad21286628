package checks

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// lasting is how long a value must be held before the other side has to show it too.
	lasting = 3 * time.Second
	// slack is how much earlier or later the other side may do so.
	slack = 4 * time.Second
	// sampleSeeds make the statistics; up to mostSeeds are searched for a run like the recorded one.
	sampleSeeds, mostSeeds = 20, 200
)

// Agreement says how well the model matches a recording of a real Karmada.
type Agreement struct {
	// Subjects counts the recorded workloads and clusters. One is Reproduced if some one seed gives
	// all its series: each value that either side holds for 3 s, the other has within 4 s of then.
	Subjects   int `json:"subjects"`
	Reproduced int `json:"reproduced"`
	// Seeds counts the runs that were made: from 20 to 200.
	Seeds int `json:"seeds"`
	// Disagreements names each subject that was not reproduced, and each family of workloads
	// in which excess churn is more or less frequent than the seeds have it.
	Disagreements []string `json:"disagreements,omitempty"`
	// DowntimeErrors holds, for each family that was down, the seconds by which the seeds' median misses.
	DowntimeErrors []float64 `json:"downtimeErrors,omitempty"`
}

// Against plays seeds from 1 up until each recorded workload and cluster has been reproduced by one of them.
// A recording is one draw from a system with random poll phases, back-offs and ties, so one seed would not do.
func Against(recording *trace.Trace, play func(seed uint64) (*trace.Trace, error)) (Agreement, error) {
	end := recording.Duration
	searches := newSearches(recording)
	sample := newSample(recording)
	found := Agreement{Subjects: len(searches)}
	if len(searches) == 0 {
		return found, fmt.Errorf("the recording of %q has no workload or cluster to compare", recording.Scenario)
	}
	for found.Seeds < sampleSeeds || found.Reproduced < len(searches) && found.Seeds < mostSeeds {
		found.Seeds++
		run, err := play(uint64(found.Seeds))
		if err != nil {
			return found, err
		}
		if !run.Settled && run.Duration+slack < end {
			return found, fmt.Errorf("the scenario ends after %s and the recording after %s; give the scenario that duration",
				words.Duration(run.Duration), words.Duration(end))
		}
		if found.Seeds <= sampleSeeds {
			sample.add(run)
		}
		simulated := subjectsOf(run)
		for i := range searches {
			if search := &searches[i]; !search.reproduced && search.try(simulated, found.Seeds, end) {
				found.Reproduced++
			}
		}
	}
	for _, search := range searches {
		if !search.reproduced {
			found.Disagreements = append(found.Disagreements, search.failure())
		}
	}
	found.Disagreements = append(found.Disagreements, sample.unlikeFrequencies()...)
	found.DowntimeErrors = sample.downtimeErrors()
	return found, nil
}

// search looks for a seed that gives all the series of one recorded subject.
type search struct {
	subject    subject
	recorded   []track
	reproduced bool
	// furthest is where the seed that agreed for longest parted from the recording.
	furthest     parting
	furthestSeed int
}

func newSearches(recording *trace.Trace) []search {
	var searches []search
	recorded := subjectsOf(recording)
	for _, subject := range recorded.order {
		searches = append(searches, search{subject: subject, recorded: recorded.tracks(subject, recording.Duration)})
	}
	return searches
}

func (s *search) try(run subjects, seed int, end time.Duration) bool {
	simulated := run.tracks(s.subject, end)
	if simulated == nil {
		return false
	}
	first, parted := firstParting(s.recorded, simulated, end)
	if s.reproduced = !parted; parted && (s.furthestSeed == 0 || first.at > s.furthest.at) {
		s.furthest, s.furthestSeed = first, seed
	}
	return s.reproduced
}

func (s *search) failure() string {
	if s.furthestSeed == 0 {
		return fmt.Sprintf("%s: is in the recording and not in the scenario", s.subject.name)
	}
	p := s.furthest
	return fmt.Sprintf("%s: %s near %.1fs is %s only in the %s (seed %d agrees for longest)",
		s.subject.name, p.series, p.at.Seconds(), p.value, p.side, s.furthestSeed)
}
