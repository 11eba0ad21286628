package source

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

const simpleManifest = `# A comment.
apiVersion: apps/v1
metadata:
  name: web   # and another
  labels: {app: web, "a/b": '1', empty: {}}
  annotations:
spec:
  replicas: 2

  ratio: -0.5
  containers:
  - name: app
    image: registry:5000/app#1
    args: [--port=80, "a b", [yes, null], ]
    env:
      - - 2024-01-02
      - {name: A, value: two words}
  last:
    on its own line
`

// agreesWithTheLibrary reports whether the short cut took the text.
func agreesWithTheLibrary(t *testing.T, text []byte) bool {
	t.Helper()
	quick := parseSimple(text)
	if quick == nil {
		return false
	}
	roots, err := parseYAML(text)
	require.NoError(t, err, "%q", text)
	require.Len(t, roots, 1, "%q", text)
	dropComments(roots[0])
	if !reflect.DeepEqual(roots[0], quick) {
		require.Equal(t, roots[0], quick, "%q", text)
	}
	return true
}

func dropComments(node *yaml.Node) {
	node.HeadComment, node.LineComment, node.FootComment = "", "", ""
	for _, child := range node.Content {
		dropComments(child)
	}
}

func TestSimpleYAMLIsReadAsTheLibraryDoes(t *testing.T) {
	require.True(t, agreesWithTheLibrary(t, []byte(simpleManifest)))
	var taken, left int
	for at := range len(simpleManifest) {
		for _, insert := range append(strings.Split(" \n:-#,?'\"\\[]{}&*!|>%x", ""), "", ": ", "- ", " #", "\n  ") {
			for cut := range 2 {
				if agreesWithTheLibrary(t, []byte(simpleManifest[:at]+insert+simpleManifest[at+cut:])) {
					taken++
				} else {
					left++
				}
			}
		}
	}
	assert.Greater(t, min(taken, left), 3000)
}

func FuzzSimpleYAML(f *testing.F) {
	f.Add([]byte(simpleManifest))
	f.Add([]byte("a:\n- b: [c]\n  d: {e: f}\n"))
	f.Fuzz(func(t *testing.T, text []byte) { agreesWithTheLibrary(t, text) })
}
