package machinery

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

var quietly trace.Event

func TestStoreVersionsGenerationsAndFinalizers(t *testing.T) {
	store := newRig(t, api.RateLimit{}).store
	require.NoError(t, store.Create(&thing{Header: Header{Finalizer: true}}, quietly))
	require.ErrorIs(t, store.Create(&thing{}, quietly), ErrAlreadyExists)

	read := store.Get(0)
	require.NoError(t, store.Update(read.Clone(), quietly))
	assert.Equal(t, int32(1), store.Get(0).Generation, "a write of status leaves the generation")
	require.ErrorIs(t, store.Update(Revise(read), quietly), ErrConflict)

	require.NoError(t, store.Delete(0, quietly))
	marked := store.Get(0)
	assert.True(t, marked.Terminating)
	assert.Equal(t, int32(2), marked.Generation)
	require.NoError(t, store.Delete(0, quietly))
	assert.Same(t, marked, store.Get(0), "deleting again changes nothing")

	marked = marked.Clone()
	marked.Finalizer = false
	require.NoError(t, store.Update(marked, quietly))
	assert.Nil(t, store.Get(0))

	require.NoError(t, store.Create(&thing{}, quietly))
	assert.NotEqual(t, read.Incarnation, store.Get(0).Incarnation)
	require.ErrorIs(t, store.Update(read.Clone(), quietly), ErrConflict)
}

func TestAWatchIsLateAndInOrder(t *testing.T) {
	r := newRig(t, api.RateLimit{})
	cache := r.store.Informer(r.process, new(NewLatency(api.Distribution{Min: time.Millisecond, Max: time.Second})))
	var seen []ID
	cache.On(func(_, updated *thing) { seen = append(seen, updated.ID) })
	for id := range ID(100) {
		require.NoError(t, r.store.Create(&thing{Header: Header{ID: id}}, quietly))
	}
	assert.Nil(t, cache.Get(0))
	r.RunUntil(time.Second)
	assert.Len(t, seen, 100)
	assert.True(t, slices.IsSorted(seen))
}

func TestABrokenWatchResumesWithinItsLongestWait(t *testing.T) {
	const outage, seeds = 3 * time.Minute, 200
	var total time.Duration
	for seed := range uint64(seeds) {
		env, link := &Env{Seed: sim.Seed(seed)}, &Link{}
		store := NewStore[*thing](env, "things", numbers{})
		cache := NewCache(store)
		watch := NewWatch(cache, env.NewProcess("test", api.RateLimit{}, nil, 0), "member", constant(0), link)
		store.Route = func(ID) *Watch[*thing] { return watch }
		cache.On(func(_, _ *thing) { total += env.Now() - outage })

		link.Set(env, Refusing)
		require.NoError(t, store.Create(&thing{}, quietly))
		env.clock.RunUntil(outage)
		require.Nil(t, cache.Get(0))
		link.Set(env, Up)
		env.clock.RunUntil(outage + time.Minute)
		require.NotNil(t, cache.Get(0))
	}
	assert.InDelta(t, 23, total.Seconds()/seeds, 3)
}

func TestLatenciesHaveTheirQuantiles(t *testing.T) {
	latency := NewLatency(api.MeasuredTiming().BindingWrite)
	draws := make([]time.Duration, 20_000)
	for n := range draws {
		draws[n] = latency.Draw(sim.Seed(1), uint32(n))
	}
	slices.Sort(draws)
	assert.InEpsilon(t, 7*time.Millisecond, draws[2_000], 0.03)
	assert.InEpsilon(t, 13*time.Millisecond, draws[10_000], 0.03)
	assert.InEpsilon(t, 33*time.Millisecond, draws[18_000], 0.03)
}
