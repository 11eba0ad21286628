package tally

import (
	"math"
	"math/big"

	"gonum.org/v1/gonum/stat/distuv"
)

// scale turns a figure, which has at most nine decimals, into a whole number.
const scale = 1e9

// Moments holds the count, range and power sums of finite values.
type Moments struct {
	Count   int     `json:"count"`
	NonZero int     `json:"nonZero"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	// The sums are integers because floating-point addition depends on the order.
	Sum     big.Int `json:"sum"`
	Squares big.Int `json:"squares"`

	term, square big.Int
}

// Add takes one value.
func (m *Moments) Add(value float64) {
	m.widen(value, value, 1)
	if value == 0 {
		return
	}
	m.NonZero++
	if scaled := math.Round(value * scale); math.Abs(scaled) < math.MaxInt64 {
		m.term.SetInt64(int64(scaled))
	} else {
		big.NewFloat(scaled).Int(&m.term)
	}
	m.Sum.Add(&m.Sum, &m.term)
	m.Squares.Add(&m.Squares, m.square.Mul(&m.term, &m.term))
}

// Merge takes all the values of another.
func (m *Moments) Merge(other *Moments) {
	if other.Count == 0 {
		return
	}
	m.widen(other.Min, other.Max, other.Count)
	m.NonZero += other.NonZero
	m.Sum.Add(&m.Sum, &other.Sum)
	m.Squares.Add(&m.Squares, &other.Squares)
}

func (m *Moments) widen(lowest, highest float64, count int) {
	if m.Count == 0 {
		m.Min, m.Max = lowest, highest
	}
	m.Min, m.Max = min(m.Min, lowest), max(m.Max, highest)
	m.Count += count
}

// Mean is 0 for no values.
func (m *Moments) Mean() float64 {
	if m.Count == 0 {
		return 0
	}
	return ratio(&m.Sum, big.NewInt(int64(m.Count)*scale))
}

// variance is that of the values themselves, with no correction for their being a sample.
func (m *Moments) variance() float64 {
	spread := new(big.Int).Mul(big.NewInt(int64(m.Count)), &m.Squares)
	spread.Sub(spread, new(big.Int).Mul(&m.Sum, &m.Sum))
	divisor := big.NewInt(int64(m.Count) * scale)
	return ratio(spread, divisor.Mul(divisor, divisor))
}

func ratio(a, b *big.Int) float64 {
	quotient, _ := new(big.Rat).SetFrac(a, b).Float64()
	return quotient
}

// tail is the chance that a 95% interval leaves on each side.
const tail = 0.025

// FewestDiffering is how many pairs must differ before chance can be ruled out:
// five that all point one way do so by luck in one sample of 16.
const FewestDiffering = 6

// Interval is a 95% confidence interval.
type Interval [2]float64

// Contains reports whether a value is inside or on the edge.
func (i Interval) Contains(value float64) bool { return i[0] <= value && value <= i[1] }

// ShareInterval is the Jeffreys interval of a share, with the exact bound where nothing or everything was a hit.
func ShareInterval(hits, runs int) Interval {
	if runs == 0 {
		return Interval{0, 1}
	}
	unseen := 1 - math.Pow(tail, 1/float64(runs))
	switch hits {
	case 0:
		return Interval{0, unseen}
	case runs:
		return Interval{1 - unseen, 1}
	}
	return middleOf(distuv.Beta{Alpha: float64(hits) + 0.5, Beta: float64(runs-hits) + 0.5})
}

func middleOf(beta distuv.Beta) Interval {
	// The beta's quantiles lose precision for huge samples, by when it is as good as normal.
	if min(beta.Alpha, beta.Beta) > 1e4 {
		normal := distuv.Normal{Mu: beta.Mean(), Sigma: beta.StdDev()}
		return Interval{normal.Quantile(tail), normal.Quantile(1 - tail)}
	}
	return Interval{beta.Quantile(tail), beta.Quantile(1 - tail)}
}

// MeanInterval is the interval of the mean of at least two values.
//
// Student's interval alone is far too narrow above the mean of a figure that is mostly zero.
// This one fits a beta distribution to the Bayesian bootstrap of the mean, with half an extra value at each
// end of the range. For a figure with two values that is the Jeffreys interval, and for a
// bell-shaped one it comes to Student's.
func (m *Moments) MeanInterval() Interval {
	lowest, highest := m.Min, m.Max
	// Where the values other than zero vary, the most extreme one seen is not the most extreme there is.
	if m.NonZero > 0 && m.NonZero < m.Count {
		usual := m.Mean() * float64(m.Count) / float64(m.NonZero)
		if lowest < 0 {
			lowest -= (usual - lowest) / 2
		}
		if highest > 0 {
			highest += (highest - usual) / 2
		}
	}
	return m.intervalWithin(lowest, highest)
}

// DifferenceInterval is MeanInterval for the differences of pairs. It contains 0 if too few pairs differ.
func (m *Moments) DifferenceInterval() Interval {
	if m.NonZero >= FewestDiffering {
		return m.MeanInterval()
	}
	reach := max(-m.Min, m.Max)
	interval := m.intervalWithin(-reach, reach)
	return Interval{min(interval[0], 0), max(interval[1], 0)}
}

func (m *Moments) intervalWithin(lowest, highest float64) Interval {
	mean, span, n := m.Mean(), highest-lowest, float64(m.Count)
	if span == 0 || m.Count < 2 {
		return Interval{lowest, highest}
	}
	// From here on the range is 0 to 1.
	observed := (mean - lowest) / span
	centre := (n*observed + 0.5) / (n + 1)
	square := (n*(m.variance()/(span*span)+observed*observed) + 0.5) / (n + 1)
	variance := (square - centre*centre) / (n + 2)
	weight := centre*(1-centre)/variance - 1
	posterior := middleOf(distuv.Beta{Alpha: centre * weight, Beta: (1 - centre) * weight})

	// A small sample is unsure of its own spread too.
	student := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-tail) / distuv.UnitNormal.Quantile(1-tail)
	stretch := span * student * math.Sqrt((n+2)/n)
	return Interval{
		mean - stretch*max(observed-posterior[0], 0),
		mean + stretch*max(posterior[1]-observed, 0),
	}
}

// SignTest is the chance that a fair coin would be as one-sided as some pairs are, and towards the same side.
func SignTest(ups, downs int) float64 {
	if ups == downs {
		return 1
	}
	return distuv.Binomial{N: float64(ups + downs), P: 0.5}.CDF(float64(min(ups, downs)))
}

// Lopsided reports whether chance is unlikely to split pairs so unevenly.
func Lopsided(ups, downs int) bool { return SignTest(ups, downs) < tail }
