package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets the heap double between collections. That collects a small heap far too often,
// and lets a large fleet, nearly all of which stays live, take twice the memory that it needs.
const (
	leastHeadroom        = 64 << 20
	leastHeadroomPercent = 40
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
	debug.SetGCPercent(max(leastHeadroomPercent, int(100*leastHeadroom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
