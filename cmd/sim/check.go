package main

import (
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Test scenarios against their expectations and saved traces",
		Long: `Test the scenarios in files and folders. Each must meet its expectations under all its seeds,
and under the first have the outcomes of its saved trace, NAME.trace beside it.
The exit status is 1 if one does not, or has no saved trace.`,
		Example: `  sim check scenarios/ --update
  sim check scenarios/ --junit report.xml
  sim check failback.yaml --no-trace --seeds 500
  sim check failback.yaml --against recorded.json --out bands.html
  sim check failback.yaml --against recorded.json --fit`,
		Args:              someFiles("scenario or folder"),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	var options scenarios.CheckOptions
	play, work := addScenarioFlags(cmd), addStudy(cmd, (*reports.Checks)(nil))
	junit := addJUnit(work.output)
	update := cmd.Flags().Bool("update", false, "save each trace that is missing, damaged or different")
	cmd.Flags().BoolVar(&options.NoTrace, "no-trace", false, "test only the expectations")
	cmd.Flags().StringVar(&options.Against, "against", "", "compare with this `recording` of a real Karmada, in place of the saved trace")
	cmd.Flags().BoolVar(&options.Fit, "fit", false, "propose the timing that brings the scenario nearest to the recording")
	complete(cmd, "against", filesEnding("json"))
	addCount(cmd, &options.Seeds, "seeds", "test the expectations under `N` seeds (default: the scenario's, or 1)")
	addTime(cmd, "tolerance", "let an outcome move by this `time` from the saved trace (default: the scenario's, or 1s)", func(length time.Duration) error {
		options.Tolerance = &length
		return nil
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if cmd.Flags().Changed("against") && options.Against == "" {
			return errors.New("--against is empty; name a recording")
		}
		inputs := append([]string{options.Against}, args...)
		options.Settings, err = play.settings()
		if err := errors.Join(err, work.check(inputs...)); err != nil {
			return err
		}
		if work.format == string(reports.SVG) && options.Against == "" {
			return errors.New("only a check against a recording has a picture; add --against, or pick another format")
		}
		if cmd.Flags().Changed("seed") {
			options.Seed = &play.seed
		}
		if *update {
			options.Update = saveBytes
		}
		options.Batch = work.batch()
		checks, err := scenarios.Check(cmd.Context(), args, options)
		if err == nil {
			err = saveJUnit(junit.path, checks)
		}
		if err == nil && work.format == string(reports.SVG) {
			// Bad input leaves nothing to draw.
			err = checks.Err()
		}
		return work.show(checks, err)
	}
	return cmd
}

func addJUnit(out *output) *sideFile {
	return addSideFile(out, "junit", "also write the verdicts to a `file` as JUnit XML")
}

func saveJUnit(path string, checks reports.Report) error {
	if path == "" {
		return nil
	}
	return saveFile(path, func(out io.Writer) error { return checks.Write(out, reports.JUnit, reports.View{}) })
}
