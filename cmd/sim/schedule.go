package main

import (
	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newScheduleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schedule FILE...",
		Short: "Show where the scheduler puts exported bindings, and why",
		Long: `Give each ResourceBinding one pass of karmada-scheduler against the Clusters in the same files.
Nothing carries over from one binding to the next. For each cluster the report has the filter
that refused it, or its score, free replicas and share. FILE may be a folder, or - for standard input.`,
		Example: `  kubectl get clusters,resourcebindings -A -o yaml | sim schedule -
  sim schedule export.yaml --karmada v1.15 -o json
  sim schedule export.yaml --feature-gates WorkloadAffinity=true --flag 'plugins=*,-ClusterLocality'`,
		Args:              someFiles("file of Clusters and ResourceBindings"),
		ValidArgsFunction: filesEnding("yaml", "yml", "json", "gz"),
	}
	options := scenarios.ScheduleOptions{Seed: 1}
	var gates, flags []string
	cmd.Flags().StringVar(&options.Karmada, "karmada", "", "`version` of Karmada, such as v1.19 or v1.14.5 (sim versions shows the default)")
	cmd.Flags().StringArrayVar(&gates, "feature-gates", nil, "`gates` as on the real scheduler: Name=true,Other=false")
	cmd.Flags().StringArrayVar(&flags, "flag", nil, "any other flag of the real scheduler, as `name=value`")
	cmd.Flags().Func("seed", "`number` that breaks the ties which older releases break at random (default 1)", func(text string) (err error) {
		options.Seed, err = parseSeed(text)
		return err
	})
	complete(cmd, "karmada", completeVersion)
	out := addOutput(cmd, (*reports.Schedule)(nil))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := out.check(args...); err != nil {
			return err
		}
		for _, list := range gates {
			options.Flags = append(options.Flags, "--feature-gates="+list)
		}
		for _, flag := range flags {
			options.Flags = append(options.Flags, "--"+flag)
		}
		schedule, err := scenarios.Schedule(args, options)
		if err != nil {
			return err
		}
		warn(cmd, schedule.Warnings)
		return out.write(schedule)
	}
	return cmd
}
