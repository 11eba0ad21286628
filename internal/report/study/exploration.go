package study

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Search says what was searched.
type Search struct {
	Scenario string `json:"scenario"`
	// Command plays the scenario.
	Command   string `json:"command"`
	FirstSeed uint64 `json:"firstSeed"`
	Seeds     int    `json:"seeds"`
	// There are Tries, each of up to Delays delays of these Sorts and up to MaxDelay long.
	Tries    int           `json:"tries"`
	Delays   int           `json:"delays"`
	Sorts    []string      `json:"sorts"`
	MaxDelay time.Duration `json:"-"`
	// Points counts the occasions for a delay in the undisturbed runs, and PointsAlone those that get a try to themselves.
	Points      int `json:"points"`
	PointsAlone int `json:"pointsAlone"`
	// Tested says what each run was held to.
	Tested   []string        `json:"tested"`
	Warnings []trace.Warning `json:"warnings,omitempty"`
}

// Exploration is the outcome of a search, in the shape of its JSON. It is also what a shard holds.
type Exploration struct {
	FormatVersion int `json:"formatVersion"`
	Search
	MaxDelaySeconds float64  `json:"maxDelaySeconds"`
	Failure         *Failure `json:"failure"`
}

// Failure is the first try that broke something, shrunk.
type Failure struct {
	// Try counts from 1. It is 0 for a run that is broken with no delay.
	Try    int                   `json:"try"`
	Seed   uint64                `json:"seed"`
	Broken []outcome.Expectation `json:"broken"`
	Delays []Delay               `json:"delays"`
	Story  []Line                `json:"story"`
	// Replay is the content of the replay file.
	Replay json.RawMessage `json:"replay"`
	// Run is nil after a merge, as shards do not hold it.
	Run *outcome.Run `json:"-"`
}

// Delay is one delay of a failure.
type Delay struct {
	At      float64 `json:"t"`
	Seconds float64 `json:"seconds"`
	What    string  `json:"what"`
}

// NewExploration starts with no failure.
func NewExploration(search Search) *Exploration {
	return &Exploration{FormatVersion: 1, Search: search, MaxDelaySeconds: series.Seconds(search.MaxDelay)}
}

var unfitForFileName = regexp.MustCompile(`[^\pL\pN_]+`)

// ReplayPath names the file that repeats a scenario's failure, unless the user names another.
func ReplayPath(scenario string) string {
	name := strings.Trim(unfitForFileName.ReplaceAllString(fmt.Sprintf("%.50s", scenario), "-"), "-")
	return cmp.Or(name, "scenario") + ".replay.json"
}

// Fail records a broken run, which must have its events.
func (s *Exploration) Fail(try int, run *outcome.Run, replay []byte) {
	s.Failure = &Failure{Try: try, Seed: run.Seed, Broken: run.Broken(), Delays: []Delay{}, Story: tell(run), Replay: replay, Run: run}
	for i := range run.Events {
		if event := &run.Events[i]; event.Reason == trace.Delayed {
			s.Failure.Delays = append(s.Failure.Delays, Delay{series.Seconds(event.At), float64(event.To) / 1000, heldUp(event)})
		}
	}
}

// Merge keeps the failure that one machine would have come to first.
func (s *Exploration) Merge(other *Exploration) error {
	if other.Failure != nil && (s.Failure == nil || other.Failure.Try < s.Failure.Try) {
		s.Failure = other.Failure
	}
	return nil
}
