package manifest

import (
	"fmt"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/script"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var _ api.ScriptRunner = (*Reader)(nil)

// callKey is a script with all of a question that it can tell from another.
type callKey struct {
	script           *api.Script
	object, observed api.Subject
	sent             *api.Template
	share            int32
	items            string
	second           int64
}

// Run implements api.ScriptRunner.
func (r *Reader) Run(s *api.Script, q api.Question) *api.Answer {
	q = r.programOf(s).narrow(q)
	var items strings.Builder
	for _, item := range q.Items {
		fmt.Fprintf(&items, "%s %s %t %p,", item.Cluster, item.Health, item.Applied, item.Status)
	}
	key := callKey{s, q.Object, q.Observed, q.Sent, q.Share, items.String(), q.Now.Unix()}
	return remember(&r.answers, key, func() *api.Answer { return r.answer(s, q) })
}

// narrow takes from a question what the script has no word for, so that a change of that is no new question.
func (p *program) narrow(q api.Question) api.Question {
	for _, s := range []*api.Subject{&q.Object, &q.Observed} {
		if !p.readsStatus {
			s.Progress, s.Aggregated = api.Progress{}, nil
		}
		if !p.readsGeneration {
			s.Generation, s.TemplateGeneration = min(s.Generation, 1), min(s.TemplateGeneration, 1)
		}
	}
	if q.Now = q.Now.Truncate(time.Second); !p.readsClock {
		q.Now = time.Time{}
	}
	return q
}

// Gist implements api.ScriptRunner.
func (r *Reader) Gist(s *api.Script, q api.Question) uint64 {
	var named func(*yaml.Node) *yaml.Node
	named = func(node *yaml.Node) *yaml.Node {
		if node == nil || node.Kind != yaml.MappingNode {
			return source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return named(item) })
		}
		kept := source.Mapping()
		for key, value := range source.Entries(node) {
			if strings.Contains(s.Text, key.Value) {
				kept.Content = append(kept.Content, key, named(value))
			}
		}
		return kept
	}
	q = r.programOf(s).narrow(q)
	call := r.callFor(s, q, r.storedDocument(q.Object))
	return hashNode(named(source.List(call.Args...))) + uint64(q.Now.Unix())
}

// resultTypes is indexed by api.Operation.
var resultTypes = [...][]script.Type{
	api.InterpretReplica:    {script.Number, script.OptionalTable},
	api.InterpretComponent:  {script.OptionalTable},
	api.ReviseReplica:       {script.Table},
	api.Retain:              {script.Table},
	api.InterpretStatus:     {script.Table},
	api.InterpretHealth:     {script.Boolean},
	api.AggregateStatus:     {script.Table},
	api.InterpretDependency: {script.Table},
}

// Upstream: pkg/resourceinterpreter/customized/declarative/luavm/lua.go
func (r *Reader) callFor(s *api.Script, q api.Question, stored *yaml.Node) script.Call {
	model := r.statusModelOf(q.Object.Template)
	object := dressed(stored, q.Object, model)
	call := script.Call{Args: []*yaml.Node{object}, Now: q.Now, Known: model.keys}
	switch s.Operation {
	case api.ReviseReplica:
		call.Args, call.Shapes = append(call.Args, source.Number(int64(q.Share))), []*yaml.Node{object}
	case api.Retain:
		observed := dressed(r.storedDocument(q.Observed), q.Observed, model)
		call.Args = []*yaml.Node{withForeignMetadata(object, q.Observed.Template, q.Sent), observed}
		call.Shapes, call.Watched = call.Args, []*yaml.Node{source.Field(observed, "status")}
	case api.AggregateStatus:
		call.Args = append(call.Args, itemsNode(q.Items))
		for _, item := range source.Items(call.Args[1]) {
			call.Watched = append(call.Watched, source.Field(item, "status"))
		}
	case api.InterpretHealth, api.InterpretStatus:
		call.Watched = []*yaml.Node{source.Field(object, "status")}
	default:
	}
	return call
}

func (r *Reader) answer(s *api.Script, q api.Question) *api.Answer {
	model, stored := r.statusModelOf(q.Object.Template), r.storedDocument(q.Object)
	answer, result := r.call(s, r.callFor(s, q, stored))
	if answer.Fidelity = model.fidelity; model.fidelity != api.Whole {
		answer.Missed = result.Missed
	}
	if answer.Failure != nil {
		return answer
	}
	switch value := result.Values[0]; s.Operation {
	case api.ReviseReplica, api.Retain:
		if err := r.takeEdited(answer, q.Object, stored, value); err != nil {
			return &api.Answer{Failure: &api.ScriptError{Script: s, Line: result.Line, Message: err.Error()}}
		}
	case api.InterpretStatus:
		answer.Status = r.internStatus(value, model.fidelity)
	case api.AggregateStatus:
		answer.Status = r.internStatus(source.Field(value, "status"), model.fidelity)
	default:
	}
	return answer
}

// call runs a script, and reads the results that need nothing else.
func (r *Reader) call(s *api.Script, call script.Call) (*api.Answer, script.Result) {
	call.Function, call.Returns, call.Pods = s.Operation.Function(), resultTypes[s.Operation], podLibrary{r}
	result := r.programOf(s).Run(call)
	if failure := result.Failure; failure != nil {
		return &api.Answer{Failure: &api.ScriptError{Script: s, Line: failure.Line, Message: failure.Message, Stopped: failure.Stopped}}, result
	}
	answer := &api.Answer{}
	var err error
	switch value := result.Values[0]; s.Operation {
	case api.InterpretReplica:
		answer.Replicas, answer.Requirements, err = replicasFrom(value, result.Values[1])
	case api.InterpretComponent:
		answer.Components, err = componentsFrom(value)
	case api.InterpretDependency:
		answer.Dependencies, err = r.dependenciesFrom(value)
	case api.InterpretHealth:
		answer.Healthy, _ = source.Bool(value)
	default:
	}
	if err != nil {
		answer = &api.Answer{Failure: &api.ScriptError{Script: s, Line: result.Line, Message: err.Error()}}
	}
	return answer, result
}

func itemsNode(items []api.StatusItem) *yaml.Node {
	if len(items) == 0 {
		return nil
	}
	list := source.List()
	for _, item := range items {
		node := asNode(struct {
			ClusterName string `json:"clusterName"`
			Applied     bool   `json:"applied,omitempty"`
			Health      string `json:"health"`
		}{item.Cluster, item.Applied, item.Health})
		list.Content = append(list.Content, source.With(node, statusNode(item.Status), "status"))
	}
	return list
}
