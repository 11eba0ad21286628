package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/reports"
)

// addCount declares a flag for a number from 1 up, which stays 0 if it is not given.
func addCount(cmd *cobra.Command, count *int, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		if *count, err = strconv.Atoi(text); err != nil || *count < 1 {
			return errors.New("give a whole number from 1 up")
		}
		return nil
	})
	complete(cmd, name, cobra.NoFileCompletions)
}

// addTime declares a flag for a length of time.
func addTime(cmd *cobra.Command, name, usage string, set func(time.Duration) error) {
	cmd.Flags().Func(name, usage, func(text string) error {
		length, ok := source.ParseDuration(text)
		if !ok {
			return errors.New("give a time such as 500ms, 2s or 1d")
		}
		return set(length)
	})
	complete(cmd, name, cobra.NoFileCompletions)
}

// parseSeed takes 010 for ten, as a scenario does. 0x10 and 1_000 are numbers too.
func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		seed, err = strconv.ParseUint(text, 0, 64)
	}
	if err != nil {
		return 0, errors.New("give a whole number from 0 up")
	}
	return seed, nil
}

// parseShard reads I/N.
func parseShard(text string) (reports.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || count < 1 {
		return reports.Shard{}, errors.New("write a shard as I/N, such as 0/4 for the first of four")
	}
	if index < 0 || index >= count {
		return reports.Shard{}, fmt.Errorf("shards count from 0, so I must be from 0 to %d", count-1)
	}
	return reports.Shard{Index: index, Count: count}, nil
}
