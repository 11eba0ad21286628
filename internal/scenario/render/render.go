// Package render turns Kustomize overlays, Helm charts, and what Argo CD and Flux deploy into objects.
//
// The files may be a stranger's. Every read goes through job.read, which stays inside the folders that the source names.
// The only program that is run is helm, on a copy of what was read.
package render

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// The limits on one source. Each is far above real use.
const (
	maxApps    = 5000
	maxNesting = 10
	maxObjects = 500_000
	// maxKustomized bounds the objects and bases of one build, whose cost is quadratic.
	maxKustomized = 10_000
	maxChartFiles = 20_000
	maxChartBytes = 100 << 20
)

// Renderer renders each source once, however often it is asked for. It is safe for concurrent use.
type Renderer struct {
	files source.FS
	base  string

	mutex   sync.Mutex
	outputs map[string]*Output
	puller  *puller
}

// New makes a Renderer for paths that start at the folder base. The context says whether charts may be pulled.
func New(ctx context.Context, files source.FS, base string) *Renderer {
	return &Renderer{files: files, base: base, outputs: map[string]*Output{}, puller: pullerFor(ctx)}
}

// Files returns the file system that the Renderer reads, and the folder where its paths start.
func (r *Renderer) Files() (files source.FS, base string) { return r.files, r.base }

// Output is what a source deploys, to whatever destination. It is shared and must not be changed.
type Output struct {
	// Apps starts with the source's own files, and has each parent before its children.
	Apps []*App
	// Files are all that was read, in order of their names.
	Files []source.File
	// Root is the folder that stood for the repository, or "" if that is a Git checkout.
	Root string
	// Escaped says that a file outside the source's folders was asked for.
	Escaped bool
}

// App is what is applied as one: an Application, a Flux Kustomization, a Helm release, or the files of a source.
type App struct {
	Objects []Object
	// Options are its tool, name and sync options, under the keys of an apply step. They are nil if any tool will do.
	Options *yaml.Node
	// Namespace tells apart two apps of one name.
	Namespace string
	// Caveats are what an apply of it does not model.
	Caveats   []trace.Warning
	Suspended bool
	// Destination is the cluster that it goes to, as Argo CD or Flux calls it.
	Destination string

	// definition is the Application, Kustomization or HelmRelease. The source's own files have none.
	definition Object
	parent     *App
	children   []*App
	// bringsApps holds even if they were all known before, and so are not its children.
	bringsApps bool
	// gaps are what could not be followed; with those of problems, Objects lacks something.
	gaps     []gap
	problems source.Problems
	warnings []trace.Warning
	inputs   map[string]source.File
	rendered bool
}

// gap is the error for something that needs more than the files at hand, and is no fault of theirs.
type gap struct {
	source.Problem
	code warn.Code
}

func notFollowed(cause, cure string) gap {
	return gap{source.Problem{Cause: cause, Cure: cure}, warn.SourceNotFollowed}
}

// Render gives the same Output for specs that differ only in their destination.
func (r *Renderer) Render(ctx context.Context, spec Spec) *Output {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	spec.Destination = nil
	key := string(spec.JSON())
	if r.outputs[key] != nil {
		return r.outputs[key]
	}
	s := &session{Renderer: r, ctx: ctx, spec: spec}
	root := &App{Destination: inCluster}
	j := s.job(root)
	j.fail(j.renderSource())
	output := &Output{Apps: root.family(), Escaped: s.escaped.Load()}
	if !s.hasGit(s.repository) {
		output.Root = s.name(s.repository)
	}
	inputs := map[string]source.File{}
	for _, app := range output.Apps {
		maps.Copy(inputs, app.inputs)
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		output.Files = append(output.Files, inputs[name])
	}
	if ctx.Err() == nil {
		r.outputs[key] = output
	}
	return output
}

func (a *App) family() []*App {
	apps := []*App{a}
	for _, child := range a.children {
		apps = append(apps, child.family()...)
	}
	return apps
}

// String names the app in a message.
func (a *App) String() string { return a.definition.Kind() + " " + a.definition.Name() }

// job renders one app. The jobs of a session may run side by side.
type job struct {
	*session
	app *App
}

func (s *session) job(app *App) *job {
	app.inputs = map[string]source.File{}
	app.rendered = true
	return &job{s, app}
}

func (j *job) renderSource() (err error) {
	paths, err := j.open()
	switch {
	case err != nil:
	case j.spec.Kustomize != "":
		j.app.Objects, err = j.kustomize(paths[0], nil)
	case j.spec.Helm != "":
		j.app.Objects, err = j.helmSource(paths)
	case j.spec.ArgoCD != nil:
		err = j.follow(argoCD{}, paths)
	default:
		err = j.follow(&flux{known: map[api.Ref]Object{}}, paths)
	}
	return err
}

// fail records an error, if there is one. What has no place of its own is put at the app's definition.
func (j *job) fail(err error) {
	missing, isGap := errors.AsType[gap](err)
	if isGap {
		err = missing.Problem
	}
	var problems source.Problems
	problems.Include(j.app.definition.Position(), err)
	for _, problem := range problems {
		if j.app.parent != nil {
			problem.Cause = j.app.String() + ": " + problem.Cause
		}
		if isGap {
			j.app.gaps = append(j.app.gaps, gap{problem, missing.code})
		} else {
			j.app.problems = append(j.app.problems, problem)
		}
	}
}

func (j *job) warning(code warn.Code, text string) trace.Warning {
	if j.app.parent == nil {
		return code.With(text)
	}
	return code.With(fmt.Sprintf("%s: %s: %s", j.app.definition.Position(), j.app, text))
}

func (j *job) warn(code warn.Code, text string) {
	j.app.warnings = append(j.app.warnings, j.warning(code, text))
}

func (j *job) caveat(text string) {
	j.app.Caveats = append(j.app.Caveats, j.warning(warn.NotModelled, text))
}

func (j *job) identify(tool, namespace, name string) {
	j.option("tool", tool)
	j.option("app", name)
	j.app.Namespace = namespace
}

func (j *job) option(key, value string) {
	j.app.Options = source.With(j.app.Options, source.String(value), key)
}

func (j *job) switchOn(key string, on bool) {
	if on {
		j.option(key, "true")
	}
}

// decode fills a target from the part of an app's definition that the keys lead to.
func (j *job) decode(target any, keys ...string) error {
	decoder := source.Decoder{File: j.app.definition.File, Lenient: true, Wary: true}
	decoder.DecodeAs(keys[len(keys)-1], source.Field(j.app.definition.Node, keys...), target)
	return decoder.Problems.Err()
}

func problemIn(file string, line int, cause, cure string) source.Problem {
	return source.Problem{Position: api.Position{File: file, Line: line}, Cause: cause, Cure: cure}
}

// placed gives an error that has no position the one given.
func placed(err error, at api.Position) error {
	if missing, isGap := errors.AsType[gap](err); isGap {
		if missing.Position.File == "" {
			missing.Position = at
		}
		return missing
	}
	var problems source.Problems
	problems.Include(at, err)
	return problems.Err()
}
