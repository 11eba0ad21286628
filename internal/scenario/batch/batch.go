// Package batch spreads numbered pieces of work over cores and shards.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/karmasim/karmasim/reports"
)

const manyPieces, ballastBytes = 200, 16 << 20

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
	work := work{do: do, progress: options.Progress, first: first, stride: stride}
	if first < count {
		work.total = (count-first-1)/stride + 1
	}
	if work.total >= manyPieces {
		// Small runs keep almost nothing alive, so the collector would start every few dozen of them.
		// Untouched ballast spaces it out, without changing a setting of the whole process.
		defer runtime.KeepAlive(make([]byte, ballastBytes))
	}
	if workers := min(Workers(options), work.total); workers == 1 {
		work.serve(ctx)
	} else {
		var group sync.WaitGroup
		for range workers {
			group.Go(func() { work.serve(ctx) })
		}
		group.Wait()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return work.err
}

type work struct {
	do                   func(piece int) error
	progress             func(done, total int)
	first, stride, total int

	taken   atomic.Int64
	stopped atomic.Bool

	mutex        sync.Mutex
	done, failed int
	err          error
}

func (w *work) serve(ctx context.Context) {
	for !w.stopped.Load() && ctx.Err() == nil {
		turn := int(w.taken.Add(1) - 1)
		if turn >= w.total {
			return
		}
		piece := w.first + turn*w.stride
		if err := w.guarded(piece); err != nil || w.progress != nil {
			w.finish(piece, err)
		}
	}
}

// guarded turns a panic into an error, as no caller can recover from one in another goroutine.
func (w *work) guarded(piece int) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v\nThis is a bug in sim. Please report it with the command and its files", fault)
		}
	}()
	return w.do(piece)
}

func (w *work) finish(piece int, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if err != nil && (w.err == nil || piece < w.failed) {
		w.failed, w.err = piece, err
		w.stopped.Store(true)
	}
	if w.done++; w.progress != nil {
		w.progress(w.done, w.total)
	}
}
