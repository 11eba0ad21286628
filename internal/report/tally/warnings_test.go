package tally

import (
	"testing"

	"github.com/karmasim/karmasim/model/trace"
	"github.com/stretchr/testify/assert"
)

func TestTheWarningsOfOneSeedDoNotDependOnWhichRunEndsFirst(t *testing.T) {
	for _, order := range [][]string{{"a", "b"}, {"b", "a"}} {
		var all Warnings
		for _, message := range order {
			all.Add(&trace.Trace{Seed: 1, Warnings: []trace.Warning{{Code: "code", Message: message}}})
		}
		assert.Equal(t, []trace.Warning{{Code: "code", Message: "a"}}, all.List(2))
	}
}
