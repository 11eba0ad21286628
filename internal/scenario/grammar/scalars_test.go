package grammar

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDurationsReadBackAsTheyAreWritten(t *testing.T) {
	for text, length := range map[string]time.Duration{
		"0s": 0, "10ms": 10 * time.Millisecond, "1m30s": 90 * time.Second, "10m": 10 * time.Minute,
		"1h": time.Hour, "1h0m1s": time.Hour + time.Second, "36h": 36 * time.Hour, "1000d": MaxDuration,
	} {
		assert.Equal(t, text, FormatDuration(length))
		read, err := ParseDuration(text)
		require.NoError(t, err)
		assert.Equal(t, length, read)
		assert.Regexp(t, durationPattern, text)
	}
}

func TestQuantities(t *testing.T) {
	for text, want := range map[string]int64{"2": 2000, ".5": 500, "1500m": 1500, "1Ki": 1_024_000, "1e3": 1_000_000, "1n": 1} {
		got, err := ParseQuantity(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for text, want := range map[string]string{"32GB": "not a quantity", "1e999999999": "not a quantity", "-1": "negative", "5Pi": "limit", "1e99": "limit"} {
		_, err := ParseQuantity(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestTimestamps(t *testing.T) {
	for _, text := range []string{"2026-03-02T08:00:00Z", "2026-03-02T09:00:00+01:00", "2026-03-02 08:00", "2026/3/2 8:00:00 UTC"} {
		moment, err := ParseTimestamp(text)
		require.NoError(t, err, text)
		assert.Equal(t, time.Date(2026, 3, 2, 8, 0, 0, 0, time.UTC), moment)
	}
}

func TestSplitPath(t *testing.T) {
	parts, err := SplitPath(`manifests.ConfigMap/a\.b.data`)
	require.NoError(t, err)
	assert.Equal(t, []string{"manifests", "ConfigMap/a.b", "data"}, parts)
}
