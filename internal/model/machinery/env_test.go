package machinery

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/model/trace"
)

func TestTracingEndsAtTheLimitOfEvents(t *testing.T) {
	env := &Env{Tracing: true, Events: make([]trace.Event, MostEvents-2, MostEvents)}
	for range 5 {
		env.Note(trace.Event{Reason: trace.Scheduled})
	}
	assert.Equal(t, MostEvents, len(env.Events))
}

func TestATableOfQuantilesChangesNoDraw(t *testing.T) {
	tabled := NewLatency(api.Distribution{Min: time.Millisecond, Median: 5 * time.Millisecond, P90: time.Second})
	require.NotNil(t, tabled.quantiles)
	plain := tabled
	plain.quantiles = nil
	for n := range uint32(5000) {
		require.Equal(t, plain.Draw(1, n), tabled.Draw(1, n))
	}
}
