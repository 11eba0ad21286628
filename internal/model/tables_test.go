package model_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// declarations parses the source files that a pattern names.
func declarations(t *testing.T, pattern string, visit func(file *ast.File, node ast.Node)) {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			visit(file, node)
		}
	}
}

func TestEveryControllerIsInTheTable(t *testing.T) {
	var startable, started []string
	declarations(t, "controllers/*/*.go", func(file *ast.File, node ast.Node) {
		if function, ok := node.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "Start" {
			startable = append(startable, file.Name.Name+".Start")
		}
	})
	declarations(t, "controllers/*.go", func(_ *ast.File, node ast.Node) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Name == "Start" {
			started = append(started, types.ExprString(selector))
		}
	})
	require.NotEmpty(t, startable)
	assert.ElementsMatch(t, startable, started)
}

func TestEveryControllerNamesItsUpstreamFiles(t *testing.T) {
	cites := map[string]bool{}
	declarations(t, "controllers/*/*.go", func(file *ast.File, _ ast.Node) {
		cites[file.Name.Name] = cites[file.Name.Name] || strings.Contains(file.Doc.Text(), "\nUpstream: ")
	})
	for name, cited := range cites {
		assert.True(t, cited, "the comment of package %s has no line that begins with Upstream:", name)
	}
}

func TestEveryKindIsInTheTable(t *testing.T) {
	var kinds []string
	declarations(t, "../api/*.go", func(_ *ast.File, node ast.Node) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			if fields, ok := spec.Type.(*ast.StructType); ok && slices.ContainsFunc(fields.Fields.List, func(f *ast.Field) bool {
				return f.Names == nil && types.ExprString(f.Type) == "Meta"
			}) {
				kinds = append(kinds, spec.Name.Name)
			}
		}
	})
	// The model changes these three, so they have types and stores of their own.
	stored := []string{"Template", "Cluster", "ResourceBinding"}
	for _, store := range plane.New(&machinery.Env{}, &api.World{}).Stores {
		if _, kind, asWritten := strings.Cut(fmt.Sprintf("%T", store), "internal/api."); asWritten {
			stored = append(stored, strings.TrimRight(kind, "]"))
		}
	}
	assert.ElementsMatch(t, kinds, stored)
}
