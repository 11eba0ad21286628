package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/live"
	"github.com/karmasim/karmasim/internal/report/words"
)

// longestRecording is the longest duration of a scenario.
const longestRecording = 1000 * 24 * time.Hour

func newRecordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record --out DIR [--for TIME]",
		Short: "Take a snapshot of a running Karmada, and record what happens next",
		Long: `Take a snapshot as sim snapshot does, and then watch. DIR/recorded.json gets the series of all workloads and clusters.
DIR/scenario.yaml gets a timeline of what people and faults did, with a comment on each step that had to be inferred.
Ctrl-C ends the recording early and keeps it. It only reads.`,
		Example: `  sim record --context karmada-apiserver --host-context karmada-host --for 10m --out game-day
  sim check game-day/scenario.yaml --against game-day/recorded.json`,
		Args:              takes("no argument", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	capture, length := addCapture(cmd), longestRecording
	addTime(cmd, "for", "record for this `time` (default: until Ctrl-C)", func(given time.Duration) error {
		if length = given; length < time.Second || length > longestRecording {
			return errors.New("give a time from 1s to 1000 days")
		}
		return nil
	})
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// A closed terminal ends the recording as Ctrl-C does.
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		fleet, err := capture.snapshot(ctx, true)
		if err != nil {
			return err
		}
		snapshot := fleet.Scenario()
		capture.say("recording; Ctrl-C ends it and keeps what there is")
		// The snapshot is saved meanwhile, since that can take long enough to miss something.
		saved := make(chan error, 1)
		go func() {
			err := uninterrupted(func() error { return capture.save(context.WithoutCancel(ctx), fleet, snapshot) })
			if saved <- err; err != nil {
				stop()
			}
		}()
		fleet.Record(ctx, length)
		capture.endProgress()
		if err := <-saved; err != nil {
			return err
		}
		scenario, path := fleet.Scenario(), capture.path("scenario.yaml")
		recording, recordingPath := fleet.Recording(), capture.path("recorded.json")
		if err := uninterrupted(func() error { return createFile(recordingPath, recording) }); err != nil {
			return err
		}
		if path, err = capture.replaceOwn(path, snapshot, scenario); err != nil {
			return err
		}
		stop()
		capture.say(fmt.Sprintf("the timeline has %s, of which %d had to be inferred", words.Count(scenario.Steps, "step"), scenario.Inferred))
		return capture.finish(path, scenario, "check", "--against", recordingPath)
	}
	return cmd
}

// uninterrupted starts a save anew after an interrupt. A recording cannot be made a second time.
func uninterrupted(save func() error) error {
	for {
		if err := save(); !errors.Is(err, errInterrupted) {
			return err
		}
	}
}

// replaceOwn puts the recorded scenario in place of the snapshot's, or beside it if someone has edited that meanwhile.
func (c *capture) replaceOwn(path string, old, recorded live.Scenario) (string, error) {
	save := saveBytes
	if now, err := os.ReadFile(path); err == nil && !bytes.Equal(now, old.Text) {
		c.say("warning: " + path + " has been edited meanwhile, and is left as it is")
		path, save = c.path("scenario-recorded.yaml"), createFile
	}
	return path, uninterrupted(func() error { return save(path, recorded.Text) })
}
