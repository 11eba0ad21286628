package main

import (
	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newVersionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "versions [FROM TO]",
		Short: "List the Karmada releases that are modelled, or what differs between two",
		Example: `  sim versions
  sim versions v1.18 v1.19
  sim versions v1.14.5 v1.14.10 -o markdown`,
		Args:              takes("two versions or none", 0, 2),
		ValidArgsFunction: completeVersion,
	}
	out := addOutput(cmd, (*reports.Versions)(nil))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := out.check(); err != nil {
			return err
		}
		if len(args) == 0 {
			return out.write(scenarios.Versions())
		}
		differences, err := scenarios.CompareVersions(args[0], args[1])
		if err != nil {
			return err
		}
		return out.write(differences)
	}
	return cmd
}

func completeVersion(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, release := range scenarios.Versions().Releases {
		names = append(names, release.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
