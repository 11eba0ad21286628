package scenarios_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

const recordings = "../testdata/recordings"

// knownDifferences names the workloads that differ in a recording, and why.
var knownDifferences = map[string]struct{ workloads, why string }{
	// The recording is at fault.
	"random-1024": {"dog", "it was evicted while the fleet was being set up, 59 s before time zero"},
	"random-1025": {"cat", "the stand-in nodes add up CPU as floats, so 0.7999… won against 0.8 and took a pod"},
	"mixed-2005":  {"ant cat", "the stand-in nodes ignore cat's nodeSelector; and ant waited 58 s for a watch, which is too rare for 200 seeds"},
	"mixed-2008":  {"cat eel", "the Jobs were deleted by a bare request, which unlike kubectl orphans their bindings"},
	// The model is.
	"mixed-2012":              {"dog", "the autoscaler's first pass after a restart comes over 2 s too soon, and so beats a cut"},
	"mixed-2054":              {"eel", "other pods are on the node that is taken away"},
	"mixed-2057":              {"dog", "other pods are on the nodes that are taken away"},
	"disconnect-drop-restart": {"one three two", "the wait for one member's cache holds up the workers of all"},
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
				workloads := strings.Fields(known.workloads)
				require.Len(t, agreement.Disagreements, len(workloads), known.why)
				for _, name := range workloads {
					assert.Contains(t, fmt.Sprint(agreement.Disagreements), "/default/"+name, known.why)
				}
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
