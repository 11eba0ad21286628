package scenarios_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/scenarios"
)

func TestAnEndedContextStopsLoadingAndPlaying(t *testing.T) {
	const path = "examples/failback.yaml"
	ctx, cancel := context.WithCancel(t.Context())
	original, err := scenarios.LoadContext(ctx, nil, path)
	require.NoError(t, err)
	varied, err := original.WithContext(ctx).Set("seed", "2")
	require.NoError(t, err)
	cancel()

	_, err = scenarios.LoadContext(ctx, nil, path)
	assert.ErrorIs(t, err, context.Canceled, "LoadContext")
	_, err = varied.Run()
	assert.ErrorIs(t, err, context.Canceled, "Run")
	_, err = varied.Explain("web", "")
	assert.ErrorIs(t, err, context.Canceled, "Explain")
	_, err = varied.Replay("failback.replay.json")
	assert.ErrorIs(t, err, context.Canceled, "Replay")
	_, err = varied.Set("seed", "3")
	assert.ErrorIs(t, err, context.Canceled, "Set")

	_, err = original.Run()
	assert.NoError(t, err, "the context of loading is not kept")
}
