package scenarios_test

import (
	"compress/gzip"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/testsize"
	"github.com/karmasim/karmasim/scenarios"
)

type schedulingOutcome struct {
	Clusters         map[string]int32
	Affinity, Reason string
}

// realOutcomes reads a fleet's gates and, by release and binding, the outcomes that the real scheduler can have.
func realOutcomes(t *testing.T, path string) (gates string, byRelease map[string]map[string][]schedulingOutcome) {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	require.NoError(t, err)
	var fields map[string]json.RawMessage
	require.NoError(t, json.NewDecoder(text).Decode(&fields))
	byRelease = map[string]map[string][]schedulingOutcome{}
	for name, raw := range fields {
		if name == "featureGates" {
			require.NoError(t, json.Unmarshal(raw, &gates))
			continue
		}
		var outcomes map[string][]schedulingOutcome
		require.NoError(t, json.Unmarshal(raw, &outcomes))
		byRelease[name] = outcomes
	}
	return gates, byRelease
}

func TestScheduleAgreesWithTheRealScheduler(t *testing.T) {
	paths, err := filepath.Glob("../testdata/scheduler/fleet-*.expected.json.gz")
	require.NoError(t, err)
	require.Len(t, paths, 30)
	for i, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".expected.json.gz"), func(t *testing.T) {
			t.Parallel()
			gates, byRelease := realOutcomes(t, path)
			require.Len(t, byRelease, 6)
			releases := slices.Sorted(maps.Keys(byRelease))
			for _, release := range testsize.Pick([]string{releases[i%3], releases[i%3+3]}, releases) {
				schedule, err := scenarios.Schedule([]string{strings.Replace(path, ".expected", "", 1)},
					scenarios.ScheduleOptions{Karmada: release, Flags: []string{"--feature-gates=" + gates}})
				require.NoError(t, err)
				got := map[string]schedulingOutcome{}
				for _, b := range schedule.Bindings {
					got[b.Binding] = schedulingOutcome{map[string]int32{}, b.Affinity, b.Reason}
					for _, share := range b.After {
						got[b.Binding].Clusters[share.Cluster] = share.Replicas
					}
				}
				for binding, outcomes := range byRelease[release] {
					assert.Contains(t, outcomes, got[binding], "%s in %s", binding, release)
				}
			}
		})
	}
}
