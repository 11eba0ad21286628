package model_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
)

// play plays every world of the stories and the property tests. What must hold of any run is checked here.
func play(world *api.World, options model.Options) (*played, error) {
	run, err := model.Run(world, options)
	if err != nil {
		return nil, err
	}
	return &played{run}, nil
}

// sameWithEveryPoll plays a run again with no poll skipped, and returns the first difference.
func sameWithEveryPoll(world *api.World, options model.Options, run *played) error {
	options.EveryPoll = true
	polled, err := play(world, options)
	if err != nil {
		return err
	}
	if err := sameOutcome(run, polled); err != nil {
		return fmt.Errorf("with every poll, %w", err)
	}
	if run.Duration != polled.Duration || run.Settled != polled.Settled {
		return errors.New("with every poll, the run ends otherwise")
	}
	if !reflect.DeepEqual(run.Workloads, polled.Workloads) {
		return errors.New("with every poll, a change has another cause")
	}
	return nil
}

// sameOutcome returns the first difference between the series of two runs.
func sameOutcome(a, b *played) error {
	before, after := append(a.outcome(), "the end"), append(b.outcome(), "the end")
	if slices.Equal(before, after) {
		return nil
	}
	i := 0
	for before[i] == after[i] {
		i++
	}
	return fmt.Errorf("%q became %q", before[i], after[i])
}
