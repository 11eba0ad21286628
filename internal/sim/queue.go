package sim

import (
	"math/bits"
	"slices"
)

// Entry is an item with its place in a Queue: by Key, and among equal keys by Order, the lowest first.
type Entry struct {
	Key   int64
	Order uint64
	Item  int32
}

// precedes gives 1 or 0. It subtracts the two as numbers of 128 bits, since no processor could predict a branch here.
func (e *Entry) precedes(other *Entry) int {
	const sign = 1 << 63
	_, borrow := bits.Sub64(e.Order, other.Order, 0)
	_, borrow = bits.Sub64(uint64(e.Key)^sign, uint64(other.Key)^sign, borrow)
	return int(borrow)
}

// Queue is a priority queue, of events or of a controller's keys. The zero Queue is empty.
// Its first entry is kept apart. Of the others, those that come in order wait in a plain line, and the rest in a binary heap.
type Queue struct {
	size  int
	first Entry
	line  []Entry
	head  int
	heap  []Entry
}

// Len returns the number of entries.
func (q *Queue) Len() int { return q.size }

// Any reports whether some entry passes a test.
func (q *Queue) Any(test func(Entry) bool) bool {
	return q.size > 0 && test(q.first) || slices.ContainsFunc(q.line[q.head:], test) || slices.ContainsFunc(q.heap, test)
}

// Push adds an entry.
func (q *Queue) Push(e Entry) {
	if q.size++; q.size == 1 {
		q.first = e
		return
	}
	q.pushBehind(e)
}

func (q *Queue) pushBehind(e Entry) {
	if e.precedes(&q.first) == 1 {
		e, q.first = q.first, e
	}
	if n := len(q.line); n == 0 || e.precedes(&q.line[n-1]) == 0 {
		q.line = append(q.line, e)
		return
	}
	q.heap = append(q.heap, e)
	heap := q.heap
	i := len(heap) - 1
	for ; i > 0 && e.precedes(&heap[(i-1)/2]) == 1; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = e
}

// Pop takes the first entry out of a queue that has one.
func (q *Queue) Pop() Entry {
	first := q.first
	if q.size--; q.size > 0 {
		q.moveUp()
	}
	return first
}

func (q *Queue) moveUp() {
	if len(q.heap) == 0 || len(q.line) > 0 && q.line[q.head].precedes(&q.heap[0]) == 1 {
		q.first = q.line[q.head]
		if q.head++; q.head == len(q.line) {
			q.line, q.head = q.line[:0], 0
		} else if q.head > len(q.line)/2+32 {
			q.line, q.head = append(q.line[:0], q.line[q.head:]...), 0
		}
		return
	}
	heap, size := q.heap, len(q.heap)-1
	q.first, q.heap = heap[0], heap[:size]
	last, i := &heap[size], 0
	for child := 1; child < size; child = 2*i + 1 {
		child += heap[child+1].precedes(&heap[child])
		if heap[child].precedes(last) == 0 {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = *last
}
