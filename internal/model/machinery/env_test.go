package machinery

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

func TestTracingEndsAtTheLimitOfEvents(t *testing.T) {
	env := &Env{Tracing: true, Events: make([]trace.Event, MostEvents-2, MostEvents)}
	for range 5 {
		env.Note(trace.Event{Reason: trace.Scheduled})
	}
	assert.Equal(t, MostEvents, len(env.Events))
}
