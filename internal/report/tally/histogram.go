package tally

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// mostBuckets bounds a histogram's memory. Up to this many distinct values it is exact.
const mostBuckets = 1024

// Histogram counts finite values from 0 up, as finely as mostBuckets allows.
// A bucket holds the values that differ only in the last Coarseness bits of their mantissa.
type Histogram struct {
	Coarseness uint8             `json:"coarseness"`
	Buckets    map[uint64]Bucket `json:"buckets"`
}

// Bucket stands for its values by the highest of them.
type Bucket struct {
	Highest float64 `json:"highest"`
	Count   int     `json:"count"`
}

// Add takes one value.
func (h *Histogram) Add(value float64) {
	h.put(Bucket{Highest: value, Count: 1})
	h.fit()
}

// Merge takes all the values of another.
func (h *Histogram) Merge(other *Histogram) {
	if other.Coarseness > h.Coarseness {
		h.coarsen(other.Coarseness)
	}
	for _, bucket := range other.Buckets {
		h.put(bucket)
	}
	h.fit()
}

func (h *Histogram) put(added Bucket) {
	if h.Buckets == nil {
		h.Buckets = map[uint64]Bucket{}
	}
	key := math.Float64bits(math.Abs(added.Highest)) >> h.Coarseness
	bucket := h.Buckets[key]
	h.Buckets[key] = Bucket{Highest: max(bucket.Highest, added.Highest), Count: bucket.Count + added.Count}
}

func (h *Histogram) fit() {
	for len(h.Buckets) > mostBuckets {
		h.coarsen(h.Coarseness + 1)
	}
}

func (h *Histogram) coarsen(coarseness uint8) {
	fine := h.Buckets
	h.Coarseness, h.Buckets = coarseness, make(map[uint64]Bucket, len(fine))
	for _, bucket := range fine {
		h.put(bucket)
	}
}

// Sorted lists the buckets from the lowest up.
func (h *Histogram) Sorted() []Bucket {
	return slices.SortedFunc(maps.Values(h.Buckets), func(a, b Bucket) int { return cmp.Compare(a.Highest, b.Highest) })
}

// Quantile is the lowest value that at least so many percent of some sorted buckets' values do not exceed.
func Quantile(buckets []Bucket, percent int) float64 {
	var all, below int64
	for _, bucket := range buckets {
		all += int64(bucket.Count)
	}
	for _, bucket := range buckets {
		if below += int64(bucket.Count); below*100 >= all*int64(percent) {
			return bucket.Highest
		}
	}
	return math.Inf(1)
}
