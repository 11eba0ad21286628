package explore

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/model/trace"
)

func TestARunMustSettleGivenTime(t *testing.T) {
	never := func(*api.World) bool { return false }
	givenTime := func(world *api.World) bool { return world.Duration == 0 }
	cron := api.Step{Action: api.Apply{Objects: []api.Object{&api.CronFederatedHPA{}}}}
	for name, c := range map[string]struct {
		world   api.World
		settles func(*api.World) bool
		ok      bool
	}{
		"it loops":                   {api.World{}, never, false},
		"it loops past its duration": {api.World{Duration: time.Minute}, never, false},
		"it is only cut short":       {api.World{Duration: time.Minute}, givenTime, true},
		"it has random faults":       {api.World{Duration: time.Minute, Faults: []api.Fault{{}}}, never, true},
		"a step applies a cron rule": {api.World{Duration: time.Minute, Steps: []api.Step{cron}}, never, true},
	} {
		subject := Subject{World: &c.world, Run: func(world *api.World, _ model.Options) (*trace.Trace, error) {
			return &trace.Trace{Settled: c.settles(world)}, nil
		}}
		result, err := subject.Repeat(1, nil)
		require.NoError(t, err, name)
		assert.Equal(t, c.ok, len(result.Broken()) == 0, name)
	}
}
