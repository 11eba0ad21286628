package manifest

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
	"k8s.io/client-go/util/jsonpath"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

//go:embed statuses.yaml
var statusesText []byte

var statuses = sync.OnceValue(func() *yaml.Node {
	table, err := source.Parse("statuses.yaml", statusesText)
	if err != nil {
		panic(err)
	}
	return table
})

// StatusVariables are what a described status can say of the pods.
var StatusVariables = strings.Fields("$generation $desired $replicas $updated $ready $available $unavailable")

// statusModel makes the status of a kind's copies. statuses.yaml says how its entry reads.
type statusModel struct {
	entry    *yaml.Node
	fidelity api.Fidelity
	// keys holds those that it has, at any depth and in any state.
	keys map[string]bool
}

var classNames = map[api.Class]string{
	api.Deployment: "Deployment", api.ReplicaSet: "ReplicaSet", api.StatefulSet: "StatefulSet", api.DaemonSet: "DaemonSet", api.Job: "Job",
}

func (r *Reader) statusModelOf(t *api.Template) *statusModel {
	return remember(&r.statusModels, t.API(), func() *statusModel {
		m := &statusModel{entry: r.statuses[t.API()], keys: map[string]bool{}}
		if m.entry == nil {
			m.entry = source.Field(statuses(), t.APIVersion+" "+t.Kind)
		} else {
			m.entry = source.With(m.entry, source.String("user"), "described")
		}
		if m.entry == nil {
			m.entry, m.fidelity = cmp.Or(source.Field(statuses(), "like "+classNames[t.Class]), source.Field(statuses(), "like any other")), api.Partial
			if in := r.custom[t.API()]; in != nil && in.caveat == "" {
				m.fidelity = api.Borrowed
			}
		}
		if m.has("partial") {
			m.fidelity = api.Partial
		}
		for _, state := range []string{"always", "starting", "ready", "failed", "finished"} {
			eachEntry(source.Field(m.entry, state), nil, func(path []string, _ *yaml.Node) { m.keys[path[len(path)-1]] = true })
		}
		return m
	})
}

func (m *statusModel) has(key string) bool { return source.Field(m.entry, key) != nil }

// eachEntry visits every entry of every mapping below a node. In a path, "" stands for an item of a list.
func eachEntry(node *yaml.Node, path []string, visit func(path []string, value *yaml.Node)) {
	for _, item := range source.Items(node) {
		eachEntry(item, append(slices.Clip(path), ""), visit)
	}
	for key, value := range source.Entries(node) {
		below := append(slices.Clip(path), key.Value)
		visit(below, value)
		eachEntry(value, below, visit)
	}
}

// of returns a subject's status; nil if it has none.
func (m *statusModel) of(s api.Subject) *yaml.Node {
	unseen := !s.IsCopy || s.Progress.ObservedGeneration == 0 && s.Template.HasController()
	switch {
	case s.Aggregated != nil:
		return statusNode(s.Aggregated)
	case len(m.entry.Content) == 0, unseen && !m.has("born"):
		return nil
	}
	status, layers := source.Mapping(), []*yaml.Node{source.Field(m.entry, "always")}
	if !unseen {
		layers = append(layers, m.stateOf(s))
	}
	for _, layer := range layers {
		for key, value := range source.Entries(layer) {
			status = source.With(status, filled(value, &s), key.Value)
		}
	}
	return status
}

func (m *statusModel) stateOf(s api.Subject) *yaml.Node {
	state := func(name string) *yaml.Node { return source.Field(m.entry, name) }
	p, t := &s.Progress, s.Template
	ready := p.Updated >= p.Desired && p.Available >= p.Desired && p.Replicas == p.Updated
	switch {
	case p.Crashed && (p.Finished || t.Class != api.Job):
		return cmp.Or(state("failed"), state("starting"))
	case p.Finished:
		return cmp.Or(state("finished"), state("ready"))
	case t.Class == api.Plain && (p.Up || !t.HasController() && m.has("described")), t.Class != api.Plain && ready:
		return state("ready")
	}
	return state("starting")
}

// filled replaces the variables in a value. One that ends in ? is left out at 0, as Kubernetes does with most counters.
func filled(value *yaml.Node, s *api.Subject) *yaml.Node {
	for key, field := range source.Entries(value) {
		value = source.With(value, filled(field, s), key.Value)
	}
	value = source.WithItems(value, func(_ int, item *yaml.Node) *yaml.Node { return cmp.Or(filled(item, s), item) })
	name, optional := strings.CutSuffix(value.Value, "?")
	switch result := variable(name, s); {
	case source.IsNull(value), optional && result != nil && result.Value == "0":
		return nil
	case result != nil:
		return result
	}
	return value
}

func variable(name string, s *api.Subject) *yaml.Node {
	if !strings.HasPrefix(name, "$") {
		return nil
	}
	p, t := &s.Progress, s.Template
	// Outside a rollout, every pod is of both the current and the updated revision.
	outdated := p.Replicas - p.Updated
	if count, ok := map[string]int32{
		"$generation": p.ObservedGeneration, "$desired": p.Desired, "$replicas": p.Replicas, "$updated": p.Updated, "$ready": p.Ready,
		"$available": p.Available, "$unavailable": max(p.Replicas, p.Desired) - p.Available,
		"$current": cmp.Or(outdated, p.Replicas), "$completions": max(s.Completions, 1),
	}[name]; ok {
		return source.Number(int64(count))
	}
	revision := fmt.Sprintf("%x", t.Content)
	texts := map[string]string{"$revision": revision, "$currentRevision": revision, "$minimumAvailable": "True", "$availability": "MinimumReplicasAvailable"}
	if outdated > 0 {
		texts["$currentRevision"] = "earlier"
	}
	spare := t.Rollout.MaxUnavailable.Value
	if t.Rollout.MaxUnavailable.Percent {
		spare = int32(int64(p.Desired) * int64(spare) / 100)
	}
	if p.Available < p.Desired-spare || t.Rollout.Strategy != rollingUpdate && p.Available < p.Desired {
		texts["$minimumAvailable"], texts["$availability"] = "False", "MinimumReplicasUnavailable"
	}
	if text, ok := texts[name]; ok {
		return source.String(text)
	}
	return nil
}

// ReflectStatus implements api.ScriptRunner.
// Upstream: pkg/resourceinterpreter/default/native/reflectstatus.go
func (r *Reader) ReflectStatus(s api.Subject) *api.Status {
	return remember(&r.reflections, s, func() *api.Status {
		m := r.statusModelOf(s.Template)
		status := m.of(s)
		if keys := source.Items(m.entry, "reflects"); keys != nil {
			whole := status
			status = source.Mapping()
			for _, key := range keys {
				status = source.With(status, source.Field(whole, key.Value), key.Value)
			}
		}
		if m.has("generations") {
			status = source.With(status, source.Number(int64(s.Generation)), "generation")
			status = source.With(status, source.Number(int64(s.TemplateGeneration)), "resourceTemplateGeneration")
		}
		return r.internStatus(status, m.fidelity)
	})
}

func (r *Reader) internStatus(node *yaml.Node, fidelity api.Fidelity) *api.Status {
	if node == nil {
		return nil
	}
	count := func(key string) int32 {
		value, _ := source.Int(source.Field(node, key))
		return int32(value)
	}
	status := api.Status{
		JSON: string(source.JSON(node)), Fidelity: fidelity,
		Generation: count("generation"), ObservedGeneration: count("observedGeneration"), TemplateGeneration: count("resourceTemplateGeneration"),
		Replicas: count("replicas"), Updated: count("updatedReplicas"), Ready: count("readyReplicas"), Available: count("availableReplicas"),
	}
	known, _ := r.interned.LoadOrStore(status, &status)
	return known.(*api.Status)
}

func statusNode(status *api.Status) *yaml.Node {
	if status == nil {
		return nil
	}
	return source.FromJSON([]byte(status.JSON))
}

// Find implements api.ScriptRunner.
// Upstream: parseJSONValue
func (r *Reader) Find(status *api.Status, jsonPath string) (found string, err error) {
	defer func() {
		// The library panics on a few filters that meet a value of another type.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	var value any
	var text strings.Builder
	path := jsonpath.New("")
	if err := cmp.Or(path.Parse(jsonPath), json.Unmarshal([]byte(status.JSON), &value)); err != nil {
		return "", err
	}
	err = path.Execute(&text, value)
	return text.String(), err
}
