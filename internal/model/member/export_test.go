package member

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/recorder"
)

// exported returns a rig at time zero with three nodes, of which the export shows so much CPU in use and waiting. Plain objects get no copy.
func exported(t *testing.T, allocated, allocating api.Resources, grades [5]int, ready int32, specs ...*api.Template) (*rig, *api.ResourceSummary) {
	m := newMember("m")
	summary := &api.ResourceSummary{Allocatable: api.Resources{MilliCPU: 24002, Memory: 96 * gi, Pods: 330}, Allocated: allocated, Allocating: allocating}
	for grade, count := range grades {
		summary.Modelings = append(summary.Modelings, api.GradeCount{Grade: grade, Count: count})
	}
	m.Exported, m.Cluster.Status.Summary, m.Cluster.Spec.ResourceModels = true, summary, defaultGrades()
	var objects []api.Object
	for i, spec := range specs {
		shown := api.CopyStatus{Cluster: "m", Applied: true, Replicas: spec.Replicas, ReadyReplicas: spec.Replicas}
		if i == len(specs)-1 {
			shown.ReadyReplicas = ready
		}
		objects = append(objects, spec, &api.ResourceBinding{Spec: api.BindingSpec{Resource: spec.Ref}, Status: api.BindingStatus{Copies: []api.CopyStatus{shown}}})
	}
	r := newRig(t, m, objects...)
	for _, spec := range specs {
		r.TemplateNames.MarkExported(r.TemplateNames.ID(spec.Ref))
		if spec.Class != api.Plain {
			r.put(spec)
		}
	}
	r.begin()
	return r, summary
}

func (r *rig) warnings() (codes []string) {
	for _, warning := range r.Recorder.Trace.Warnings {
		codes = append(codes, warning.Code)
	}
	return codes
}

func TestOtherPeoplesPodsKeepExportedPodsPending(t *testing.T) {
	web := requesting(deployment(5), 2000, 0)
	r, summary := exported(t, api.Resources{MilliCPU: 20000, Memory: 9 * gi, Pods: 20}, api.Resources{MilliCPU: 4100, Pods: 3}, [5]int{1, 2}, 3, web)
	assert.Same(t, summary, r.inside.Summary(defaultGrades()))
	assert.Equal(t, 2, r.entry(recorder.Pending, web))
	assert.Zero(t, r.inside.Fit([]api.Component{{Replicas: 1, Requirements: &web.Pod.Needs}}, nil))

	r.at(10).inside.Resize("", 4)
	assert.Equal(t, "0:3 15:5", r.serving(web))
	after := r.inside.Summary(defaultGrades())
	assert.Equal(t, api.Resources{MilliCPU: 24000, Memory: 9 * gi, Pods: 22}, after.Allocated)
	assert.Equal(t, api.Resources{MilliCPU: 100, Pods: 1}, after.Allocating)
	assert.Equal(t, []api.GradeCount{{Grade: 0, Count: 1}, {Grade: 1, Count: 2}, {Grade: 2}, {Grade: 3, Count: 1}, {Grade: 4}}, after.Modelings)
	assert.Empty(t, r.warnings())
}

func TestExportedPodsRunThoughOurPackingIsWorse(t *testing.T) {
	small, large := requesting(workloadOf(api.Deployment, "small", 3), 2000, 0), requesting(deployment(2), 8000, 0)
	r, summary := exported(t, api.Resources{MilliCPU: 22000, Pods: 5}, api.Resources{}, [5]int{2, 0, 1}, 2, small, large)
	assert.Equal(t, 2, r.entry(recorder.Serving, large))
	assert.Same(t, summary, r.inside.Summary(defaultGrades()))

	r.delete(large)
	r.settle()
	nodes := 0
	for _, grade := range r.inside.Summary(defaultGrades()).Modelings {
		require.GreaterOrEqual(t, grade.Count, 0)
		nodes += grade.Count
	}
	assert.Equal(t, 3, nodes)
}

func TestExportedGradesKeepTheirRoom(t *testing.T) {
	r, _ := exported(t, api.Resources{MilliCPU: 19000, Pods: 9}, api.Resources{}, [5]int{2, 0, 0, 1}, 0)
	assert.EqualValues(t, 1, r.inside.Fit([]api.Component{{Replicas: 1, Requirements: &api.Requirements{Request: api.Resources{MilliCPU: 4000}}}}, nil))
}

func TestWhatAnExportCannotExplainIsWarnedOf(t *testing.T) {
	web := deployment(3)
	r, _ := exported(t, api.Resources{MilliCPU: 200, Pods: 2}, api.Resources{MilliCPU: 100, Pods: 1}, [5]int{3: 3}, 2, web)
	r.inside.Resize("", 4)
	assert.Equal(t, "0:2", r.serving(web))
	assert.Equal(t, []string{"exported-pods-pending"}, r.warnings())

	web.Pod.Needs.NodeSelector = map[string]string{"disk": "ssd"}
	r, _ = exported(t, api.Resources{MilliCPU: 300, Pods: 3}, api.Resources{}, [5]int{3: 3}, 2, web)
	assert.Equal(t, "0:3", r.serving(web))
	assert.Equal(t, []string{"node-labels-unknown", "exported-pods-unready"}, r.warnings())
}

func TestRulesExplainExportedPendingPods(t *testing.T) {
	web := apart(deployment(5), api.Hostname)
	r, _ := exported(t, api.Resources{MilliCPU: 300, Pods: 3}, api.Resources{MilliCPU: 200, Pods: 2}, [5]int{2: 3}, 3, web)
	r.at(10).inside.Resize("", 4)
	assert.Equal(t, "0:3 15:4", r.serving(web))
	assert.Empty(t, r.warnings())
}

func TestAnExportHasNoZones(t *testing.T) {
	web := apart(deployment(2), "zone")
	web.Pod.Rules.Spread = []api.TopologySpreadConstraint{{PodAffinityTerm: termFor("web", "zone"), MaxSkew: 1}}
	r, _ := exported(t, api.Resources{MilliCPU: 200, Pods: 2}, api.Resources{}, [5]int{2: 3}, 2, web)
	r.at(10).put(scaled(web, 5))
	assert.Equal(t, "0:2 15:5", r.serving(web))
	assert.Equal(t, []string{"node-labels-unknown"}, r.warnings())
}

func TestWhatExportedPodsNeedIsThere(t *testing.T) {
	settings := &api.Template{Meta: api.Meta{Ref: api.Ref{Kind: "ConfigMap", Name: "settings"}}}
	web := edited(deployment(2), func(s *api.Template) {
		s.Pod.References.Configuration = []api.Ref{settings.Ref}
		s.Pod.Rules = &api.PodRules{Affinity: []api.PodAffinityTerm{termFor("cache", api.Hostname)}}
	})
	r, _ := exported(t, api.Resources{MilliCPU: 200, Pods: 2}, api.Resources{}, [5]int{2: 3}, 2, settings, web)
	r.at(10).put(scaled(web, 3))
	assert.Equal(t, "0:2 15:3", r.serving(web))
	assert.Equal(t, []string{"affinity-assumed"}, r.warnings())
}
