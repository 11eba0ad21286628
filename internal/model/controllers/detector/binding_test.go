package detector

import (
	"reflect"
	"testing"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/stretchr/testify/assert"
)

// A field that is added to a policy needs a row here. If it belongs in the binding
// and sameSpec overlooks it, a change of it is never propagated.
func TestEveryPolicyFieldIsPropagatedOrKnownNotToBe(t *testing.T) {
	type spec = api.PropagationSpec
	fields := map[string]struct {
		changed    spec
		propagated bool
	}{
		"Placement":                   {spec{Placement: api.Placement{Hash: 1}}, true},
		"PropagateDeps":               {spec{PropagateDeps: true}, true},
		"SchedulerName":               {spec{SchedulerName: "other"}, true},
		"Failover":                    {spec{Failover: &api.Failover{}}, true},
		"ConflictResolution":          {spec{ConflictResolution: "Overwrite"}, true},
		"Suspension":                  {spec{Suspension: &api.Suspension{}}, true},
		"PreserveResourcesOnDeletion": {spec{PreserveResourcesOnDeletion: true}, true},
		"SchedulePriority":            {spec{SchedulePriority: &api.SchedulePriority{PriorityClassName: "system-node-critical"}}, true},

		"ResourceSelectors":    {spec{ResourceSelectors: []api.ResourceSelector{{Name: "web"}}}, false},
		"Association":          {spec{Association: true}, false},
		"Priority":             {spec{Priority: 1}, false},
		"Preemption":           {spec{Preemption: "Always"}, false},
		"DependentOverrides":   {spec{DependentOverrides: []string{"first"}}, false},
		"ActivationPreference": {spec{ActivationPreference: "Lazy"}, false},
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[spec]()) {
		row, listed := fields[field.Name]
		if assert.True(t, listed, "%s has no row: say whether it reaches the binding", field.Name) {
			assert.False(t, reflect.ValueOf(row.changed).FieldByIndex(field.Index).IsZero(), "the row of %s leaves it unset", field.Name)
			assert.Equal(t, row.propagated, !sameSpec(bindingOf(t, spec{}), bindingOf(t, row.changed)), field.Name)
		}
	}
}

func TestNestedSettingsAreComparedByValue(t *testing.T) {
	grace := func(seconds int32) api.PropagationSpec {
		return api.PropagationSpec{Failover: &api.Failover{Application: &api.ApplicationFailover{GracePeriodSeconds: &seconds}}}
	}
	suspended := func(clusters []string) api.PropagationSpec {
		return api.PropagationSpec{Suspension: &api.Suspension{DispatchingOnClusters: &api.SuspendedClusters{ClusterNames: clusters}}}
	}
	for name, c := range map[string]struct {
		before, after api.PropagationSpec
		same          bool
	}{
		"the same grace period":  {grace(60), grace(60), true},
		"another grace period":   {grace(60), grace(61), false},
		"another cluster":        {suspended([]string{"a"}), suspended([]string{"b"}), false},
		"an empty list for none": {suspended(nil), suspended([]string{}), true},
	} {
		assert.Equal(t, c.same, sameSpec(bindingOf(t, c.before), bindingOf(t, c.after)), name)
	}
}

func bindingOf(t *testing.T, spec api.PropagationSpec) *object.Binding {
	karmada := &api.Karmada{}
	karmada.Gates.PriorityBasedScheduling = true
	d := &detector{Context: &control.Context{Directory: object.NewDirectory(), Karmada: karmada, Release: &karmada.Behaviours}}
	template := &object.Template{Spec: &api.Template{}}
	b := object.NewBinding(template)
	d.BuildResourceBinding(b, template, &object.Policy{Spec: &api.PropagationPolicy{Spec: spec}})
	var err error
	b.Priority, err = d.priorityOf(&spec)
	assert.NoError(t, err)
	return b
}
