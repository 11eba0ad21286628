package machinery

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

// BenchmarkReconcileStyle times the detector's pass for a new template, a claim and then
// a binding, as a coroutine and as writes that are returned for a worker to carry out.
func BenchmarkReconcileStyle(b *testing.B) {
	const template, binding = 0, 1
	latency := new(NewLatency(api.MeasuredTiming().BindingWrite))
	prepare := func(b *testing.B) rig {
		r := newRig(b, api.RateLimit{})
		require.NoError(b, r.store.Create(&thing{Header: Header{ID: template}}, quietly))
		require.NoError(b, r.store.Create(&thing{Header: Header{ID: binding}}, quietly))
		return r
	}
	run := func(b *testing.B, r rig, start func()) {
		b.ReportAllocs()
		for b.Loop() {
			for start(); r.Step(math.MaxInt64); {
				continue
			}
		}
		require.EqualValues(b, b.N+1, r.store.Get(binding).Version)
	}

	b.Run("coroutine", func(b *testing.B) {
		r := prepare(b)
		w := r.worker(Config{}, func(p *Pass, _ ID) Result {
			if err := r.store.Write(p, latency, Revise(r.store.Get(template)), quietly); err != nil {
				return Outcome(err)
			}
			return Outcome(r.store.Write(p, latency, Revise(r.store.Get(binding)), quietly))
		})
		run(b, r, func() { w.Add(template) })
	})

	b.Run("writesAsData", func(b *testing.B) {
		r := prepare(b)
		var writes []*thing
		var draws uint32
		var carryOut func(int)
		send := func(i int) {
			draws++
			r.After(latency.Draw(r.Random, draws)+time.Nanosecond, carryOut, i)
		}
		carryOut = func(i int) {
			if r.store.Update(writes[i], quietly) == nil && i+1 < len(writes) {
				send(i + 1)
			}
		}
		// Before time zero a pass runs on the caller's stack, so this has the queue's cost and no coroutine's.
		r.Settling = true
		w := r.worker(Config{}, func(*Pass, ID) Result {
			writes = append(writes[:0], Revise(r.store.Get(template)), Revise(r.store.Get(binding)))
			send(0)
			return Result{}
		})
		run(b, r, func() { w.Add(template) })
	})
}
