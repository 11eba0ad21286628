package resultfile

import (
	"strings"

	"github.com/karmasim/karmasim/model/trace"
)

// factWith finds the fact that a function spells in some way. A name from a later sim is no fact.
func factWith(spelling func(trace.Fact) string, text string) trace.Fact {
	for fact := trace.NoFact + 1; text != "" && fact.String() != ""; fact++ {
		if spelling(fact) == text {
			return fact
		}
	}
	return trace.NoFact
}

// migrate types an event of the first release, which has only a detail. Nothing else reads a detail for its meaning.
func migrate(event *trace.Event) {
	if event.Fact != trace.NoFact || event.About != nil {
		return
	}
	switch event.Reason {
	case trace.Evicted, trace.EvictionEnded, trace.HealthReported, trace.HealthGathered:
		event.Fact = factWith(trace.Fact.Detail, event.Detail)
	case trace.ScheduleFailed:
		failure, _, _ := strings.Cut(event.Detail, ":")
		event.Fact = factWith(trace.Fact.Detail, failure)
	case trace.Delayed:
		sort, object, _ := strings.Cut(event.Detail, " for ")
		event.About = &trace.Subject{Kind: sort, Name: object}
	case trace.StaleRead:
		kind, object, _ := strings.Cut(event.Detail, " ")
		event.About = &trace.Subject{Kind: kind, Name: object}
	}
}
