package warn

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualListsEveryCode(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/warnings.md")
	require.NoError(t, err)
	var listed []string
	for _, match := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|").FindAllSubmatch(manual, -1) {
		listed = append(listed, string(match[1]))
	}
	assert.ElementsMatch(t, Names(), listed)
}

// The compiler does not report an unused exported variable.
func TestEveryCodeIsGivenSomewhere(t *testing.T) {
	paths, err := doublestar.FilepathGlob("../../{cmd,internal,reports,scenarios}/**/*.go")
	require.NoError(t, err)
	given := map[string]bool{}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if owner, ok := selector.X.(*ast.Ident); ok && owner.Name == "warn" {
					given[strings.ToLower(selector.Sel.Name)] = true
				}
			}
		}
	}
	for _, name := range Names() {
		assert.True(t, given[strings.ReplaceAll(name, "-", "")], "nothing gives %s", name)
	}
}
