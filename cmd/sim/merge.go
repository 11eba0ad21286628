package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/reports"
)

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge SHARD...",
		Short: "Join the shards of a study into its report",
		Long: `Join the files that a command wrote under --shard I/N, in any order.
The report and the exit status are those that the command gives without --shard, in any of its formats.`,
		Example: `  sim compare race.yaml --seeds 100000 --shard 0/2 --out shard-0.json
  sim compare race.yaml --seeds 100000 --shard 1/2 --out shard-1.json
  sim merge shard-*.json`,
		Args:              someFiles("shard"),
		ValidArgsFunction: filesEnding("json"),
	}
	out := addOutput(cmd, (*reports.Comparison)(nil))
	out.addGroupBy()
	cmd.Flags().Lookup("output").Usage = "`format` of the report: any that the shards' command has (default table)"
	junit, replay := addJUnit(out), addReplay(out)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		report, err := reports.Merge(args, func(path string) ([]byte, error) { return readShard(cmd, path) })
		if err != nil {
			return err
		}
		out.formats = report.Formats()
		if err := out.check(args...); err != nil {
			return err
		}
		exploration, isExploration := report.(*reports.Exploration)
		switch {
		case junit.path != "" && !slices.Contains(report.Formats(), reports.JUnit):
			return errors.New("--junit is for the shards of `sim check` and `sim drill`; leave it out")
		case replay.path != "" && !isExploration:
			return errors.New("--save is for the shards of `sim explore`; leave it out")
		case isExploration:
			err = saveReplay(replay.path, exploration)
		default:
			err = saveJUnit(junit.path, report)
		}
		return cmp.Or(err, showStudy(out, report))
	}
	return cmd
}

func readShard(cmd *cobra.Command, path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(cmd.InOrStdin())
	}
	data, err := fs.ReadFile(input.Host, path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; name each shard's file", path, withoutPath(err))
	}
	return data, nil
}
