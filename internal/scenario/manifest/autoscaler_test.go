package manifest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
)

const scalesWeb = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, "

func federatedHPA(spec string) string {
	return object("autoscaling.karmada.io/v1alpha1", "FederatedHPA", scalesWeb+"maxReplicas: 9, "+spec)
}

func cronRule(target, rule string) string {
	return object("autoscaling.karmada.io/v1alpha1", "CronFederatedHPA", target+"rules: [{name: morning, "+rule+"}]")
}

func TestAutoscalerDefaults(t *testing.T) {
	reader := at(t, "v1.18")
	assert.Equal(t, api.AutoscalerSpec{
		Target: api.Ref{Kind: "Deployment", Namespace: "default", Name: "web"}, MinReplicas: 1, MaxReplicas: 9,
		Metrics: []api.Metric{{Source: "Resource", Name: "cpu", Type: "Utilization", Target: 80}}, TargetAPIVersion: new("apps/v1"),
	}, one[api.FederatedHPA](t, reader, federatedHPA("")).Spec)

	double := api.ScalingPolicy{Type: "Percent", Value: 100, PeriodSeconds: 15}
	assert.Equal(t, &api.ScalingBehavior{
		ScaleUp:   api.ScalingRules{StabilizationWindowSeconds: new(int32(0)), SelectPolicy: "Max", Policies: []api.ScalingPolicy{{Type: "Pods", Value: 4, PeriodSeconds: 15}, double}},
		ScaleDown: api.ScalingRules{SelectPolicy: "Max", Policies: []api.ScalingPolicy{double}},
	}, one[api.FederatedHPA](t, reader, federatedHPA("behavior: {}")).Spec.Behavior)
}

func TestMetrics(t *testing.T) {
	assert.Equal(t, []api.Metric{
		{Source: "Resource", Name: "memory", Type: "AverageValue", Target: 1024_000},
		{Source: "ContainerResource", Name: "cpu", Container: "app", Type: "Utilization", Target: 60},
		{Source: "Pods", Name: "requests", Type: "AverageValue", Target: 500},
		{Source: "Object", Name: "hits", Type: "Value", Target: 2000_000},
	}, one[api.FederatedHPA](t, at(t, "v1.18"), federatedHPA(`metrics: [
		{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1Ki}}},
		{type: ContainerResource, containerResource: {name: cpu, container: app, target: {type: Utilization, averageUtilization: 60}}},
		{type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 500m}}},
		{type: Object, object: {describedObject: {kind: Ingress, name: a}, metric: {name: hits}, target: {type: Value, value: 2k}}}]`)).Spec.Metrics)

	inMember := one[api.Template](t, at(t, "v1.18"), object("autoscaling/v1", "HorizontalPodAutoscaler", scalesWeb+"maxReplicas: 3, targetCPUUtilizationPercentage: 40"))
	assert.Equal(t, []api.Metric{{Source: "Resource", Name: "cpu", Type: "Utilization", Target: 40, WithSidecars: true}}, inMember.Autoscaler.Metrics)
}

func TestAutoscalerRefusals(t *testing.T) {
	const scalesAutoscaler = "scaleTargetRef: {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, name: web}, "
	for _, c := range []struct{ text, want string }{
		{federatedHPA("minReplicas: 0"), "spec.minReplicas: 0 is out of range"},
		{federatedHPA("minReplicas: 10"), "spec.maxReplicas: is below minReplicas"},
		{federatedHPA("metrics: [{type: External}]"), "has no External metrics"},
		{federatedHPA("metrics: [{type: Pods}]"), "metrics[0].pods: is required"},
		{federatedHPA("metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization}}}]"), "needs a value above 0"},
		{federatedHPA("behavior: {scaleDown: {stabilizationWindowSeconds: 3601}}"), "use 0 to 3600"},
		{federatedHPA("behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 0}]}}"), "use 1 to 1800"},
		{federatedHPA("behavior: {scaleUp: {policies: [{type: Pods, value: 0, periodSeconds: 1}]}}"), "value: 0 is out of range"},
		{cronRule(scalesWeb, "schedule: '61 * * * *', targetReplicas: 1"), "is not a cron expression"},
		{cronRule(scalesWeb, "schedule: 'TZ=x', targetReplicas: 1"), "is not a cron expression"},
		{cronRule(scalesWeb, "schedule: '0 9 * * *', timeZone: Mars/Base, targetReplicas: 1"), "is not a time zone"},
		{cronRule(scalesWeb, "schedule: '0 9 * * *'"), "targetReplicas: is required"},
		{cronRule(scalesAutoscaler, "schedule: '0 9 * * *', targetReplicas: 1"), "sets neither of its bounds"},
		{cronRule(scalesAutoscaler, "schedule: '0 9 * * *', targetMinReplicas: 5, targetMaxReplicas: 4"), "targetMaxReplicas: 4 is out of range"},
	} {
		t.Run(c.want, func(t *testing.T) { assert.Contains(t, refusal(t, at(t, "v1.18"), c.text), c.want) })
	}
}

func TestACronRuleFiresInItsZone(t *testing.T) {
	midnight := time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC).In(time.FixedZone("elsewhere", 5*3600))
	for zone, hour := range map[string]time.Duration{"": 9, "timeZone: Europe/Berlin": 7} {
		rule := one[api.CronFederatedHPA](t, at(t, "v1.18"), cronRule(scalesWeb, "schedule: '0 9 * * *', targetReplicas: 4, "+zone)).Rules[0]
		assert.Equal(t, hour*time.Hour, rule.Schedule.Next(midnight).Sub(midnight), zone)
	}
}
