package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/scenarios"
)

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "sim",
		Short: "Play failovers, rollouts and outages on a model of Karmada",
		Long: `sim plays a scenario on a model of Karmada and its member clusters, in virtual time,
and reports what was down, for how long and why.

Exit status: 0 fine; 1 an expectation or objective is missed, or a risk is found; 2 bad input or usage.`,
		Example: `  sim run failback.yaml
  sim run failback.yaml --set karmada.version=v1.19`,
		Version:       ownVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	pull := root.PersistentFlags().Bool("pull-charts", false, "let Helm pull the charts that no folder is mapped for")
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		if *pull {
			cmd.SetContext(scenarios.AllowChartPulls(cmd.Context()))
		}
	}
	root.AddCommand(
		newInitCommand(),
		newSnapshotCommand(),
		newRecordCommand(),
		newExamplesCommand(),
		newValidateCommand(),
		newRunCommand(),
		newExplainCommand(),
		newDrillCommand(),
		newDiffCommand(),
		newAdviseCommand(),
		newPreviewCommand(),
		newCompareCommand(),
		newCheckCommand(),
		newExploreCommand(),
		newMergeCommand(),
		newReportCommand(),
		newSchemaCommand(),
		newScheduleCommand(),
		newVersionsCommand(),
		newVersionCommand(),
	)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// takes is the Args of a command that takes so many arguments, which what describes.
func takes(what string, counts ...int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if !slices.Contains(counts, len(args)) {
			return usageError(cmd, fmt.Errorf("%s takes %s, and was given %d", cmd.Name(), what, len(args)))
		}
		return nil
	}
}

// someFiles is the Args of a command that takes one path or more. What says what a path holds.
func someFiles(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError(cmd, errors.New(cmd.Name()+" takes at least one "+what))
		}
		return nil
	}
}

// filesEnding completes paths that have one of the endings, given without a dot.
func filesEnding(endings ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(endings, cobra.ShellCompDirectiveFilterFileExt)
}

// complete attaches a completion to a flag that the command has just declared.
func complete(cmd *cobra.Command, flag string, completion cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, completion))
}
