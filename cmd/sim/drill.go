package main

import (
	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newDrillCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drill FILE",
		Short: "Lose each cluster, zone and region in turn, and show what recovers",
		Long: `Start from the scenario's time zero, lose one cluster, zone or region for good, and play until all has settled.
The scenario's own timeline, faults and duration are left out. For each workload and loss the report has the time
to recover, or never and why. The exit status is 1 if any workload does not recover.`,
		Example: `  sim drill fleet.yaml
  sim drill fleet.yaml --pairs --out drill.svg
  sim drill fleet.yaml --disconnect --set karmada.featureGates.Failover=true`,
		Args:              takes("one scenario", 1),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	var options scenarios.DrillOptions
	play, work := addScenarioFlags(cmd), addStudy(cmd, (*reports.Drill)(nil))
	cmd.Flags().BoolVar(&options.Pairs, "pairs", false, "also lose every two clusters together")
	cmd.Flags().BoolVar(&options.Disconnect, "disconnect", false, "cut only the links to the control plane, so that pods keep serving")
	play.runOn(work.check, func(scenario *scenarios.Scenario) error {
		options.Batch = work.batch()
		return work.show(scenario.Drill(cmd.Context(), options))
	})
	return cmd
}
