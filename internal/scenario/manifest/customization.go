package manifest

import (
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/script"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

type luaRule struct {
	LuaScript *string `json:"luaScript"`
}

type customizationSpec struct {
	Target *struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
	} `json:"target"`
	Customizations *struct {
		ReplicaResource          *luaRule `json:"replicaResource"`
		ComponentResource        *luaRule `json:"componentResource"`
		ReplicaRevision          *luaRule `json:"replicaRevision"`
		Retention                *luaRule `json:"retention"`
		StatusReflection         *luaRule `json:"statusReflection"`
		HealthInterpretation     *luaRule `json:"healthInterpretation"`
		StatusAggregation        *luaRule `json:"statusAggregation"`
		DependencyInterpretation *luaRule `json:"dependencyInterpretation"`
	} `json:"customizations"`
}

// ruleKeys is indexed by api.Operation.
var ruleKeys = strings.Fields(`replicaResource componentResource replicaRevision retention
	statusReflection healthInterpretation statusAggregation dependencyInterpretation`)

func (r *objectReader) customization() api.Object {
	var spec customizationSpec
	if !r.decodeSpec(&spec) || !r.require("spec.target", spec.Target != nil) || !r.require("spec.customizations", spec.Customizations != nil) {
		return nil
	}
	r.require("spec.target.apiVersion", spec.Target.APIVersion != "")
	r.require("spec.target.kind", spec.Target.Kind != "")
	r.meta.Content = hash(&spec)
	result := &api.ResourceInterpreterCustomization{Meta: r.meta, Target: api.API{APIVersion: spec.Target.APIVersion, Kind: spec.Target.Kind}}
	for operation, key := range ruleKeys {
		rule, path := source.Field(r.root, "spec", "customizations", key), "spec.customizations."+key
		text := source.Field(rule, "luaScript")
		if !source.IsNull(rule) && r.require(path+".luaScript", !source.IsNull(text)) && text.Value != "" {
			result.Scripts[operation] = r.script(api.Operation(operation), path, text)
		}
	}
	if result.Scripts[api.InterpretComponent] != nil && !r.karmada.Gates.MultiplePodTemplatesScheduling {
		r.warn(warn.IgnoredField, "spec.customizations.componentResource",
			"Karmada calls GetComponents only with the gate MultiplePodTemplatesScheduling; turn that on under karmada.featureGates")
	}
	return result
}

// scriptKey finds a script again after a patch, whose result has no lines.
type scriptKey struct {
	customization string
	operation     api.Operation
	text          string
}

func (r *objectReader) script(operation api.Operation, path string, text *yaml.Node) *api.Script {
	s := &api.Script{Operation: operation, Text: text.Value, Position: r.Position(text), Lines: source.LinesOf(text)}
	key := scriptKey{r.meta.Name, operation, s.Text}
	if !r.update {
		r.scripts.LoadOrStore(key, s)
	} else if written, known := r.scripts.Load(key); known {
		s = written.(*api.Script)
	} else {
		s.Position = api.Position{File: "the patched " + r.meta.String()}
	}
	if failure := r.programOf(s).failure; failure != nil {
		at, where := s.Position, ""
		if s.Lines != nil {
			at.Line = s.Lines[min(max(failure.Line, 1), len(s.Lines))-1]
		} else {
			where = " in line " + source.Number(int64(failure.Line)).Value + " of the script"
		}
		r.Problems.Add(at, path+".luaScript: "+failure.Message+where, "Karmada's webhook refuses a script that does not compile; correct it")
	}
	return s
}

// program is a compiled script, with which of the parts of a question that change often it can read.
type program struct {
	*script.Program
	failure                                  *script.Error
	readsStatus, readsGeneration, readsClock bool
}

var mentionsOS = regexp.MustCompile(`\bos\b`)

func (r *Reader) programOf(s *api.Script) *program {
	return remember(&r.programs, s, func() *program {
		text := strings.ToLower(s.Text)
		p := &program{
			readsStatus:     strings.Contains(text, "status") || s.Operation == api.InterpretHealth,
			readsGeneration: strings.Contains(text, "generation") || s.Operation == api.InterpretStatus,
			readsClock:      mentionsOS.MatchString(text),
		}
		p.Program, p.failure = script.Compile(s.Text)
		return p
	})
}
