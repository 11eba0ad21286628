package main

import (
	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare FILE",
		Short: "Play variants of a scenario under many seeds, and show which is better",
		Long: `Play each variant under the same seeds, and show each one's gain and price against the first.
The variants are the grid that --vary makes or, without it, the scenario's own.
Expectations are counted, and do not change the exit status.`,
		Example: `  sim compare race.yaml --vary debounce=0s,50ms,500ms,2s --seeds 1000
  sim compare failback.yaml --vary karmada.version=v1.18,v1.19 --vary clusters.member2.podStartup=5s,1m
  sim compare debounce.yaml --out comparison.svg`,
		Args:              takes("one scenario", 1),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	var options scenarios.CompareOptions
	play, work := addScenarioFlags(cmd).narrowed(), addStudy(cmd, (*reports.Comparison)(nil))
	work.addGroupBy()
	cmd.Flags().StringArrayVar(&options.Vary, "vary", nil, "try each value of a path: `PATH=A,B,C`; several make a grid")
	complete(cmd, "vary", completeSetting)
	addCount(cmd, &options.Seeds, "seeds", "play each variant under `N` seeds (default: the scenario's, or 100)")
	play.runOn(work.check, func(scenario *scenarios.Scenario) error {
		options.Batch = work.batch()
		return work.show(scenario.Compare(cmd.Context(), options))
	})
	return cmd
}
