package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

// study holds the flags of a command that makes many runs: -o, --out, --shard and --parallel.
// Call check before the work, give the work batch(), and end with show.
type study struct {
	*output
	shard    reports.Shard
	parallel int
	bar      *progressbar.ProgressBar
}

func addStudy(cmd *cobra.Command, kind reports.Study) *study {
	s := addUnshardedStudy(cmd, kind)
	cmd.Flags().Func("shard", "do only slice `I/N` of the work, with I from 0, and write it as JSON for sim merge", func(text string) (err error) {
		s.shard, err = parseShard(text)
		return err
	})
	complete(cmd, "shard", cobra.NoFileCompletions)
	return s
}

func addUnshardedStudy(cmd *cobra.Command, kind reports.Study) *study {
	s := &study{output: addOutput(cmd, kind)}
	addCount(cmd, &s.parallel, "parallel", "make `N` runs at a time (default: one for each core)")
	return s
}

func (s *study) sharded() bool { return s.shard.Count > 0 }

func (s *study) check(inputs ...string) error {
	if s.sharded() {
		if s.format == "" && (!s.toFile() || s.formatFromEnding() != nil) {
			s.format = string(reports.JSON)
		}
		if s.format != string(reports.JSON) {
			return fmt.Errorf("a shard is written as JSON, not as %s; ask `sim merge` for that format", s.format)
		}
		for _, side := range s.sides {
			if s.cmd.Flags().Changed(side.flag) {
				return fmt.Errorf("--%s needs all shards; give it to `sim merge`", side.flag)
			}
		}
	}
	return s.output.check(inputs...)
}

// batch has a progress bar if standard error is a terminal.
func (s *study) batch() scenarios.Batch {
	studying.Store(true)
	batch := scenarios.Batch{Shard: s.shard, Parallel: s.parallel}
	if file, ok := asTerminal(s.cmd.ErrOrStderr()); ok {
		batch.Progress = func(done, total int) {
			if s.bar == nil {
				s.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(file), progressbar.OptionThrottle(100*time.Millisecond),
					progressbar.OptionShowCount(), progressbar.OptionSetWidth(30), progressbar.OptionClearOnFinish())
			}
			_ = s.bar.Set(done)
		}
	}
	return batch
}

// show takes what the work returned. A shard leaves the verdict to the merge, so that no engine runs it again for that.
func (s *study) show(report reports.Study, err error) error {
	if s.bar != nil {
		_ = s.bar.Clear()
	}
	switch {
	case err != nil:
		return err
	case s.sharded():
		if err := cmp.Or(s.write(report), badInput(report)); err != nil {
			return err
		}
		s.cmd.PrintErrf("shard %d/%d is done; `sim merge` gives the report and the verdict\n", s.shard.Index, s.shard.Count)
		return nil
	}
	return showStudy(s.output, report)
}

func showStudy(out *output, report reports.Study) error {
	warn(out.cmd, report.Warnings())
	if err := cmp.Or(out.write(report), badInput(report)); err != nil {
		return err
	}
	if !report.OK() {
		return errBroken
	}
	return nil
}

// badInput is that of the scenarios which a check went on past.
func badInput(report reports.Study) error {
	if checks, ok := report.(*reports.Checks); ok {
		return checks.Err()
	}
	return nil
}
