package machinery

import (
	"testing"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// retried has keys fail for a month, beside a change on the tenth day and a newcomer that shares their bucket.
// It returns when each succeeded at last, and how many tries were looked at.
func retried(t *testing.T, keys ID, plainly bool) (succeeded []sim.Time, tries int) {
	const day = 24 * time.Hour
	r := newRig(t, api.RateLimit{})
	r.EveryPoll = plainly
	failure := ErrRefused
	check := func(ID) error { tries++; return failure }
	w := r.process.NewWorker(Config{
		Space: numbers{}, Workers: 2, Futile: check,
		Retry: api.RetryFlags{BaseDelay: time.Second, MaxDelay: 1000 * time.Second, Bucket: api.RateLimit{QPS: 0.02, Burst: 3}},
		Reconcile: func(_ *Pass, key ID) Result {
			if failure == nil {
				succeeded = append(succeeded, r.Now(), sim.Time(key))
			}
			return Outcome(check(key))
		},
	})
	for key := range keys {
		r.at(time.Duration(key/2)*time.Minute, func() { w.Add(key) })
	}
	r.at(10*day, r.Touch)
	r.at(20*day, func() { w.Add(keys) })
	r.at(30*day, func() { failure = nil; r.Touch() })
	for r.Step(31 * day) {
	}
	return succeeded, tries
}

func TestSkippedRoundsOfRetriesChangeNothing(t *testing.T) {
	// With more than 20 keys it is the bucket that sets their pace. With just 20 its backlog shrinks a little in each round, so none is skipped.
	for keys, share := range map[ID]float64{1: 0.05, 7: 0.05, 19: 0.5, 20: 0.8, 50: 0.05} {
		plain, all := retried(t, keys, true)
		quick, some := retried(t, keys, false)
		require.Len(t, plain, 2*int(keys+1))
		assert.Equal(t, plain, quick, "%d keys", keys)
		assert.Less(t, float64(some), share*float64(all), "%d keys", keys)
	}
}
