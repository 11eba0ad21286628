package objectwatcher

import (
	"cmp"
	"testing"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/stretchr/testify/assert"
)

func TestRefusal(t *testing.T) {
	type manifest = object.Manifest
	indexed := func(m *manifest) { m.Spec.Job.Indexed = true }
	suspended := func(m *manifest) { m.Spec.Job.Suspended = true }
	newImage := func(m *manifest) { m.Spec.Pod.Revision++ }
	moreCPU := func(m *manifest) { m.Spec.Pod.Needs.Request.MilliCPU++ }
	moreCompletions := func(m *manifest) { m.Completions++ }
	moreReplicas := func(m *manifest) { m.Replicas++ }
	type edits = []func(*manifest)

	for name, c := range map[string]struct {
		class       api.Class
		apiVersion  string
		both, after edits
		want        error
	}{
		"a Job's parallelism":                {api.Job, "batch/v1", nil, edits{moreReplicas}, nil},
		"a Job's completions":                {api.Job, "batch/v1", nil, edits{moreCompletions, moreReplicas}, errCompletions},
		"an Indexed Job that grows":          {api.Job, "batch/v1", edits{indexed}, edits{moreCompletions, moreReplicas}, nil},
		"an Indexed Job's completions alone": {api.Job, "batch/v1", edits{indexed}, edits{moreCompletions}, errCompletions},
		"a Job's pod template":               {api.Job, "batch/v1", nil, edits{newImage}, errJobTemplate},
		"a suspended Job's pod template":     {api.Job, "batch/v1", edits{suspended}, edits{newImage}, nil},
		"a custom kind that runs like a Job": {api.Job, "example.io/v1", nil, edits{newImage}, nil},
		"a Pod's image":                      {api.Pod, "v1", nil, edits{newImage}, nil},
		"a Pod's requests":                   {api.Pod, "v1", nil, edits{moreCPU}, errPodNeeds},
		"a Deployment's image and requests":  {api.Deployment, "apps/v1", nil, edits{newImage, moreCPU}, nil},
	} {
		build := func(changes edits) *manifest {
			spec := &api.Template{Meta: api.Meta{APIVersion: c.apiVersion}, Class: c.class, Pod: &api.PodTemplate{}}
			m := &manifest{Spec: spec, Replicas: 2, Completions: 2}
			for _, change := range changes {
				change(m)
			}
			return m
		}
		old, updated := build(c.both), build(append(c.both, c.after...))
		assert.Equal(t, c.want, cmp.Or(changedCompletions(old, updated), changedPods(old.Spec, updated.Spec)), name)
	}
}
