package sim_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/karmasim/karmasim/internal/sim"
)

// BenchmarkEventQueue keeps so many events pending, and replaces the earliest by a later one.
func BenchmarkEventQueue(b *testing.B) {
	stream := sim.Seed(1)
	delay := func(n int) time.Duration { return 1 + stream.Within(uint32(n), time.Second) }
	for _, size := range []int{16, 1024, 65536} {
		b.Run(fmt.Sprintf("clock/%d", size), func(b *testing.B) {
			var clock sim.Clock
			nothing := func(int) {}
			for n := range size {
				clock.After(delay(n), nothing, n)
			}
			b.ReportAllocs()
			for n := size; b.Loop(); n++ {
				clock.Step(math.MaxInt64)
				clock.After(delay(n), nothing, n)
			}
		})
		b.Run(fmt.Sprintf("bareHeap/%d", size), func(b *testing.B) {
			var heap bareHeap
			for n := range size {
				heap.push(bareEvent{delay(n), n})
			}
			b.ReportAllocs()
			for n := size; b.Loop(); n++ {
				heap.push(bareEvent{heap.pop().at + delay(n), n})
			}
		})
	}
}

type bareEvent struct {
	at       time.Duration
	sequence int
}

type bareHeap []bareEvent

func (h bareHeap) less(i, j int) bool {
	return h[i].at < h[j].at || h[i].at == h[j].at && h[i].sequence < h[j].sequence
}

func (h *bareHeap) push(e bareEvent) {
	*h = append(*h, e)
	for heap, i := *h, len(*h)-1; i > 0 && heap.less(i, (i-1)/2); i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
}

func (h *bareHeap) pop() bareEvent {
	first, last := (*h)[0], len(*h)-1
	(*h)[0] = (*h)[last]
	*h = (*h)[:last]
	for heap, i := *h, 0; 2*i+1 < last; {
		child := 2*i + 1
		if child+1 < last && heap.less(child+1, child) {
			child++
		}
		if !heap.less(child, i) {
			break
		}
		heap[i], heap[child], i = heap[child], heap[i], child
	}
	return first
}
