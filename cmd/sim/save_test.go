//go:build unix

package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "result.json")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

func assertAloneWith(t *testing.T, path, want string) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(content))
	neighbours, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, neighbours, 1)
}

func TestFailedWriteLeavesTheFileWhole(t *testing.T) {
	path := oldFile(t)
	err := saveFile(path, func(out io.Writer) error {
		_, err := io.WriteString(out, "half")
		return errors.Join(err, io.ErrUnexpectedEOF)
	})
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assertAloneWith(t, path, "old")
}

func TestInterruptLeavesTheFileWhole(t *testing.T) {
	path := oldFile(t)
	err := saveFile(path, func(out io.Writer) (err error) {
		require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGINT))
		for tries := 0; err == nil && tries < 10_000; tries++ {
			_, err = io.WriteString(out, "more")
			time.Sleep(time.Millisecond)
		}
		return err
	})
	require.ErrorIs(t, err, errInterrupted)
	assertAloneWith(t, path, "old")
}

func TestSavingKeepsLinkAndMode(t *testing.T) {
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link.json")
	require.NoError(t, os.Symlink(path, link))
	require.NoError(t, saveFile(link, func(out io.Writer) error { _, err := io.WriteString(out, "new"); return err }))
	assertAloneWith(t, path, "new")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestClosedPipeIsSilent(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	var stderr strings.Builder
	sim := exec.CommandContext(t.Context(), "sim", "report", "-")
	sim.Stdin, sim.Stdout, sim.Stderr = strings.NewReader(`{"durationSeconds": 1, "workloads": []}`), writer, &stderr
	require.ErrorContains(t, sim.Run(), "broken pipe")
	assert.Empty(t, stderr.String())
}

func TestPanicBecomesAMessage(t *testing.T) {
	root := &cobra.Command{Run: func(*cobra.Command, []string) { panic("boom\x1b") }}
	root.SetArgs([]string{})
	var stderr strings.Builder
	assert.Equal(t, exitBadInput, execute(root, &stderr))
	assert.Contains(t, stderr.String(), `sim: internal error: boom\x1b`)
}

func TestALineBreakInAPathStartsNoLine(t *testing.T) {
	for _, flag := range []string{"--out=a\nb/c\nd.json", "--out=a\nb.unknown"} {
		said, err := exec.CommandContext(t.Context(), "sim", "run", "s.yaml", flag).CombinedOutput()
		require.Error(t, err)
		assert.Regexp(t, `^sim: .*a\\nb.*\n$`, string(said))
	}
}
