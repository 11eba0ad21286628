package manifest

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var _ api.APIServer = (*Reader)(nil)

// tool is what a tool leaves on the objects that it applies.
type tool struct {
	// managers are its names in managedFields.
	managers []string
	// marks are the labels and annotations that it adds to every manifest.
	marks []string
}

var tools = map[string]tool{
	"kubectl": {managers: []string{"kubectl-client-side-apply"}},
	"argocd": {
		managers: []string{"argocd-controller", "argocd-application-controller"},
		marks:    []string{"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/installation-id", "argocd.argoproj.io/instance", "app.kubernetes.io/instance"},
	},
	"flux": {
		managers: []string{"kustomize-controller", "before-first-apply"},
		marks:    []string{"kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace"},
	},
	"helm": {
		managers: []string{"helm", "helm-controller"},
		marks: []string{
			"app.kubernetes.io/managed-by", "meta.helm.sh/release-name", "meta.helm.sh/release-namespace",
			"helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace",
		},
	},
}

// Apply implements api.APIServer.
func (r *Reader) Apply(live, last, wanted api.Object, by api.Writer) (api.Applied, error) {
	if _, isBinding := wanted.(*api.ResourceBinding); isBinding || wanted.Metadata().Document == nil || changesGroup(live, wanted) {
		return api.Applied{Object: wanted}, nil
	}
	if last != nil && isUntouched(live, last) && documentOf(live.Metadata()).fixed == documentOf(wanted.Metadata()).fixed {
		return api.Applied{Object: by.Overwrite(live, last, wanted)}, nil
	}
	key := keyOf(live)
	key.operation, key.writer, key.other = applying, by, documentOf(wanted.Metadata())
	if last != nil {
		key.last = documentOf(last.Metadata())
	}
	result := remember(&r.edits, key, func() editResult { return r.apply(live, last, wanted, by) })
	switch {
	case result.err != nil:
		return api.Applied{}, result.err
	case result.object == nil:
		return api.Applied{Object: live, Unowned: result.unowned}, nil
	}
	return api.Applied{Object: withUntouched(result.object, live), Unowned: result.unowned}, nil
}

// changesGroup catches two kinds of one name, and two versions of a custom kind, whose documents do not merge.
func changesGroup(live, wanted api.Object) bool {
	was := live.Metadata().APIVersion
	return was != "" && was != wanted.Metadata().APIVersion
}

// isUntouched reports whether an object is, but for its count, the manifest that was last applied.
func isUntouched(live, last api.Object) bool {
	_, isCluster := live.(*api.Cluster)
	return !isCluster && !documentOf(last.Metadata()).exported && api.Same(live.Metadata(), last.Metadata())
}

// apply returns no object if nothing changes.
func (r *Reader) apply(live, last, wanted api.Object, by api.Writer) editResult {
	before, manifest := r.liveDocument(live), source.FromJSON(documentOf(wanted.Metadata()).text)
	if by.Replace {
		return r.applied(live, wanted, r.keeping(live, before, manifest, by))
	}
	if !by.ServerSide && by.Tool != "helm" && source.Field(manifest, "metadata", "annotations") == nil {
		// The manifest goes out with the annotation that records it, so the mapping itself is never dropped.
		manifest = source.With(manifest, source.Mapping(), "metadata", "annotations")
	}
	base := before
	if by.UndoesKubectl {
		base = r.withoutPatches(live, before)
	}
	merge, earlier := r.recall(live, last, base, by)
	result := r.applied(live, wanted, r.keeping(live, before, merge.Apply(schemaOf(live.Metadata()), base, earlier, manifest), by))
	if result.err == nil && documentOf(live.Metadata()).exported && (earlier == nil || merge.Guessed) {
		result.unowned = r.firstSurplus(live, result.object, r.keeping(live, before, manifest, by))
	}
	return result
}

// applied reads a merged document. What a sketch of a manifest lacks is not held against it.
func (r *Reader) applied(live, wanted api.Object, root *yaml.Node) editResult {
	if schema.Equal(root, r.liveDocument(live)) {
		return editResult{}
	}
	result := r.rereadAs(live.Metadata(), root, onControlPlane(live, wanted))
	// The model changes a Cluster's taints without its Content.
	if _, isCluster := live.(*api.Cluster); result.object == nil || !isCluster && api.Same(live, result.object) {
		return editResult{err: result.problems.Err()}
	}
	return editResult{object: result.object}
}

// recall finds what the tool applied last, and how that merges. It returns no document if nothing tells.
func (r *Reader) recall(live, last api.Object, stored *yaml.Node, by api.Writer) (*schema.Merge, *yaml.Node) {
	m := live.Metadata()
	merge := &schema.Merge{
		ServerSide: by.ServerSide, ChangesOnly: by.ChangesOnly(m),
		UnknownDefaults: documentOf(m).exported && !kindsByAPI[m.API()].own,
	}
	if last == nil {
		return merge, nil
	}
	doc := documentOf(last.Metadata())
	switch {
	case doc.text == nil:
		return merge, r.liveDocument(last)
	case !doc.exported:
		return merge, source.FromJSON(doc.text)
	}
	annotated := doc.lastApplied != nil && by.Tool != "helm"
	if !annotated || by.ServerSide {
		if own, others, serverSide := ownersFor(doc.owners, by); own != nil {
			merge.ServerSide = by.ServerSide || serverSide
			merge.ChangesOnly = merge.ChangesOnly && !serverSide
			return merge, stillOwned(merge.Owned(stored, own, others), last, live)
		}
	}
	if annotated {
		return merge, source.FromJSON(doc.lastApplied)
	}
	return merge, nil
}

// stillOwned gives up the count if it has been scaled since the export.
func stillOwned(owned *yaml.Node, exported, live api.Object) *yaml.Node {
	was, isTemplate := exported.(*api.Template)
	if is, _ := live.(*api.Template); isTemplate && is != nil && is.Replicas != was.Replicas {
		return source.With(owned, nil, specReplicas...)
	}
	return owned
}

// ownersFor sorts the field sets of managedFields into the tool's and the others'. It reports whether the tool applied on the server.
func ownersFor(managedFields []byte, by api.Writer) (own, others []*yaml.Node, serverSide bool) {
	for _, entry := range source.Items(source.FromJSON(managedFields)) {
		manager, isApply := source.Text(entry, "manager"), source.Text(entry, "operation") == "Apply"
		isOwn := slices.Contains(tools[by.Tool].managers, manager)
		switch {
		case source.Text(entry, "subresource") != "":
			isOwn = false
		case by.Tool == "kubectl":
			isOwn = isOwn || manager == "kubectl" && isApply
		// These two take over what kubectl wrote: Flux all of it, with what has no known writer, and Argo CD an earlier apply.
		case by.UndoesKubectl:
			isOwn = isOwn || strings.HasPrefix(manager, "kubectl") || manager == "before-first-apply"
		case by.Tool == "argocd" && by.ServerSide:
			isOwn = isOwn || manager == "kubectl-client-side-apply"
		}
		if isOwn {
			own, serverSide = append(own, source.Field(entry, "fieldsV1")), serverSide || isApply
		} else {
			others = append(others, source.Field(entry, "fieldsV1"))
		}
	}
	return own, others, serverSide
}

const retainLabel = "resourcetemplate.karmada.io/retain-replicas"

// withoutPatches is Flux's removal of what kubectl has patched in during the run. What Karmada writes stays.
func (r *Reader) withoutPatches(live api.Object, stored *yaml.Node) *yaml.Node {
	unpatched := documentOf(live.Metadata()).unpatched
	if _, isCluster := live.(*api.Cluster); isCluster || unpatched == nil {
		return stored
	}
	root := r.liveDocument(unpatched)
	for _, path := range [][]string{{"metadata", "labels", retainLabel}, r.countPath(live), {"spec", "minReplicas"}} {
		if value := source.Field(stored, path...); path != nil && value != nil {
			root = source.With(root, value, path...)
		}
	}
	return root
}

// countPath is nil for an object that has no count of its own.
func (r *Reader) countPath(o api.Object) []string {
	if in := r.interpreterOf(o.Metadata()); in != nil {
		return in.replicas
	}
	return nil
}

// keeping puts back into a written document what the server has allocated, the tool's marks and, if it leaves that alone, the count.
func (r *Reader) keeping(live api.Object, stored, written *yaml.Node, by api.Writer) *yaml.Node {
	if m := live.Metadata(); m.APIVersion == "v1" && m.Kind == "Service" {
		written = withAllocations(written, stored)
	}
	for _, section := range []string{"labels", "annotations"} {
		for _, mark := range tools[by.Tool].marks {
			if value := source.Field(stored, "metadata", section, mark); source.Field(written, "metadata", section, mark) == nil {
				written = source.With(written, value, "metadata", section, mark)
			}
		}
	}
	if path := r.countPath(live); by.KeepsReplicas && path != nil {
		written = source.With(written, source.Field(stored, path...), path...)
	}
	return written
}

// withAllocations gives a Service the address and node ports of another, where it states none and its type has any.
func withAllocations(service, from *yaml.Node) *yaml.Node {
	if source.Text(service, "spec", "type") == "ExternalName" {
		return service
	}
	for _, key := range []string{"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort"} {
		if source.Text(service, "spec", key) == "" && len(source.Items(service, "spec", key)) == 0 {
			service = source.With(service, source.Field(from, "spec", key), "spec", key)
		}
	}
	if !hasNodePorts(service) {
		return service
	}
	allocated := source.Items(from, "spec", "ports")
	ports := source.WithItems(source.Field(service, "spec", "ports"), func(_ int, port *yaml.Node) *yaml.Node {
		i := slices.IndexFunc(allocated, func(old *yaml.Node) bool { return source.Text(old, "name") == source.Text(port, "name") })
		if i < 0 || strings.Trim(source.Text(port, "nodePort"), "0") != "" {
			return port
		}
		return source.With(port, source.Field(allocated[i], "nodePort"), "nodePort")
	})
	return source.With(service, ports, "spec", "ports")
}

func hasNodePorts(service *yaml.Node) bool {
	return slices.Contains([]string{"NodePort", "LoadBalancer"}, source.Text(service, "spec", "type"))
}

// firstSurplus names a field that an apply has kept beyond its manifest and the defaults. A nil result is the live object.
func (r *Reader) firstSurplus(live, result api.Object, manifest *yaml.Node) string {
	if result == nil {
		result = live
	}
	bare := r.reread(live.Metadata(), manifest).object
	if bare == nil || api.Same(result, bare) {
		return ""
	}
	return strings.TrimPrefix(firstDifference(r.liveDocument(result), r.liveDocument(bare)), ".")
}
