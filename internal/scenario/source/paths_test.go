package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestList(t *testing.T) {
	base := filepath.Join(t.TempDir(), "repo [old]")
	for _, name := range strings.Fields("apps/b.yml apps/a/z.json apps/a.yaml apps/README.md apps/.git/x.yaml apps/.lint.yaml apps/c.txt empty/notes.md") {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(base, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(base, name), nil, 0o600))
	}
	t.Run("the machine's files", func(t *testing.T) { testList(t, Host, base) })
	t.Run("another file system", func(t *testing.T) { testList(t, NewFS(os.DirFS(filepath.Dir(base))), filepath.Base(base)) })
	files, err := Host.List(t.Context(), base, Stdin)
	require.NoError(t, err)
	assert.Equal(t, []string{Stdin}, files)
}

func testList(t *testing.T, from FS, base string) {
	for path, want := range map[string]string{
		"apps":              "apps/a/z.json apps/a.yaml apps/b.yml",
		"./apps/":           "apps/a/z.json apps/a.yaml apps/b.yml",
		"apps/*":            "apps/a/z.json apps/a.yaml apps/b.yml",
		"**":                "apps/a/z.json apps/a.yaml apps/b.yml",
		"**/*.{yaml,json}":  "apps/a/z.json apps/a.yaml",
		"apps/*.txt":        "apps/c.txt",
		"apps/c.txt":        "apps/c.txt",
		"apps/.*.yaml":      "apps/.lint.yaml",
		"empty/../apps/b.*": "apps/b.yml",
	} {
		files, err := from.List(t.Context(), base, path)
		require.NoError(t, err, path)
		assert.Equal(t, want, filepath.ToSlash(strings.ReplaceAll(strings.Join(files, " "), base+string(filepath.Separator), "")), path)
	}
	for path, want := range map[string]string{
		"apps/a.yml":                `no such file or folder; did you mean "a.yaml"?`,
		"empty":                     "has no .yaml, .yml or .json file",
		"apps/x*.yaml":              "has no .yaml, .yml or .json file",
		strings.Repeat("{a,b}", 40): "more than the limit of 10000 globs",
		"two\nlines":                `two\nlines: `,
		"apps/[a":                   "is not a valid glob",
		"":                          "the path is empty",
		"https://example.com/a.y":   "is a URL; download it",
	} {
		_, err := from.List(t.Context(), base, path)
		assert.ErrorContains(t, err, want, path)
	}
	_, err := from.Read(t.Context(), base)
	assert.ErrorContains(t, err, "this is a folder")
}

func TestAPathStaysOnOneLine(t *testing.T) {
	_, err := Host.Read(t.Context(), "two\nlines.yaml")
	assert.ErrorContains(t, err, `two\nlines.yaml: `)
}
