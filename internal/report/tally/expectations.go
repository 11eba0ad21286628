// Package tally sums up many runs in bounded memory, and carries the sums between machines as shards.
//
// Every accumulator is exact: its state depends on the values that it was given, and not on
// their order or on how they were split between accumulators that were then merged.
package tally

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
)

// Expectation counts the runs in which one expectation held.
type Expectation struct {
	Expect string `json:"expect"`
	Place  string `json:"place"`
	// Share is the share of runs in which it has to hold.
	Share float64 `json:"share"`
	Runs  int     `json:"runs"`
	Held  int     `json:"held"`
	OK    bool    `json:"ok"`
	// FirstBreak is that of the lowest seed.
	FirstBreak *Break `json:"firstBreak,omitempty"`
}

// Break is one run in which an expectation did not hold.
type Break struct {
	Seed    uint64   `json:"seed"`
	Actual  string   `json:"actual"`
	Seconds *float64 `json:"t,omitempty"`
}

// Expectations follows a scenario's expectations.
type Expectations []Expectation

// Add counts the verdicts of one run.
func (all *Expectations) Add(run *outcome.Run) {
	for i := range run.Expectations {
		verdict := &run.Expectations[i]
		one := Expectation{Expect: verdict.Expect, Place: verdict.Place, Share: cmp.Or(verdict.Share, 1), Runs: 1, Held: 1}
		if !verdict.OK {
			one.Held, one.FirstBreak = 0, &Break{run.Seed, verdict.Actual, verdict.Seconds}
		}
		all.absorb(i, one)
	}
}

// Merge counts the runs of another tally too.
func (all *Expectations) Merge(other Expectations) error {
	if len(*all) > 0 && len(other) > 0 && len(other) != len(*all) {
		return errors.New("it has other expectations")
	}
	for i := range other {
		all.absorb(i, other[i])
	}
	return nil
}

func (all *Expectations) absorb(i int, more Expectation) {
	if i == len(*all) {
		*all = append(*all, Expectation{Expect: more.Expect, Place: more.Place, Share: more.Share})
	}
	e := &(*all)[i]
	e.Runs += more.Runs
	e.Held += more.Held
	e.OK = float64(e.Held)/float64(e.Runs) >= e.Share
	if more.FirstBreak != nil && (e.FirstBreak == nil || more.FirstBreak.Seed < e.FirstBreak.Seed) {
		e.FirstBreak = more.FirstBreak
	}
}

// Score says how often an expectation held, and how often it had to.
func Score(e Expectation) string {
	score := fmt.Sprintf("%d of %s", e.Held, words.Count(e.Runs, "run"))
	if e.Share < 1 {
		score += ", " + words.Percent(e.Share) + " needed"
	}
	return score
}
