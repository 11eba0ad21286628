package core

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// slowWebster hands out one replica at a time.
func slowWebster(weights []int64, replicas int32, lastNameFirst bool) []int32 {
	seats := make([]int32, len(weights))
	for range replicas {
		best := 0
		for i := range weights {
			mine, theirs := float64(weights[i])/float64(2*seats[i]+1), float64(weights[best])/float64(2*seats[best]+1)
			if mine > theirs || mine == theirs && (seats[i] < seats[best] || seats[i] == seats[best] && lastNameFirst) {
				best = i
			}
		}
		seats[best]++
	}
	return seats
}

func partiesOf(weights []int64) []party {
	parties := make([]party, len(weights))
	for i, weight := range weights {
		parties[i] = party{weight: weight, cluster: int32(i), order: int32(i)}
	}
	return parties
}

func seatsOf(parties []party) []int32 {
	seats := make([]int32, len(parties))
	for _, p := range parties {
		seats[p.cluster] = p.seats
	}
	return seats
}

// randomWeights are often small, which makes ties, and sometimes too large for a float to hold exactly.
func randomWeights(random *rand.Rand) []int64 {
	weights := make([]int64, 1+random.IntN(16))
	bound := []int64{2, 4, 10, 1000, 1 << 31, 1 << 58}[random.IntN(6)]
	for i := range weights {
		weights[i] = random.Int64N(bound)
	}
	weights[random.IntN(len(weights))]++
	return weights
}

func TestWebsterEqualsOneReplicaAtATime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		weights, replicas, lastNameFirst := randomWeights(random), random.Int32N(1<<random.IntN(9)+1), random.IntN(2) == 0
		parties := partiesOf(weights)
		webster(parties, replicas, lastNameFirst, nil)
		require.Equal(t, slowWebster(weights, replicas, lastNameFirst), seatsOf(parties), "weights %v, last name first: %v", weights, lastNameFirst)
	}
}

func TestWebsterDividesTheLargestCount(t *testing.T) {
	parties := partiesOf([]int64{1, 1, 2})
	webster(parties, 1<<31-1, false, nil)
	assert.Equal(t, []int32{1 << 29, 1 << 29, 1<<30 - 1}, seatsOf(parties))
}

func TestRoundingDownTopsUpTheHeaviest(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		weights, replicas := make([]int64, 1+random.IntN(40)), random.Int32N(200)
		var total int64
		for i := range weights {
			weights[i] = 1 + random.Int64N(6)
			total += weights[i]
		}
		parties := partiesOf(weights)
		roundDown(parties, replicas, func() bool { return random.IntN(2) == 0 })

		left := replicas
		for _, weight := range weights {
			left -= int32(weight * int64(replicas) / total)
		}
		heaviestFirst := slices.Sorted(slices.Values(weights))
		slices.Reverse(heaviestFirst)
		for rank, p := range parties {
			want := int32(p.weight * int64(replicas) / total)
			if rank < int(left) {
				want++
			}
			require.True(t, p.weight == heaviestFirst[rank] && p.seats == want, "weights %v, %d replicas: %v", weights, replicas, parties)
		}
	}
}

func TestUIDDecidesTheDirectionOfTies(t *testing.T) {
	assert.False(t, oddUID("00000000-0000-4000-8000-000000000001"))
	assert.True(t, oddUID("00000000-0000-4000-8000-000000000002"))
	assert.False(t, oddUID(""))
}
