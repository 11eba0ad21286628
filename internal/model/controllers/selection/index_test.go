package selection

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

func TestAnIndexFindsEveryMatchAndFewOthers(t *testing.T) {
	const count = 200
	name := func(i int) string { return fmt.Sprint("web-", i) }
	expression := func(operator string, values ...string) *api.LabelSelector {
		return &api.LabelSelector{MatchExpressions: []api.Requirement{{Key: "name", Operator: operator, Values: values}}}
	}
	for title, c := range map[string]struct {
		selector       func(i int) api.ResourceSelector
		mostCandidates int
	}{
		"a kind": {func(int) api.ResourceSelector { return api.ResourceSelector{} }, count},
		"a name": {func(i int) api.ResourceSelector { return api.ResourceSelector{Namespace: "shop", Name: name(i)} }, 1},
		"a label that all have, and one of its own": {func(i int) api.ResourceSelector {
			return api.ResourceSelector{LabelSelector: &api.LabelSelector{MatchLabels: map[string]string{"app": "shop", "name": name(i)}}}
		}, 2},
		"In": {func(i int) api.ResourceSelector {
			return api.ResourceSelector{LabelSelector: expression("In", name(i), name(i+1))}
		}, 2},
		"NotIn": {func(i int) api.ResourceSelector {
			return api.ResourceSelector{LabelSelector: expression("NotIn", name(i))}
		}, count},
	} {
		t.Run(title, func(t *testing.T) {
			var objects, policies Index
			metas, selectors := make([]api.Meta, count), make([][]api.ResourceSelector, count)
			for i := range count {
				metas[i].Ref = api.Ref{Kind: "Deployment", Namespace: "shop", Name: name(i)}
				metas[i].Labels = map[string]string{"app": "shop", "name": name(i)}
				selector := c.selector(i)
				selector.Kind = "Deployment"
				selectors[i] = []api.ResourceSelector{selector}
				objects.AddObject(object.ID(i), &metas[i])
				policies.AddPolicy(object.ID(i), selectors[i])
			}
			for i := range count {
				var selected, selecting []object.ID
				for j := range count {
					if api.Selects(selectors[i], &metas[j]) != api.NoMatch {
						selected = append(selected, object.ID(j))
					}
					if api.Selects(selectors[j], &metas[i]) != api.NoMatch {
						selecting = append(selecting, object.ID(j))
					}
				}
				assert.NotEmpty(t, selected)
				assert.Empty(t, missing(selected, objects.Objects(selectors[i])))
				assert.Empty(t, missing(selecting, policies.Policies(&metas[i])))
				assert.LessOrEqual(t, len(objects.Objects(selectors[i])), c.mostCandidates)
				assert.LessOrEqual(t, len(policies.Policies(&metas[i])), c.mostCandidates)
			}
		})
	}
}

// missing searches by halves, so it also fails candidates that are out of order.
func missing(matches, candidates []object.ID) []object.ID {
	return slices.DeleteFunc(matches, func(id object.ID) bool {
		_, found := slices.BinarySearch(candidates, id)
		return found
	})
}
