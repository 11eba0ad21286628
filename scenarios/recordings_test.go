package scenarios_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

const recordings = "../testdata/recordings"

// knownDifferences names the one workload that differs in a recording, and why the recording is at fault.
var knownDifferences = map[string]struct{ workload, why string }{
	"random-1024": {"StatefulSet/default/dog", "it was evicted while the fleet was being set up, 59 s before time zero"},
	"random-1025": {"StatefulSet/default/cat", "the stand-in nodes add up CPU as floats, so 0.7999… won against 0.8 and took a pod"},
}

func TestEveryRecordingAgrees(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(recordings, "*", "recorded*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	var downtimeErrors []float64
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file))+"/"+filepath.Base(file), func(t *testing.T) {
			agreement := holdAgainst(t, file)
			if known, differs := knownDifferences[filepath.Base(filepath.Dir(file))]; differs {
				require.Len(t, agreement.Disagreements, 1, known.why)
				assert.Contains(t, fmt.Sprint(agreement.Disagreements[0]), known.workload, known.why)
				return
			}
			assert.Empty(t, agreement.Disagreements)
			downtimeErrors = append(downtimeErrors, agreement.DowntimeErrors...)
		})
	}
	// This guards against a model that reproduces everything only because its seeds scatter widely.
	// The bound is twice what the unknown phase of the health probe alone accounts for.
	const sharpWithinSeconds = 5.0
	require.NotEmpty(t, downtimeErrors)
	slices.Sort(downtimeErrors)
	median := (downtimeErrors[(len(downtimeErrors)-1)/2] + downtimeErrors[len(downtimeErrors)/2]) / 2
	t.Logf("%d recordings, median downtime error %.1f s", len(files), median)
	assert.LessOrEqual(t, median, sharpWithinSeconds, "the median downtime error, in seconds")
}

func holdAgainst(t *testing.T, file string) reports.Agreement {
	t.Helper()
	scenario, err := scenarios.Load(filepath.Join(filepath.Dir(file), "scenario.yaml"))
	require.NoError(t, err)
	in, err := os.Open(file)
	require.NoError(t, err)
	recording, err := reports.Read(file, in)
	require.NoError(t, err)
	require.NoError(t, in.Close())
	agreement, err := reports.Against(recording, func(seed uint64) (*reports.Result, error) {
		return scenario.WithEvents(false).WithSeed(seed).Run()
	})
	require.NoError(t, err)
	return agreement
}
