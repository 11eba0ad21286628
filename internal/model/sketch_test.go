package model_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/scenario/load"
)

// sketch is a scenario that a property test draws from a seed. Its parts are YAML, and can name the common files.
type sketch struct {
	*rand.Rand
	karmada                       string
	clusters, manifests, timeline []string
	settings                      []load.Setting
}

func newSketch(seed uint64) *sketch { return &sketch{Rand: rand.New(rand.NewPCG(seed, 0))} }

func (s *sketch) oneIn(n int) bool { return s.IntN(n) == 0 }

func (s *sketch) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *sketch) add(manifests ...string) { s.manifests = append(s.manifests, manifests...) }

func (s *sketch) at(seconds int, action string) {
	s.timeline = append(s.timeline, fmt.Sprintf("{at: %d, %s}", seconds, action))
}

func (s *sketch) set(path, value string) {
	s.settings = append(s.settings, load.Setting{Path: path, Value: value})
}

func (s *sketch) world(t testing.TB) *api.World {
	t.Helper()
	return s.load(t).World
}

// load shows the sketch if the test fails.
func (s *sketch) load(t testing.TB) *load.Scenario {
	t.Helper()
	list := func(items []string) string { return "\n- " + strings.Join(items, "\n- ") }
	text := fmt.Sprintf("karmada: {%s}\nclusters:%s\nmanifests:%s\ntimeline:%s\n",
		s.karmada, list(s.clusters), list(s.manifests), list(s.timeline))
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the scenario%s:\n%s", spellSettings(s.settings), text)
		}
	})
	loaded, err := loadScenario([]byte(text), nil, s.settings)
	require.NoError(t, err)
	return loaded
}

// mustPlay keeps the events.
func mustPlay(t testing.TB, world *api.World, seed uint64, how scrutiny) *played {
	t.Helper()
	run, err := play(world, model.Options{Seed: seed, Events: true}, how)
	require.NoError(t, err)
	return run
}

// eachSeed plays a subtest for each seed. It reports whether -run has let all of them through, and so whether
// their totals can be judged.
func eachSeed(t *testing.T, seeds uint64, test func(t *testing.T, seed uint64)) (all bool) {
	var started uint64
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			started++
			test(t, seed)
		})
	}
	return started == seeds
}

// The strategies, as parts of a placement.
const (
	placeAggregated = `replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}`
	placeEvenly     = `replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}`
	placeByRoom     = `replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, ` +
		`weightPreference: {dynamicWeight: AvailableReplicas}}`
)

func karmadaPolicy(kind, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}`, kind, name, spec)
}
