package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// readCopies reads an entry {count, manifests}.
func (r *listReader) readCopies(entry g.Value) {
	before := len(r.list.problems)
	if !source.IsNull(source.Field(entry.Node(), "kind")) {
		r.list.refuse(entry, "an object has no count", "write {count: N, manifests: [...]} around it and its policy")
	} else {
		entry.Check("this entry of manifests", r.list.report)
	}
	var originals []document
	for _, inner := range entry.Get("manifests").Items() {
		if isCopies(inner) {
			r.list.refuse(inner, "a count cannot stand inside another", "multiply the two")
		} else {
			originals = append(originals, r.documents(inner, r.resolve(inner))...)
		}
	}
	count := int(entry.Get("count").IntOr(0))
	r.copied += count * len(originals)
	if r.copied > maxCopiedObjects {
		r.list.refuse(entry.Get("count"), fmt.Sprintf("%d copied objects are past the limit of %d", r.copied, maxCopiedObjects), "lower the count")
	}
	originals = withPlaceholders(originals)
	// The first copy goes alone, since what is wrong with it is wrong with all.
	each := len(originals)
	if count > 0 && len(r.list.problems) == before {
		r.readAll(each, each, func(i int) document { return originals[i].numbered(1) })
	}
	if count > 1 && len(r.list.problems) == before {
		r.readAll((count-1)*each, 0, func(i int) document { return originals[i%each].numbered(2 + i/each) })
	}
	r.unread.anything = r.unread.anything || len(r.list.problems) > before
}

func (d document) numbered(i int) document {
	number := strconv.Itoa(i)
	return document{file: d.file, node: rewritten(d.node, nil, nil, func(_, _, scalar *yaml.Node) string {
		return strings.ReplaceAll(scalar.Value, placeholder, number)
	})}
}

// referenceKinds gives the kind that is meant by a name under one of these keys, where no kind stands beside it.
var referenceKinds = map[string][]string{
	"configMap": {"ConfigMap"}, "configMapRef": {"ConfigMap"}, "configMapKeyRef": {"ConfigMap"},
	"secret": {"Secret"}, "secretRef": {"Secret"}, "secretKeyRef": {"Secret"}, "secretName": {"Secret"}, "imagePullSecrets": {"Secret"},
	"claimName": {"PersistentVolumeClaim"}, "serviceAccountName": {"ServiceAccount"}, "serviceName": {"Service"}, "service": {"Service"},
	"dependentOverrides": {"OverridePolicy", "ClusterOverridePolicy"}, "relatedApplications": {"Application", "Deployment", "StatefulSet"},
}

// withPlaceholders adds -{i} to each name that has no placeholder yet, and to the references to it within the group.
func withPlaceholders(originals []document) []document {
	renamed := map[api.Ref]bool{}
	for _, d := range originals {
		if ref := d.ref(); !strings.Contains(ref.Namespace+ref.Name, placeholder) {
			renamed[api.Ref{Kind: ref.Kind, Name: ref.Name}] = true
		}
	}
	marked := make([]document, len(originals))
	for i, d := range originals {
		metadata := source.Field(d.node, "metadata")
		marked[i] = document{file: d.file, node: rewritten(d.node, nil, nil, func(key, holder, scalar *yaml.Node) string {
			kinds := referenceKinds[source.Text(key)]
			if source.Field(holder, "name") == scalar {
				if holder == metadata {
					holder = d.node
				}
				kinds = append(slices.Clip(kinds), source.Text(holder, "kind"))
			}
			if slices.ContainsFunc(kinds, func(kind string) bool { return renamed[api.Ref{Kind: kind, Name: scalar.Value}] }) {
				return scalar.Value + "-" + placeholder
			}
			return scalar.Value
		})}
	}
	return marked
}

// rewritten returns the node with each scalar value changed, and shares the parts that stay the same.
// change gets the mapping that holds the scalar, and the nearest key above it other than "name".
func rewritten(node, key, holder *yaml.Node, change func(key, holder, scalar *yaml.Node) string) *yaml.Node {
	if node.Kind == yaml.ScalarNode {
		text := change(key, holder, node)
		if text == node.Value {
			return node
		}
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: text, Line: node.Line}
	}
	result := node
	for i, child := range node.Content {
		childKey, childHolder := key, holder
		if node.Kind == yaml.MappingNode {
			if i%2 == 0 {
				continue
			}
			childHolder = node
			if node.Content[i-1].Value != "name" {
				childKey = node.Content[i-1]
			}
		}
		if changed := rewritten(child, childKey, childHolder, change); changed != child {
			if result == node {
				result = &yaml.Node{Kind: node.Kind, Tag: node.Tag, Line: node.Line, Content: slices.Clone(node.Content)}
			}
			result.Content[i] = changed
		}
	}
	return result
}
