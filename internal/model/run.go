package model

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/world"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Run plays a world once. It does not change the world, so many runs may share one at the same time.
func Run(spec *api.World, options Options) (*trace.Trace, error) {
	env := &machinery.Env{
		Random: sim.Seed(options.Seed), EveryPoll: options.EveryPoll, Tracing: options.Events,
		Delays: options.Delays, ListDelayPoints: options.DelayPoints,
	}
	t, err := world.Run(spec, env, options.Explain)
	if err != nil {
		return nil, err
	}
	t.Seed = options.Seed
	return t, nil
}
