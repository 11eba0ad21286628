package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
)

var sorts = []string{trace.WatchDelay, trace.RequestDelay, trace.WorkerDelay}

// Complete gives the bounds that are zero their defaults, and checks them all.
func Complete(s *study.Search) error {
	// The longest delay outlasts a debounce of a few seconds, and no default timeout of Karmada's.
	s.MaxDelay = cmp.Or(s.MaxDelay, 5*time.Second)
	s.Delays, s.Tries = cmp.Or(s.Delays, 3), cmp.Or(s.Tries, 2000)
	s.Seeds = min(s.Seeds, s.Tries)
	var faults []error
	if !load.IsDelay(s.MaxDelay) {
		faults = append(faults, fmt.Errorf("the longest delay is %v; %s", s.MaxDelay, load.DelayCure))
	}
	if s.Delays < 1 || s.Delays > load.MaxDelays {
		faults = append(faults, fmt.Errorf("the number of delays is %d; give one from 1 to %d", s.Delays, load.MaxDelays))
	}
	if s.Tries < 1 || s.Tries > load.MaxSeeds {
		faults = append(faults, fmt.Errorf("the number of tries is %d; give one from 1 to %d", s.Tries, load.MaxSeeds))
	}
	for _, sort := range s.Sorts {
		if !slices.Contains(sorts, sort) {
			faults = append(faults, fmt.Errorf("%s is no sort of delay; %s", source.Quote(sort), source.Suggest(sort, sorts)))
		}
	}
	s.Sorts = slices.DeleteFunc(slices.Clone(sorts), func(sort string) bool { return len(s.Sorts) > 0 && !slices.Contains(s.Sorts, sort) })
	return errors.Join(faults...)
}
