package manifest

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/script"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// CustomKind says how a kind's pods run. Without a customization it also stands for the interpreter that the user has given Karmada.
type CustomKind struct {
	APIVersion, Kind string
	// ReplicasPath and PodTemplatePath are dotted, and default to spec.replicas and spec.template.
	ReplicasPath, PodTemplatePath string
	// Class is Deployment, the default, or ReplicaSet, StatefulSet, DaemonSet or Job. InferKinds may make it Operated.
	Class api.Class
	// Status has the keys always, starting, ready, failed and finished; nil for that of Class.
	Status *yaml.Node

	// The rest is set by InferKinds. Sizing is the text of the script that tells what pods there are, where no template does.
	guessed, podless bool
	sizing           string
	sizedBy          api.Operation
}

func (k *CustomKind) api() api.API { return api.API{APIVersion: k.APIVersion, Kind: k.Kind} }

func (k *CustomKind) saysNothingOfPods() bool {
	return k.Class == api.Plain && k.ReplicasPath == "" && k.PodTemplatePath == ""
}

func customInterpreter(kind CustomKind) *interpreter {
	path := func(dotted string, otherwise []string) []string {
		if keys := strings.FieldsFunc(dotted, func(c rune) bool { return c == '.' || c == '/' }); len(keys) > 0 {
			return keys
		}
		return otherwise
	}
	in := &interpreter{
		class: cmp.Or(kind.Class, api.Deployment), health: api.HealthyWhenRolledOut, dependent: true, counted: true, revised: true,
		replicas: path(kind.ReplicasPath, specReplicas), pod: path(kind.PodTemplatePath, specTemplate), refine: (*objectReader).customRollout,
	}
	switch in.class {
	case api.DaemonSet:
		in.replicas, in.counted, in.revised = nil, false, false
	case api.Job:
		in.replicas, in.health = path(kind.ReplicasPath, specParallelism), api.NoHealthRule
	default:
	}
	runs := "to run " + strings.Join(in.replicas, ".") + " pods as a Deployment does"
	sizing := &api.Script{Operation: kind.sizedBy, Text: kind.sizing}
	switch {
	case kind.podless:
		in, runs = &interpreter{health: api.HealthyWhenProvisioned}, "to run no pods, and to be ready after one start-up time"
	case kind.Class == api.Operated:
		in = &interpreter{class: api.Operated, health: api.HealthyWhenRolledOut}
		in.components = func(r *objectReader) []api.Component { return r.scriptedComponents(sizing) }
		runs = "to run the pods that " + kind.sizedBy.Function() + " gives, and to restart all for a new image"
	case kind.sizing != "":
		in.pod = nil
		in.refine = func(r *objectReader, t *api.Template) {
			t.Pod, t.Rollout = &api.PodTemplate{}, r.rollout(in)
			if components := r.scriptedComponents(sizing); components != nil {
				t.Pod = components[0].Pod
			}
		}
	}
	if kind.guessed {
		in.caveat = "is not under kinds, so by its scripts it is taken " + runs
	}
	return in
}

// scriptedComponents takes pods to ask for what Karmada reads. There are none if the script fails, as Karmada then places nothing.
func (r *objectReader) scriptedComponents(sizing *api.Script) []api.Component {
	answer := &api.Answer{Failure: r.endless.Load()}
	if answer.Failure == nil {
		answer = r.probe(sizing, source.With(r.root, metadataNode(&r.meta), "metadata"))
	}
	if answer.Failure != nil && answer.Failure.Stopped && !r.update {
		r.endless.Store(answer.Failure)
		r.fail("kind", "a script that tells which pods there are was stopped, as "+answer.Failure.Message, "mend it, or describe the kind's pods under kinds")
	}
	if answer.Failure == nil && sizing.Operation == api.InterpretReplica {
		answer.Components = []api.Component{{Name: "main", Replicas: answer.Replicas, Requirements: answer.Requirements}}
	}
	images := source.List()
	eachEntry(sorted(source.Field(r.root, "spec")), nil, func(path []string, value *yaml.Node) {
		if slices.Contains([]string{"containers", "image", "version"}, path[len(path)-1]) {
			images.Content = append(images.Content, value)
		}
	})
	for i := range answer.Components {
		c := &answer.Components[i]
		needs := valueOr(c.Requirements, api.Requirements{})
		c.Pod = &api.PodTemplate{
			Revision: hashNode(images) + hash(&needs), Needs: needs,
			Containers: []api.Container{{Name: c.Name, Image: source.Text(r.root, "spec", "image"), MilliCPU: needs.Request.MilliCPU, Memory: needs.Request.Memory}},
		}
		r.applyPodSettings(c.Pod)
	}
	return answer.Components
}

// probe calls a script outside any run.
func (r *Reader) probe(s *api.Script, root *yaml.Node) *api.Answer {
	answer, _ := r.call(s, script.Call{Args: []*yaml.Node{asTemplate(root)}})
	return answer
}

func asTemplate(root *yaml.Node) *yaml.Node {
	return dressed(root, api.Subject{Generation: 1}, &statusModel{entry: source.Mapping()})
}

// InferKinds adds to what the scenario says of custom kinds what their scripts show, each on the first object of its kind.
func (r *Reader) InferKinds(described []CustomKind, objects []api.Object) []CustomKind {
	scripts := map[api.API]*api.ResourceInterpreterCustomization{}
	for _, object := range objects {
		if c, ok := object.(*api.ResourceInterpreterCustomization); ok && isCustomResource(c.Target) {
			merged := *cmp.Or(scripts[c.Target], c)
			for operation, s := range c.Scripts {
				merged.Scripts[operation] = cmp.Or(merged.Scripts[operation], s)
			}
			scripts[c.Target] = &merged
		}
	}
	kinds := slices.Clone(described)
	for _, object := range objects {
		meta := object.Metadata()
		c := scripts[meta.API()]
		if c == nil {
			continue
		}
		delete(scripts, c.Target)
		sample := source.FromJSON(documentOf(meta).text)
		if i := slices.IndexFunc(kinds, func(k CustomKind) bool { return k.api() == c.Target }); i >= 0 {
			kinds[i] = r.infer(kinds[i], c, sample)
		} else if kind := r.infer(CustomKind{APIVersion: meta.APIVersion, Kind: meta.Kind, guessed: true}, c, sample); !kind.podless || c.Scripts[api.InterpretHealth] != nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func isCustomResource(kind api.API) bool {
	_, known := kindsByAPI[kind]
	return !known && strings.Contains(api.GroupOf(kind.APIVersion), ".")
}

func (r *Reader) infer(kind CustomKind, c *api.ResourceInterpreterCustomization, sample *yaml.Node) CustomKind {
	free := kind.saysNothingOfPods()
	var templates [][]string
	eachEntry(source.Field(sample, "spec"), []string{"spec"}, func(path []string, value *yaml.Node) {
		if source.Items(value, "spec", "containers") != nil {
			templates = append(templates, path)
		}
	})
	if kind.PodTemplatePath == "" && len(templates) == 1 {
		kind.PodTemplatePath = dotted(templates[0])
	}
	if kind.ReplicasPath == "" {
		kind.ReplicasPath = r.findCount(c, sample)
	}
	counts, components := c.Scripts[api.InterpretReplica], c.Scripts[api.InterpretComponent]
	switch sizing := cmp.Or(components, counts); {
	case free && sizing != nil && (kind.ReplicasPath == "" || components != nil && len(r.probe(components, sample).Components) > 1):
		kind.Class, kind.sizing, kind.sizedBy = api.Operated, sizing.Text, sizing.Operation
	case kind.PodTemplatePath == "" && sizing != nil && source.Field(sample, "spec", "template", "spec") == nil:
		kind.sizing, kind.sizedBy = sizing.Text, sizing.Operation
	case kind.saysNothingOfPods() && source.Field(sample, specReplicas...) == nil:
		kind.podless = true
	}
	if kind.ReplicasPath == dotted(specReplicas) && kind.Class != api.Job {
		kind.ReplicasPath = ""
	}
	if kind.PodTemplatePath == dotted(specTemplate) {
		kind.PodTemplatePath = ""
	}
	return kind
}

// dotted is empty for a path that cannot be written so.
func dotted(path []string) string {
	if slices.ContainsFunc(path, func(key string) bool { return key == "" || strings.ContainsAny(key, "./") }) {
		return ""
	}
	return strings.Join(path, ".")
}

// findCount looks for the one field that ReviseReplica writes a share to, or else whose value GetReplicas gives.
func (r *Reader) findCount(c *api.ResourceInterpreterCustomization, sample *yaml.Node) string {
	const telltale, mostTries = 7919, 100
	var found []string
	if revise := c.Scripts[api.ReviseReplica]; revise != nil {
		if answer, result := r.call(revise, script.Call{Args: []*yaml.Node{asTemplate(sample), source.Number(telltale)}}); answer.Failure == nil {
			eachEntry(source.Field(result.Values[0], "spec"), []string{"spec"}, func(path []string, value *yaml.Node) {
				if count, _ := source.Int(value); count == telltale {
					found = append(found, dotted(path))
				}
			})
		}
	}
	if read, tries := c.Scripts[api.InterpretReplica], 0; read != nil && len(found) != 1 {
		found = nil
		eachEntry(source.Field(sample, "spec"), []string{"spec"}, func(path []string, value *yaml.Node) {
			if !source.IsNumber(value) || dotted(path) == "" || tries >= mostTries {
				return
			}
			tries++
			if answer := r.probe(read, source.With(sample, source.Number(telltale), path...)); answer.Replicas == telltale {
				found = append(found, dotted(path))
			} else if answer.Failure != nil && answer.Failure.Stopped {
				tries = mostTries
			}
		})
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
