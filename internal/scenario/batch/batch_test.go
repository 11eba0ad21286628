package batch

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
)

func TestShardsDoEveryPieceOnce(t *testing.T) {
	for _, shards := range []int{1, 3, 20} {
		times, reported := make([]atomic.Int32, 11), 0
		for index := range shards {
			options := Options{Shard: reports.Shard{Index: index, Count: shards}, Parallel: 4, Progress: func(int, int) { reported++ }}
			require.NoError(t, Each(t.Context(), options, len(times), func(piece int) error {
				times[piece].Add(1)
				return nil
			}))
		}
		for piece := range times {
			assert.EqualValues(t, 1, times[piece].Load(), "piece %d with %d shards", piece, shards)
		}
		assert.Equal(t, len(times), reported)
	}
}

func TestTheLowestErrorWinsEvenIfItComesLast(t *testing.T) {
	later := make(chan struct{})
	err := Each(t.Context(), Options{Parallel: 2}, 100, func(piece int) error {
		switch piece {
		case 3:
			<-later
		case 7:
			close(later)
		default:
			return nil
		}
		return fmt.Errorf("piece %d", piece)
	})
	assert.EqualError(t, err, "piece 3")
}

func TestAPanicBecomesAnError(t *testing.T) {
	assert.ErrorContains(t, Each(t.Context(), Options{Parallel: 2}, 2, func(int) error { panic("oops") }), "internal error: oops")
}

func TestCancellingStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	done := 0
	err := Each(ctx, Options{Parallel: 1}, 100, func(int) error {
		done++
		cancel()
		return nil
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 1, done)
}

func TestAShardOutOfRangeIsRefused(t *testing.T) {
	assert.ErrorContains(t, Each(t.Context(), Options{Shard: reports.Shard{Index: 2, Count: 2}}, 5, nil), "no shard 2 of 2")
}
