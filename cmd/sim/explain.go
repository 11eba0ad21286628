package main

import (
	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain FILE --workload NAME",
		Short: "Show why a workload is where it is, and why it did not move",
		Long: `Play a scenario once, and account for one workload at one time: the chain of causes that put it where it is,
the scheduler's verdict on each cluster, every condition that keeps it from moving, and its downtime split into
detection, toleration, queueing, scheduling and start-up. It names the flag or setting that limited each part, plays the
changes that may help under the same seed, and shows those that do.

For all the workloads that a selector or a glob picks, it adds up the times and names the bottleneck.`,
		Example: `  sim explain failback.yaml --workload web
  sim explain fleet.yaml -l tier=1
  sim explain failback.yaml --workload web --at 45s -o json`,
		Args:              takes("one scenario", 1),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	play, out := addScenarioFlags(cmd), addOutput(cmd, (*reports.Explanation)(nil))
	workload := cmd.Flags().String("workload", "", "`name` or glob of the workload or other object; needless if only one has pods")
	addSelector(cmd, &play.selector)
	at := cmd.Flags().String("at", "end", "the `time` to explain, such as 90s or 2m30s")
	noCures := cmd.Flags().Bool("no-cures", false, "play no cures, each of which takes one more run")
	complete(cmd, "workload", cobra.NoFileCompletions)
	complete(cmd, "at", cobra.NoFileCompletions)
	play.runOn(out.check, func(scenario *scenarios.Scenario) error {
		explanation, err := scenario.WithCures(!*noCures).Explain(*workload, *at)
		if err != nil {
			return err
		}
		warn(cmd, explanation.Warnings())
		return out.write(explanation)
	})
	return cmd
}
