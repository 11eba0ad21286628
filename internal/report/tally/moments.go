package tally

import (
	"math"
	"math/big"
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
	m.Min, m.Max, m.Count = min(m.Min, lowest), max(m.Max, highest), m.Count+count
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
