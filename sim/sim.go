// Package sim is the discrete-event kernel: a virtual clock and named random streams.
//
// Deprecated: Play scenarios with package scenarios. These names keep working, and none is added.
package sim

import "github.com/karmasim/karmasim/internal/sim"

// The types of the first release.
//
//nolint:revive // each is documented where it is declared
type (
	Clock   = sim.Clock
	Stream  = sim.Stream
	Time    = sim.Time
	Timer   = sim.Timer
	Urgency = sim.Urgency
)

// The consts of the first release.
const (
	Background = sim.Background
	Essential  = sim.Essential
	Retry      = sim.Retry
)

// Key hashes a name.
func Key(name string) uint64 { return sim.Key(name) }

// Seed returns the stream from which all others of a run are derived.
func Seed(seed uint64) Stream { return sim.Seed(seed) }
