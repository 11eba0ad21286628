package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newExploreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explore FILE",
		Short: "Search for a rare ordering that breaks a scenario",
		Long: `Hold up watch events, requests and workers in search of a run that breaks an expectation.
Without expectations, a run must settle and have no downtime or excess churn that the undisturbed one lacks.

A failure is shrunk, told as a story and saved for "sim run --replay", and the exit status is 1.
A flag overrules the scenario's key explore.`,
		Example: `  sim explore race.yaml --set debounce=2s
  sim explore race.yaml --max-delay 500ms --sorts watch --tries 20000
  sim run race.yaml --replay race.replay.json`,
		Args:              takes("one scenario", 1),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	var options scenarios.ExploreOptions
	play, work := addScenarioFlags(cmd).narrowed(), addStudy(cmd, (*reports.Exploration)(nil))
	replay := addReplay(work.output)
	addTime(cmd, "max-delay", "hold one thing up for at most this `time` (default 5s)", func(length time.Duration) error {
		if length == 0 {
			return errors.New("give at least 1ms")
		}
		options.MaxDelay = length
		return nil
	})
	addCount(cmd, &options.Delays, "delays", "hold up at most `N` things in one run (default 3)")
	addCount(cmd, &options.Tries, "tries", "try `N` sets of delays (default 2000)")
	addCount(cmd, &options.Seeds, "seeds", "share the tries among `N` seeds (default: the scenario's, or 5)")
	cmd.Flags().StringSliceVar(&options.Sorts, "sorts", nil, "hold up only these `sorts`: watch, request, worker (default: all)")
	complete(cmd, "sorts", cobra.FixedCompletions([]string{"watch", "request", "worker"}, cobra.ShellCompDirectiveNoFileComp))
	play.runOn(work.check, func(scenario *scenarios.Scenario) error {
		options.Batch = work.batch()
		exploration, err := scenario.Explore(cmd.Context(), options)
		if err != nil || work.sharded() {
			return work.show(exploration, err)
		}
		// The story is worth showing even if its replay cannot be saved.
		unsaved := saveReplay(replay.path, exploration)
		return cmp.Or(unsaved, work.show(exploration, nil))
	})
	return cmd
}

func addReplay(out *output) *sideFile {
	return addSideFile(out, "save", "save a failure's replay in this `file` (default NAME.replay.json)")
}

func saveReplay(path string, exploration *reports.Exploration) error {
	if exploration.OK() {
		return nil
	}
	exploration.ReplayPath = cmp.Or(path, exploration.ReplayPath)
	return saveBytes(exploration.ReplayPath, exploration.Replay())
}
