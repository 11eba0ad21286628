package machinery

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/model/trace"
)

const tolerance = 0.01

func TestADelayedAddIsAFixedWindow(t *testing.T) {
	r := newRig(t, api.RateLimit{})
	var passes []float64
	w := r.worker(Config{}, func(*Pass, ID) Result { passes = append(passes, r.Now().Seconds()); return Result{} })
	for _, at := range []time.Duration{0, 1900 * time.Millisecond, 2100 * time.Millisecond} {
		r.at(at, func() { w.AddAfter(0, 2*time.Second) })
	}
	r.RunUntil(time.Minute)
	assert.InDeltaSlice(t, []float64{2, 4.1}, passes, tolerance)
}

func TestRetriesDoubleUpToTheLimitAndLetTheRunSettle(t *testing.T) {
	r := newRig(t, api.RateLimit{})
	var passes []float64
	r.worker(Config{}, func(*Pass, ID) Result {
		passes = append(passes, r.Now().Seconds())
		return Outcome(errors.New("never works"))
	}).Add(0)
	r.RunUntil(time.Hour)
	assert.InDeltaSlice(t, []float64{163.84, 327.68, 655.36, 1310.72, 2310.72, 3310.72}, passes[15:], tolerance)
	assert.True(t, r.Settled())
}

func TestTheClientsBucketPacesWritesAndEvents(t *testing.T) {
	finished := func(eventsEach int) float64 {
		r := newRig(t, api.RateLimit{QPS: 40, Burst: 60})
		var last float64
		w := r.worker(Config{Workers: 1}, func(p *Pass, _ ID) Result {
			err := p.Request(constant(time.Millisecond))
			for range eventsEach {
				p.Post("Synced", "object")
			}
			last = r.Now().Seconds()
			return Outcome(err)
		})
		for key := range ID(1000) {
			w.Add(key)
		}
		r.RunUntil(time.Hour)
		return last
	}
	assert.InDelta(t, 23.5, finished(0), 0.1)
	assert.InDelta(t, 48.5, finished(1), 0.1)
}

func TestAnIdlePollKeepsItsPhase(t *testing.T) {
	for _, every := range []bool{false, true} {
		r := newRig(t, api.RateLimit{})
		r.EveryPoll = every
		passes, changed, noticed := 0, false, time.Duration(0)
		w := r.worker(Config{}, func(*Pass, ID) Result {
			if passes++; changed {
				changed, noticed = false, r.Now()
			}
			return Idle(10 * time.Second)
		})
		w.Add(0)
		r.at(995*time.Second, func() { changed = true; w.Rouse(0) })
		r.RunUntil(1005 * time.Second)
		assert.Equal(t, 100*(10*time.Second+timerLateness), noticed)
		assert.Equal(t, map[bool]int{false: 2, true: 101}[every], passes)
		assert.True(t, r.Settled())
	}
}

func TestARestartLosesPassesAndListsAgain(t *testing.T) {
	r := newRig(t, api.RateLimit{})
	var results []error
	w := r.worker(Config{}, func(p *Pass, _ ID) Result {
		results = append(results, p.Request(constant(time.Second)))
		return Result{}
	})
	r.store.Informer(r.process, constant(0)).On(func(old, updated *thing) { w.Add(IDOf(old, updated)) })
	require.NoError(t, r.store.Create(&thing{}, trace.Event{}))
	r.at(time.Second/2, r.process.Stop)
	r.at(time.Minute, r.process.Start)
	r.RunUntil(time.Hour)
	assert.Equal(t, []error{ErrStopped, nil}, results)
}

func TestCallsAcrossABadLink(t *testing.T) {
	for name, c := range map[string]struct {
		state          LinkState
		start, timeout time.Duration
		ends           time.Duration
		err            error
	}{
		"refused at once":             {Refusing, 5 * time.Second, 0, 5 * time.Second, ErrRefused},
		"on the open connection":      {Dropping, 5 * time.Second, 32 * time.Second, 37 * time.Second, ErrTimeout},
		"dialling anew":               {Dropping, 50 * time.Second, 32 * time.Second, 80 * time.Second, ErrTimeout},
		"with no timeout, a new dial": {Dropping, 5 * time.Second, 0, 75 * time.Second, ErrTimeout},
	} {
		t.Run(name, func(t *testing.T) {
			r, link := newRig(t, api.RateLimit{}), &Link{}
			link.Set(r.Env, c.state)
			var ended time.Duration
			var err error
			r.process.Go("caller", "", func(p *Pass) {
				p.Sleep(c.start)
				err = p.Reach(link, c.timeout)
				ended = r.Now()
			})
			r.RunUntil(time.Hour)
			assert.Equal(t, c.ends, ended)
			assert.Equal(t, c.err, err)
		})
	}
}
