package scenarios_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

const settingsConfigMap = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}`

func readingSettings(name string) string {
	return strings.Replace(oneCPUPods(name, 4), "image: app,", "image: app, envFrom: [{configMapRef: {name: settings}}],", 1)
}

// webWithSettings is webOnABC with a ConfigMap that follows web.
func webWithSettings(placement, more string, timeline ...string) storyline {
	story := webOnABC(placement, "propagateDeps: true, "+more, timeline...)
	story.manifests[0] = readingSettings("web")
	return story.alsoHaving(settingsConfigMap)
}

func TestADependencyFollowsItsParentForAsLongAsItIsNeeded(t *testing.T) {
	for name, step := range map[string]string{
		"parent deleted":    `delete: Deployment/web`,
		"reference dropped": `patch: {object: Deployment/web, merge: {spec: {template: {spec: {containers: [{name: app, image: app}]}}}}}`,
		"switched off":      `patch: {object: PropagationPolicy/web, merge: {spec: {propagateDeps: false}}}`,
	} {
		for _, version := range []string{"v1.14", "v1.18"} {
			run := webWithSettings(splitOverAB, "", `{at: 5s, restart: {component: controller-manager}}`, `{at: 1m, `+step+`}`).once(t, "karmada.version="+version)
			assert.Equal(t, []string{"a", "b"}, run.copiesAt("settings", 60), name)
			assert.Empty(t, run.copiesAt("settings", 61), name)
		}
	}
	assert.Empty(t, webWithSettings(splitOverAB, "").once(t, "karmada.featureGates.PropagateDeps=false").copiesAt("settings", theEnd))
}

func TestAMissingDependencyIsPickedUpWhenItAppears(t *testing.T) {
	run := webWithSettings(splitOverAB, "", `{at: 5s, delete: ConfigMap/settings}`, `{at: 20s, apply: [`+settingsConfigMap+`]}`).once(t)
	assert.Empty(t, run.copiesAt("settings", 19))
	assert.Equal(t, []string{"a", "b"}, run.copiesAt("settings", 21))
}

func TestADependencyGoesToAllWhoWantIt(t *testing.T) {
	own := strings.Replace(policyPlacing("settings", `clusterAffinity: {clusterNames: [c]}`), "apps/v1, kind: Deployment", "v1, kind: ConfigMap", 1)
	run := webWithSettings(confinedToA, "", `{at: 10s, delete: Deployment/web}`).
		alsoHaving(own, readingSettings("api"), policyPlacing("api", `clusterAffinity: {clusterNames: [b]}`, "propagateDeps: true")).once(t)
	assert.Equal(t, []string{"a", "b", "c"}, run.copiesAt("settings", 10))
	assert.Equal(t, []string{"b", "c"}, run.copiesAt("settings", theEnd))
}

func TestASharedDependencyIsPreservedIfAnyParentSaysSo(t *testing.T) {
	story := webWithSettings(confinedToA, "preserveResourcesOnDeletion: true", `{at: 10s, scale: {workload: api, replicas: 5}}`, `{at: 20s, delete: ConfigMap/settings}`).
		alsoHaving(readingSettings("api"), policyPlacing("api", confinedToA, "propagateDeps: true"))
	assert.Equal(t, []string{"a"}, story.once(t, "karmada.version=v1.16").copiesAt("settings", theEnd))
	assert.Empty(t, story.once(t, "karmada.version=v1.15").copiesAt("settings", theEnd), "the last parent to be handled decides")

	story.timeline[0] = `{at: 10s, delete: Deployment/web}`
	assert.Empty(t, story.once(t, "karmada.version=v1.16").copiesAt("settings", theEnd), "the parent that said so is gone")
}

func TestOlderReleasesUpdateADependencyThatNeedsNothing(t *testing.T) {
	story := webWithSettings(confinedToA, "", `{at: 10s, patch: {object: Deployment/web, merge: {metadata: {labels: {edited: "yes"}}}}}`)
	requests := func(version string) (count int) {
		for _, point := range story.delayPoints(t, "karmada.version="+version) {
			if point.Sort == trace.RequestDelay && point.Component == "dependencies-distributor" {
				count++
			}
		}
		return count
	}
	assert.Positive(t, requests("v1.16"))
	assert.Zero(t, requests("v1.17"))
}
