package grammar

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

func TestAnUndeclaredKeyIsNeverReadAsAbsent(t *testing.T) {
	shape := Object(
		Optional("nodes", Choice("nodes", Text(), Object(Optional("count", Text(), "")), nil), ""),
		Optional("labels", Dictionary(Text()), ""),
	)
	for _, text := range []string{"{}", "{nodes: {count: 1}, labels: {a: b}}", "{nodes: {size: 1}}"} {
		node, err := source.Parse("in.yaml", []byte(text))
		require.NoError(t, err)
		root := NewTree("in.yaml", node, shape).Root()
		assert.Panics(t, func() { root.Get("node") }, text)
		assert.Panics(t, func() { root.Get("nodes").Get("size") }, text)
		assert.NotPanics(t, func() { root.Get("nodes").Get("count") }, text)
		assert.False(t, root.Get("labels").Get("any").Present(), text)
	}
}
