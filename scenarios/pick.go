package scenarios

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tally"
)

// Only returns a scenario whose studies and Explain report on some workloads alone: those that fit one of
// the names or globs, and the label selector. Either may be empty. The whole fleet is still played, and expectations are
// judged on all of it. To narrow the report of a Run, use the View.
func (s *Scenario) Only(workloads []string, selector string) *Scenario {
	changed := *s
	changed.only = outcome.Only{Workloads: workloads, Selector: selector}
	return &changed
}

// shardOf keeps apart the shards that report on other workloads.
func (s *Scenario) shardOf(work Batch, inputs func() []string) tally.ShardHeader {
	return shardOf(work, func() []string {
		if s.only.All() {
			return inputs()
		}
		return append(inputs(), fmt.Sprintf("%q", s.only))
	})
}
