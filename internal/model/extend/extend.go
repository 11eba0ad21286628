// Package extend fills control.Hooks from an extension.Extension: it makes the views, guards the calls and tells the reasons.
package extend

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

// mostExtensions keeps the sum of their scores within the scheduler's 16 bits.
const mostExtensions = 100

// Check refuses extensions that cannot be used together.
func Check(all []extension.Extension) error {
	if len(all) > mostExtensions {
		return fmt.Errorf("there are %d extensions, and a run takes at most %d", len(all), mostExtensions)
	}
	for i, e := range all {
		switch {
		case strings.TrimSpace(e.Name) == "":
			return errors.New("an extension has no name; set its Name")
		case strings.ContainsFunc(e.Name, func(r rune) bool { return !unicode.IsPrint(r) }):
			return fmt.Errorf("the name of the extension %q has a character that cannot be printed; leave that out", e.Name)
		case slices.Contains(Names(all[:i]), e.Name):
			return fmt.Errorf("two extensions are named %q; rename one", e.Name)
		case reflect.DeepEqual(e, extension.Extension{Name: e.Name}):
			return fmt.Errorf("the extension %q has no hook, so it would change nothing; set one, such as Filter", e.Name)
		}
	}
	return nil
}

// Names lists them in their order.
func Names(all []extension.Extension) (names []string) {
	for _, e := range all {
		names = append(names, e.Name)
	}
	return names
}

// adapter is one extension in one run.
type adapter struct {
	*control.Context
	extension extension.Extension
	// builtIn is set for a proposal. That speaks as Karmada would: not by name, and with no events of its own.
	builtIn  bool
	clusters *machinery.Cache[*object.Cluster]
	// ranks holds what was last told of each workload in each queue.
	ranks map[object.Pair]toldRank
}

// Start puts a program's extension into a run.
func Start(p *control.Process, e extension.Extension) control.Controller { return start(p, e, false) }

// StartProposal is Start for a proposal that fits the public hooks.
func StartProposal(p *control.Process, e extension.Extension) control.Controller {
	return start(p, e, true)
}

func start(p *control.Process, e extension.Extension, builtIn bool) control.Controller {
	a := &adapter{Context: p.Context, extension: e, builtIn: builtIn, clusters: control.CacheOf[*object.Cluster](p)}
	hooks := &p.Hooks
	if e.RankScheduling != nil && hooks.RankScheduling != nil || e.RankEviction != nil && hooks.RankEviction != nil {
		p.Fail(fmt.Errorf("the extension %q ranks a queue that another ranks already, "+
			"and a queue has one order; merge the two hooks", e.Name))
	}
	if e.Filter != nil || e.Score != nil {
		hooks.Plugins = append(hooks.Plugins, a.plugin)
	}
	if e.DelayScheduling != nil {
		hooks.DelayScheduling = append(hooks.DelayScheduling, a.delayScheduling)
	}
	if e.RankScheduling != nil {
		hooks.RankScheduling = a.rankScheduling
	}
	if e.RankEviction != nil {
		hooks.RankEviction = a.rankEviction
	}
	if e.EndEviction != nil {
		hooks.EndEviction = append(hooks.EndEviction, a.endEviction)
	}
	if e.Autoscale != nil {
		hooks.Autoscale = append(hooks.Autoscale, a.autoscale)
	}
	return a
}

func (a *adapter) why(reason string) control.Why {
	if a.builtIn {
		return control.Why{Reason: reason}
	}
	return control.Why{Extension: a.extension.Name, Reason: reason}
}

// guard is deferred around a hook, and turns its panic into the end of the run.
func (a *adapter) guard(hook string, b *object.Binding) {
	if fault := recover(); fault != nil {
		a.fail(hook, b, fmt.Sprintf("it panicked at %s: %v", panicSite(), fault))
	}
}

func (a *adapter) fail(hook string, b *object.Binding, what string) {
	a.Fail(fmt.Errorf("the extension %q failed in %s for %s: %s", a.extension.Name, hook, a.TemplateNames.Name(b.ID), what))
}

// panicSite finds the first caller of guard that is not Go's runtime.
func panicSite() string {
	const skipped = 3 // Callers, this and guard
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(skipped, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/runtime/") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
}
