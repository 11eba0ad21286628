package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var resultKeys = strings.Fields("name replicas replicaRequirements nodeClaim resourceRequest nodeSelector hardNodeAffinity tolerations priorityClassName apiVersion kind namespace labelSelector")

// decodeResult is as lenient as Karmada, which takes keys in any case and passes over unknown ones.
func decodeResult(node *yaml.Node, target any) error {
	if node == nil || len(node.Content) == 0 {
		return nil
	}
	decoder := source.Decoder{Lenient: true, StrictText: true}
	if !decoder.DecodeAs("its result", withUsualCase(node), target) {
		return errors.New(decoder.Problems[0].Cause)
	}
	return nil
}

func withUsualCase(node *yaml.Node) *yaml.Node {
	for key, value := range source.Entries(node) {
		if i := slices.IndexFunc(resultKeys, func(known string) bool { return strings.EqualFold(known, key.Value) }); i >= 0 {
			if resultKeys[i] == "replicaRequirements" || resultKeys[i] == "nodeClaim" {
				value = withUsualCase(value)
			}
			node = source.With(node, value, resultKeys[i])
		}
	}
	return source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return withUsualCase(item) })
}

func checkCount(count float64) error {
	if count <= -1 || count > MaxReplicas {
		return fmt.Errorf("it gives %.0f replicas, where the simulator takes 0 to %d", count, MaxReplicas)
	}
	return nil
}

func replicasFrom(count, needs *yaml.Node) (int32, *api.Requirements, error) {
	replicas, _ := source.Float(count)
	if err := checkCount(replicas); err != nil || needs == nil {
		return int32(replicas), nil, err
	}
	var given replicaRequirements
	err := decodeResult(needs, &given)
	return int32(replicas), given.convert(), err
}

func componentsFrom(list *yaml.Node) (components []api.Component, err error) {
	var given []bindingComponent
	if err := decodeResult(list, &given); err != nil {
		return nil, err
	}
	for _, component := range given {
		if err := checkCount(float64(component.Replicas)); err != nil {
			return nil, err
		}
		components = append(components, component.convert())
	}
	return components, nil
}

// Upstream: VerifyDependencies
func (r *Reader) dependenciesFrom(list *yaml.Node) (dependencies []api.ResourceSelector, err error) {
	if err := decodeResult(list, &dependencies); err != nil {
		return nil, err
	}
	for i, dependency := range dependencies {
		checker := r.newObjectReader("", source.Mapping())
		checker.checkLabelSelector("labelSelector", dependency.LabelSelector)
		switch {
		case dependency.APIVersion == "" || dependency.Kind == "":
			return nil, fmt.Errorf("dependency %d lacks its apiVersion or kind", i+1)
		case dependency.Name == "" && dependency.LabelSelector == nil:
			return nil, fmt.Errorf("dependency %d, a %.63s, has neither a name nor a labelSelector", i+1, dependency.Kind)
		case checker.Problems != nil:
			return nil, fmt.Errorf("dependency %d: %s", i+1, checker.Problems[0].Cause)
		}
	}
	return dependencies, nil
}

// podLibrary is the part of the kube library that reads pod templates.
type podLibrary struct{ *Reader }

func (l podLibrary) read(template *yaml.Node, namespace string) (*objectReader, *api.Requirements, error) {
	reader := l.newObjectReader("", template)
	reader.meta.Namespace = namespace
	_, needs := reader.pod("template", template, false)
	if reader.Problems != nil {
		return nil, nil, errors.New(reader.Problems[0].Cause)
	}
	return reader, needs, nil
}

// Upstream: GenerateReplicaRequirements
func (l podLibrary) Requirements(template *yaml.Node) (*yaml.Node, error) {
	_, needs, err := l.read(template, "")
	if needs == nil {
		return nil, err
	}
	result, spec := source.Mapping(), source.Field(template, "spec")
	result = source.With(result, source.Field(spec, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"), "nodeClaim", "hardNodeAffinity")
	for _, key := range []string{"nodeSelector", "tolerations"} {
		result = source.With(result, source.Field(spec, key), "nodeClaim", key)
	}
	if needs.PriorityClassName != "" {
		result = source.With(result, source.String(needs.PriorityClassName), "priorityClassName")
	}
	request := append([]api.Quantity{{Name: "cpu", Value: needs.Request.MilliCPU}, {Name: "memory", Value: needs.Request.Memory}}, needs.Request.Extended...)
	for _, amount := range request {
		spelt := resource.NewQuantity(amount.Value, resource.DecimalSI)
		if amount.Name == "cpu" {
			spelt = resource.NewMilliQuantity(amount.Value, resource.DecimalSI)
		} else if !strings.Contains(amount.Name, "/") {
			spelt.Format = resource.BinarySI
		}
		if amount.Value > 0 {
			result = source.With(result, source.String(spelt.String()), "resourceRequest", amount.Name)
		}
	}
	return result, nil
}

// Dependencies gives nil for none, on which a script that returns it as it is fails.
// Upstream: GetDependenciesFromPodTemplate
func (l podLibrary) Dependencies(template *yaml.Node, namespace string) (*yaml.Node, error) {
	reader, _, err := l.read(template, namespace)
	if err != nil || len(reader.podDependencies) == 0 {
		return nil, err
	}
	var dependencies []api.ResourceSelector
	for _, ref := range sortedRefs(reader.podDependencies) {
		dependencies = append(dependencies, api.ResourceSelector{APIVersion: "v1", Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name})
	}
	return asNode(dependencies), nil
}
