package model_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/model/trace"
)

// drawEvictions mixes placements, releases and proposals with troubles that all end by the tenth minute.
func drawEvictions(seed uint64) *sketch {
	s := newSketch(seed)
	s.karmada = `featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}`
	s.clusters = []string{"{name: a}", "{name: b}", "{name: c, syncMode: " + s.pick("Push", "Pull") + "}"}
	s.add("settings.yaml", "web-needs-db.yaml", "taint-while-down.yaml")
	for _, name := range []string{"web", "db", "api", "queue"} {
		s.addEvictable(name)
	}
	for range 4 {
		cluster, at := s.pick("a", "a", "b", "c"), 1+s.IntN(200)
		trouble := [][2]string{
			{"fail: %s", "recover: %s"},
			{"disconnect: %s", "reconnect: %s"},
			{"taint: {cluster: %s, key: drain, effect: NoExecute}", "untaint: {cluster: %s, key: drain}"},
			{"crash: {workload: web, cluster: %s}", "heal: {workload: web, cluster: %s}"},
		}[s.IntN(4)]
		s.at(at, fmt.Sprintf(trouble[0], cluster))
		s.at(at+1+s.IntN(300), fmt.Sprintf(trouble[1], cluster))
	}
	s.at(s.IntN(300), "restart: "+s.pick("controller-manager", "scheduler"))
	s.set("karmada.version", s.pick("v1.15.0", "v1.16.0", "v1.17", "v1.18", "v1.19"))
	s.set("karmada.proposals.relatedApplications", s.pick("false", "asSubmitted", "true"))
	s.set("karmada.proposals.freshStatusEviction", s.pick("false", "asSubmitted", "true"))
	return s
}

func (s *sketch) addEvictable(name string) {
	const (
		aThen     = "clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [%s]}], %s"
		inAB      = "clusterAffinity: {clusterNames: [a, b]}"
		failsOver = "failover: {application: {decisionConditions: {tolerationSeconds: %d}, %s}}"
		container = "{name: app, image: app, envFrom: [{configMapRef: {name: settings}}], resources: {requests: {cpu: 1}}}"
	)
	toleration := s.pick("", "", "{key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 60}", "{operator: Exists}")
	placement := s.pick(
		fmt.Sprintf(aThen, "b", placeEvenly), fmt.Sprintf(aThen, "c", placeAggregated), fmt.Sprintf(aThen, "b, c", placeAggregated),
		inAB+", "+placeEvenly, inAB, placeByRoom)
	failover := s.pick("", "failover: {cluster: {purgeMode: Directly}}",
		fmt.Sprintf(failsOver, 20, ""), fmt.Sprintf(failsOver, 20, "purgeMode: Directly"), fmt.Sprintf(failsOver, 45, "gracePeriodSeconds: 30"))
	s.add(fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, "+
		"spec: {replicas: 4, template: {spec: {containers: [%s]}}}}", name, container))
	s.add(karmadaPolicy("PropagationPolicy", name, fmt.Sprintf("resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: %s}], "+
		"propagateDeps: true, placement: {clusterTolerations: [%s], %s}, %s", name, toleration, placement, failover)))
}

func TestEvictionsSettleAtTheRightTimeWithOrWithoutIdlePolls(t *testing.T) {
	t.Parallel()
	evictions := 0
	all := eachSeed(t, 25, func(t *testing.T, seed uint64) {
		world := drawEvictions(seed).world(t)
		run := mustPlay(t, world, 1, withOracles)
		require.NoError(t, sameWithEveryPoll(world, model.Options{Seed: 1, Events: true}, run))
		require.True(t, run.Settled)

		longer := *world
		longer.Duration = 3 * time.Hour
		require.NoError(t, sameOutcome(run, mustPlay(t, &longer, 1, plainly)), "the run ended too early")
		evictions += len(run.eventsOf("", "", trace.Evicted))
	})
	if all {
		require.Greater(t, evictions, 50)
	}
}
