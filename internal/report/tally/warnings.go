package tally

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/karmasim/karmasim/model/trace"
)

// Warnings keeps, for each code, the messages of the lowest seed that had it.
// A message can hold times, so keeping all would take memory for each seed.
type Warnings map[string]*warned

type warned struct {
	Runs     int      `json:"runs"`
	Seed     uint64   `json:"seed"`
	Messages []string `json:"messages"`
}

// Add counts the warnings of one run.
func (all *Warnings) Add(run *trace.Trace) {
	if len(run.Warnings) == 0 {
		return
	}
	one := Warnings{}
	for _, warning := range run.Warnings {
		if one[warning.Code] == nil {
			one[warning.Code] = &warned{Runs: 1, Seed: run.Seed}
		}
		one[warning.Code].Messages = append(one[warning.Code].Messages, warning.Message)
	}
	all.Merge(one)
}

// Merge counts the runs of another tally too, which must not be used afterwards.
func (all *Warnings) Merge(other Warnings) {
	if *all == nil {
		*all = Warnings{}
	}
	for code, more := range other {
		kept := (*all)[code]
		if kept == nil {
			(*all)[code] = more
			continue
		}
		kept.Runs += more.Runs
		// The losses of a drill share their seed, and end in any order.
		if cmp.Or(cmp.Compare(more.Seed, kept.Seed), slices.Compare(more.Messages, kept.Messages)) < 0 {
			kept.Seed, kept.Messages = more.Seed, more.Messages
		}
	}
}

// List gives the warnings by code. One that only some of the runs had says so.
func (all *Warnings) List(runs int) []trace.Warning {
	var list []trace.Warning
	for _, code := range slices.Sorted(maps.Keys(*all)) {
		kept := (*all)[code]
		for _, message := range kept.Messages {
			if kept.Runs < runs {
				message += fmt.Sprintf(" (in %d of %d runs, first with seed %d)", kept.Runs, runs, kept.Seed)
			}
			list = append(list, trace.Warning{Code: code, Message: message})
		}
	}
	return list
}
