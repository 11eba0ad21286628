// The model is tested by stories: files named testdata/*.txt beside the code that they are about.
//
//	go test ./internal/model -run Stories/taintmanager/tolerations
//
// With -events it prints what happened under each case's first seed.
//
// A story opens with its purpose. Then come a scenario, any manifests of its own, and what must hold:
//
//	A taint evicts when its toleration runs out.
//
//	-- scenario.yaml --
//	seeds: 8
//	clusters: [{name: a}, {name: b}]
//	manifests: [web-x4.yaml, policy.yaml]  # files of the story, or else of internal/model/testdata
//	...
//	-- story --
//	expect {workload: web, at: end, serving: {b: 4}}
//
//	case a minute
//	  only(Evicted web in a) in 69..71
//	case no toleration
//	  set manifests.PropagationPolicy/web.spec.placement.clusterTolerations=null
//	  first(CopyDeleted web in a) > first(PodsReady web in b)
//
// Each case is played by itself, with the lines before the first case and then its own. A line that starts
// with # is a comment, and one that ends with a comma goes on in the next. These lines say what is played:
//
//	step YAML, manifest YAML   adds to the scenario's timeline or manifests
//	set PATH=VALUE             then changes the scenario, as --set does
//	each PATH=VALUE | VALUE    plays the case once for each value
//	slow COMPONENT DURATION    holds up the component's first request
//
// These say what must hold, under every seed of the scenario unless they say otherwise:
//
//	expect YAML                    an expectation of docs/scenarios.md; prefer it where it can say the thing
//	CONDITION
//	if CONDITION then CONDITION    the first must hold somewhere in the story
//	in 10..50 seeds: CONDITION
//	differs by seed: VALUE
//	let NAME = VALUE
//
// A value is a list, often of one item: a number, "text", [a, b], {a: 2}, a name from let, or a measure of the
// run, such as first(Evicted web in a). The table in story_measures_test.go lists the measures. Times are in
// seconds. A measure may be followed by [0], [-1], .len, .max or .gaps, and led by CASE: to take it from an
// earlier case with a name of one word. Numbers can be joined by + and -, and conditions by "and":
//
//	A == B, A != B, A == B ± 0.5   item by item
//	A < B, <=, >, >=, A in 1..2    for every item of A, which must have one
//	A has B, warnings lacks B      an item
//	A mentions "text"              a part of an item
//
// A case's first seed is also held to the oracles of oracles_test.go, and to a run that skips no poll.
// An unknown line, name, reason or warning code fails the story. So do a file or let that nothing uses,
// a case that asserts nothing, and a condition that reads nothing of the run or compares nothing with nothing.
package model_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/scenario/expect"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/model/trace"
)

var showEvents = flag.Bool("events", false, "print the events of each story's first seed")

func TestStories(t *testing.T) {
	// A story that is misnamed *.txtar is played too, and not passed over in silence.
	files, err := doublestar.Glob(os.DirFS("."), "**/testdata/*.{txt,txtar}")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		folder, name := path.Split(strings.TrimSuffix(file, path.Ext(file)))
		t.Run(path.Base(strings.TrimSuffix(folder, "testdata/"))+"/"+name, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			if err := playStory(text); err != nil {
				t.Errorf("internal/model/%s:\n%v", file, err)
			}
		})
	}
}

// storyRun is one run of a case, with all that its conditions can name.
type storyRun struct {
	*played
	lets    map[string]value
	key     runKey
	earlier map[runKey]*storyRun
	// measured counts the measures that conditions have read.
	measured int
}

// runKey tells apart the runs of a story.
type runKey struct {
	caseName, choice string
	seed             uint64
}

// playStory returns all that is wrong with a story.
func playStory(text []byte) error {
	s, err := parseStory(text)
	if err != nil {
		return err
	}
	var failures []error
	runs := map[runKey]*storyRun{}
	for _, c := range s.cases {
		for _, choice := range c.choices() {
			if err := s.playCase(c, choice, runs); err != nil {
				failures = append(failures, fmt.Errorf("case %q%s: %w", c.name, spellSettings(choice), err))
			}
		}
	}
	if failures != nil {
		return errors.Join(failures...)
	}
	for _, check := range s.checks {
		if check.premise != nil && !check.applied {
			failures = append(failures, fmt.Errorf("%s: its premise never holds", check.line))
		}
	}
	return errors.Join(failures...)
}

func spellSettings(settings []load.Setting) (text string) {
	for _, setting := range settings {
		text += ", " + setting.Path + "=" + setting.Value
	}
	return text
}

func (s *story) playCase(c storyCase, choice []load.Setting, earlier map[runKey]*storyRun) error {
	text, err := withAdditions(s.scenario, c.additions)
	if err != nil {
		return err
	}
	loaded, err := loadScenario(text, s.files, slices.Concat(c.settings, choice))
	if err != nil {
		return err
	}
	expectations, err := expect.Parse(loaded.File, loaded.Expect)
	if err != nil {
		return err
	}
	if len(expectations)+len(c.checks) == 0 {
		return errors.New("it asserts nothing")
	}
	var runs []*storyRun
	for i := range uint64(cmp.Or(loaded.Seeds, 1)) {
		key := runKey{c.name, spellSettings(choice), loaded.Seed + i}
		run, err := c.playSeed(loaded, key.seed)
		if err != nil {
			return fmt.Errorf("seed %d: %w", key.seed, err)
		}
		if *showEvents && i == 0 {
			fmt.Printf("case %q%s:\n%s", c.name, key.choice, run.log())
		}
		if err := holdTo(run.Trace, expectations); err != nil {
			return fmt.Errorf("seed %d: %w", key.seed, err)
		}
		earlier[key] = &storyRun{played: run, lets: c.lets, key: key, earlier: earlier}
		runs = append(runs, earlier[key])
	}
	var failures []error
	for _, check := range c.checks {
		if err := check.judge(runs); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", check.line, err))
		}
	}
	return errors.Join(failures...)
}

// longestPolled is the longest run that is played again with every poll, which costs by the hour.
const longestPolled = 24 * time.Hour

// playSeed holds a case's first seed to the oracles.
func (c storyCase) playSeed(loaded *load.Scenario, seed uint64) (*played, error) {
	options := model.Options{Seed: seed, Events: true, DelayPoints: c.needsRequests}
	if c.slowComponent != "" {
		usual, err := play(loaded.World, options, plainly)
		if err != nil {
			return nil, err
		}
		requests := usual.requestsOf(c.slowComponent)
		if len(requests) == 0 {
			return nil, fmt.Errorf("%s makes no request", c.slowComponent)
		}
		options.Delays = map[trace.Site]time.Duration{requests[0].Site: c.slowBy}
	}
	how := scrutiny(seed == loaded.Seed)
	run, err := play(loaded.World, options, how)
	if err != nil {
		return nil, err
	}
	if how == withOracles && run.Duration <= longestPolled {
		err = sameWithEveryPoll(loaded.World, options, run)
	}
	run.Warnings = loaded.Unsilenced(slices.Concat(loaded.Warnings, run.Warnings))
	return run, err
}

func holdTo(run *trace.Trace, expectations []outcome.Claim) error {
	if len(expectations) == 0 {
		return nil
	}
	result := outcome.Measure(run)
	failures := []error{result.Expect(expectations)}
	// A share excuses no seed here: "in 1..5 seeds" is for that.
	for _, verdict := range slices.Concat(result.Broken(), result.Excused()) {
		failures = append(failures, fmt.Errorf("expected %s; actual %s", verdict.Expect, verdict.Actual))
	}
	return errors.Join(failures...)
}
