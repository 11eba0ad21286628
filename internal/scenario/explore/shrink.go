package explore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/report/outcome"
)

// resolution is the unit of delays.
const resolution = time.Millisecond

// shrink drops and shortens delays for as long as the same expectation breaks.
func (s *searcher) shrink(ctx context.Context, failure *Failure) error {
	var fault error
	failure.Delays = minimise(failure.Delays, func(delays []Delay) bool {
		if fault != nil {
			return false
		}
		result, err := s.disturb(int(failure.Seed-s.FirstSeed), delays, machinery.Window{})
		fault = cmp.Or(err, ctx.Err())
		return fault == nil && slices.ContainsFunc(result.Expectations, func(v outcome.Expectation) bool { return !v.OK && v.Expect == failure.broken })
	})
	return fault
}

// minimise returns delays that still break, and no longer do if any one is left out or is a millisecond shorter.
func minimise(delays []Delay, breaks func([]Delay) bool) []Delay {
	for before := []Delay(nil); !slices.Equal(before, delays); {
		before = delays
		for i := len(delays) - 1; i >= 0; i-- {
			if fewer := slices.Delete(slices.Clone(delays), i, i+1); breaks(fewer) {
				delays = fewer
			}
		}
		for i := range delays {
			delays = shorten(delays, i, breaks)
		}
	}
	return delays
}

func shorten(delays []Delay, i int, breaks func([]Delay) bool) []Delay {
	with := func(length time.Duration) []Delay {
		changed := slices.Clone(delays)
		changed[i].Length = length
		return changed
	}
	if delays[i].Length == resolution || !breaks(with(delays[i].Length-resolution)) {
		return delays
	}
	harmless, harmful := time.Duration(0), delays[i].Length-resolution
	for harmful-harmless > resolution {
		if middle := ((harmless + harmful) / 2).Truncate(resolution); breaks(with(middle)) {
			harmful = middle
		} else {
			harmless = middle
		}
	}
	return with(harmful)
}
