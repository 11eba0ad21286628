// Package batch spreads numbered pieces of work over cores and shards.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/karmasim/karmasim/reports"
)

// Options is scenarios.Batch, which describes the fields.
type Options struct {
	Shard    reports.Shard
	Parallel int
	Progress func(done, total int)
}

// Workers is the number of goroutines that Each uses at most.
func Workers(o Options) int {
	const mostPerCore = 16 // more only cost memory
	cores := runtime.GOMAXPROCS(0)
	return min(cmp.Or(o.Parallel, cores), mostPerCore*cores)
}

// Each does the pieces from 0 up to count that belong to the shard, which is every Count-th from Index on.
// It stops at an error, and returns that of the lowest piece: all before it have then been done.
func Each(ctx context.Context, options Options, count int, do func(piece int) error) error {
	first, stride := options.Shard.Index, max(options.Shard.Count, 1)
	if first < 0 || first >= stride || options.Shard.Count < 0 {
		return fmt.Errorf("there is no shard %d of %d; count them from 0", first, options.Shard.Count)
	}
	if options.Parallel < 0 {
		return errors.New("the number of parallel runs is negative; use 0 for one for each core")
	}
	total := 0
	if first < count {
		total = (count-first-1)/stride + 1
	}
	var (
		mutex               sync.Mutex
		taken, done, failed int
		failure             error
	)
	serve := func() {
		mutex.Lock()
		defer mutex.Unlock()
		for taken < total && failure == nil && ctx.Err() == nil {
			piece := first + taken*stride
			taken++
			mutex.Unlock()
			err := guarded(do, piece)
			mutex.Lock()
			if err != nil && (failure == nil || piece < failed) {
				failed, failure = piece, err
			}
			done++
			if options.Progress != nil {
				options.Progress(done, total)
			}
		}
	}
	var others sync.WaitGroup
	for range min(Workers(options), total) - 1 {
		others.Go(serve)
	}
	serve()
	others.Wait()
	return cmp.Or(ctx.Err(), failure)
}

// guarded turns a panic into an error, as no caller can recover from one in another goroutine.
func guarded(do func(piece int) error, piece int) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v\nThis is a bug in sim. Please report it with the command and its files", fault)
		}
	}()
	return do(piece)
}
