package sim_test

import (
	"cmp"
	"flag"
	"os"
	"slices"
	"sort"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/karmasim/karmasim/internal/sim"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// The obvious queue is a list that is searched for the earliest event, the first set among equals.
func TestClockRunsEventsAsAPlainListWould(t *testing.T) {
	type pending struct {
		at    sim.Time
		label int
		timer sim.Timer
	}
	rapid.Check(t, func(t *rapid.T) {
		var clock sim.Clock
		var list []pending
		var all []sim.Timer
		fired := -1
		t.Repeat(map[string]func(*rapid.T){
			"set": func(t *rapid.T) {
				at := clock.Now() + time.Duration(rapid.IntRange(-1, 5).Draw(t, "delay"))*time.Second/3
				timer := clock.At(at, sim.Essential, func(label int) { fired = label }, len(all))
				list, all = append(list, pending{max(at, clock.Now()), len(all), timer}), append(all, timer)
			},
			"cancel": func(t *rapid.T) {
				if len(all) > 0 {
					timer := all[rapid.IntRange(0, len(all)-1).Draw(t, "which")]
					clock.Cancel(timer)
					list = slices.DeleteFunc(list, func(p pending) bool { return p.timer == timer })
				}
			},
			"step": func(t *rapid.T) {
				limit := clock.Now() + time.Duration(rapid.IntRange(0, 6).Draw(t, "limit"))*time.Second/3
				slices.SortStableFunc(list, func(a, b pending) int { return int(a.at - b.at) })
				due := len(list) > 0 && list[0].at <= limit
				require.Equal(t, due, clock.Step(limit))
				if due {
					require.Equal(t, list[0].label, fired)
					require.Equal(t, list[0].at, clock.Now())
					list = list[1:]
				}
			},
			"": func(t *rapid.T) { require.Equal(t, len(list) == 0, clock.Settled()) },
		})
	})
}

func TestARetryCountsOnlyOnceTheWorldHasChanged(t *testing.T) {
	var clock sim.Clock
	nothing := func(int) {}
	clock.At(time.Hour, sim.Background, nothing, 0)
	clock.At(time.Second, sim.Retry, nothing, 0)
	assert.True(t, clock.Settled())
	clock.Touch()
	assert.False(t, clock.Settled())
	clock.RunUntil(time.Minute)
	assert.True(t, clock.Settled())
	assert.Equal(t, time.Minute, clock.Now())
}

func TestEventsInheritTheirCause(t *testing.T) {
	clock := sim.Clock{Cause: 7}
	var seen int32
	clock.After(time.Second, func(int) { seen = clock.Cause }, 0)
	clock.Cause = 8
	clock.RunUntil(time.Second)
	assert.Equal(t, int32(7), seen)
}

func TestAnEventAllocatesNothing(t *testing.T) {
	var clock sim.Clock
	nothing := func(int) {}
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		clock.After(time.Second, nothing, 0)
		clock.Step(time.Hour)
	}))
}

func TestStreamsAreFixedByTheirNamesAndEven(t *testing.T) {
	stream := sim.Seed(1).Named("probe").Named("member1")
	assert.Equal(t, stream.Bits(3), sim.Seed(1).Named("probe").Named("member1").Bits(3))
	assert.NotEqual(t, stream.Bits(3), sim.Seed(2).Named("probe").Named("member1").Bits(3))
	assert.NotEqual(t, stream.Bits(3), sim.Seed(1).Named("member1").Named("probe").Bits(3))

	var counts [10]int
	for n := range uint32(10_000) {
		counts[stream.Below(n, len(counts))]++
	}
	for _, count := range counts {
		assert.InDelta(t, 1000, count, 120)
	}
}

func TestALongQueueGivesItsEntriesInOrder(t *testing.T) {
	var queue sim.Queue
	var sorted []sim.Entry
	stream := sim.Seed(1)
	for n := range uint32(5000) {
		// Keys start below 0, and mostly rise.
		entry := sim.Entry{Key: int64(n/4) - 500 - int64(stream.Below(n, 100)/90*stream.Below(n+1, 300)), Order: uint64(n)}
		queue.Push(entry)
		behind := sort.Search(len(sorted), func(i int) bool { return sorted[i].Key > entry.Key })
		sorted = slices.Insert(sorted, behind, entry)
		for n%1000 > 400 && len(sorted) > 999-int(n%1000) {
			require.Equal(t, sorted[0], queue.Pop())
			sorted = sorted[1:]
		}
		require.Equal(t, len(sorted), queue.Len())
	}
}
