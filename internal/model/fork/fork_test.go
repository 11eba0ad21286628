package fork

import (
	"fmt"
	"slices"
	"testing"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type counter struct {
	count  int
	bump   func()
	inner  *counter
	rows   []row
	second *row
	byName map[string]*row
	held   fmt.Stringer
	pod    *api.PodTemplate
	large  machinery.Shared[[]int]
}

type root struct{ *counter }

type row struct{ cells []int }

func (r *row) String() string { return fmt.Sprint(r.cells) }

func newCounter() *counter {
	c := &counter{rows: make([]row, 2), inner: &counter{}}
	c.second = &c.rows[1]
	c.bump = func() { c.count++ }
	return c
}

func TestATwinGoesOnFromTheSourceAndSharesNothingThatChanges(t *testing.T) {
	original := newCounter()
	source := From(&root{original})
	original.bump()
	later := &row{cells: []int{7}}
	original.inner.bump, original.second.cells = original.bump, []int{1}
	original.byName, original.held, original.pod = map[string]*row{"later": later}, later, &api.PodTemplate{}

	twin := newCounter()
	_, err := source.CopyTo(&root{twin})
	require.NoError(t, err)
	twin.inner.bump()
	twin.second.cells[0]++
	twin.byName["later"].cells[0]++

	assert.Equal(t, []int{1, 2}, []int{original.count, twin.count})
	assert.Equal(t, []int{1, 2}, []int{original.rows[1].cells[0], twin.rows[1].cells[0]})
	assert.Equal(t, []string{"[7]", "[8]"}, []string{original.held.String(), twin.held.String()})
	assert.Same(t, original.pod, twin.pod)
}

func TestAFunctionThatWasMadeLaterIsRefused(t *testing.T) {
	original := newCounter()
	source := From(&root{original})
	original.inner.bump = func() { original.count-- }
	_, err := source.CopyTo(&root{newCounter()})
	assert.ErrorContains(t, err, "TestAFunctionThatWasMadeLaterIsRefused")
}

func TestATwinOfAnotherShapeIsRefused(t *testing.T) {
	_, err := From(&root{newCounter()}).CopyTo(&root{&counter{}})
	assert.ErrorContains(t, err, "differently")
}

func TestAJournalUndoesAllThatATwinHasDone(t *testing.T) {
	original := newCounter()
	source := From(&root{original})
	later := &row{cells: make([]int, 8, 16)}
	original.byName, original.held = map[string]*row{"later": later}, later
	twin := newCounter()
	journal, err := source.CopyTo(&root{twin})
	require.NoError(t, err)

	twin.bump()
	own := twin.byName["later"]
	own.cells = append(own.cells, 5)
	own.cells[0] = 5
	twin.byName["other"], twin.held, twin.second = &row{}, nil, nil
	journal.Repeat()

	assert.Zero(t, twin.count)
	assert.Equal(t, original.byName, twin.byName)
	assert.Zero(t, own.cells[:9][8], "the room behind a row is clear, as machinery.Slot needs it")
	assert.Same(t, own, twin.held)
	assert.Same(t, &twin.rows[1], twin.second)
}

func TestASharedValueIsCopiedByTheFirstWrite(t *testing.T) {
	original := newCounter()
	source := From(&root{original})
	*original.large.Write(slices.Clone) = []int{1}
	twin := newCounter()
	journal, err := source.CopyTo(&root{twin})
	require.NoError(t, err)

	for range 2 {
		assert.Same(t, &original.large.Read()[0], &twin.large.Read()[0])
		(*twin.large.Write(slices.Clone))[0]++
		assert.Equal(t, []int{1, 2}, []int{original.large.Read()[0], twin.large.Read()[0]})
		journal.Repeat()
	}
}
