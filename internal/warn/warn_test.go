package warn

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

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
