package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestAnotherModuleRunsTheDocumentedProgram builds the program of docs/api.md outside the checkout, where internal packages are out of reach.
func TestAnotherModuleRunsTheDocumentedProgram(t *testing.T) {
	t.Parallel()
	checkout, err := filepath.Abs(repository)
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```.*?```text\n(.*?)```").FindStringSubmatch(readPage(t, filepath.Join(checkout, "docs", "api.md")))
	require.NotNil(t, blocks)

	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(blocks[1]), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "failback.yaml"), []byte(readPage(t, filepath.Join(checkout, "scenarios", "examples", "failback.yaml"))), 0o600))
	var output []byte
	for _, arguments := range [][]string{{"mod", "init", "example.com/user"}, {"work", "init", ".", checkout}, {"run", "."}} {
		command := exec.CommandContext(t.Context(), "go", arguments...)
		command.Dir = dir
		output, err = command.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	assert.Equal(t, blocks[2], string(output))
}
