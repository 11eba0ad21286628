package machinery

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
)

const quantileBits = 10

// normalQuantiles cuts the tails off near 3.3 deviations, which keeps absurd latencies out of long sweeps.
var normalQuantiles = sync.OnceValue(func() *[1 << quantileBits]float64 {
	var table [1 << quantileBits]float64
	for i := range table {
		table[i] = distuv.UnitNormal.Quantile((float64(i) + 0.5) / float64(len(table)))
	}
	return &table
})

// Latency is a distribution that is ready to be drawn from.
type Latency struct {
	api.Distribution
	sigma float64
	// quantiles is nil unless the distribution is log-normal and there was room for its table.
	quantiles *[1 << quantileBits]time.Duration
}

// NewLatency prepares a distribution.
func NewLatency(d api.Distribution) Latency {
	const normalP90 = 1.2815515655446004
	l := Latency{Distribution: d}
	if d.Median > d.Min && d.P90 > d.Median {
		l.sigma = math.Log(float64(d.P90-d.Min)/float64(d.Median-d.Min)) / normalP90
		l.quantiles = l.table()
	}
	return l
}

// tables spares each draw an exponential. It maps distributions to their quantiles for all runs, and tabled counts them.
var (
	tables sync.Map
	tabled atomic.Int64
)

func (l *Latency) table() *[1 << quantileBits]time.Duration {
	const mostTables = 256
	if table, known := tables.Load(l.Distribution); known {
		return table.(*[1 << quantileBits]time.Duration)
	}
	if tabled.Add(1) > mostTables {
		return nil
	}
	table := new([1 << quantileBits]time.Duration)
	for i := range table {
		table[i] = l.quantile(uint64(i))
	}
	tables.Store(l.Distribution, table)
	return table
}

func (l *Latency) quantile(i uint64) time.Duration {
	return l.Min + rounded(float64(l.Median-l.Min)*math.Exp(l.sigma*normalQuantiles()[i]))
}

// Draw returns the stream's n-th draw from the distribution.
func (l *Latency) Draw(stream sim.Stream, n uint32) time.Duration {
	switch {
	case l.quantiles != nil:
		return l.quantiles[stream.Bits(n)>>(64-quantileBits)]
	case l.Median > 0:
		return l.quantile(stream.Bits(n) >> (64 - quantileBits))
	case l.Mean > 0:
		uniform := (float64(stream.Bits(n)>>32) + 0.5) / (1 << 32)
		return rounded(-float64(l.Mean) * math.Log(uniform))
	}
	return l.Min + stream.Within(n, l.Max-l.Min)
}

// Typical is the middle of the distribution, for what must draw nothing.
func (l *Latency) Typical() time.Duration { return max(l.Median, l.Mean, (l.Min+l.Max)/2) }

// rounded keeps about five digits, so that processors which differ in the last bit of Exp and Log agree.
func rounded(nanoseconds float64) time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	d := time.Duration(min(nanoseconds, float64(century)))
	if d > 100*time.Second {
		return d.Truncate(time.Millisecond)
	}
	return d.Truncate(time.Microsecond)
}
