package scenarios_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/scenarios"
)

// storyline is a scenario in parts.
type storyline struct {
	karmada, clusters   string
	manifests, timeline []string
}

// webStory has web, of two replicas, on three clusters. The objects come after it.
func webStory(objects ...string) storyline {
	return storyline{clusters: threeClusters, manifests: append([]string{oneCPUPods("web", 2)}, objects...)}
}

// webOnABC has 4 replicas of web, with a policy of this placement and further fields, and three clusters.
func webOnABC(placement, more string, timeline ...string) storyline {
	return storyline{
		karmada: evictionOn, clusters: `{name: a}, {name: b}, {name: c}`,
		manifests: []string{oneCPUPods("web", 4), policyPlacing("web", placement, more)}, timeline: timeline,
	}
}

func (s storyline) alsoHaving(manifests ...string) storyline {
	s.manifests = slices.Concat(s.manifests, manifests)
	return s
}

func (s storyline) then(steps ...string) storyline {
	s.timeline = append(s.timeline[:len(s.timeline):len(s.timeline)], steps...)
	return s
}

func (s storyline) text() []byte {
	return fmt.Appendf(nil, "karmada: {%s}\nclusters: [%s]\nmanifests: [%s]\ntimeline: [%s]\n",
		s.karmada, s.clusters, strings.Join(s.manifests, ",\n  "), strings.Join(s.timeline, ",\n  "))
}

// play turns resource models off, so that a node of 8 CPU takes 8 pods.
func (s storyline) play(t *testing.T, settings ...string) played {
	t.Helper()
	sets := []scenarios.Setting{{Path: "karmada.featureGates.CustomizedClusterResourceModeling", Value: "false"}}
	for _, setting := range settings {
		path, value, _ := strings.Cut(setting, "=")
		sets = append(sets, scenarios.Setting{Path: path, Value: value})
	}
	scenario, err := scenarios.Parse("story.yaml", s.text(), sets...)
	require.NoError(t, err)
	result, err := scenario.WithEvents(true).Run()
	require.NoError(t, err)
	return played{result.Trace()}
}

// forSeeds plays a story with several seeds, for bounds that must hold at any phase of the polls.
func (s storyline) forSeeds(t *testing.T, check func(played), settings ...string) {
	t.Helper()
	for seed := 1; seed <= 8; seed++ {
		check(s.play(t, append([]string{fmt.Sprint("seed=", seed)}, settings...)...))
	}
}

func (s storyline) loadWith(t *testing.T, settings ...string) *api.World {
	t.Helper()
	var sets []load.Setting
	for _, setting := range settings {
		path, value, _ := strings.Cut(setting, "=")
		sets = append(sets, load.Setting{Path: path, Value: value})
	}
	loaded, err := load.Bytes("story.yaml", s.text(), sets)
	require.NoError(t, err)
	return loaded.World
}

// once plays seed 1, and holds it against the same run with no poll skipped.
func (s storyline) once(t *testing.T, settings ...string) played {
	t.Helper()
	world := s.loadWith(t, settings...)
	run, polled := playWith(t, world, model.Options{Seed: 1}), playWith(t, world, model.Options{Seed: 1, EveryPoll: true})
	require.Equal(t, run.outcome(), polled.outcome(), "skipping idle polls changed the result")
	return run
}

func (s storyline) underSeeds(t *testing.T, seeds uint64, settings ...string) (runs []played) {
	t.Helper()
	world := s.loadWith(t, settings...)
	for seed := range seeds {
		runs = append(runs, playWith(t, world, model.Options{Seed: seed + 1}))
	}
	return runs
}

func (s storyline) delayPoints(t *testing.T, settings ...string) []trace.DelayPoint {
	t.Helper()
	return playWith(t, s.loadWith(t, settings...), model.Options{Seed: 1, DelayPoints: true}).DelayPoints
}

// withSlowRequest plays seed 1 with the first request of a component held up.
func (s storyline) withSlowRequest(t *testing.T, component string, delay time.Duration, settings ...string) played {
	t.Helper()
	points := s.delayPoints(t, settings...)
	i := slices.IndexFunc(points, func(p trace.DelayPoint) bool { return p.Sort == trace.RequestDelay && p.Component == component })
	require.GreaterOrEqual(t, i, 0)
	return playWith(t, s.loadWith(t, settings...), model.Options{Seed: 1, Delays: map[trace.Site]time.Duration{points[i].Site: delay}})
}
