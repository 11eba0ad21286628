package main

import (
	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Play a scenario, and show what happens",
		Long: `Play a scenario once, and show what was down, for how long and why.
FILE may be - for standard input. The exit status is 1 if one of its expectations is broken.`,
		Example: `  sim run failback.yaml
  sim run failback.yaml --set karmada.version=v1.19 --seed 7
  sim run failback.yaml --workload web --events
  sim run failback.yaml --out result.json
  sim run race.yaml --replay race.replay.json`,
		Args:              takes("one scenario", 1),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	play := addScenarioFlags(cmd)
	out := addOutput(cmd, (*reports.Result)(nil))
	out.addSelection()
	replay := cmd.Flags().String("replay", "", "repeat the failure that `file` holds, which sim explore saved")
	complete(cmd, "replay", filesEnding("json"))
	check := func(inputs ...string) error { return out.check(append(inputs, *replay)...) }
	play.runOn(check, func(scenario *scenarios.Scenario) (err error) {
		if out.wantsEvents() {
			scenario = scenario.WithEvents(true)
		}
		var result *reports.Result
		if cmd.Flags().Changed("replay") {
			result, err = scenario.Replay(*replay)
		} else {
			result, err = scenario.Run()
		}
		if err != nil {
			return err
		}
		return showResult(out, result)
	})
	return cmd
}
