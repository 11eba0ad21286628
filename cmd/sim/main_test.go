package main

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/testsize"
)

var update = flag.Bool("update", false, "rewrite the expected output inside the scripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sim": main}) }

// TestScripts runs testdata/scripts. In them, $REPO is the checkout, the condition [slow] holds under KARMASIM_SLOW_TESTS,
// and `status N PROGRAM ARGS...` is exec that demands exit status N.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs(filepath.Join("..", ".."))
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(repo, "testdata", "scripts"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "slow" {
				return false, errors.New("the only condition of ours is slow")
			}
			return testsize.Slow(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": execWithStatus},
	})
}

func execWithStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
