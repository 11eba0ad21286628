package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/reports"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Render a saved result or a recording, without running anything",
		Long: `Render the JSON that "sim run" saved, or a recording of a real Karmada in the same form.
The figures are worked out afresh from its series. FILE may be - for standard input.`,
		Example: `  sim run failback.yaml --out result.json
  sim report result.json --workload web --events
  sim report recorded.json --out chart.svg`,
		Args:              takes("one saved result or recording", 1),
		ValidArgsFunction: filesEnding("json"),
	}
	out := addOutput(cmd, (*reports.Result)(nil))
	out.addSelection()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := out.check(args...); err != nil {
			return err
		}
		result, err := readResult(cmd, args[0])
		if err != nil {
			return err
		}
		return showResult(out, result)
	}
	return cmd
}

// readResult opens a saved result or a recording.
func readResult(cmd *cobra.Command, path string) (*reports.Result, error) {
	if path == "-" {
		return reports.Read("standard input", cmd.InOrStdin())
	}
	file, err := input.Host.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; check the path", path, withoutPath(err))
	}
	defer func() { _ = file.Close() }()
	return reports.Read(path, file)
}

// showResult prints a run's warnings and its report, and fails if an expectation did.
func showResult(out *output, result *reports.Result) error {
	warn(out.cmd, result.Trace().Warnings)
	if err := out.write(result); err != nil {
		return err
	}
	if !result.OK() {
		return errBroken
	}
	return nil
}
