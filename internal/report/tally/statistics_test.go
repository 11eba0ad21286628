package tally

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
)

const samples = 1000

func sometimes(share float64, draw func(*rand.Rand) float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 {
		if r.Float64() < share {
			return draw(r)
		}
		return 0
	}
}

func four(*rand.Rand) float64      { return 4 }
func bell(r *rand.Rand) float64    { return 50 + 5*r.NormFloat64() }
func waiting(r *rand.Rand) float64 { return 10 * r.ExpFloat64() }

func sample(r *rand.Rand, runs int, draw func(*rand.Rand) float64) *Moments {
	var m Moments
	for range runs {
		m.Add(draw(r))
	}
	return &m
}

func TestMeanIntervalCoversTheTrueMean(t *testing.T) {
	for _, c := range []struct {
		name string
		runs int
		mean float64
		draw func(*rand.Rand) float64
	}{
		{"bell", 100, 50, bell},
		{"bell, few runs", 5, 50, bell},
		{"poll phase", 30, 5, func(r *rand.Rand) float64 { return 10 * r.Float64() }},
		{"long tail", 50, 10, waiting},
		{"even race", 100, 2, sometimes(0.5, four)},
		{"rare race", 200, 0.08, sometimes(0.02, four)},
		{"very rare race", 1000, 0.02, sometimes(0.005, four)},
		{"rare outage", 200, 1.5, sometimes(0.03, bell)},
		{"rare outage with a long tail", 300, 0.5, sometimes(0.05, waiting)},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, covered := rand.New(rand.NewPCG(1, 2)), 0
			for range samples {
				if sample(r, c.runs, c.draw).MeanInterval().Contains(c.mean) {
					covered++
				}
			}
			t.Log(covered)
			assert.InDelta(t, 0.95, float64(covered)/samples, 0.025)
		})
	}
}

func TestShareIntervalCoversTheTrueShare(t *testing.T) {
	r, covered := rand.New(rand.NewPCG(3, 4)), 0
	for range samples {
		// One share would show only the steps of the binomial, so these are spread from 0.5% to 50%.
		share := 0.005 * math.Pow(100, r.Float64())
		if ShareInterval(sample(r, 200, sometimes(share, four)).NonZero, 200).Contains(share) {
			covered++
		}
	}
	assert.InDelta(t, 0.95, float64(covered)/samples, 0.02)
}

func TestNoneInAHundredIsNotNever(t *testing.T) {
	assert.InDeltaSlice(t, []float64{0, 0.0362}, new(ShareInterval(0, 100))[:], 1e-4)
	assert.InDeltaSlice(t, []float64{0.9638, 1}, new(ShareInterval(100, 100))[:], 1e-4)
}

func TestDifferencesByChanceAreSeldomSupported(t *testing.T) {
	for _, share := range []float64{0.01, 0.04, 0.5} {
		r, alarms, race := rand.New(rand.NewPCG(5, 6)), 0, sometimes(share, four)
		for range samples {
			if !sample(r, 100, func(r *rand.Rand) float64 { return race(r) - race(r) }).DifferenceInterval().Contains(0) {
				alarms++
			}
		}
		assert.LessOrEqual(t, float64(alarms)/samples, 0.065, "share %v", share)
	}
}

func TestADifferenceNeedsSixPairs(t *testing.T) {
	var m Moments
	for range 95 {
		m.Add(0)
	}
	for range 5 {
		m.Add(-4)
	}
	assert.True(t, m.DifferenceInterval().Contains(0))
	assert.False(t, Lopsided(0, 5))
	m.Add(-4)
	assert.False(t, m.DifferenceInterval().Contains(0))
	assert.True(t, Lopsided(0, 6))
}

func TestMomentsAgreeWithGonum(t *testing.T) {
	values := []float64{0, 0.1, 46.3, 1e13, 7}
	var m Moments
	for _, value := range values {
		m.Add(value)
	}
	mean, variance := stat.PopMeanVariance(values, nil)
	assert.InEpsilon(t, mean, m.Mean(), 1e-12)
	assert.InEpsilon(t, variance, m.variance(), 1e-12)
}

func TestAnySplitMergesToTheSameState(t *testing.T) {
	type both struct {
		Moments   Moments
		Histogram Histogram
	}
	r := rand.New(rand.NewPCG(7, 8))
	for _, runs := range []int{0, 1, 900, 1500, 20000} {
		var whole, merged both
		parts := make([]both, 1+r.IntN(5))
		for range runs {
			value, part := sometimes(0.9, waiting)(r), &parts[r.IntN(1+r.IntN(len(parts)))]
			for _, into := range []*both{&whole, part} {
				into.Moments.Add(value)
				into.Histogram.Add(value)
			}
		}
		for i := range parts {
			saved, err := json.Marshal(&parts[i])
			require.NoError(t, err)
			var read both
			require.NoError(t, json.Unmarshal(saved, &read))
			merged.Moments.Merge(&read.Moments)
			merged.Histogram.Merge(&read.Histogram)
		}
		want, _ := json.Marshal(&whole)
		got, _ := json.Marshal(&merged)
		assert.Equal(t, string(want), string(got), "%d runs", runs)
		assert.LessOrEqual(t, len(whole.Histogram.Buckets), mostBuckets)
		assert.Equal(t, runs <= 900, whole.Histogram.Coarseness == 0)
	}
}

func TestIntervalsOfHugeSamples(t *testing.T) {
	const runs = 100_000_000
	assert.InDeltaSlice(t, []float64{0.499902, 0.500098}, new(ShareInterval(runs/2, runs))[:], 1e-6)
	few := ShareInterval(100, runs)
	assert.InDeltaSlice(t, []float64{81.8, 121.1}, []float64{few[0] * runs, few[1] * runs}, 0.1)
}
