package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets the heap double between collections. That collects a small heap far too often,
// and lets a large fleet, nearly all of which stays live, take twice the memory that it needs.
const (
	leastHeadroom = 96 << 20
	// Up to largeHeap it may treble. Beyond that it grows by a third, for as long as that can keep it within 1 GiB.
	largeHeap = 768 << 20
	// A study makes far more garbage than it keeps. While that is under modestHeap, modestLimit holds it within 512 MiB.
	modestHeap, modestLimit = 320 << 20, 448 << 20
	// smallestHeap is the size that the runtime assumes for any smaller one.
	smallestHeap = 4 << 20
)

// paceCollector sets the headroom anew after each collection, unless the user has set GOGC.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	size := max(int64(live[0].Value.Uint64()), smallestHeap)
	headroom := max(leastHeadroom, min(2*size, largeHeap-size), size/3)
	if size > largeHeap*4/3 {
		headroom = size
	}
	debug.SetGCPercent(int(100 * headroom / size))
	if os.Getenv("GOMEMLIMIT") == "" {
		limit := int64(math.MaxInt64)
		if size < modestHeap {
			limit = modestLimit
		}
		debug.SetMemoryLimit(limit)
	}
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
