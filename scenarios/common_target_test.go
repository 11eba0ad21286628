package scenarios_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

// relatedPair has web and db, of 6 CPU each, evicted from the cluster home. Each has its own list of backups.
func relatedPair(webBackups, dbBackups string) storyline {
	placement := func(backups string) string {
		return fmt.Sprintf(`clusterAffinities: [{affinityName: home, clusterNames: [home]}, {affinityName: away, clusterNames: [%s]}], %s`, backups, placeAggregated)
	}
	return storyline{
		karmada:  `featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true}, proposals: {relatedApplications: true}`,
		clusters: `{name: home}, {name: small, nodes: {count: 1}}, {name: medium, nodes: {count: 2}}, {name: large, nodes: {count: 9}}`,
		manifests: []string{
			oneCPUPods("web", 6), policyPlacing("web", placement(webBackups)), oneCPUPods("db", 6), policyPlacing("db", placement(dbBackups)),
			`{apiVersion: apps.karmada.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {relatedApplications: [db]}}`,
		},
		timeline: []string{`{at: 10s, taint: {cluster: home, key: down, effect: NoExecute}}`},
	}
}

func TestRelatedApplicationsGoToAClusterThatSuitsAll(t *testing.T) {
	story := relatedPair("small, medium, large", "small, medium")
	for seed := range 5 {
		run := story.play(t, fmt.Sprint("seed=", seed))
		assert.Equal(t, map[string]int32{"medium": 6}, run.shares("web"))
		assert.Equal(t, map[string]int32{"medium": 6}, run.shares("db"))
		assert.NotContains(t, run.warningCodes(), "no-common-target")
	}
	assert.Equal(t, map[string]int32{"large": 6}, story.play(t, "karmada.proposals.relatedApplications=asSubmitted").shares("web"))
}

func TestRelatedApplicationsWithNoRoomForAllArePlacedAlone(t *testing.T) {
	run := relatedPair("small, large", "small, medium").play(t)
	assert.Equal(t, map[string]int32{"large": 6}, run.shares("web"))
	assert.Equal(t, map[string]int32{"medium": 6}, run.shares("db"))
	assert.Equal(t, []string{"Application/default/web"}, run.said("web", trace.NoCommonTarget))
	assert.Contains(t, run.warningCodes(), "no-common-target")
}
