package fork

import (
	"fmt"
	"testing"

	"github.com/karmasim/karmasim/internal/api"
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
	require.NoError(t, source.CopyTo(&root{twin}))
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
	assert.ErrorContains(t, source.CopyTo(&root{newCounter()}), "TestAFunctionThatWasMadeLaterIsRefused")
}

func TestATwinOfAnotherShapeIsRefused(t *testing.T) {
	assert.ErrorContains(t, From(&root{newCounter()}).CopyTo(&root{&counter{}}), "differently")
}
