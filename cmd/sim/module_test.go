package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/testsize"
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
	// To link the program takes seconds, so the quick variant only compiles it.
	build := testsize.Pick([]string{"list", "-export", "."}, []string{"run", "."})
	var output []byte
	for _, arguments := range [][]string{{"mod", "init", "example.com/user"}, {"work", "init", ".", checkout}, build} {
		command := exec.CommandContext(t.Context(), "go", arguments...)
		command.Dir = dir
		output, err = command.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	if testsize.Slow() {
		assert.True(t, quotes(strings.Split(blocks[2], "\n"), strings.Split(string(output), "\n")), "quoted:\n%s\nprinted:\n%s", blocks[2], output)
	}
}

// TestAnotherModuleRunsTheExtensions builds the extensions of docs/api.md outside the checkout, and holds the page to them.
func TestAnotherModuleRunsTheExtensions(t *testing.T) {
	if !testsize.Slow() {
		t.Skip("under -trimpath it compiles the whole project again; set KARMASIM_SLOW_TESTS=1, as .ci/run does")
	}
	t.Parallel()
	checkout, err := filepath.Abs(repository)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(checkout, "testdata", "extensions"))))
	goTool := func(arguments ...string) string {
		command := exec.CommandContext(t.Context(), "go", arguments...)
		command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	// With the checkout's own requirements, nothing has to be fetched.
	for _, name := range []string{"go.mod", "go.sum"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(readPage(t, filepath.Join(checkout, name))), 0o600))
	}
	const module = "github.com/karmasim/karmasim"
	goTool("mod", "edit", "-module=example.com/user", "-require="+module+"@v0.0.0", "-replace="+module+"="+checkout)

	_, page, _ := strings.Cut(readPage(t, filepath.Join(checkout, "docs", "api.md")), "## Changing Karmada")
	sources := ""
	runs := regexp.MustCompile("(?s)```text\n\\$ go run ./testdata/extensions/(\\w+)\n(.*?)\n```").FindAllStringSubmatch(page, -1)
	require.Len(t, runs, 3)
	for _, run := range runs {
		source := readPage(t, filepath.Join(dir, run[1], "main.go"))
		sources += source
		assert.Less(t, strings.Count(source, "\n"), 60, "%s is meant to be short", run[1])
		printed := strings.TrimRight(goTool("run", "./"+run[1]), "\n")
		assert.True(t, quotes(strings.Split(run[2], "\n"), strings.Split(printed, "\n")), "quoted:\n%s\nprinted:\n%s", run[2], printed)
	}
	for _, excerpt := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(page, -1) {
		assert.Contains(t, sources, excerpt[1])
	}
}
