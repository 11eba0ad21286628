// Package interpreter is what Karmada reads out of an object and writes into it: by a customization's
// script if there is one for the operation, and otherwise by what is built in for the kind.
//
// A customization that changes wakes no controller. It counts from the next time that one asks.
//
// Simplified in interpreters: no webhook is asked, a CRD neither defaults nor prunes, and the bundled scripts retain nothing,
// where really some retain a little, mostly spec.suspend. An agent sees a customization when the controller manager does.
//
// Upstream: pkg/resourceinterpreter/{interpreter,customized/declarative/configurable}.go
// Upstream: pkg/resourceinterpreter/customized/declarative/configmanager/{accessor,manager}.go
// Upstream: pkg/resourceinterpreter/default/native/retain.go
package interpreter

import (
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	timeLimit = time.Second
	// mostStops is how many different calls of a script may run into a limit before a run takes all to.
	mostStops = 12
)

// Interpreter serves one controller.
type Interpreter struct {
	*control.Context
	// byKind holds the customizations in the process's cache.
	byKind map[api.API][]*api.ResourceInterpreterCustomization
	stops  map[*api.Script][]stop
	// failing holds the error that was last told, and warned what has been warned of.
	failing map[site]string
	warned  map[string]bool
	// retained holds, by copy, the counts of the last event about one that was kept.
	retained map[object.ID][2]int32
}

// stop is a call that ran into a limit. Finding that out is slow, so it stands for all calls with its gist.
type stop struct {
	gist   uint64
	answer *api.Answer
}

// site is one operation on a template or, with a cluster, on a copy.
type site struct {
	operation         api.Operation
	workload, cluster object.ID
}

// New returns an interpreter that follows the process's customizations.
func New(p *control.Process) *Interpreter {
	in := &Interpreter{Context: p.Context}
	if len(p.Customized) > 0 {
		in.byKind = map[api.API][]*api.ResourceInterpreterCustomization{}
		cache := control.CacheOf[*object.Customization](p)
		for _, known := range cache.All() {
			in.updateConfiguration(nil, known)
		}
		cache.On(in.updateConfiguration)
	}
	return in
}

func (in *Interpreter) updateConfiguration(old, updated *object.Customization) {
	without := func(c *api.ResourceInterpreterCustomization) []*api.ResourceInterpreterCustomization {
		return slices.DeleteFunc(in.byKind[c.Target], func(other *api.ResourceInterpreterCustomization) bool { return other.Name == c.Name })
	}
	if old != nil {
		in.byKind[old.Spec.Target] = without(old.Spec)
	}
	if updated != nil {
		in.byKind[updated.Spec.Target] = append(without(updated.Spec), updated.Spec)
	}
}

// script returns nil if there is none. The webhook admits no second.
func (in *Interpreter) script(spec *api.Template, operation api.Operation) *api.Script {
	for _, customization := range in.byKind[spec.API()] {
		if script := customization.Scripts[operation]; script != nil {
			return script
		}
	}
	return nil
}

// builtIn reports whether Karmada can read the template without scripts, as the template's own fields say.
func (in *Interpreter) builtIn(spec *api.Template) bool {
	return !spec.Described || !in.Customized[spec.API()]
}

// run returns nil if there is no script, or if the model's status is too rough to judge it by.
func (in *Interpreter) run(pass *machinery.Pass, script *api.Script, at site, question api.Question) (*api.Answer, error) {
	if script == nil {
		return nil, nil
	}
	answer := in.ask(script, question)
	if answer.Missed != "" && (answer.Failure != nil || at.operation == api.InterpretHealth) {
		in.warnOfMissedField(script, question.Object.Template, answer)
		if answer.Fidelity == api.Partial {
			return nil, nil
		}
	}
	if answer.Failure == nil {
		in.recovered(at)
		return answer, nil
	}
	if answer.Failure.Stopped {
		pass.Sleep(timeLimit)
	}
	// Most scripts fail on a copy that has no status yet, for the moment until it has one.
	if subject := &question.Object; !subject.IsCopy || subject.Progress.ObservedGeneration > 0 || !subject.Template.HasController() {
		in.failed(at, answer.Failure)
	}
	return nil, answer.Failure
}

func (in *Interpreter) ask(script *api.Script, question api.Question) *api.Answer {
	question.Now = in.Calendar(in.Now())
	stops := in.stops[script]
	if len(stops) == mostStops {
		in.warnOnce(warn.InterpreterFails, script.Position.String(), fmt.Sprintf(
			"%s: %s was stopped for %d different inputs, so the rest of the run takes it to fail without running it; mend the script",
			script.Position, script.Operation.Function(), mostStops))
		return stops[0].answer
	}
	if len(stops) > 0 {
		gist := in.Scripts.Gist(script, question)
		if i := slices.IndexFunc(stops, func(s stop) bool { return s.gist == gist }); i >= 0 {
			return stops[i].answer
		}
	}
	answer := in.Scripts.Run(script, question)
	if answer.Failure != nil && answer.Failure.Stopped {
		put(&in.stops, script, append(stops, stop{in.Scripts.Gist(script, question), answer}))
	}
	return answer
}

// consequences say what Karmada does while an operation fails. The first four have an event of the controller's own.
var consequences = [...]string{
	api.InterpretReplica:    "neither makes nor updates its binding",
	api.InterpretComponent:  "neither makes nor updates its binding",
	api.ReviseReplica:       "sends the cluster nothing new",
	api.Retain:              "does not update the copy",
	api.InterpretStatus:     "keeps the copy's last status and health",
	api.InterpretHealth:     "holds the copy's health Unknown, so that no eviction ends before its timeout and application failover does nothing",
	api.AggregateStatus:     "leaves the template's status as it was",
	api.InterpretDependency: "sends none of its dependencies, and leaves those that it has sent where they are",
}

func (in *Interpreter) failed(at site, failure error) {
	text := failure.Error()
	if in.failing[at] == text {
		return
	}
	put(&in.failing, at, text)
	in.note(trace.InterpreterFailed, at, text)
	in.warnOnce(warn.InterpreterFails, text, fmt.Sprintf(
		"%s: %s. For as long as it does, Karmada %s; mend it, or the object", in.TemplateNames.Name(at.workload), text, consequences[at.operation]))
}

func (in *Interpreter) recovered(at site) {
	if _, was := in.failing[at]; was {
		delete(in.failing, at)
		in.note(trace.InterpreterRecovered, at, at.operation.Function())
	}
}

func (in *Interpreter) note(reason trace.Reason, at site, detail string) {
	if at.operation > api.Retain {
		in.Aside(trace.Event{Reason: reason, Workload: at.workload, Cluster: at.cluster, Detail: detail})
	}
}

func (in *Interpreter) warnOfMissedField(script *api.Script, spec *api.Template, answer *api.Answer) {
	outcome := "the script finds nothing there"
	if answer.Fidelity == api.Partial {
		outcome = "the model's own rule for the kind takes the script's place"
	}
	message := fmt.Sprintf("%s: %s looks for %q in the status of a %s, which the model does not know it to report, so %s; "+
		"describe the kind's status under kinds", script.Position, script.Operation.Function(), answer.Missed, spec.Kind, outcome)
	in.warnOnce(warn.StatusUnknown, message, message)
}

// warnOnce names only the first of a fleet's objects with the same fault.
func (in *Interpreter) warnOnce(code warn.Code, fault, message string) {
	if !in.warned[fault] {
		put(&in.warned, fault, true)
		in.Warn(code, message)
	}
}

// put makes a table when it gets its first entry. A run has many interpreters, and most never need one.
func put[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
}
