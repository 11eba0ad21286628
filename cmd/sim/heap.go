package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Go lets the heap double between collections. That collects a small heap far too often, and finds next to nothing
// in a large fleet that is being built.
const (
	leastHeadroom = 96 << 20
	// Up to largeHeap it may treble.
	largeHeap = 896 << 20
	// A study makes far more garbage than it keeps. While that is under modestHeap, modestLimit holds it within 512 MiB.
	modestHeap, modestLimit = 320 << 20, 448 << 20
	// smallestHeap is the size that the runtime assumes for any smaller one.
	smallestHeap = 4 << 20
)

// studying says that the command makes many runs. The heap of a single one is nearly all live.
var studying atomic.Bool

// paceCollector sets the headroom anew after each collection, unless the user has set GOGC or GOMEMLIMIT.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	size := max(int64(live[0].Value.Uint64()), smallestHeap)
	headroom, limit := max(leastHeadroom, size, min(2*size, largeHeap-size)), int64(math.MaxInt64)
	switch study := studying.Load(); {
	case study && size < modestHeap:
		limit = modestLimit
	case !study && size > modestHeap/2:
		headroom = max(headroom, largeHeap-size)
	}
	debug.SetGCPercent(int(100 * headroom / size))
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
