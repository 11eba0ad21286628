package render

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// tool is Argo CD or Flux.
type tool interface {
	// read gives the objects of a file or folder that the source names.
	read(j *job, path string) ([]Object, error)
	// follows reports whether an object stands for an app.
	follows(o Object) bool
	// keeps notes an object that is not an app, and reports whether it is more than the tool's own settings.
	keeps(o Object) bool
	destination(definition Object, parent *App) string
	// next picks apps that can be rendered now, at least one.
	next(pending []*App) []*App
	render(j *job) error
}

// batchSize is how many apps are rendered side by side. It does not depend on the machine, so neither does the outcome.
const batchSize = 8

// follower renders apps until no new one turns up. It goes deep first, so that an endless nesting soon meets its limit.
type follower struct {
	*session
	tool    tool
	pending []*App
	byName  map[appName]*App
	// propagated holds the kinds that a policy selects. Karmada hands a tool's objects of these to the members' own Argo CD or Flux.
	propagated map[kindAt]bool
	objects    int
}

type kindAt struct{ kind, destination string }

type appName struct {
	api.Ref
	destination string
}

func (j *job) follow(t tool, paths []string) error {
	root := j.app
	for _, path := range paths {
		objects, err := t.read(j, path)
		if err != nil {
			return err
		}
		root.Objects = append(root.Objects, objects...)
	}
	f := follower{session: j.session, tool: t, byName: map[appName]*App{}, propagated: map[kindAt]bool{}}
	if err := f.adoptChildren(root, 0); err != nil {
		return err
	}
	for len(f.pending) > 0 && j.ctx.Err() == nil {
		batch := t.next(f.pending)
		source.InParallel(j.ctx, len(batch), func(i int) {
			inner := j.job(batch[i])
			inner.fail(t.render(inner))
			for k := range batch[i].Objects {
				batch[i].Objects[k].app = batch[i]
			}
		})
		f.pending = slices.DeleteFunc(f.pending, func(app *App) bool { return app.rendered })
		for _, app := range batch {
			if err := f.adoptChildren(app, app.depth()); err != nil {
				root.children = nil
				return err
			}
		}
	}
	root.yieldToChildren()
	return j.ctx.Err()
}

func (a *App) depth() int {
	if a.parent == nil {
		return 0
	}
	return 1 + a.parent.depth()
}

// adoptChildren takes the definitions of further apps out of an app's objects.
func (f *follower) adoptChildren(app *App, depth int) error {
	for _, o := range app.Objects {
		for _, kind := range o.SelectedKinds() {
			f.propagated[kindAt{kind, app.Destination}] = true
		}
	}
	var kept []Object
	for _, o := range app.Objects {
		switch isTools := o.IsArgoApp() || strings.HasSuffix(o.Group(), ".fluxcd.io"); {
		case isTools && f.propagated[kindAt{o.Kind(), app.Destination}] && app.definition.Kind() != applicationSet:
			f.tool.keeps(o)
			kept = append(kept, o)
		case f.tool.follows(o):
			f.adopt(app, o)
			app.bringsApps = true
		case o.meantKind() != "":
			app.problems.Add(o.Position(), fmt.Sprintf("%s has no kind %s", o.Group(), source.Quote(o.Kind())), fmt.Sprintf("did you mean %q?", o.meantKind()))
		case f.tool.keeps(o):
			kept = append(kept, o)
		}
	}
	app.Objects = kept
	f.objects += len(kept)
	at := app.definition.Position()
	switch {
	case depth >= maxNesting && len(app.children) > 0:
		return source.Problem{Position: at, Cause: fmt.Sprintf("%s: apps are nested past the limit of %d levels", app, maxNesting), Cure: "break the cycle"}
	case len(f.byName) > maxApps || f.objects > maxObjects:
		return source.Problem{Position: at, Cause: fmt.Sprintf("the source is past the limit of %d apps or %d objects", maxApps, maxObjects), Cure: "name a part of it"}
	}
	return nil
}

var appKinds = map[string][]string{
	"argoproj.io": {"Application", applicationSet}, "kustomize.toolkit.fluxcd.io": {"Kustomization"}, "helm.toolkit.fluxcd.io": {helmRelease},
}

// meantKind is the kind of app that the object's own is a slip for. Passed over, it would take all its workloads with it.
func (o Object) meantKind() string { return source.SlipFor(o.Kind(), appKinds[o.Group()]) }

// adopt takes an app once. To meet it again is usual, as in an app of apps that manages itself.
func (f *follower) adopt(parent *App, definition Object) {
	name := appName{definition.Ref(), f.tool.destination(definition, parent)}
	specOf := func(o Object) []byte { return source.JSON(source.Field(o.Node, "spec")) }
	// The source's own file may lack the namespace that the app which deploys it then gives.
	unplaced := name
	unplaced.Namespace = ""
	switch known := cmp.Or(f.byName[name], f.byName[unplaced]); {
	case known == nil:
		app := &App{definition: definition, parent: parent, Destination: name.destination}
		f.byName[name] = app
		f.pending = append(f.pending, app)
		parent.children = append(parent.children, app)
	case known.definition.Position() == definition.Position() && known.parent.parent == nil && parent.parent != nil:
		// The source's file was read as it stands, and now comes as the app that manages it has changed it.
		if !known.rendered {
			known.definition = definition
		}
	case !bytes.Equal(specOf(known.definition), specOf(definition)):
		known.warnings = append(known.warnings, warn.ObjectRepeated.With(fmt.Sprintf(
			"%s: %s is also at %s with another spec, and that one is followed; name the files of one environment",
			definition.Position(), known, known.definition.Position())))
	}
}

// yieldToChildren drops those of the source's own objects whose files an app deploys.
func (a *App) yieldToChildren() {
	deployed := map[string]bool{}
	for _, app := range a.family()[1:] {
		for name := range app.inputs {
			deployed[name] = true
		}
	}
	a.Objects = slices.DeleteFunc(a.Objects, func(o Object) bool { return deployed[o.File] })
}

// newest returns the last few apps, which were found last.
func newest(apps []*App) []*App { return slices.Clone(apps[max(0, len(apps)-batchSize):]) }
