package sim

type entry struct {
	at       Time
	sequence uint64
	slot     int32
}

func (e entry) before(other entry) bool {
	return e.at < other.at || e.at == other.at && e.sequence < other.sequence
}

// queue is a binary heap, beside a plain line for the many events that are due at once.
type queue struct {
	heap []entry
	line []entry
	head int
}

func (q *queue) push(e entry, dueNow bool) {
	if dueNow {
		q.line = append(q.line, e)
		return
	}
	q.heap = append(q.heap, e)
	i := len(q.heap) - 1
	for i > 0 {
		parent := (i - 1) / 2
		if !e.before(q.heap[parent]) {
			break
		}
		q.heap[i], i = q.heap[parent], parent
	}
	q.heap[i] = e
}

func (q *queue) pop(limit Time) (entry, bool) {
	if q.head < len(q.line) && (len(q.heap) == 0 || q.line[q.head].before(q.heap[0])) {
		first := q.line[q.head]
		if first.at > limit {
			return entry{}, false
		}
		if q.head++; q.head == len(q.line) {
			q.line, q.head = q.line[:0], 0
		}
		return first, true
	}
	if len(q.heap) == 0 || q.heap[0].at > limit {
		return entry{}, false
	}
	first, size := q.heap[0], len(q.heap)-1
	last := q.heap[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && q.heap[child+1].before(q.heap[child]) {
			child++
		}
		if !q.heap[child].before(last) {
			break
		}
		q.heap[i], i = q.heap[child], child
	}
	q.heap[i] = last
	q.heap = q.heap[:size]
	return first, true
}
