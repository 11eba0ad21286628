package scenarios_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/resultfile"
	replays "github.com/karmasim/karmasim/internal/scenario/explore"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// FuzzStoredFile opens any bytes as each kind of file that sim saves. A refusal names the file, and what opens can be shown.
func FuzzStoredFile(f *testing.F) {
	for _, name := range []string{
		"formats/v1/result.json", "formats/v1/study.trace", "formats/v1/study.replay.json", "formats/v1/check-shard-0.json",
		"recordings/report-6925/recorded.json", "recordings/taint-policy-api-condition/recorded.json",
	} {
		data, err := os.ReadFile(filepath.Join("..", "testdata", name))
		require.NoError(f, err)
		f.Add(data)
	}
	f.Add([]byte(`{"start": "2026-03-02T08:00:00Z", "durationSeconds": 60, "unseen": [{"cluster": "a", "from": 5, "until": 9}], "workloads": [
		{"workload": "Deployment/default/web", "serving": [{"t": "2026-03-02T08:00:23Z", "value": 5}, {"t": 1772438455, "value": null}]}]}`))
	f.Add([]byte(`{"seed": 1, "durationSeconds": 60, "clusters": [{"cluster": "a"}], "workloads": [{"workload": "DaemonSet/default/web",
		"replicas": [{"t": 0, "value": 0}], "scheduled": [{"t": 0, "value": {"a": 0}}], "deployed": [{"t": 0, "value": {"a": 2}}], "serving": [{"t": 0, "value": {"a": 1}}],
		"demand": [{"t": 0, "value": {"cpu": 2}}], "podRequest": [{"t": 0, "value": {"cpu": 1}}], "podTarget": [{"t": 0, "value": {"cpu": 0.5}}],
		"traffic": {"rps": [{"t": 0, "value": 10}], "perPod": 4, "rerouteSeconds": 5, "untilSeconds": 60}}]}`))
	path := filepath.Join(f.TempDir(), "stored")
	f.Fuzz(func(t *testing.T, data []byte) {
		opens := func(err error) bool {
			require.True(t, err == nil || strings.HasPrefix(err.Error(), path+":"), err)
			return err == nil
		}
		if result, err := reports.Read(path, bytes.NewReader(data)); opens(err) {
			for _, format := range result.Formats() {
				require.NoError(t, result.Write(io.Discard, format, reports.View{}), format)
			}
		}
		if recording, err := resultfile.ReadEvidence(path, data, time.Time{}); opens(err) {
			_, _, _ = checks.Against(recording, func(uint64) (*trace.Trace, error) { return recording.Trace, nil })
		}
		_, _, err := replays.ReadReplay(path, data)
		opens(err)
		_, err = reports.Merge([]string{path}, func(string) ([]byte, error) { return data, nil })
		require.Error(t, err, "one shard of two is no study")

		require.NoError(t, os.WriteFile(path, data, 0o600))
		var state checks.State
		require.NoError(t, state.Add(path, "").CompareTrace(&trace.Trace{}, path, 0, nil))
		opens(state.Err())
	})
}

// Random bytes seldom stay valid JSON, so this reaches what the fuzzer does not.
func TestAnEventMayLackAnyField(t *testing.T) {
	data, err := os.ReadFile("../testdata/formats/v1/result.json")
	require.NoError(t, err)
	before, events, _ := strings.Cut(string(data), `"events": [`)
	opened := 0
	for _, field := range regexp.MustCompile(`, "(reason|workload|cluster|detail)": "[^"]*"`).FindAllStringIndex(events, -1) {
		result, err := reports.Read("r.json", strings.NewReader(before+`"events": [`+events[:field[0]]+events[field[1]:]))
		if err != nil {
			require.Regexp(t, `^r\.json: event \d+ has no reason`, err.Error())
			continue
		}
		opened++
		for _, format := range result.Formats() {
			require.NoError(t, result.Write(io.Discard, format, reports.View{}), format)
		}
	}
	require.Positive(t, opened)
}
