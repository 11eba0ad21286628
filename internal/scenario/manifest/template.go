package manifest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// MaxReplicas bounds one workload, so that sums over clusters and workloads stay far from overflow.
const MaxReplicas = 10_000_000

// interpreter says what Karmada reads from a kind, and how a member runs it.
type interpreter struct {
	class  api.Class
	health api.HealthRule
	// since reports whether the release knows the kind; nil for every release. Without it pods still run, unread.
	since func(*api.Behaviours) bool
	// replicas and pod are the paths of the count and of the pod template. A Pod's is empty but not nil.
	replicas, pod []string
	// counted and revised are as in api.Template; dependent says that Karmada follows the pods' references.
	counted, revised, dependent bool
	// unaggregated marks a kind with pods or a health rule of which Karmada still writes no status on the template.
	unaggregated bool
	// components reads the pod sets of an Operated kind, which Karmada sees if componentsKnown.
	components      func(*objectReader) []api.Component
	componentsKnown bool
	// resize spreads a count over the components, for the one kind whose count is written back.
	resize func(root *yaml.Node, replicas int32) *yaml.Node
	// refine reads what is special to the kind, after all the rest.
	refine func(*objectReader, *api.Template)
	// caveat says how the model differs from the kind's real controller.
	caveat string
}

var (
	specReplicas    = []string{"spec", "replicas"}
	specParallelism = []string{"spec", "parallelism"}
	specTemplate    = []string{"spec", "template"}
)

// interpreterOf returns nil for a kind that nobody knows.
func (r *Reader) interpreterOf(m *api.Meta) *interpreter {
	kind := m.API()
	return cmp.Or(r.custom[kind], kindsByAPI[kind].interpreter)
}

func (r *objectReader) template() api.Object {
	in := r.interpreterOf(&r.meta)
	if in == nil {
		in = &interpreter{}
		r.warnOfHiddenPods()
	}
	if !r.schema.BuiltIn() {
		r.root = withoutNulls(r.root)
	}
	if r.excused != nil {
		r.validateEdit()
	}
	t := &api.Template{Class: in.class, Health: in.health, Counted: in.counted, Revised: in.revised}
	t.Aggregated = (in.class != api.Plain || in.health != api.NoHealthRule) && !in.unaggregated
	t.Described = r.described() && kindsByAPI[r.meta.API()].interpreter == nil
	if r.exported && r.claim.Name != "" {
		t.ClaimedBy = r.claim
	}
	if r.exported && in.class != api.Plain {
		t.Progress = r.ownProgress()
		r.warnOfNewerFields()
	}
	r.readCount(in, t)
	r.readPods(in, t)
	if in.refine != nil {
		in.refine(r, t)
	}
	if t.Class == api.Plain && t.Health == api.HealthyWhenProvisioned {
		// Flux does nothing about a suspended object.
		suspended, _ := source.Bool(source.Field(r.root, "spec", "suspend"))
		t.Provisioning = &api.PodTemplate{NeverReady: suspended}
		r.applyPodSettings(t.Provisioning)
	}
	r.limitToRelease(in, t)

	content := r.root
	for _, path := range [][]string{{"metadata"}, {"status"}, in.replicas} {
		if path != nil {
			content = source.With(content, nil, path...)
		}
	}
	doc := r.document()
	doc.fixed = r.fixedHash()
	r.meta.Content, r.meta.Document = hashNode(content), doc
	t.Meta = r.meta
	return t
}

func (r *objectReader) readCount(in *interpreter, t *api.Template) {
	switch {
	case in.replicas != nil:
		t.Replicas = r.countAt(r.root, "", 1, in.replicas...)
		t.ReplicasStated = !source.IsNull(source.Field(r.written, in.replicas...))
		// Leaving out spec.replicas is usual under an autoscaler. A path of the user's own that leads nowhere is more likely a slip.
		if path := strings.Join(in.replicas, "."); !t.ReplicasStated && path != "spec.replicas" && r.described() {
			r.warn(warn.ApproximatedKind, "kind", "this "+r.meta.Kind+" has no replica count at "+path+", so it counts as 1; check the path in the kind's description")
		}
		// An edit yields the whole object, so a count that it has removed is back at its default.
		t.ReplicasStated = t.ReplicasStated || r.update
	case in.class == api.Pod:
		t.Replicas, t.ReplicasStated = 1, true
	}
}

// described reports whether the scenario describes the object's kind.
func (r *objectReader) described() bool {
	return r.custom[r.meta.API()] != nil
}

// countAt reads a number of pods from below the node, which messages call by the given path.
func (r *objectReader) countAt(node *yaml.Node, path string, otherwise int32, keys ...string) int32 {
	path = strings.TrimPrefix(path+"."+strings.Join(keys, "."), ".")
	r.DecodeAs(path, source.Field(node, keys...), &otherwise)
	return r.count(path, otherwise)
}

func (r *objectReader) count(path string, pods int32) int32 {
	if pods < 0 || pods > MaxReplicas {
		r.fail(path, fmt.Sprintf("%d is out of range", pods), fmt.Sprintf("use 0 to the limit of %d", MaxReplicas))
		return 0
	}
	return pods
}

func (r *objectReader) readPods(in *interpreter, t *api.Template) {
	if in.pod != nil {
		node := source.Field(r.root, in.pod...)
		if node == nil && r.described() {
			r.warn(warn.ApproximatedKind, "kind", "this "+r.meta.Kind+" has no pod template at "+strings.Join(in.pod, ".")+
				", so its pods ask for nothing and never roll; check the path in the kind's description")
		}
		pod, requirements := r.pod(strings.Join(in.pod, "."), node, r.schema.BuiltIn())
		if in.class != api.Plain {
			t.Pod, t.Rollout = pod, r.rollout(in)
		}
		if in.counted {
			t.Requirements = requirements
		}
		if in.class == api.Job {
			t.Job = r.jobSpec()
		}
	}
	if in.components != nil {
		t.Components, t.ReplicasStated = in.components(r), true
		total := int64(0)
		for _, component := range t.Components {
			total += int64(component.Replicas)
		}
		t.Replicas = r.count("spec", int32(min(total, math.MaxInt32)))
		t.ComponentsRead = in.componentsKnown && r.karmada.Gates.MultiplePodTemplatesScheduling
		if in.counted {
			t.Requirements = largestComponent(t.Components)
		}
	}
	if in.dependent {
		if !r.release.EveryDependencyWatched && r.schema.BuiltIn() {
			t.Mentions = slices.Clone(r.podDependencies)
		}
		t.Dependencies = sortedRefs(r.podDependencies)
	}
}

func (r *objectReader) limitToRelease(in *interpreter, t *api.Template) {
	if in.caveat != "" {
		r.warn(warn.ApproximatedKind, "kind", r.meta.Kind+" of "+r.meta.APIVersion+" "+in.caveat+"; its placement holds, but treat its pod counts and timings as rough")
	}
	if in.since != nil && !in.since(r.release) {
		t.Counted, t.Revised, t.ComponentsRead = false, false, false
		t.Aggregated = false
		t.Health, t.Requirements, t.Dependencies = api.NoHealthRule, nil, nil
		r.warn(warn.UninterpretedKind, "kind", fmt.Sprintf("Karmada %s has no interpreter for %s, so it copies the object whole and knows neither its "+
			"replicas nor its health; choose a later karmada.version", r.karmada.Version, r.meta.Kind))
	}
}

// warnOfHiddenPods catches a custom workload that the scenario has not described.
func (r *objectReader) warnOfHiddenPods() {
	_, counted := source.Int(source.Field(r.root, specReplicas...))
	if counted || source.Field(r.root, "spec", "template", "spec", "containers") != nil {
		r.warn(warn.UninterpretedKind, "kind", r.meta.Kind+" of "+r.meta.APIVersion+" looks like a workload, but is copied whole and runs no pods here; "+
			"if your Karmada has an interpreter for it, add its customization to the manifests, or describe it under kinds in the scenario")
	}
}
