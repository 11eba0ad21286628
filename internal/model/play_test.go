package model_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
)

// scrutiny says whether a run is held to the oracles, which cost several runs more.
type scrutiny bool

const (
	withOracles scrutiny = true
	plainly     scrutiny = false
)

// play plays every world of the stories and the property tests.
func play(world *api.World, options model.Options, how scrutiny) (*played, error) {
	if how == withOracles {
		run, err := playChecked(world, options)
		return &played{run}, err
	}
	run, err := model.Run(context.Background(), world, options)
	return &played{run}, err
}

// sameWithEveryPoll plays a run again with no poll skipped, and returns the first difference.
func sameWithEveryPoll(world *api.World, options model.Options, run *played) error {
	options.EveryPoll = true
	polled, err := play(world, options, plainly)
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
