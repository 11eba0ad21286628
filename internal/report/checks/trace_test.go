package checks

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

const failover = "# Written by `sim check --update`. Times are seconds; lines that start with # are not compared." + `
formatVersion: 1
# failover, Karmada v1.18, seed 7
     0.000  Cluster/a ready = true
     0.000  Cluster/b ready = true
     0.000  Deployment/default/web replicas = 2
     0.000  Deployment/default/web scheduled in a = 2

#   20.000  a fails
    61.100  Cluster/a ready = false
    61.150  Cluster/a taint gone:NoExecute = true
    61.200  Deployment/default/web scheduled in a = none
    61.230  Deployment/default/web scheduled in b = 2
    66.300  Deployment/default/web serving in b = 2
end
`

func TestTextOfASavedTrace(t *testing.T) {
	const ms = time.Millisecond
	run := &trace.Trace{
		Scenario: "failover", Karmada: "v1.18", Seed: 7,
		Steps: []trace.Step{{At: 20000 * ms, Text: "a fails"}},
		Clusters: []trace.Cluster{
			{
				Name: "a", Ready: []trace.Point[bool]{{Value: true}, {At: 61100 * ms}},
				Taints: []trace.Point[[]string]{{At: 61150 * ms, Value: []string{"gone:NoExecute"}}},
			},
			{Name: "b", Ready: []trace.Point[bool]{{Value: true}}},
		},
		Workloads: []trace.Workload{{
			Name: "Deployment/default/web", Replicas: []trace.Point[int32]{{Value: 2}},
			Scheduled: []trace.Change{{Count: 2}, {At: 61200 * ms, Count: trace.None}, {At: 61230 * ms, Cluster: 1, Count: 2}},
			Serving:   []trace.Change{{At: 66300 * ms, Cluster: 1, Count: 2}},
		}},
	}
	assert.Equal(t, failover, string(traceText(run)))
}

func TestCompareTraces(t *testing.T) {
	const (
		left   = "    61.200  Deployment/default/web scheduled in a = none\n"
		came   = "    61.230  Deployment/default/web scheduled in b = 2\n"
		serves = "    66.300  Deployment/default/web serving in b = 2\n"
	)
	at := func(seconds, line string) string { return seconds + line[10:] }
	for _, c := range []struct {
		name, old, now string
		tolerance      time.Duration
		want           string
		line           int
	}{
		{name: "same"},
		{name: "Windows line ends", old: "\n", now: "\r\n"},
		{name: "a reworded step", old: "a fails", now: "a dies"},
		{name: "within the tolerance", old: "66.300", now: "67.300", tolerance: time.Second},
		{name: "near outcomes swap", old: left + came, now: at("61.190", came) + left, tolerance: time.Second},
		{name: "late", old: "66.300", now: "67.301", tolerance: time.Second, want: "has moved from 1m6.3s to 1m7.301s", line: 14},
		{name: "another value", old: "scheduled in b = 2", now: "scheduled in b = 4", tolerance: time.Hour, want: "was next 2, at 1m1.23s, and is now next 4", line: 13},
		{name: "gone", old: left, tolerance: time.Hour, want: "scheduled in a = none at 1m1.2s no longer happens", line: 12},
		{name: "new", old: "end\n", now: "70 x y = 1\nend\n", tolerance: time.Hour, want: "x y = 1 at 1m10s is new", line: 15},
		{name: "the earlier of two", old: came + serves, now: "61.21 x y = 1\n" + came, want: "is new", line: 13},
		{name: "distant outcomes swap", old: came + serves, now: serves + at("67", came), tolerance: time.Hour, want: "now comes before it", line: 14},
	} {
		t.Run(c.name, func(t *testing.T) {
			require.Contains(t, failover, c.old)
			saved, err := readSavedTrace("saved", []byte(failover))
			require.NoError(t, err)
			now, err := readSavedTrace("now", []byte(strings.ReplaceAll(failover, c.old, c.now)))
			require.NoError(t, err)
			difference := compareTraces(saved, now, c.tolerance)
			if c.want == "" {
				assert.Nil(t, difference)
				return
			}
			require.NotNil(t, difference)
			assert.Contains(t, difference.What, c.want)
			assert.Equal(t, c.line, difference.Line)
			assert.Contains(t, strings.Join(append(difference.Saved, difference.Now...), "\n"), "\n> ")
		})
	}
}

func TestDamageIsRefused(t *testing.T) {
	for want, text := range map[string]string{
		`f:1: the saved trace is damaged: it stops`:           "",
		`f:1: the saved trace is damaged: it does not start`:  "hello",
		`f:2: formatVersion 2 is newer`:                       strings.Replace(failover, "Version: 1", "Version: 2", 1),
		`f:15: the saved trace is damaged: "<<<<<<< HEAD"`:    strings.Replace(failover, "end\n", "<<<<<<< HEAD\nend\n", 1),
		`f:14: the saved trace is damaged: its times go back`: strings.Replace(failover, "66.300", "6.300", 1),
		`f:16: the saved trace is damaged: there is text`:     failover + "more\n",
	} {
		_, err := readSavedTrace("f", []byte(text))
		assert.ErrorContains(t, err, want)
	}
	for length := range len(failover) - 1 {
		_, err := readSavedTrace("f", []byte(failover[:length]))
		require.Error(t, err, "cut to %d bytes", length)
	}
}
