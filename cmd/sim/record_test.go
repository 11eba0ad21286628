package main

import (
	"errors"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/live"
	"github.com/karmasim/karmasim/internal/live/livetest"
)

// againstTape makes commands that know no server but one that plays the game day's tape.
func againstTape(t *testing.T) (dir string, sim func(arguments ...string) *exec.Cmd) {
	server := httptest.NewServer(livetest.NewServer(t, livetest.ReadTape(t, filepath.Join(repository, "testdata/live/tape.jsonl.gz")), live.ClusterRoles))
	t.Cleanup(server.Close)
	dir = t.TempDir()
	config := "{clusters: [{name: k, cluster: {server: '" + server.URL + "'}}], contexts: [{name: karmada, context: {cluster: k}}]}"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "kubeconfig"), []byte("# YAML\n"+config), 0o600))
	return dir, func(arguments ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), "sim", arguments...)
		command.Dir, command.Env = dir, []string{"KUBECONFIG=kubeconfig", "HOME=" + dir}
		return command
	}
}

func TestSnapshotIsReadyToDrill(t *testing.T) {
	_, sim := againstTape(t)
	said, err := sim("snapshot", "--context", "karmada", "--out", "today").CombinedOutput()
	require.NoError(t, err, "%s", said)
	assert.Contains(t, string(said), "wrote today; next: sim drill "+filepath.Join("today", "scenario.yaml"))
	said, _ = sim("drill", "today/scenario.yaml").CombinedOutput()
	assert.Regexp(t, `search +.*never`, string(said), "it may run only in member3")
}

func TestInterruptKeepsTheRecordingAndAnEditedScenario(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	dir, sim := againstTape(t)
	record := sim("record", "--context", "karmada", "--out", "day")
	stderr, err := record.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, record.Start())
	scenario := filepath.Join(dir, "day", "scenario.yaml")
	require.Eventually(t, func() bool {
		text, _ := os.ReadFile(scenario)
		return len(text) > 0
	}, time.Minute, 20*time.Millisecond)
	require.NoError(t, os.WriteFile(scenario, []byte("mine"), 0o666))
	require.NoError(t, record.Process.Signal(os.Interrupt))
	said, err := io.ReadAll(stderr)
	require.NoError(t, errors.Join(err, record.Wait()), "%s", said)

	kept, err := os.ReadFile(scenario)
	require.NoError(t, err)
	assert.Equal(t, "mine", string(kept))
	assert.Contains(t, string(said), "next: sim check day/scenario-recorded.yaml --against day/recorded.json")
	said, err = sim("check", "day/scenario-recorded.yaml", "--against", "day/recorded.json").CombinedOutput()
	require.NoError(t, err, "%s", said)
	assert.Contains(t, string(said), "10 of 10 reproduced")
}
