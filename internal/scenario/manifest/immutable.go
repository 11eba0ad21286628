package manifest

import (
	"cmp"
	"errors"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// immutable is a part of an object that an update may not change. Its paths are dotted.
type immutable struct {
	path []string
	// free lists the paths below it that may change, and retained those that Karmada takes from a member's own copy.
	free, retained string
	// optional says that it may be set or left out later, and only one value may not become another.
	optional bool
	// when says of the stored object whether the rule holds; nil for always.
	when func(*yaml.Node) bool
}

func fixed(paths ...string) (rules []immutable) {
	for _, path := range paths {
		path, optional := strings.CutSuffix(path, "?")
		rules = append(rules, immutable{path: strings.Split(path, "."), optional: optional})
	}
	return rules
}

func flagIs(wanted bool, keys ...string) func(*yaml.Node) bool {
	return func(root *yaml.Node) bool {
		value, _ := source.Bool(source.Field(root, keys...))
		return value == wanted
	}
}

var frozenData = []immutable{
	{path: []string{"data"}, when: flagIs(true, "immutable")},
	{path: []string{"binaryData"}, when: flagIs(true, "immutable")},
	{path: []string{"immutable"}, when: flagIs(true, "immutable")},
}

// immutables has the rules of Kubernetes 1.34, by the names of its own kinds. A selector is optional, as a sketch may leave it out.
var immutables = map[string][]immutable{
	"Deployment":  fixed("spec.selector?"),
	"ReplicaSet":  fixed("spec.selector?"),
	"DaemonSet":   fixed("spec.selector?"),
	"StatefulSet": fixed("spec.selector?", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"),
	"Job": append(fixed("spec.selector", "spec.completionMode", "spec.podFailurePolicy", "spec.successPolicy", "spec.backoffLimitPerIndex", "spec.managedBy"),
		immutable{path: specTemplate, when: flagIs(false, "spec", "suspend"), retained: "metadata.labels"},
		immutable{path: specTemplate, free: "metadata spec.nodeSelector spec.affinity.nodeAffinity spec.tolerations spec.schedulingGates"}),
	"Pod": {{
		path:     []string{"spec"},
		free:     "containers.image initContainers.image activeDeadlineSeconds tolerations schedulingGates",
		retained: "nodeName serviceAccountName serviceAccount volumes containers.volumeMounts initContainers.volumeMounts",
	}},
	"PersistentVolumeClaim": fixed("spec.accessModes", "spec.selector", "spec.volumeMode", "spec.dataSource", "spec.storageClassName?"),
	"PersistentVolume": {{
		path: []string{"spec"},
		free: "capacity accessModes claimRef persistentVolumeReclaimPolicy storageClassName mountOptions nodeAffinity volumeAttributesClassName",
	}},
	"Service":            {{path: []string{"spec", "clusterIP"}, optional: true, retained: "."}},
	"ConfigMap":          frozenData,
	"Secret":             append(fixed("type"), frozenData...),
	"ResourceQuota":      fixed("spec.scopes"),
	"ControllerRevision": fixed("data"),
	"EndpointSlice":      fixed("addressType"),
	"IngressClass":       fixed("spec.controller"),
	"RoleBinding":        fixed("roleRef"),
	"ClusterRoleBinding": fixed("roleRef"),
	"PriorityClass":      fixed("value", "preemptionPolicy"),
	"RuntimeClass":       fixed("handler"),
	"StorageClass":       fixed("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
}

func (rule *immutable) holdsFor(root *yaml.Node) bool { return rule.when == nil || rule.when(root) }

// fixedHash spares an update that leaves the immutable parts alone the reading of two documents.
func (r *objectReader) fixedHash() (sum uint64) {
	if !r.schema.BuiltIn() {
		return 0
	}
	for _, rule := range immutables[r.meta.Kind] {
		if rule.holdsFor(r.root) {
			sum = sum*31 + hashNode(source.Field(r.root, rule.path...))
		}
	}
	return sum
}

// changedImmutable returns an error that names the first immutable field in which two templates differ.
func (r *Reader) changedImmutable(old, updated *api.Template, inMember bool) error {
	before, after := documentOf(&old.Meta), documentOf(&updated.Meta)
	if before.fixed == 0 || before.fixed == after.fixed || after.text == nil || old.APIVersion != updated.APIVersion {
		return nil
	}
	key := editKey{document: before, other: after, operation: admitting}
	if inMember {
		key.operation = admittingCopy
	}
	return remember(&r.edits, key, func() editResult {
		was, is := storedDocument(&old.Meta), storedDocument(&updated.Meta)
		for _, rule := range immutables[old.Kind] {
			if field := rule.broken(was, is, inMember); field != "" {
				return editResult{err: errors.New(field + " cannot be changed")}
			}
		}
		return editResult{}
	}).err
}

func (rule *immutable) broken(was, is *yaml.Node, inMember bool) (field string) {
	a, b := source.Field(was, rule.path...), source.Field(is, rule.path...)
	if !rule.holdsFor(was) || rule.optional && (a == nil || b == nil) {
		return ""
	}
	exempt := rule.free
	if inMember {
		exempt += " " + rule.retained
	}
	for path := range strings.FieldsSeq(exempt) {
		keys := strings.FieldsFunc(path, func(c rune) bool { return c == '.' })
		a, b = withoutPath(a, keys), withoutPath(b, keys)
	}
	if schema.Equal(a, b) {
		return ""
	}
	return strings.Join(rule.path, ".")
}

// withoutPath goes into every item of each list on the way, and drops the mappings that it empties.
func withoutPath(node *yaml.Node, keys []string) *yaml.Node {
	switch {
	case node == nil || len(keys) == 0:
		return nil
	case node.Kind == yaml.SequenceNode:
		return source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return cmp.Or(withoutPath(item, keys), source.Mapping()) })
	}
	node = source.With(node, withoutPath(source.Field(node, keys[0]), keys[1:]), keys[0])
	if len(node.Content) == 0 {
		return nil
	}
	return node
}

// Admit implements api.Editor.
func (r *Reader) Admit(old, updated api.Object) error {
	var err error
	switch old := old.(type) {
	case *api.PropagationPolicy:
		if updated, ok := updated.(*api.PropagationPolicy); ok && updated.Spec.SchedulerName != old.Spec.SchedulerName {
			err = errors.New("spec.schedulerName cannot be changed")
		}
	case *api.Template:
		if updated, ok := updated.(*api.Template); ok {
			err = cmp.Or(r.changedImmutable(old, updated, false), changedCompletions(old, updated))
		}
	}
	if err != nil {
		return refused(old.Metadata(), err.Error(), "delete the object and apply it again").problems
	}
	return nil
}

// changedCompletions lets an Indexed Job grow or shrink as long as all its pods run at once.
func changedCompletions(old, updated *api.Template) error {
	elastic := updated.Job.Indexed && updated.Job.Completions == updated.Replicas
	if old.APIVersion == "batch/v1" && old.Job.Completions != updated.Job.Completions && !elastic {
		return errors.New("spec.completions cannot be changed")
	}
	return nil
}

// AdmitCopy implements api.APIServer.
func (r *Reader) AdmitCopy(old, updated *api.Template) error {
	return r.changedImmutable(old, updated, true)
}
