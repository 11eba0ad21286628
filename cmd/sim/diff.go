package main

import (
	"cmp"
	"errors"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
	"github.com/spf13/cobra"
)

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff FILE [LATER]",
		Short: "Drill two fleets under the same seeds, and say which risk is new",
		Long: `Compare a Git revision with the working tree, two scenarios, or one with and without some settings.
Both fleets are drilled under the same seeds, and the way from one to the other is played. The exit status is 1 only
for risk that is new: a missed objective or, without objectives, a workload that no longer recovers, an outage that
is new or much longer, or a deletion. A difference that luck could explain is never new.`,
		Example: `  sim diff fleet.yaml --base origin/main -o markdown
  sim diff before.yaml after.yaml
  sim diff fleet.yaml --to karmada.version=v1.19`,
		Args:              takes("one scenario or two", 1, 2),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	play, work := addScenarioFlags(cmd).narrowed(), addStudy(cmd, (*reports.Diff)(nil))
	base := cmd.Flags().String("base", "", "take the earlier fleet from this Git `revision`")
	to := cmd.Flags().StringArray("to", nil, "change a value of the later fleet alone: `PATH=VALUE`; may be repeated")
	complete(cmd, "base", cobra.NoFileCompletions)
	complete(cmd, "to", completeSetting)
	var losses scenarios.DrillOptions
	addLossFlags(cmd, &losses)
	addCount(cmd, &losses.Seeds, "seeds", "play a loss under at most `N` seeds, to tell a difference from luck (default 30)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 1 && *base == "" && len(*to) == 0:
			return usageError(cmd, errors.New("there is nothing to compare the fleet with; add --base, --to or a second file"))
		case len(args) == 2 && *base != "":
			return usageError(cmd, errors.New("--base and a second file each give the earlier fleet; keep one"))
		}
		shared, err := play.settings()
		own, unread := parseSettings("--to", *to)
		if err := cmp.Or(work.check(args...), err, unread); err != nil {
			return err
		}
		ctx := cmd.Context()
		later, err := scenarios.LoadContext(ctx, nil, args[len(args)-1], shared...)
		earlier := later
		switch {
		case err != nil:
		case *base != "":
			earlier, err = scenarios.LoadRevision(ctx, *base, args[0], shared...)
		case len(args) == 2:
			earlier, err = scenarios.LoadContext(ctx, nil, args[0], shared...)
		}
		for i := 0; i < len(own) && err == nil; i++ {
			later, err = later.Set(own[i].Path, own[i].Value)
		}
		if err := cmp.Or(err, work.check(args...)); err != nil {
			return err
		}
		if cmd.Flags().Changed("seed") {
			later = later.WithSeed(play.seed)
		}
		return work.show(earlier.Diff(ctx, later.Only(play.workloads, play.selector), scenarios.DiffOptions{
			Lose: losses.Lose, Pairs: losses.Pairs, Disconnect: losses.Disconnect, Mode: losses.Mode, For: losses.For,
			Seeds: losses.Seeds, Batch: work.batch(),
		}))
	}
	return cmd
}
