package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/model/gitops"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// PreviewOptions describe a change.
type PreviewOptions struct {
	// Apply lists files, folders, globs or sources such as "{kustomize: overlays/prod}", from the working directory.
	// The path "-" is standard input.
	Apply []string
	// Tool is kubectl, argocd, flux or helm. The default is a source's own, or else kubectl.
	Tool string
	// Prune deletes the objects that Owns names, or without any all the scenario's, if the change does not have them.
	Prune bool
	// Owns holds names and globs of objects, and paths of the files that hold them, from the scenario's folder.
	Owns []string
	// Expect judges the scenario's expectations in each run, in which the change comes at 10 s.
	Expect bool
	// Seeds is the number of runs. 0 stands for the file's, or 100, or with more than 400 objects 10.
	Seeds int
	// Parallel and Progress are as in a Batch.
	Parallel int
	Progress func(done, total int)
}

// Preview applies a change under many seeds, in place of the scenario's own timeline and faults.
func (s *Scenario) Preview(ctx context.Context, options PreviewOptions) (*reports.Preview, error) {
	usual := 100
	if len(s.loaded.World.Objects) > eventsUpTo {
		usual = 10
	}
	seeds, err := s.seeds(options.Seeds, usual)
	if err != nil {
		return nil, err
	}
	step, err := s.applyStep(ctx, &options)
	if err != nil {
		return nil, err
	}
	changed, err := s.with(ctx, s.loaded.VariantWithSteps("the command line", step))
	if err != nil {
		return nil, err
	}
	// The change is to stay, so it must also stand the losses to come.
	changed.loaded.WarnOfAnyLoss()
	calm := *changed.loaded.World
	var apply api.Apply
	calm.Steps, apply = withoutApplies(calm.Steps)
	undisturbed, err := model.Run(ctx, &calm, model.Options{Seed: s.Seed(), Extensions: s.extensions})
	if err != nil {
		return nil, err
	}
	change := changeOf(&calm, &apply)
	if !slices.Contains(options.Apply, source.Stdin) {
		change.Command = changed.command()
	}
	preview := study.NewPreview(change, undisturbed)
	preview.File = s.loaded.File
	if preview.Picks, err = s.only.Test(workloadsOf(&api.World{Objects: slices.Concat(calm.Objects, apply.Objects)})); err != nil {
		return nil, err
	}
	var leftOut []trace.Warning
	switch {
	case options.Expect && len(s.expectations) == 0:
		return nil, fmt.Errorf("%s has no expectations to judge; add them under expect, or leave out --expect", s.loaded.File)
	case options.Expect:
		changed.expectations = s.expectations
	case len(s.expectations) > 0:
		leftOut = append(leftOut, warn.ExpectLeftOut.With(s.expectations[0].Place+": the preview leaves out the scenario's expectations; --expect judges them"))
	}
	leftOut = s.loaded.Unsilenced(leftOut)
	err = batch.Each(ctx, batch.Options{Parallel: options.Parallel, Progress: options.Progress}, seeds, func(n int) error {
		run, err := changed.playAndCheck(ctx, model.Options{Seed: s.Seed() + uint64(n), Events: true})
		if err == nil {
			run.Warnings = append(run.Warnings, leftOut...)
			preview.Add(run, changed.loaded.Analysis)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return sealed.New[reports.Preview](preview), nil
}

func (s *Scenario) applyStep(ctx context.Context, options *PreviewOptions) (*yaml.Node, error) {
	switch {
	case len(options.Apply) == 0:
		return nil, errors.New("there is no change to preview; name its manifests with --apply")
	case len(options.Owns) > 0 && !options.Prune:
		return nil, errors.New("--owns says what may be pruned; add --prune, or leave it out")
	}
	entries, hasSource, err := s.loaded.Entries(ctx, options.Apply)
	if err != nil {
		return nil, err
	}
	apply := source.With(source.Mapping(), entries, "manifests")
	if options.Tool != "" || !hasSource {
		apply = source.With(apply, source.String(cmp.Or(options.Tool, "kubectl")), "tool")
	}
	if options.Prune {
		owns := options.Owns
		if len(owns) == 0 && len(s.loaded.World.Objects) > 0 {
			owns = []string{"*"}
		}
		apply = source.With(source.With(apply, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: "true"}, "prune"), texts(owns), "owns")
		// The change stands for the whole next revision, so kubectl is not held to its allowlist.
		if cmp.Or(options.Tool, "kubectl") == "kubectl" {
			apply = source.With(apply, source.String("*"), "pruneAllowlist")
		}
	}
	return strike("apply", apply), nil
}

// withoutApplies returns the other steps, and one apply that stands for all: a source may have many.
// It owns what any of them would prune.
func withoutApplies(steps []api.Step) (others []api.Step, all api.Apply) {
	for _, step := range steps {
		apply, isApply := step.Action.(api.Apply)
		if !isApply {
			others = append(others, step)
			continue
		}
		all.Tool = cmp.Or(all.Tool, apply.Tool)
		all.Objects = append(all.Objects, apply.Objects...)
		if apply.Prune {
			all.Prune = true
			all.Owns = append(all.Owns, apply.Owns...)
		}
	}
	all.Owns = source.Distinct(all.Owns)
	return others, all
}

// changeOf holds what is applied against what is there.
func changeOf(world *api.World, apply *api.Apply) study.Change {
	change := study.Change{Scenario: world.Name, Karmada: world.Karmada.Version, Tool: apply.Tool, Added: []string{}, Changed: []string{}, Pruned: []string{}}
	live, applied := map[api.Ref]api.Object{}, map[api.Ref]bool{}
	for _, object := range world.Objects {
		live[object.Metadata().Ref] = object
	}
	for _, member := range world.Members {
		live[member.Cluster.Ref] = member.Cluster
	}
	for _, object := range apply.Objects {
		ref := object.Metadata().Ref
		applied[ref] = true
		switch {
		case !gitops.Writes(apply, live[ref], object):
			change.Unchanged++
		case live[ref] == nil:
			change.Added = append(change.Added, ref.String())
		case differs(world, live[ref], object, apply.Writer(live[ref], object)):
			change.Changed = append(change.Changed, ref.String())
		default:
			change.Unchanged++
		}
	}
	for _, object := range apply.Owns {
		if ref := object.Metadata().Ref; !applied[ref] && gitops.Prunes(apply, object) {
			change.Pruned = append(change.Pruned, ref.String())
		}
	}
	return change
}

func differs(world *api.World, live, wanted api.Object, by api.Writer) bool {
	applied, err := world.APIServer.Apply(live, live, wanted, by)
	return err != nil || !api.Same(live, applied.Object)
}
