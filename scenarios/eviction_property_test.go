package scenarios_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/model/trace"
)

// stormOfEvictions mixes placements, releases and proposals with troubles that all end by the tenth minute.
func stormOfEvictions(seed uint64) (story storyline, settings []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	story = storyline{karmada: evictionOn, clusters: `{name: a}, {name: b}, {name: c, syncMode: ` + pick("Push", "Pull") + `}`}
	story.manifests = []string{settingsConfigMap, relating("web", "db"), taintPolicyNamed("p", addWhileNotReady+", "+removeOnceReady)}
	for _, name := range []string{"web", "db", "api", "queue"} {
		placement := toleratingThen(pick("", "", toleratesAMinute, `{operator: Exists}`), pick(aThenB, aThenC, aThenAnyOther, splitOverAB, copiedToAB, placeByRoom))
		policy := pick("propagateDeps: true", "propagateDeps: true, "+purgeDirectly, failsOver(20, ""), failsOver(20, "purgeMode: Directly"), failsOver(45, "gracePeriodSeconds: 30"))
		story.manifests = append(story.manifests, readingSettings(name), policyPlacing(name, placement, policy))
	}
	for range 4 {
		cluster, at := pick("a", "a", "b", "c"), 1+random.IntN(200)
		trouble := [][2]string{
			{"fail: %s", "recover: %s"},
			{"disconnect: %s", "reconnect: %s"},
			{"taint: {cluster: %s, key: drain, effect: NoExecute}", "untaint: {cluster: %s, key: drain}"},
			{"crash: {workload: web, cluster: %s}", "heal: {workload: web, cluster: %s}"},
		}[random.IntN(4)]
		story.timeline = append(story.timeline,
			fmt.Sprintf("{at: %d, "+trouble[0]+"}", at, cluster), fmt.Sprintf("{at: %d, "+trouble[1]+"}", at+1+random.IntN(300), cluster))
	}
	story.timeline = append(story.timeline, fmt.Sprintf("{at: %d, restart: {component: %s}}", random.IntN(300), pick("controller-manager", "scheduler")))
	return story, []string{
		"karmada.version=" + pick("v1.15.0", "v1.16.0", "v1.17", "v1.18", "v1.19"),
		"karmada.proposals.relatedApplications=" + pick("false", "asSubmitted", "true"),
		"karmada.proposals.freshStatusEviction=" + pick("false", "asSubmitted", "true"),
	}
}

func TestEvictionsSettleAtTheRightTimeWithOrWithoutIdlePolls(t *testing.T) {
	evictions := 0
	for seed := range uint64(25) {
		story, settings := stormOfEvictions(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			run := story.once(t, settings...)
			require.True(t, run.Settled, settings)
			longer := playWith(t, story.loadWith(t, slices.Concat(settings, []string{"duration=3h"})...), model.Options{Seed: 1})
			require.Equal(t, longer.outcome(), run.outcome(), "the run ended too early: %s", settings)
			evictions += len(run.eventsOf(trace.Evicted, "", ""))
		})
	}
	require.Greater(t, evictions, 50)
}
