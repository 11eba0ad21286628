package model_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/testsize"
	"github.com/karmasim/karmasim/model/trace"
)

// bystander has every hook, and agrees with the release in each.
var bystander = extension.Extension{
	Name:            "bystander",
	Filter:          func(extension.Workload, extension.Cluster) string { return "" },
	Score:           func(extension.Workload, extension.Cluster) (int32, string) { return 0, "" },
	DelayScheduling: func(extension.Workload, extension.Trigger) (time.Duration, string) { return 0, "" },
	RankScheduling:  func(extension.Workload) (int32, string) { return 0, "" },
	RankEviction:    func(extension.Workload, extension.Cluster) (int32, string) { return 0, "" },
	EndEviction:     func(e extension.Eviction) extension.Verdict { return extension.Verdict{End: e.Ends} },
	Autoscale:       func(a extension.Autoscaling) (int32, string) { return a.Proposed, "" },
}

// whim is a number below a bound that depends only on a name.
func whim(name string, bound int) int32 { return int32(sim.Seed(1).Named(name).Below(0, bound)) }

// meddler departs from the release in every hook.
var meddler = extension.Extension{
	Name: "meddler",
	Filter: func(w extension.Workload, c extension.Cluster) string {
		return map[int32]string{0: "a whim"}[whim(w.Name+c.Name, 6)]
	},
	Score: func(w extension.Workload, c extension.Cluster) (int32, string) {
		return whim(c.Name+w.Name, 101), "a whim"
	},
	DelayScheduling: func(w extension.Workload, trigger extension.Trigger) (time.Duration, string) {
		return time.Duration(whim(w.Name+string(trigger), 3)) * time.Second, "a whim"
	},
	RankScheduling: func(w extension.Workload) (int32, string) { return whim(w.Name, 5) - 2, "a whim" },
	RankEviction:   func(w extension.Workload, _ extension.Cluster) (int32, string) { return whim(w.Name, 5) - 2, "a whim" },
	EndEviction: func(e extension.Eviction) extension.Verdict {
		left := time.Duration(whim(e.Workload.Name, 3))*20*time.Second - e.Age
		return extension.Verdict{End: left <= 0, Reason: "a whim", AskAgainIn: left}
	},
	Autoscale: func(a extension.Autoscaling) (int32, string) { return a.Proposed + a.Proposed%2, "an even count" },
}

func TestRandomWorldsWithExtensions(t *testing.T) {
	t.Parallel()
	worlds := testsize.Pick(20, 60)
	changed, facts := 0, map[trace.Fact]bool{}
	all := eachSeed(t, uint64(worlds), func(t *testing.T, seed uint64) {
		world := drawWorld(seed).world(t)
		release := mustPlay(t, world, seed, plainly)
		watched, err := play(world, model.Options{Seed: seed, Extensions: []extension.Extension{bystander}}, plainly)
		require.NoError(t, err)
		require.NoError(t, sameOutcome(release, watched), "with an extension that agrees")

		options := model.Options{Seed: seed, Events: true, Extensions: []extension.Extension{meddler}}
		run, err := play(world, options, withOracles)
		require.NoError(t, err)
		require.NoError(t, sameWithEveryPoll(world, options, run))
		checkCounts(t, run)
		checkCauses(t, run)
		if sameOutcome(release, run) != nil {
			changed++
		}
		for _, event := range run.Events {
			facts[event.Fact] = true
		}
	})
	if all {
		assert.Greater(t, changed, worlds/2)
		assert.True(t, facts[trace.Held] && facts[trace.Ranked] && facts[trace.TaskEndedByExtension], "some hook never acted")
	}
}
