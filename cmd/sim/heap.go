package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets the heap double between collections. That collects a small heap far too often, finds next to nothing
// in a large fleet that is being built, and lets one that has been built take twice the memory that it needs.
const (
	leastHeadroom = 96 << 20
	// Up to largeHeap it may treble. Beyond that it grows by a third, for as long as that can keep it near 1 GiB.
	largeHeap = 928 << 20
	// A study makes far more garbage than it keeps. While that is under modestHeap, modestLimit holds it within 512 MiB.
	modestHeap, modestLimit = 320 << 20, 448 << 20
	// smallestHeap is the size that the runtime assumes for any smaller one.
	smallestHeap = 4 << 20
)

// heap is what a collection has left, and all that was allocated until then.
type heap struct{ live, allocated int64 }

// paceCollector sets the headroom anew after each collection, unless the user has set GOGC or GOMEMLIMIT.
func paceCollector(before heap) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	now := heap{max(int64(samples[0].Value.Uint64()), smallestHeap), int64(samples[1].Value.Uint64())}
	headroom, limit := now.headroom(before)
	debug.SetGCPercent(int(100 * headroom / now.live))
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new([64]byte), paceCollector, now)
}

func (h heap) headroom(before heap) (headroom, limit int64) {
	beingBuilt := h.live > modestHeap/2 && h.live-before.live > (h.allocated-before.allocated)/2
	headroom, limit = max(leastHeadroom, min(2*h.live, largeHeap-h.live), h.live/3), math.MaxInt64
	switch {
	case h.live > 1<<30:
		headroom = h.live
	case beingBuilt:
		headroom = max(headroom, largeHeap-h.live)
	case h.live < modestHeap:
		limit = modestLimit
	}
	return headroom, limit
}
