package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newDrillCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drill FILE",
		Short: "Lose each cluster, zone and region in turn, or test the objectives",
		Long: `Start from the scenario's time zero, lose one cluster, zone or region for good, and play until all has settled.
The scenario's own timeline, faults and duration are left out. For each workload and loss the report has the time
to recover, or never and why. The exit status is 1 if any workload does not recover.

If the scenario has objectives, play the losses that they name under several seeds, and say who meets each, who misses
it, and for whom it is luck. The exit status is then 1 on a miss, and for nothing else.`,
		Example: `  sim drill fleet.yaml
  sim drill fleet.yaml --cures
  sim drill fleet.yaml --seeds 20 --junit objectives.xml
  sim drill fleet.yaml --lose region=us-east --mode drop
  sim drill fleet.yaml --pairs --out drill.svg
  sim drill fleet.yaml --disconnect --set karmada.featureGates.Failover=true`,
		Args:              takes("one scenario", 1),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	var options scenarios.DrillOptions
	play, work := addScenarioFlags(cmd).narrowed(), addStudy(cmd, (*reports.Drill)(nil))
	work.addGroupBy()
	addLossFlags(cmd, &options)
	addCount(cmd, &options.Seeds, "seeds", "play each loss under `N` seeds (default 1; with objectives the scenario's, or 10)")
	cmd.Flags().BoolVar(&options.Cures, "cures", false, "also play the changes that may help against the worst losses, and show those that do")
	junit := addJUnit(work.output)
	play.runOn(work.check, func(scenario *scenarios.Scenario) error {
		options.Batch = work.batch()
		drill, err := scenario.Drill(cmd.Context(), options)
		if err == nil {
			err = saveJUnit(junit.path, drill)
		}
		return work.show(drill, err)
	})
	return cmd
}

func addLossFlags(cmd *cobra.Command, options *scenarios.DrillOptions) {
	cmd.Flags().BoolVar(&options.Pairs, "pairs", false, "also lose every two clusters together")
	cmd.Flags().BoolVar(&options.Disconnect, "disconnect", false, "cut only the links to the control plane, so that pods keep serving")
	cmd.Flags().StringSliceVar(&options.Lose, "lose", nil, "play only these `losses`: cluster, zone, region, provider or pair for each in turn, or as in region=us-east")
	complete(cmd, "lose", cobra.NoFileCompletions)
	cmd.Flags().StringVar(&options.Mode, "mode", "", "`how` lost clusters meet connections: refuse, or drop as a dead region does (default refuse)")
	complete(cmd, "mode", cobra.FixedCompletions([]string{"refuse", "drop"}, cobra.ShellCompDirectiveNoFileComp))
	addTime(cmd, "for", "end each loss after a `time` (default: never)", func(length time.Duration) error {
		options.For = length
		return nil
	})
}
