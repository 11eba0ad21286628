package rewrite_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/rewrite"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// set changes the last document of a text.
func set(t *testing.T, name, text, path, value string) (string, error) {
	file := source.Raw(name, []byte(text))
	roots, err := file.Documents(t.Context())
	require.NoError(t, err)
	node, err := source.Parse("value", []byte(value))
	require.NoError(t, err)
	rewritten, err := rewrite.File(t.Context(), file, func(root *yaml.Node) *yaml.Node {
		if root.Line != roots[len(roots)-1].Line {
			return root
		}
		changed, err := grammar.SetFree(root, strings.Split(path, "."), node)
		require.NoError(t, err)
		return changed
	})
	return string(rewritten), err
}

func TestOnlyTheValueChanges(t *testing.T) {
	for _, c := range []struct{ name, text, path, value, want string }{
		{"a scalar", "# top\na:   1   # why\nb: 2\n", "a", "30", "# top\na:   30   # why\nb: 2\n"},
		{"a quoted scalar after wide letters", "{é: 'it''s', b: \"x\\\"y\", c: 3}", "b", "z", "{é: 'it''s', b: z, c: 3}"},
		{"text that would read as something else", "a: x\n", "a", `"on"`, "a: \"on\"\n"},
		{"a later document", "a: 1\n---\n# none\n---\na: 1\n", "a", "2", "a: 1\n---\n# none\n---\na: 2\n"},
		{"a key in a block", "a:\n    b: 1 # one\n\n# next\nc: 2\n", "a.d.e", "3", "a:\n    b: 1 # one\n    d: {e: 3}\n\n# next\nc: 2\n"},
		{"a key in an item", "l:\n- a: 1\n- a: 2\n", "l.0.b", "x", "l:\n- a: 1\n  b: x\n- a: 2\n"},
		{"a key after a literal", "a: |\n  # text\n  more\n", "b", "1", "a: |\n  # text\n  more\nb: 1\n"},
		{"a key in a flow", "a: {b: [1, 2] , } # c\n", "a.c", "[x]", "a: {b: [1, 2], c: [x] , } # c\n"},
		{"a key in an empty mapping", "a: {} # none\n", "a.b", "1", "# none\na: {b: 1}\n"},
		{"a key under null", "a:\nb: 1\n", "a.c", "1", "a: {c: 1}\nb: 1\n"},
		{"no last line end", "a: 1", "b", "2", "a: 1\nb: 2"},
		{"an item at the end", "l:\n  - x # first\nm: 1\n", "l.-", "{a: [1]}", "l:\n  - x # first\n  - a: [1]\nm: 1\n"},
		{"an item at the start", "l:\n- x # first\n", "l", "[w, x]", "l:\n- w\n- x # first\n"},
		{"a key is dropped", "m:\n  a: 1\n  b: 2\n  c: 3\n", "m", "{a: 1, c: 3}", "m:\n  a: 1\n  c: 3\n"},
		{"the first key is dropped", "m: {a: 1, b: 2}\n", "m", "{b: 2}", "m: {b: 2}\n"},
		{"one key for another", "m:\n  a:\n    # why\n    x: 1\n  z: 2\n", "m", "{b: [{x: 1}], z: 2}", "m:\n  # why\n  b:\n    - {x: 1}\n  z: 2\n"},
		{"an alias", "a: &x {k: 1}\nb: *x\n", "b.k", "2", "a: &x {k: 1}\nb: {k: 2}\n"},
		{"a merged key", "a: &x {k: 1}\nb:\n  <<: *x\n  m: 1\n", "b.k", "2", "a: &x {k: 1}\nb:\n  <<: *x\n  m: 1\n  k: 2\n"},
	} {
		got, err := set(t, "f.yaml", c.text, c.path, c.value)
		assert.NoError(t, err, c.name)
		assert.Equal(t, c.want, got, c.name)
	}
}

func TestJSONStaysJSON(t *testing.T) {
	got, err := set(t, "f.json", "{\n  \"a\": {\"b\": 1}\n}\n", "a.c", "[x]")
	require.NoError(t, err)
	assert.Equal(t, "{\n  \"a\": {\"b\": 1, \"c\":[\"x\"]}\n}\n", got)

	got, err = set(t, "f.json", "{\n  \"a\": [\n    1\n  ]\n}\n", "a.-", "{b: 2}")
	require.NoError(t, err)
	assert.Equal(t, "{\n  \"a\": [\n    1,\n    {\n      \"b\": 2\n    }\n  ]\n}\n", got)
}

func TestAValueThatOthersShareIsNotEdited(t *testing.T) {
	_, err := set(t, "f.yaml", "a: &x {k: 1}\nb: *x\n", "a.k", "2")
	assert.ErrorIs(t, err, rewrite.ErrEntangled)
}

// FuzzFile holds that an edit of any text gives just the change that was asked for, or is refused.
func FuzzFile(f *testing.F) {
	f.Add("# top\na:\n  b: 'x' # why\n  c: [1, {d: é}]\n", "a.c.1.d", "[2]")
	f.Add("a: &x {k: 1}\nb:\n  <<: *x\n  l:\n  - |\n    text\n  - ? k\n", "b.l.-", "{m: n}")
	f.Add("{\n  \"a\": [\n    1\n  ]\n}\n", "a", "[0, 1]")
	f.Add("{a: 1}", "\xa5", "2")
	f.Fuzz(func(t *testing.T, text, path, value string) {
		name := map[bool]string{false: "f.yaml", true: "f.json"}[strings.HasPrefix(text, "{\n")]
		file, badText := source.FromBytes(name, []byte(text))
		root, badRoot := source.Parse(name, file.Text())
		keys, badPath := grammar.SplitPath(path)
		node, badValue := source.Parse("value", []byte(value))
		if cmp.Or(badText, badRoot, badPath, badValue) != nil || source.IsNull(root) {
			return
		}
		wanted, err := grammar.SetFree(root, keys, node)
		if err != nil {
			return
		}
		rewritten, err := rewrite.File(t.Context(), file, func(*yaml.Node) *yaml.Node { return wanted })
		if err != nil {
			require.ErrorIs(t, err, rewrite.ErrEntangled)
			return
		}
		got, err := source.Parse(name, rewritten)
		require.NoError(t, err)
		require.Equal(t, string(source.JSON(wanted)), string(source.JSON(got)))
	})
}
