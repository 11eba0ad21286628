package study

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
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
	// File is the scenario's, unless this was read back from JSON.
	File string `json:"-"`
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
			s.Failure.Delays = append(s.Failure.Delays, Delay{series.Seconds(event.At), float64(event.To) / 1000, words.Delay(event)})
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

// Verdict says whether anything broke. That nothing did is no proof, and so is not Good.
func (s *Exploration) Verdict() (document.Tone, string) {
	switch f := s.Failure; {
	case f == nil && s.Tries == 1:
		return document.Strong, s.Scenario + ": nothing broke in 1 try"
	case f == nil:
		return document.Strong, fmt.Sprintf("%s: nothing broke in %d tries", s.Scenario, s.Tries)
	case len(f.Delays) == 0:
		return document.Bad, fmt.Sprintf("%s: broken with no delay at all, under seed %d", s.Scenario, f.Seed)
	default:
		return document.Bad, fmt.Sprintf("%s: broken by %s, under seed %d", s.Scenario, words.Count(len(f.Delays), "delay"), f.Seed)
	}
}

// CommandWithReplay repeats the failure for a reader who lacks the replay file. It is empty if nothing broke.
// It writes the file, under the name given, only if standard input is taken.
func (s *Exploration) CommandWithReplay(name string) string {
	if s.Failure == nil {
		return ""
	}
	var replay bytes.Buffer
	_ = json.Compact(&replay, s.Failure.Replay) // it was JSON when it came in
	switch emit := words.Shell("printf", "%s", replay.String()); {
	case strings.HasPrefix(s.Command, "sim "):
		return emit + " | " + s.Command + " --replay -"
	case strings.HasPrefix(s.Command, "#"):
		return s.Command + " " + words.Shell("--replay", name)
	default:
		return emit + " > " + words.Shell(name) + " && " + s.Command + " " + words.Shell("--replay", name)
	}
}

// Document lays out the outcome. ReplayCommand repeats the failure, and may be empty.
func (s *Exploration) Document(replayCommand string) *document.Document {
	d, f := &document.Document{}, s.Failure
	_, verdict := s.Verdict()
	d.Add(document.Heading{Level: 1, Text: verdict})
	if f == nil {
		s.addCoverage(d)
		return d
	}
	for _, verdict := range f.Broken {
		d.Add(document.Text(document.Bad, fmt.Sprintf("Expected %s; actual %s.", verdict.Expect, verdict.Actual)))
	}
	var story document.List
	for _, line := range f.Story {
		item := document.Item{Label: words.Clock(series.Duration(line.At), 3), Text: line.Text}
		if line.Reason == trace.Delayed || line.Reason == trace.StaleRead {
			item.Tone = document.Caution
		}
		story = append(story, item)
	}
	d.Add(story)
	if len(f.Delays) > 0 {
		d.Add(document.Note(fmt.Sprintf("Found at try %d of %d, and shrunk: it does not break with any delay left out or 1ms shorter.", f.Try, s.Tries)))
	}
	if replayCommand != "" {
		d.Add(document.Text(document.Normal, "To repeat it:"), document.Command(replayCommand))
	}
	return d
}

func (s *Exploration) addCoverage(d *document.Document) {
	alone := fmt.Sprintf("%d of the %d", s.PointsAlone, s.Points)
	if s.PointsAlone == s.Points {
		alone = fmt.Sprintf("all %d", s.Points)
	}
	longest := words.Exact(series.Duration(s.MaxDelaySeconds))
	covered := document.List{
		{Label: "tested", Text: strings.Join(s.Tested, "; ")},
		{Label: "seeds", Text: fmt.Sprintf("%d, from %d", s.Seeds, s.FirstSeed)},
		{Label: "alone", Text: fmt.Sprintf("%s occasions for a delay (%s), each held up for %s", alone, strings.Join(s.Sorts, ", "), longest)},
	}
	if rest := s.Tries - s.PointsAlone; rest > 0 {
		covered = append(covered, document.Item{Label: "at random", Text: fmt.Sprintf("%d more, each with up to %s of up to %s", rest, words.Count(s.Delays, "delay"), longest)})
	}
	d.Add(covered, document.Note("This is no proof: an ordering that was not tried may still break. Search further with --tries, --seeds, --delays and --max-delay."))
}
