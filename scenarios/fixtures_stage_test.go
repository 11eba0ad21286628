package scenarios_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/load"
)

// stage is a scenario of two clusters, as lines of YAML.
type stage struct {
	top              string
	objects, actions []string
}

func (s stage) world(t testing.TB) *api.World {
	t.Helper()
	text := s.top + "\nmanifests: [" + strings.Join(s.objects, ", ") + "]\ntimeline: [" + strings.Join(s.actions, ", ") + "]\n"
	if !strings.Contains(s.top, "clusters:") {
		text += "clusters: [{name: member1}, {name: member2}]\n"
	}
	loaded, err := load.Bytes("stage.yaml", []byte(text), nil)
	require.NoError(t, err)
	return loaded.World
}

func (s stage) play(t testing.TB) played { return playWorld(t, s.world(t), 1) }

// stagedWorkload is a Deployment or StatefulSet. The name may be followed by more metadata, and a count below 0 is left out.
func stagedWorkload(kind, name string, replicas int) string {
	count := ""
	if replicas >= 0 {
		count = fmt.Sprintf("replicas: %d, ", replicas)
	}
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {%sselector: {matchLabels: {app: a}},
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m, memory: 100Mi}}}]}}}}`,
		kind, name, count)
}

func stagedWeb(replicas int) string { return stagedWorkload("Deployment", "web", replicas) }

// stagedPolicy divides the workload web by static weights. The name may be followed by more metadata, and spec holds more fields.
func stagedPolicy(name string, first, second int, spec string) string {
	return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: %s}, spec: {%s
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}, {apiVersion: apps/v1, kind: StatefulSet, name: web}],
  placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [
    {targetCluster: {clusterNames: [member1]}, weight: %d}, {targetCluster: {clusterNames: [member2]}, weight: %d}]}}}}}`,
		name, spec, first, second)
}

func stagedApply(at, options string, objects ...string) string {
	return fmt.Sprintf("{at: %s, apply: {manifests: [%s], %s}}", at, strings.Join(objects, ", "), options)
}
