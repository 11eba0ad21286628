package machinery

import (
	"iter"
	"sync"
)

// fiber is a coroutine that runs one pass after another, so that a reconcile
// can wait for a request in straight-line code. Only one of them runs at a time.
type fiber struct {
	pass    Pass
	next    func() (struct{}, bool)
	stop    func()
	suspend func(struct{}) bool
	wake    func(int)
}

// spareFibers outlive their runs: making them anew would be a large part of a short one.
var spareFibers struct {
	sync.Mutex
	idle []*fiber
}

const mostSpareFibers = 256

func (e *Env) takeFiber() *fiber {
	if last := len(e.fibers) - 1; last >= 0 {
		f := e.fibers[last]
		e.fibers = e.fibers[:last]
		return f
	}
	spareFibers.Lock()
	defer spareFibers.Unlock()
	if last := len(spareFibers.idle) - 1; last >= 0 {
		f := spareFibers.idle[last]
		spareFibers.idle = spareFibers.idle[:last]
		return f
	}
	f := &fiber{}
	f.wake = f.pass.resume
	f.next, f.stop = iter.Pull(func(yield func(struct{}) bool) {
		f.suspend = yield
		for {
			f.pass.run(&f.pass)
			f.pass.finished = true
			if !yield(struct{}{}) {
				return
			}
		}
	})
	return f
}

func releaseFibers(fibers []*fiber) {
	spareFibers.Lock()
	defer spareFibers.Unlock()
	for _, f := range fibers {
		f.pass = Pass{}
		if len(spareFibers.idle) < mostSpareFibers {
			spareFibers.idle = append(spareFibers.idle, f)
		} else {
			f.stop()
		}
	}
}
