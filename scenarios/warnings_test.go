package scenarios_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/load"
)

// codeInSource finds a code in the ways that one is given: to a method that warns, to a field, or to a constant.
var codeInSource = regexp.MustCompile(`(?:\.[Ww]arn\((?:[\w.]+\.\w+(?:\(\))?, |at, )?|\blist\.add\(|\bCode: +|\bcode[A-Z]\w* += )"([a-z]+(?:-[a-z]+)*)"`)

func TestTheManualListsEveryWarningCode(t *testing.T) {
	var inCode, inManual []string
	project := os.DirFS("..")
	require.NoError(t, fs.WalkDir(project, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "tracetest") {
			return err
		}
		text, err := fs.ReadFile(project, path)
		for _, match := range codeInSource.FindAllSubmatch(text, -1) {
			inCode = append(inCode, string(match[1]))
		}
		return err
	}))
	manual, err := fs.ReadFile(project, "docs/warnings.md")
	require.NoError(t, err)
	for _, match := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|").FindAllSubmatch(manual, -1) {
		inManual = append(inManual, string(match[1]))
	}
	require.NotEmpty(t, inCode)
	for _, code := range inCode {
		assert.True(t, slices.Contains(inManual, code), "docs/warnings.md lacks %s", code)
	}
	assert.Equal(t, slices.Sorted(slices.Values(inManual)), load.Codes, "load.Codes differs from docs/warnings.md")
	for _, code := range inManual {
		assert.True(t, slices.Contains(inCode, code), "docs/warnings.md has %s, which nothing gives", code)
	}
}
