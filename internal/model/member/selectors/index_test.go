package selectors

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

func TestSharedLabelsRelateNobody(t *testing.T) {
	x := New()
	for id := range object.ID(100) {
		labels := map[string]string{"component": "server", "instance": fmt.Sprint(id % 10)}
		namespace := fmt.Sprint("team-", id/10)
		x.AddSelector(id, &api.PodSelector{Labels: &api.LabelSelector{MatchLabels: labels}, Namespaces: []string{namespace}})
		x.AddPods(id, &api.PodTemplate{Namespace: namespace, Labels: labels})
	}
	for id := range object.ID(100) {
		assert.Equal(t, []object.ID{id}, x.Related(id))
	}
	assert.LessOrEqual(t, len(x.queries[mark{"component", "server"}]), 1)
}

func TestEitherMayComeFirst(t *testing.T) {
	choice := &api.LabelSelector{MatchExpressions: []api.Requirement{{Key: "app", Operator: "In", Values: []string{"web", "db"}}}}
	pod := func(app string) *api.PodTemplate {
		return &api.PodTemplate{Namespace: "shop", Labels: map[string]string{"app": app}}
	}
	x := New()
	x.AddPods(1, pod("web"))
	x.AddPods(2, pod("cache"))
	x.AddSelector(0, &api.PodSelector{Labels: choice, NamespaceSelector: &api.LabelSelector{}})
	x.AddPods(3, pod("db"))
	assert.Equal(t, []object.ID{1, 3}, x.Related(0))
	assert.Equal(t, []object.ID{0}, x.Related(3))
}
