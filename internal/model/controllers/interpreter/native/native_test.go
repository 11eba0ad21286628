package native

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

func TestHealth(t *testing.T) {
	const generation = 2
	pods := func(desired, updated, available int32) object.CopyStatus {
		counters := object.Counters{Updated: updated, Available: available}
		return object.CopyStatus{ObservedGeneration: generation, Desired: desired, Counters: counters}
	}
	stale := pods(1, 1, 1)
	stale.ObservedGeneration--
	finished := pods(1, 0, 0)
	finished.Finished = true
	failed := finished
	failed.Crashed = true
	crashing := pods(3, 3, 0)
	crashing.Crashed = true

	for name, c := range map[string]struct {
		class  api.Class
		rule   api.HealthRule
		status object.CopyStatus
		want   object.Health
	}{
		"all updated and available":    {api.Deployment, api.HealthyWhenRolledOut, pods(3, 3, 3), object.Healthy},
		"one unavailable of a hundred": {api.Deployment, api.HealthyWhenRolledOut, pods(100, 100, 99), object.Unhealthy},
		"one not yet updated":          {api.Deployment, api.HealthyWhenRolledOut, pods(3, 2, 3), object.Unhealthy},
		"no replicas":                  {api.Deployment, api.HealthyWhenRolledOut, pods(0, 0, 0), object.Healthy},
		"an unobserved generation":     {api.Deployment, api.HealthyWhenRolledOut, stale, object.Unhealthy},
		"a ReplicaSet of old pods":     {api.ReplicaSet, api.HealthyWhenAvailable, pods(3, 0, 3), object.Healthy},
		"a ReplicaSet that lacks one":  {api.ReplicaSet, api.HealthyWhenAvailable, pods(3, 3, 2), object.Unhealthy},
		"a Pod of an older generation": {api.Pod, api.HealthyWhenAvailable, stale, object.Healthy},
		"a Pod that has succeeded":     {api.Pod, api.HealthyWhenAvailable, finished, object.Healthy},
		"a Pod that has failed":        {api.Pod, api.HealthyWhenAvailable, failed, object.Unhealthy},
		"an operator yet to look":      {api.Operated, api.HealthyWhenStarted, object.CopyStatus{}, object.Unhealthy},
		"an operator's pods starting":  {api.Operated, api.HealthyWhenStarted, pods(3, 3, 0), object.Healthy},
		"an operator's pods crashing":  {api.Operated, api.HealthyWhenStarted, crashing, object.Unhealthy},
		"a failed Job has no rule":     {api.Job, api.NoHealthRule, failed, object.Healthy},
		"a Service":                    {api.Plain, api.HealthyAlways, object.CopyStatus{}, object.Healthy},
	} {
		seen := &object.Copy{Manifest: object.Manifest{Spec: &api.Template{Class: c.class, Health: c.rule}}, Status: c.status}
		seen.Generation = generation
		assert.Equal(t, c.want, Health(seen), name)
	}
	assert.Equal(t, object.Unknown, Health(nil))
}

func TestReplicas(t *testing.T) {
	job := func(completions int32) api.Template {
		spec := api.Template{Counted: true}
		spec.Job.Completions = completions
		return spec
	}
	for name, c := range map[string]struct {
		spec api.Template
		want int32
	}{
		"the live count, not the manifest's": {api.Template{Counted: true, Replicas: 1}, 5},
		"a kind without an interpreter":      {api.Template{}, 0},
		"components take the count's place":  {api.Template{Counted: true, ComponentsRead: true}, 0},
		"a Job with fewer completions":       {job(3), 3},
		"a Job with more completions":        {job(9), 5},
	} {
		b := &object.Binding{Replicas: 7}
		Replicas(&object.Template{Spec: &c.spec, Replicas: 5}).Fill(b)
		assert.Equal(t, c.want, b.Replicas, name)
	}
}
