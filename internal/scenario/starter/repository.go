package starter

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/layout"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// survey adds a source or a repository to the layout, and returns the argument if it stands for files.
func (in *inputs) survey(ctx context.Context, found *layout.Layout, path string) []argument {
	spec, err := load.ParseSource(path)
	if spec != nil {
		found.AddSource(ctx, *spec)
		return nil
	}
	a := argument{path: path}
	if err == nil {
		a.files, err = source.Host.List(ctx, "", path)
	}
	if err != nil {
		in.problems.Include(api.Position{}, err)
		return nil
	}
	a.isRepository = layout.IsRepository(ctx, path, a.files)
	if a.isRepository {
		found.AddRepository(ctx, path, slices.DeleteFunc(slices.Clone(a.files), func(file string) bool {
			return load.IsResult(ctx, file) || load.IsMostlyScenario(ctx, file)
		}))
	}
	return []argument{a}
}

// choose picks one environment. What is refused is left out, unless no policy would be left.
func (in *inputs) choose(ctx context.Context, found *layout.Layout, name string, hasOtherFiles bool) (*layout.Environment, error) {
	in.choices = slices.Clone(found.Notes)
	var unread source.Problems
	for _, warning := range source.Distinct(found.Warnings) {
		in.choices = append(in.choices, warning.Message)
		unread.Add(api.Position{}, warning.Message, "")
	}
	var refused source.Problems
	var leftOut []string
	lostPolicies := false
	found.Parts = slices.DeleteFunc(found.Parts, func(part *layout.Part) bool {
		problems := problemsOf(ctx, part)
		refused = append(refused, problems...)
		lostPolicies = lostPolicies || len(problems) > 0 && mentionsKarmada(ctx, part)
		if part.Source == nil {
			part.Drop(ctx, func(file string) bool {
				i := slices.IndexFunc(problems, func(p source.Problem) bool { return p.Position.File == file })
				if i >= 0 {
					leftOut = append(leftOut, fmt.Sprintf("%s is left out, as it is refused: %v", file, problems[i]))
				}
				return i >= 0
			})
			return len(part.Files) == 0
		}
		if len(problems) > 0 {
			leftOut = append(leftOut, fmt.Sprintf("%s is left out, as it is refused: %v", part.Name, problems[0]))
		}
		return len(problems) > 0
	})
	in.choices = append(in.choices, leftOut...)
	environments := found.Environments()
	switch {
	case len(refused) > 0 && (len(environments) == 0 || lostPolicies && !slices.ContainsFunc(found.Parts, (*layout.Part).HasPolicies)):
		return &layout.Environment{}, source.Problems(source.Distinct(append(refused, unread...)))
	case len(environments) == 0 && name != "":
		return &layout.Environment{}, source.Problem{Cause: "there is no environment " + source.Quote(name), Cure: "name a repository's folder, or leave out --env"}
	case len(environments) == 0 && !hasOtherFiles:
		return &layout.Environment{}, unread.Err()
	case len(environments) == 0:
		return &layout.Environment{}, nil
	}
	chosen, err := layout.Choose(environments, name)
	if err != nil {
		return &layout.Environment{}, err
	}
	if others := slices.DeleteFunc(layout.Names(environments), func(other string) bool { return other == chosen.Name }); name == "" && len(others) > 0 {
		in.choices = slices.Insert(in.choices, 0, fmt.Sprintf("the environment is %s, and not %s; choose another with --env", chosen.Name, render.FirstFew(others)))
	}
	in.dropUndeployed(ctx, chosen)
	return chosen, nil
}

// dropUndeployed takes Argo CD's or Flux's word for what is on the control plane, if one of them deploys the policies.
func (in *inputs) dropUndeployed(ctx context.Context, chosen *layout.Environment) {
	if !slices.ContainsFunc(chosen.Parts, func(part *layout.Part) bool { return part.IsGitOps() && part.HasPolicies() }) {
		return
	}
	var names []string
	chosen.Parts = slices.DeleteFunc(chosen.Parts, func(part *layout.Part) bool {
		undeployed := !part.IsGitOps() && !mentionsKarmada(ctx, part)
		if undeployed {
			names = append(names, part.Name)
		}
		return undeployed
	})
	if names != nil {
		in.choices = append(in.choices, "what has no policy, and no app deploys, is left out: "+render.FirstFew(names)+"; add any that you apply by hand to manifests")
	}
}

func mentionsKarmada(ctx context.Context, part *layout.Part) bool {
	return slices.ContainsFunc(part.Files, func(name string) bool {
		file, _ := source.Host.Read(ctx, name) // what cannot be read mentions nothing
		return bytes.Contains(file.Text(), []byte("karmada"))
	})
}

// problemsOf gives the default release's reasons against a part that no release takes.
func problemsOf(ctx context.Context, part *layout.Part) (problems source.Problems) {
	var files []source.File
	var rendered []render.Object
	if part.Source != nil {
		problems = slices.Clone(part.Result.Problems)
		rendered = part.Result.Objects()
		if len(problems)+len(rendered) == 0 {
			problems = part.Result.Gaps
		}
	} else {
		for _, name := range part.Files {
			file, err := source.Host.Read(ctx, name)
			problems.Include(api.Position{File: name}, err)
			files = append(files, file)
		}
	}
	var refusal source.Problems
	for _, version := range likelyVersions() {
		found := read(ctx, defaultsOf(version), files, rendered).Problems
		if len(found) == 0 {
			return problems
		}
		if refusal == nil {
			refusal = found
		}
	}
	return append(problems, refusal...)
}

// takeSource lists a source, unless it installs Karmada itself and so belongs to the host cluster.
func (in *inputs) takeSource(part *layout.Part, named []string) {
	objects, before := part.Result.Objects(), len(in.components)
	for _, object := range objects {
		if c, ok := componentOf(object.File, object.Node); ok {
			in.components = append(in.components, c)
		}
	}
	if len(in.components) > before && !part.HasPolicies() {
		in.choices = append(in.choices, part.Name+" installs Karmada itself, so it gives only the version and flags; check them under karmada")
		return
	}
	for _, warning := range part.Result.Warnings {
		in.choices = append(in.choices, warning.Message)
	}
	spec := *part.Source
	// Without Git, the scenario's own folder would be taken for the repository.
	spec.Root = part.Output.Root
	if in.out != "" && source.RealPath(spec.Root) == filepath.Dir(in.out) {
		spec.Root = ""
	}
	in.rendered = append(in.rendered, objects...)
	entry := flowNode(load.WithoutSecretValues(source.FromJSON(spec.WithPaths(in.pathInScenario).JSON())), "")
	in.entries = append(in.entries, entry)
	isNamed := func(path string) bool { return strings.HasPrefix(path, "{") || filepath.Clean(path) == part.Name }
	if !part.HasPolicies() && !slices.ContainsFunc(named, isNamed) {
		in.found = append(in.found, foundSource{part.Name, entry, objects})
	}
}

type foundSource struct {
	name, entry string
	objects     []render.Object
}

// dropUnselected leaves out the charts and overlays of other clusters, whose workloads a drill would report as never up.
// They are known by this: the policies select other workloads, and none of theirs.
func (g *generator) dropUnselected() {
	var selectors []api.ResourceSelector
	for _, object := range g.objects {
		if policy, ok := object.(*api.PropagationPolicy); ok {
			selectors = append(selectors, policy.Spec.ResourceSelectors...)
		}
	}
	selected, anyWorkload := map[api.Position]bool{}, false
	for _, object := range g.objects {
		if template, ok := object.(*api.Template); ok && api.Selects(selectors, &template.Meta) != api.NoMatch {
			selected[template.Position] = true
			anyWorkload = anyWorkload || template.Pod != nil
		}
	}
	isSelected := func(o render.Object) bool { return selected[o.Position()] }
	var names []string
	for _, found := range g.inputs.found {
		if anyWorkload && slices.ContainsFunc(found.objects, render.Object.IsWorkload) && !slices.ContainsFunc(found.objects, isSelected) {
			names = append(names, found.name)
			g.inputs.entries = slices.DeleteFunc(g.inputs.entries, func(entry string) bool { return entry == found.entry })
		}
	}
	if names != nil {
		g.guess("what no policy selects is left out: " + render.FirstFew(names) + "; if it is Karmada's, add it to manifests with its namespace")
	}
}

// flowNode writes a source on one line, with a list of one as its item.
func flowNode(node *yaml.Node, key string) string {
	var parts []string
	switch {
	case key == "set":
		return string(source.JSON(node))
	case node.Kind == yaml.ScalarNode:
		return scalar(node.Value)
	case node.Kind == yaml.MappingNode:
		for key, value := range source.Entries(node) {
			parts = append(parts, scalar(key.Value)+": "+flowNode(value, key.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	for _, item := range node.Content {
		parts = append(parts, flowNode(item, ""))
	}
	if len(parts) == 1 && key != "values" {
		return parts[0]
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
