package sim

import (
	"math/bits"
	"time"
)

// Stream is a named source of random numbers. Its n-th draw depends only on the seed, the
// names and n, so two runs that differ elsewhere still share their luck in it.
type Stream uint64

// Seed returns the stream from which all others of a run are derived.
func Seed(seed uint64) Stream { return Stream(mix(seed)) }

// Named derives the stream of a purpose or an object.
func (s Stream) Named(name string) Stream { return s.Keyed(Key(name)) }

// Keyed is Named for a name whose Key is at hand.
func (s Stream) Keyed(key uint64) Stream { return Stream(mix(uint64(s) ^ key)) }

// Key hashes a name, by FNV-1a.
func Key(name string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * 1099511628211
	}
	return hash
}

// Bits returns the n-th draw.
func (s Stream) Bits(n uint32) uint64 { return mix(uint64(s) + uint64(n)*0x9e3779b97f4a7c15) }

// Below returns the n-th draw as a number from 0 up to, but not including, the bound.
func (s Stream) Below(n uint32, bound int) int { return int(s.Within(n, time.Duration(bound))) }

// Within returns the n-th draw as a time from 0 up to, but not including, the span.
func (s Stream) Within(n uint32, span time.Duration) time.Duration {
	high, _ := bits.Mul64(s.Bits(n), uint64(max(span, 0)))
	return time.Duration(high)
}

// mix is the SplitMix64 finaliser.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
