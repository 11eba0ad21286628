package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// inCluster is the destination of what goes to the cluster that Argo CD or Flux itself runs in.
const inCluster = "in-cluster"

func destinationName(text string) string {
	text = strings.TrimSuffix(text, "/")
	if text == "" || strings.HasPrefix(text, "https://kubernetes.default") {
		return inCluster
	}
	return text
}

// deploys tells an app that has or may have objects from one that only brings other apps.
func (a *App) deploys() bool {
	return len(a.Objects) > 0 || a.parent != nil && a.definition.Kind() != applicationSet && !a.bringsApps
}

// Destinations lists where the source deploys to, and which of those look like a Karmada control plane:
// they are sent Karmada's own objects or, failing any such, have its name in theirs.
func (o *Output) Destinations() (all, controlPlanes []string) {
	var named []string
	for _, app := range o.Apps {
		if !app.deploys() {
			continue
		}
		all = append(all, app.Destination)
		if slices.ContainsFunc(app.Objects, Object.IsKarmadas) {
			controlPlanes = append(controlPlanes, app.Destination)
		} else if strings.Contains(strings.ToLower(app.Destination), "karmada") {
			named = append(named, app.Destination)
		}
	}
	if controlPlanes == nil {
		controlPlanes = named
	}
	return source.Distinct(all), source.Distinct(controlPlanes)
}

// Result is what a source sends to the control plane.
type Result struct {
	Apps     []*App
	Warnings []trace.Warning
	// Problems are faults. Gaps are what could not be followed, and are among the Warnings too.
	Problems, Gaps source.Problems
	// GapWarnings are those among the Warnings.
	GapWarnings []trace.Warning
}

// Objects returns those of all the apps.
func (r *Result) Objects() (objects []Object) {
	for _, app := range r.Apps {
		objects = append(objects, app.Objects...)
	}
	return objects
}

// For picks the apps that go to some destinations or, if none is given, to the one that must be the control plane.
func (o *Output) For(destinations []string) *Result {
	r := &Result{}
	chosen, err := o.choose(destinations)
	if err != nil {
		r.Problems = source.Problems{*err}
	}
	elsewhere := map[string][]string{}
	var gaps []gap
	for _, app := range o.Apps {
		gaps = append(gaps, app.gaps...)
		if app.deploys() && !slices.Contains(chosen, app.Destination) && (app.parent != nil || len(app.problems) == 0) {
			elsewhere[app.Destination] = append(elsewhere[app.Destination], app.summary())
			// Such an app is rendered only for the apps that it may hold. Its fault matters if the control plane is not found.
			for _, problem := range app.problems {
				gaps = append(gaps, gap{problem, warn.SourceNotFollowed})
			}
			if err != nil {
				r.Problems = append(r.Problems, app.problems...)
			}
			continue
		}
		r.Problems = append(r.Problems, app.problems...)
		r.Warnings = append(r.Warnings, app.warnings...)
		if len(app.gaps) > 0 && len(app.Objects) == 0 {
			continue
		}
		if app.deploys() || len(o.Apps) == 1 {
			r.Apps = append(r.Apps, app)
		}
	}
	r.addGaps(gaps)
	r.Warnings = append(r.Warnings, r.GapWarnings...)
	all, _ := o.Destinations()
	for _, destination := range slices.DeleteFunc(all, func(name string) bool { return elsewhere[name] == nil || err != nil }) {
		r.Warnings = append(r.Warnings, warn.OtherDestination.With(fmt.Sprintf(
			"the control plane is %s, so what goes to %s is left out: %s; if that is the control plane, name it under the source's destination",
			strings.Join(chosen, " and "), destination, FirstFew(elsewhere[destination]))))
	}
	r.Warnings = source.Distinct(r.Warnings)
	return r
}

func (a *App) summary() string {
	if a.parent == nil {
		return "the source's own objects"
	}
	return a.String()
}

// addGaps warns once of a repository that many apps need.
func (r *Result) addGaps(gaps []gap) {
	repeats := map[string]int{}
	keyOf := func(g gap) string {
		if g.code == warn.RepositoryNotMapped {
			return g.Cure
		}
		return g.Error()
	}
	for _, g := range gaps {
		repeats[keyOf(g)]++
	}
	for _, g := range gaps {
		count := repeats[keyOf(g)]
		delete(repeats, keyOf(g))
		if count > 1 {
			g.Cause += fmt.Sprintf(" (and %d more)", count-1)
		}
		if count > 0 {
			r.Gaps = append(r.Gaps, g.Problem)
			r.GapWarnings = append(r.GapWarnings, g.code.With(g.Error()))
		}
	}
}

func (o *Output) choose(stated []string) (chosen []string, problem *source.Problem) {
	all, controlPlanes := o.Destinations()
	for _, name := range stated {
		chosen = append(chosen, destinationName(name))
		if len(all) > 0 && !slices.Contains(all, destinationName(name)) {
			problem = &source.Problem{Cause: "nothing goes to the destination " + source.Quote(name), Cure: source.Suggest(name, all)}
		}
	}
	switch {
	case stated != nil:
		return chosen, problem
	case len(all) <= 1:
		return all, nil
	case len(controlPlanes) == 1:
		return controlPlanes, nil
	case controlPlanes != nil:
		all = controlPlanes
	}
	return nil, &source.Problem{
		Cause: "any of these destinations may be the Karmada control plane: " + FirstFew(all),
		Cure:  fmt.Sprintf("add one to the source, as in destination: %q", all[0]),
	}
}

// FirstFew lists some names, and counts the rest.
func FirstFew(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
