package core

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// slowBest tries every set of regions, and returns the places of the best option.
func slowBest(b regionBounds, line []region) []int {
	var best []int
	var bestMerit int64
	var bestClusters int
	for set := 1; set < 1<<len(line); set++ {
		var places []int
		var merit int64
		clusters := 0
		for i, r := range line {
			if set>>i&1 == 1 {
				places, merit, clusters = append(places, i), merit+r.merit, clusters+len(r.clusters)
			}
		}
		last := line[places[len(places)-1]]
		if len(places) > b.maxRegions || !b.enough(len(places), clusters) || b.enough(len(places)-1, clusters-len(last.clusters)) {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(merit, bestMerit), clusters-bestClusters, slices.Compare(best, places)) > 0 {
			best, bestMerit, bestClusters = places, merit, clusters
		}
	}
	return best
}

func TestBestRegionsEqualTryingEverySet(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		line, size := make([]region, 1+random.IntN(7)), 1
		for i := range line {
			size += random.IntN(2)
			line[i] = region{clusters: make([]candidate, size), merit: random.Int64N(4), place: i}
		}
		bounds := regionBounds{minRegions: 1 + random.IntN(3), maxRegions: random.IntN(6), minClusters: random.IntN(9)}
		var places []int
		for _, r := range bounds.best(line) {
			places = append(places, r.place)
		}
		require.Equal(t, slowBest(bounds, line), places, "%+v %+v", bounds, line)
	}
}

func TestHalfOfAHundredRegionsIsChosenWithoutListingTheSets(t *testing.T) {
	line := make([]region, 100)
	for i := range line {
		line[i] = region{clusters: make([]candidate, 1), merit: int64(i), place: i}
	}
	assert.Equal(t, line[50:], regionBounds{minRegions: 50, maxRegions: 60, minClusters: 50}.best(line))
}
