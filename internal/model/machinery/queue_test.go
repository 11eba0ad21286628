package machinery

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/karmasim/karmasim/internal/sim"
)

// obviousQueue is both queues as their descriptions read, on lists and maps.
type obviousQueue struct {
	prioritised bool
	line        []obviousItem
	processing  map[ID]bool
	again       map[ID]bool
	timers      map[ID]sim.Time
	// priorities has what each key was last queued with, which its timer keeps.
	priorities map[ID]int32
}

type obviousItem struct {
	key      ID
	priority int32
}

func (q *obviousQueue) position(key ID) int {
	return slices.IndexFunc(q.line, func(item obviousItem) bool { return item.key == key })
}

func (q *obviousQueue) add(key ID, priority int32) {
	i := q.position(key)
	switch {
	case !q.prioritised && q.processing[key]:
		q.again[key] = true
	case !q.prioritised && i < 0:
		q.line = append(q.line, obviousItem{key, 0})
	case q.prioritised && i < 0:
		if _, waiting := q.timers[key]; waiting {
			priority = max(priority, q.priorities[key])
		}
		delete(q.timers, key)
		q.line = append(q.line, obviousItem{key, priority})
		q.priorities[key] = priority
	case q.prioritised && priority > q.line[i].priority:
		q.line = append(slices.Delete(q.line, i, i+1), obviousItem{key, priority})
		q.priorities[key] = priority
	}
}

func (q *obviousQueue) addAt(key ID, due sim.Time) {
	if earlier, waiting := q.timers[key]; (!waiting || due < earlier) && (!q.prioritised || q.position(key) < 0) {
		q.timers[key] = due
	}
}

func (q *obviousQueue) get() (ID, bool) {
	slices.SortStableFunc(q.line, func(a, b obviousItem) int { return cmp.Compare(b.priority, a.priority) })
	for i, item := range q.line {
		if !q.processing[item.key] {
			q.line, q.processing[item.key] = slices.Delete(q.line, i, i+1), true
			return item.key, true
		}
	}
	return 0, false
}

func (q *obviousQueue) done(key ID) {
	delete(q.processing, key)
	if q.again[key] {
		delete(q.again, key)
		q.add(key, 0)
	}
}

func TestQueuesAgreeWithTheObviousOnes(t *testing.T) {
	const keys = 5
	rapid.Check(t, func(t *rapid.T) {
		env, prioritised := &Env{}, rapid.Bool().Draw(t, "prioritised")
		obvious := obviousQueue{
			prioritised: prioritised, processing: map[ID]bool{}, again: map[ID]bool{},
			timers: map[ID]sim.Time{}, priorities: map[ID]int32{},
		}
		q := queue{env: env, keys: &Keys{}, prioritised: prioritised}
		q.expire = func(key int) {
			require.Equal(t, obvious.timers[ID(key)], env.Now())
			delete(obvious.timers, ID(key))
			obvious.add(ID(key), obvious.priorities[ID(key)])
			q.add(ID(key), q.state(ID(key)).priority)
		}
		anyKey := rapid.Int32Range(0, keys-1)
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				key, priority := anyKey.Draw(t, "key"), rapid.SampledFrom([]int32{LowPriority, 0}).Draw(t, "priority")
				obvious.add(key, priority)
				q.add(key, priority)
			},
			"add later": func(t *rapid.T) {
				key, due := anyKey.Draw(t, "key"), env.Now()+time.Duration(rapid.IntRange(1, 9).Draw(t, "delay"))
				obvious.addAt(key, due)
				q.addAt(key, due, sim.Essential)
			},
			"wait": func(t *rapid.T) {
				env.clock.RunUntil(env.Now() + time.Duration(rapid.IntRange(1, 5).Draw(t, "time")))
				for key, due := range obvious.timers {
					require.Greater(t, due, env.Now(), "the timer of key %d did not fire", key)
				}
			},
			"get": func(t *rapid.T) {
				wantKey, wantOK := obvious.get()
				key, ok := q.get()
				require.Equal(t, wantOK, ok)
				require.Equal(t, wantKey, key)
			},
			"done": func(t *rapid.T) {
				if key := anyKey.Draw(t, "key"); obvious.processing[key] {
					obvious.done(key)
					q.done(key)
				}
			},
		})
	})
}
