package starter

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// FuzzMake holds that a refusal is about the user's files, and never about the scenario that was written for them.
func FuzzMake(f *testing.F) {
	const workload = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3, template: {spec: {nodeSelector: {disk: ssd},
  containers: [{name: a, image: a, resources: {limits: {cpu: 9, memory: 40Gi, example.com/gpu: 1}}}]}}}}`
	const placement = `{clusterAffinity: {clusterNames: [a], labelSelector: {matchLabels: {tier: "on"}, matchExpressions: [{key: b, operator: Exists}]},
  fieldSelector: {matchExpressions: [{key: region, operator: In, values: [e, w]}]}}, spreadConstraints: [{minGroups: 2}, {spreadByField: zone}]}`
	const command = "--feature-gates=Failover=true,AllBeta=false --enable-no-execute-taint-eviction -v=4 --cluster-failure-threshold 12s --controllers=*,-remedy"
	f.Add(workload, placement, "v1.16.2", command)
	f.Add(strings.Replace(workload, "ssd", `"${DISK}"`, 1), "{}", "latest", "")
	f.Fuzz(func(t *testing.T, workload, placement, tag, command string) {
		folder := t.TempDir()
		quoted := func(text string) string { return string(source.JSON(source.String(text))) }
		for name, text := range map[string]string{
			"web.yaml": workload,
			"policy.yaml": "{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web}, " +
				"spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: " + placement + "}}",
			"host.yaml": "{apiVersion: apps/v1, kind: Deployment, metadata: {name: manager, namespace: karmada-system}, spec: {template: {spec: " +
				"{containers: [{name: a, image: " + quoted("karmada-controller-manager:"+tag) + ", args: [" + quoted(command) + "]}]}}}}",
		} {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		}
		out := filepath.Join(folder, "scenario.yaml")
		_, _, err := Make(t.Context(), []string{folder}, out, "")
		problems, _ := errors.AsType[source.Problems](err)
		for _, problem := range problems {
			require.NotEqual(t, out, problem.Position.File, problem.Error())
		}
	})
}
