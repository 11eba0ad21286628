package load

import (
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// listedApp is an Application, a Flux Kustomization or a Helm release among some manifests.
type listedApp struct {
	*render.App
	objects []api.Object
}

// appName is what a tool calls an app. Two in different namespaces may share it.
type appName struct{ tool, name string }

func (a listedApp) name() appName {
	return appName{source.Text(a.Options, "tool"), source.Text(a.Options, "app")}
}

func (a listedApp) isRevisionOf(other listedApp) bool {
	return a.name().name != "" && a.name() == other.name() && a.Namespace == other.Namespace
}

// applyStep gives each app an apply of its own, and one to all the rest. A step that names an app is one apply, whatever it holds.
func (c *compiler) applyStep(v g.Value) (actions []describedAction) {
	before := len(c.problems)
	list := c.listOf(v.Get("manifests"), nil)
	inApp, namesakes := map[api.Object]bool{}, map[appName]int{}
	for _, app := range list.apps {
		namesakes[app.name()]++
		c.warnings = append(c.warnings, app.Caveats...)
		for _, object := range app.objects {
			inApp[object] = true
		}
	}
	rest := slices.DeleteFunc(slices.Clone(list.objects), func(object api.Object) bool { return inApp[object] })
	if v.Get("app").Present() && len(list.apps) > 0 {
		return []describedAction{c.applyApps(v, list.apps[0].Options, list.objects, list.apps...)}
	}
	if len(rest) > 0 || len(list.apps) == 0 {
		actions = append(actions, c.apply(v, rest))
	}
	for _, app := range list.apps {
		if app.Suspended {
			c.warn(v.Position(), warn.StepDoesNothing, app.String()+" is suspended, so it is not applied; remove its spec.suspend")
			continue
		}
		options := app.Options
		if name := app.name(); name.name != "" && namesakes[name] > 1 {
			options = source.With(options, source.String(app.Namespace+"_"+name.name), "app")
		}
		actions = append(actions, c.applyApps(v, options, app.objects, app))
	}
	hasEffect := func(described describedAction) bool {
		apply := described.action.(api.Apply)
		return len(apply.Objects) > 0 || apply.Prune
	}
	if !slices.ContainsFunc(actions, hasEffect) && len(c.problems) == before {
		if i := slices.IndexFunc(list.warnings, func(w trace.Warning) bool { return w.Code != warn.EmptyFile.String() }); i >= 0 {
			c.refuse(v, "all that the step would apply is left out: "+list.warnings[i].Message, "")
		} else {
			c.refuse(v, "there is no object to apply", "list files or objects under manifests")
		}
	}
	return actions
}

// applyApps lays a step's keys over an app's options. The apply owns what the same apps hold at time zero.
func (c *compiler) applyApps(step g.Value, options *yaml.Node, objects []api.Object, apps ...listedApp) describedAction {
	tool := step.Get("tool").TextOr(source.Text(options, "tool"))
	for key := range source.Entries(options) {
		if !hasOption(tool, key.Value) {
			options = source.With(options, nil, key.Value)
		}
	}
	for key, value := range step.Entries() {
		if step.Declares(key) && key != "manifests" {
			options = source.With(options, value.Node(), key)
		}
	}
	options = source.With(options, source.List(), "manifests")
	options = &yaml.Node{Kind: options.Kind, Content: options.Content, Line: step.Position().Line}
	if test := step.Get("test"); test.Bool() && tool == helm {
		c.warn(test.Position(), warn.OptionIgnored, "test does nothing with a source, whose tests are left out; list the test's manifest beside it, and give the step an app")
	}
	described := c.apply(g.NewTree(step.Position().File, options, applyShape).Root(), objects)
	apply := described.action.(api.Apply)
	for _, held := range c.initial.apps {
		if slices.ContainsFunc(apps, held.isRevisionOf) {
			apply.Owns = append(apply.Owns, held.objects...)
		}
	}
	described.action = apply
	return described
}

// notApplied leaves out the objects that a step has, as each of those belongs to the apply that sends it.
func (c *compiler) notApplied(entry g.Value, refs []api.Ref) []api.Ref {
	if len(refs) == 0 {
		return nil
	}
	applied := map[api.Ref]bool{}
	for _, object := range c.objectsOf(entry.Get("apply").Get("manifests")) {
		applied[object.Metadata().Ref] = true
	}
	return slices.DeleteFunc(refs, func(ref api.Ref) bool { return applied[ref] })
}

// checkDrift warns where a run changes an object of time zero that its app would put back. Only an apply sets a tool to work.
func (c *compiler) checkDrift() {
	if len(c.initial.apps) == 0 {
		return
	}
	applied, scaled, edited := map[api.Ref]bool{}, map[api.Ref]bool{}, map[api.Ref]bool{}
	loaded := false
	for _, step := range c.world.Steps {
		_, isApply := step.Action.(api.Apply)
		_, isScale := step.Action.(api.Scale)
		_, isLoad := step.Action.(api.Load)
		loaded = loaded || isLoad
		for _, ref := range footprintOf(step.Action).writes {
			applied[ref] = applied[ref] || isApply
			scaled[ref] = scaled[ref] || isScale
			edited[ref] = edited[ref] || !isScale
		}
	}
	for _, object := range c.world.Objects {
		if autoscaler, scales := object.(*api.FederatedHPA); scales && loaded {
			scaled[autoscaler.Spec.Target] = true
		}
	}
	for _, app := range c.initial.apps {
		has := func(option string) bool { return source.Field(app.Options, option) != nil }
		i := slices.IndexFunc(app.objects, func(object api.Object) bool {
			ref := object.Metadata().Ref
			template, isTemplate := object.(*api.Template)
			return !applied[ref] && (edited[ref] || scaled[ref] && isTemplate && template.ReplicasStated && !has("ignoreReplicas"))
		})
		if i >= 0 && !app.Suspended && (has("selfHeal") || has("interval")) {
			meta := app.objects[i].Metadata()
			c.warn(meta.Position, warn.DriftNotUndone, fmt.Sprintf(
				"%s would put back %s when the run changes it, but does so only after an apply; add a step at 0s that applies the same source", app.App, meta.Ref))
		}
	}
}
