package autoscaler

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

type recordedCase struct {
	ID, Resource, Type      string
	Target                  int64
	Tolerance               float64
	Current, MemberReplicas int32
	SampleAge, Window       time.Duration
	Pods                    []recordedPods
	Stray                   []int64
	Want                    struct {
		Replicas             int32
		Average, Utilization int64
		Error                string
	}
}

type recordedPods struct {
	N              int64
	Phase, Ready   string
	Deleting       bool
	Changed        time.Duration
	Started        *time.Duration
	Request, Usage *int64
}

func (g recordedPods) cohort() cohort {
	pod := cohort{
		count: g.N, request: none, sample: none, readyChanged: -g.Changed * time.Second,
		gone: g.Deleting || g.Phase == "Failed", pending: g.Phase == "Pending",
	}
	if g.Started != nil {
		pod.started = -*g.Started * time.Second
		pod.readiness = map[string]readiness{"True": ready, "False": notReady, "Unknown": maybeReady}[g.Ready]
	}
	if g.Request != nil {
		pod.request = *g.Request
	}
	if g.Usage != nil {
		pod.sample = *g.Usage
	}
	return pod
}

func TestCalculatorAgreesWithKarmada(t *testing.T) {
	file, err := os.Open("../../../../testdata/autoscaler/replica-calculator.jsonl.gz")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, file.Close()) })
	text, err := gzip.NewReader(file)
	require.NoError(t, err)
	errorsByName := map[string]error{
		"NoPods": errNoPods, "NoRequest": errNoRequest, "NoUsableSample": errNoUsableSample, "NoMatchingSample": errNoMatchingSample,
	}

	cases := 0
	for decoder := json.NewDecoder(text); decoder.More(); cases++ {
		var c recordedCase
		require.NoError(t, decoder.Decode(&c))
		flags := kubernetesDefaults
		flags.Tolerance = c.Tolerance
		metric := api.Metric{Source: "Resource", Name: c.Resource, Type: c.Type, Target: c.Target}
		r := metricInput{
			sampledAt: -c.SampleAge * time.Second, window: c.Window * time.Second, strays: int64(len(c.Stray)),
			current: c.Current, calibration: float64(c.MemberReplicas) / float64(c.Current),
		}
		for _, group := range c.Pods {
			r.pods = append(r.pods, group.cohort())
		}
		for _, sample := range c.Stray {
			r.straySum += sample
		}

		got, err := calculator{&flags}.perPod(&metric, &r)

		if c.Want.Error != "" {
			require.Contains(t, errorsByName, c.Want.Error)
			assert.ErrorIs(t, err, errorsByName[c.Want.Error], c.ID)
			continue
		}
		require.NoError(t, err, c.ID)
		assert.Equal(t, c.Want.Replicas, got.replicas, c.ID)
		if byUtilization(&metric) {
			assert.Equal(t, c.Want.Utilization, got.measured, c.ID)
		} else {
			assert.Equal(t, c.Want.Average, got.measured, c.ID)
		}
	}
	assert.Equal(t, 628, cases)
}

func TestObjectMetrics(t *testing.T) {
	pods := []cohort{{count: 4, readiness: ready}, {count: 1, readiness: notReady}}
	for name, c := range map[string]struct {
		kind        string
		value       int64
		calibration float64
		want        int32
	}{
		"a value near the target changes nothing":  {"Value", 105, 1, 5},
		"a value scales the ready pods":            {"Value", 200, 1, 8},
		"a value is calibrated":                    {"Value", 200, 0.5, 16},
		"an average near the target keeps status":  {"AverageValue", 520, 1, 5},
		"an average divides the value":             {"AverageValue", 900, 1, 9},
		"an average is calibrated twice, as it is": {"AverageValue", 900, 0.5, 36},
	} {
		metric := api.Metric{Source: "Object", Type: c.kind, Target: 100}
		got := calculator{&kubernetesDefaults}.perObject(&metric, &metricInput{pods: pods, current: 5, calibration: c.calibration}, c.value, 5)
		assert.Equal(t, c.want, got.replicas, name)
	}
}

// Skipping idle polls rests on knowing when a pod's class changes with no event to say so.
func TestAPodIsReclassedExactlyWhenForetold(t *testing.T) {
	c, metric := calculator{&kubernetesDefaults}, &api.Metric{Source: "Resource", Name: "cpu"}
	foretold := 0
	for _, state := range []readiness{ready, notReady} {
		for _, changed := range []time.Duration{0, 5, 29, 30, 290, 400} {
			pod := cohort{count: 1, readiness: state, readyChanged: changed * time.Second}
			at := func(now time.Duration) *metricInput {
				return &metricInput{now: now, sampledAt: now, window: sampleWindow}
			}
			first, seen := c.classify(&pod, metric, at(pod.readyChanged)), time.Duration(0)
			for now := pod.readyChanged; now < 20*time.Minute && seen == 0; now += time.Second {
				if c.classify(&pod, metric, at(now)) != first {
					seen = now
					foretold++
				}
			}
			assert.Equal(t, seen, c.reclassedAt(&pod, metric, at(pod.readyChanged)), "%+v", pod)
		}
	}
	assert.Equal(t, 7, foretold)
}
