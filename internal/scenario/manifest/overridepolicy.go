package manifest

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/override"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

type overrideRule struct {
	TargetCluster *api.ClusterAffinity `json:"targetCluster"`
	Overriders    *override.Overriders `json:"overriders"`
}

func (r *objectReader) overridePolicy() api.Object {
	var spec struct {
		ResourceSelectors []api.ResourceSelector `json:"resourceSelectors"`
		Rules             []overrideRule         `json:"overrideRules"`
		overrideRule
	}
	if !r.decodeSpec(&spec) {
		return nil
	}
	r.admitSelectors(spec.ResourceSelectors)
	policy := &api.OverridePolicy{ResourceSelectors: spec.ResourceSelectors}
	content := []any{spec.ResourceSelectors}
	add := func(path string, rule overrideRule, node *yaml.Node) {
		r.checkAffinity(path+".targetCluster", rule.TargetCluster)
		if rule.Overriders == nil {
			return
		}
		r.checkOverriders(path+".overriders", rule.Overriders, path != "spec")
		edits := &api.Overriders{JSON: source.JSON(source.Field(node, "overriders")), Position: r.Position(source.Field(node, "overriders"))}
		policy.Rules = append(policy.Rules, api.OverrideRule{TargetCluster: rule.TargetCluster, Overriders: edits})
		if essence := essenceOf(source.Field(node, "overriders")); essence != nil {
			content = append(content, rule.TargetCluster, source.JSON(essence))
		}
	}
	if spec.Rules == nil {
		add("spec", spec.overrideRule, source.Field(r.root, "spec"))
	} else if spec.TargetCluster != nil || hasClassicOverriders(spec.Overriders) {
		r.refuse("spec.overrideRules", "cannot be set together with the deprecated targetCluster and overriders beside it", "move those into a rule")
	}
	for i, rule := range spec.Rules {
		path := item("spec.overrideRules", i)
		node := source.Items(r.root, "spec", "overrideRules")[i]
		// A server takes the key with no value.
		r.require(path+".overriders", source.Field(node, "overriders") != nil)
		add(path, rule, node)
	}
	r.meta.Content = hash(content)
	policy.Meta = r.meta
	return policy
}

// essenceOf drops from overriders the empty values that Karmada's webhook drops or adds. It returns nil if nothing is left.
func essenceOf(overriders *yaml.Node) (essence *yaml.Node) {
	for sort, edits := range source.Entries(withoutNulls(overriders)) {
		if len(edits.Content) == 0 {
			continue
		}
		essence = source.With(essence, source.WithItems(edits, func(_ int, edit *yaml.Node) *yaml.Node {
			for key, value := range source.Entries(edit) {
				if value.Value == "" && len(value.Content) == 0 && sort.Value != "plaintext" {
					edit = source.With(edit, nil, key.Value)
				}
			}
			return edit
		}), sort.Value)
	}
	return essence
}

// hasClassicOverriders leaves out fieldOverrider, as the webhook does.
func hasClassicOverriders(o *override.Overriders) bool {
	return o != nil && len(o.Images)+len(o.Commands)+len(o.Args)+len(o.Labels)+len(o.Annotations)+len(o.Plaintext) > 0
}

// checkOverriders applies the schema everywhere, and the webhook's checks only inside a rule.
func (r *objectReader) checkOverriders(path string, o *override.Overriders, inRule bool) {
	for i, edit := range o.Images {
		path := item(path+".imageOverrider", i)
		r.checkOperator(path, edit.Operator)
		r.requireOneOf(path+".component", edit.Component, "Registry", "Repository", "Tag")
		if edit.Predicate != nil {
			r.checkPointer(path+".predicate.path", edit.Predicate.Path, inRule)
		}
	}
	r.checkWords(path+".commandOverrider", o.Commands)
	r.checkWords(path+".argsOverrider", o.Args)
	r.checkEntries(path+".labelsOverrider", o.Labels, inRule, r.checkLabels)
	r.checkEntries(path+".annotationsOverrider", o.Annotations, inRule, r.checkAnnotations)
	for i, edit := range o.Fields {
		path := item(path+".fieldOverrider", i)
		r.checkPointer(path+".fieldPath", edit.FieldPath, inRule)
		if inRule && (edit.JSON == nil) == (edit.YAML == nil) && (edit.JSON != nil || r.release.StricterPolicyValidation) {
			r.refuse(path, "needs exactly one of json and yaml", "use the one that the field holds")
		}
		r.checkFieldEdits(path+".json", edit.JSON, inRule)
		r.checkFieldEdits(path+".yaml", edit.YAML, inRule)
	}
	for i, edit := range o.Plaintext {
		path := item(path+".plaintext", i)
		r.checkOperator(path, edit.Operator)
		r.require(path+".path", edit.Path != "")
	}
}

func (r *objectReader) checkOperator(path, operator string) {
	r.requireOneOf(path+".operator", operator, override.Add, override.Remove, override.Replace)
}

func (r *objectReader) checkPointer(path, pointer string, inRule bool) {
	if r.require(path, pointer != "") && inRule && !strings.HasPrefix(pointer, "/") {
		r.refuse(path, source.Quote(pointer)+" is not a JSON pointer", "write it like /spec/replicas")
	}
}

func (r *objectReader) checkWords(path string, edits []override.Words) {
	for i, edit := range edits {
		r.require(item(path, i)+".containerName", edit.ContainerName != "")
		r.requireOneOf(item(path, i)+".operator", edit.Operator, override.Add, override.Remove)
	}
}

func (r *objectReader) checkEntries(path string, edits []override.Entries, inRule bool, check func(string, map[string]string)) {
	for i, edit := range edits {
		r.checkOperator(item(path, i), edit.Operator)
		if r.require(item(path, i)+".value", edit.Value != nil) && inRule {
			check(item(path, i)+".value", edit.Value)
		}
	}
}

func (r *objectReader) checkFieldEdits(path string, edits []override.FieldEdit, inRule bool) {
	for i, edit := range edits {
		path := item(path, i)
		r.checkOperator(path, edit.Operator)
		r.checkPointer(path+".subPath", edit.SubPath, inRule)
		switch {
		case !inRule:
		case edit.Operator != override.Remove:
			r.require(path+".value", !source.IsNull(edit.Value))
		case !source.IsNull(edit.Value):
			r.refuse(path+".value", "cannot go with the operator remove", "remove it")
		}
	}
}
