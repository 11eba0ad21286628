package overridemanager

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Resizer names the policy whose rule is the last to change the replicas of a manifest; empty if none does.
func (m *Manager) Resizer(manifest *object.Manifest, rules []Rule) (policy string) {
	replicas := manifest.Replicas
	for i, rule := range rules {
		if after, err := m.edit(manifest, rules[:i+1]); err == nil && after.Replicas != replicas {
			policy, replicas = rule.policy.String(), after.Replicas
		}
	}
	return policy
}

// fieldEdit is what one rule did to one field.
type fieldEdit struct {
	policy     *api.OverridePolicy
	path, verb string
}

// undoes reports whether the edit leaves nothing, or not all, of an earlier one.
func (e fieldEdit) undoes(earlier fieldEdit) bool {
	within := func(inner, outer string) bool {
		return strings.HasPrefix(inner, outer+".") || strings.HasPrefix(inner, outer+"[")
	}
	switch e.verb {
	case "changes", "is removed":
		return e.path == earlier.path || within(earlier.path, e.path) || within(e.path, earlier.path) && earlier.verb == "is set"
	case "is set":
		return e.path == earlier.path
	}
	return false
}

// Overruled has a sentence for each policy that writes over what an earlier rule has written in a manifest.
func (m *Manager) Overruled(manifest *object.Manifest, rules []Rule) (sentences []string) {
	differ, ok := m.Editor.(api.Differ)
	if !ok || len(rules) < 2 {
		return nil
	}
	// A rule without edits gives the document in the form that the others leave it in.
	before, err := m.edit(manifest, []Rule{{overriders: &api.Overriders{JSON: []byte("{}")}}})
	var edits []fieldEdit
	for i := 0; i < len(rules) && err == nil; i++ {
		var after *api.Template
		if after, err = m.edit(manifest, rules[:i+1]); err != nil {
			break
		}
		earlier := edits
		for _, difference := range differ.Differences(before, after) {
			edit := fieldEdit{policy: rules[i].policy}
			edit.path, edit.verb, _ = strings.Cut(difference, " ")
			for _, lost := range slices.Backward(earlier) {
				if edit.undoes(lost) {
					sentences = append(sentences, overruling(edit, lost, &manifest.Spec.Meta))
					break
				}
			}
			edits = append(edits, edit)
		}
		before = after
	}
	return sentences
}

// overruling follows the order of PoliciesFor.
func overruling(winner, loser fieldEdit, template *api.Meta) string {
	a, b := winner.policy, loser.policy
	order := "its name comes later"
	switch {
	case a == b:
		return fmt.Sprintf("a later rule of %s writes over what an earlier one made of %s", a.Ref, winner.path)
	case a.Namespace != b.Namespace:
		order = "an OverridePolicy comes after every ClusterOverridePolicy"
	case specificity(a, template) != specificity(b, template):
		order = "it selects the object more closely"
	}
	return fmt.Sprintf("%s writes over what %s made of %s: the last to be applied wins, and %s", a.Ref, b.Ref, winner.path, order)
}
