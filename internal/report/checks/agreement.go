package checks

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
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
// What the recording did not see is not compared.
func Against(recording *outcome.Run, play Player) (Agreement, *Drawing, error) {
	e, end := evidenceOf(recording), recording.Duration
	var searches []search
	subjects, recorded := subjectsOf(e.Trace)
	for _, s := range subjects {
		if tracks := e.tracksOf(e.Trace, s, recorded[s]); len(tracks) > 0 {
			for i := range tracks {
				tracks[i].leaveOut(e.unseen(s.name, tracks[i].name, ""))
			}
			searches = append(searches, search{subject: s, index: recorded[s], recorded: tracks})
		}
	}
	sample := newSample(e)
	found := Agreement{Subjects: len(searches)}
	if len(searches) == 0 {
		return found, nil, fmt.Errorf("the recording of %q has no workload or cluster to compare", recording.Scenario)
	}
	for found.Seeds < sampleSeeds || found.Reproduced < len(searches) && found.Seeds < mostSeeds {
		found.Seeds++
		run, err := play(uint64(found.Seeds))
		if err != nil {
			return found, nil, err
		}
		if !run.Settled && run.Duration+slack < end {
			return found, nil, fmt.Errorf("the scenario ends after %s and the recording after %s; give the scenario that duration",
				words.Duration(run.Duration), words.Duration(end))
		}
		if found.Seeds <= sampleSeeds {
			sample.add(run)
		}
		_, simulated := subjectsOf(run)
		for i := range searches {
			s := &searches[i]
			index, known := simulated[s.subject]
			if known && found.Seeds <= sampleSeeds {
				s.envelope.add(e.curves(run, s.subject, index))
			}
			if known && !s.reproduced && s.try(e.tracksOf(run, s.subject, index), found.Seeds, end) {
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
	return found, e.draw(searches), nil
}

// search looks for a seed that gives all the series of one recorded subject.
type search struct {
	subject    subject
	index      int
	envelope   envelope
	recorded   []track
	reproduced bool
	// furthest is where the seed that agreed for longest stopped agreeing.
	furthest     *mismatch
	furthestSeed int
}

func (s *search) try(simulated []track, seed int, end time.Duration) bool {
	first := firstMismatch(s.recorded, simulated, end)
	if first != nil && (s.furthest == nil || first.at > s.furthest.at) {
		s.furthest, s.furthestSeed = first, seed
	}
	s.reproduced = first == nil
	return s.reproduced
}

func (s *search) failure() string {
	if s.furthest == nil {
		return fmt.Sprintf("%s: is in the recording and not in the scenario", s.subject.name)
	}
	p := s.furthest
	return fmt.Sprintf("%s: %s near %.1fs is %s only in the %s (seed %d agrees for longest)",
		s.subject.name, p.series, p.at.Seconds(), p.value, p.side, s.furthestSeed)
}

// subject is a workload or a cluster. Two traces number theirs differently, so they are matched by name.
type subject struct {
	name    string
	cluster bool
}

// subjectsOf lists the workloads and then the clusters, and gives the index of each among its kind.
func subjectsOf(run *trace.Trace) (order []subject, indexes map[subject]int) {
	indexes = map[subject]int{}
	for i := range run.Workloads {
		order = append(order, subject{name: run.Workloads[i].Name})
		indexes[order[i]] = i
	}
	for i := range run.Clusters {
		order = append(order, subject{name: run.Clusters[i].Name, cluster: true})
		indexes[order[len(order)-1]] = i
	}
	return order, indexes
}

// track is a series turned inside out: for each value, in words, the periods in which it was held.
type track struct {
	name    string
	values  []string
	periods map[string][]series.Period
	// unseen are the periods in which any value will do.
	unseen []series.Period
}

// tracksOf returns those series of a subject that a recording has.
func (e evidence) tracksOf(run *trace.Trace, of subject, index int) (tracks []track) {
	for _, name := range e.recorded(of) {
		var t track
		switch name {
		case "ready":
			t = newTrack(name, series.Values(run.Clusters[index].Ready), e.Duration)
		case "taints":
			t = newTrack(name, series.Lists(run.Clusters[index].Taints), e.Duration)
		case "replicas":
			t = newTrack(name, series.Values(run.Workloads[index].Replicas), e.Duration)
		default:
			states := e.visible(e.states(run, &run.Workloads[index], name), of.name, name)
			t = newTrack(name, slices.Values(inWords(states, name != "evicting")), e.Duration)
		}
		tracks = append(tracks, t)
	}
	return tracks
}

// leaveOut cuts out of a recorded track the periods in which it was not seen.
func (t *track) leaveOut(unseen []series.Period) {
	t.unseen = unseen
	for value, periods := range t.periods {
		var seen []series.Period
		for _, p := range periods {
			for _, gap := range unseen {
				if gap.From < p.To && p.From < gap.To {
					seen = append(seen, series.Period{From: p.From, To: max(gap.From, p.From)})
					p.From = min(gap.To, p.To)
				}
			}
			seen = append(seen, p)
		}
		t.periods[value] = seen
	}
}

func inWords(states []state, withCounts bool) (points []trace.Point[string]) {
	for _, s := range states {
		texts := make([]string, len(s.entries))
		for i, one := range s.entries {
			if texts[i] = one.cluster; withCounts {
				texts[i] += fmt.Sprint(": ", one.count)
			}
		}
		points = append(points, trace.Point[string]{At: s.at, Value: "{" + strings.Join(texts, ", ") + "}"})
	}
	return points
}

func newTrack[V bool | int32 | string | []string](name string, points iter.Seq[trace.Point[V]], end time.Duration) track {
	t := track{name: name, periods: map[string][]series.Period{}}
	open, held := &series.Period{}, ""
	for point := range points {
		if point.At > end {
			break
		}
		value := fmt.Sprint(point.Value)
		if value == held && point.At > 0 {
			continue
		}
		open.To, held = point.At, value
		if t.periods[value] == nil {
			t.values = append(t.values, value)
		}
		t.periods[value] = append(t.periods[value], series.Period{From: point.At, To: end})
		open = &t.periods[value][len(t.periods[value])-1]
	}
	return t
}

// mismatch is a moment at which one side has a lasting value that the other has not, even give or take the slack.
type mismatch struct {
	at                  time.Duration
	series, value, side string
}

// firstMismatch returns nil if there is none.
func firstMismatch(recorded, simulated []track, end time.Duration) (first *mismatch) {
	look := func(side string, held, other track) {
		for _, value := range held.values {
			matches := merged(slices.Concat(other.periods[value], other.unseen))
			for _, p := range held.periods[value] {
				// Near the end, the other side's match may have been cut off.
				at := matchedUntil(p.From, matches)
				if p.To-p.From >= lasting && at < min(p.To, end-slack) && (first == nil || at < first.at) {
					first = &mismatch{at, held.name, value, side}
				}
			}
		}
	}
	for i := range recorded {
		look("recording", recorded[i], simulated[i])
		look("simulation", simulated[i], recorded[i])
	}
	return first
}

// matchedUntil returns the first time from a start on that is not within the slack of any of the periods.
func matchedUntil(start time.Duration, periods []series.Period) time.Duration {
	for _, p := range periods {
		if p.From-slack > start {
			break
		}
		start = max(start, p.To+slack)
	}
	return start
}
