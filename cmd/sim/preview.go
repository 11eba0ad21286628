package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newPreviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preview FILE --apply PATH...",
		Short: "Show what a change will create, move, restart and delete",
		Long: `Start from the scenario's time zero, apply the manifests as a tool would, and play until all has settled, under many seeds.
The scenario's own timeline, faults and duration are left out. The report has what becomes of each object, and the dips
and surges on the way. Its Markdown suits a comment on a pull request. A PATH may be - for standard input,
or a source as a scenario writes it, which brings its own tool and sync options.`,
		Example: `  sim preview fleet.yaml --apply next/
  sim preview fleet.yaml --apply apps/ --tool argocd --prune --out comment.md
  sim preview fleet.yaml --apply '{argocd: ../next/apps}'
  helm template shop | sim preview fleet.yaml --apply - --tool helm`,
		Args:              someFiles("scenario"),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	var options scenarios.PreviewOptions
	play, work := addScenarioFlags(cmd).narrowed(), addUnshardedStudy(cmd, (*reports.Preview)(nil))
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Apply, "apply", nil, "the change: a file, folder or glob of manifests; more may follow that `path`")
	flags.StringVar(&options.Tool, "tool", "", "apply as this `tool` does: kubectl (default, but for sources), argocd, flux or helm")
	flags.BoolVar(&options.Prune, "prune", false, "delete the objects that the change no longer has")
	flags.StringSliceVar(&options.Owns, "owns", nil, "prune only among these: `names` or globs of objects, or paths as in the scenario (default: all)")
	flags.BoolVar(&options.Expect, "expect", false, "judge the scenario's expectations too, with the change at 10s, and exit with 1 if one is broken")
	addCount(cmd, &options.Seeds, "seeds", "play the change under `N` seeds (default: the scenario's, or 100, or 10 for over 400 objects)")
	complete(cmd, "apply", filesEnding("yaml", "yml", "json"))
	complete(cmd, "tool", cobra.FixedCompletions([]string{"kubectl", "argocd", "flux", "helm"}, cobra.ShellCompDirectiveNoFileComp))
	check := func(args ...string) error {
		if len(options.Apply) > 0 {
			options.Apply = append(options.Apply, args[1:]...)
		}
		return work.check(slices.Concat(args, options.Apply)...)
	}
	play.runOn(check, func(scenario *scenarios.Scenario) error {
		options.Parallel, options.Progress = work.parallel, work.batch().Progress
		return work.show(scenario.Preview(cmd.Context(), options))
	})
	return cmd
}
