package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/model/trace"
)

// declaredReasons reads the source, so that a new reason cannot be added without words.
func declaredReasons(t *testing.T) (reasons []trace.Reason) {
	t.Helper()
	paths, err := filepath.Glob("../../../model/trace/*.go")
	require.NoError(t, err)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				if kind, ok := spec.Type.(*ast.Ident); ok && kind.Name == "Reason" {
					reason, err := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
					require.NoError(t, err)
					reasons = append(reasons, trace.Reason(reason))
				}
			}
		}
	}
	return reasons
}

func TestEveryReasonHasWordsOfItsOwn(t *testing.T) {
	run := &trace.Trace{Clusters: []trace.Cluster{{Name: "member1"}}, Workloads: []trace.Workload{{}}}
	reasons := declaredReasons(t)
	require.Contains(t, reasons, trace.Evicted)
	seen := map[string]trace.Reason{}
	for _, reason := range reasons {
		text := Event(run, &trace.Event{Reason: reason, From: 1, To: 2, Detail: "detail"})
		assert.NotEqual(t, string(reason)+": detail", text, "%s has no words", reason)
		assert.Empty(t, seen[text], "%s reads like another reason", reason)
		seen[text] = reason
		assert.NotEmpty(t, Event(run, &trace.Event{Reason: reason, Workload: trace.None, Cluster: trace.None}))
	}
}

func TestTimes(t *testing.T) {
	for d, want := range map[time.Duration][2]string{
		0:                             {"0s", "0.0s"},
		300 * time.Microsecond:        {"<1ms", "0.0s"},
		12400 * time.Microsecond:      {"12ms", "0.0s"},
		46349 * time.Millisecond:      {"46.3s", "46.3s"},
		59990 * time.Millisecond:      {"1m", "59.9s"},
		61250 * time.Millisecond:      {"1m1s", "1m01.2s"},
		time.Hour + 5*time.Minute:     {"1h5m", "1h05m00.0s"},
		76*time.Hour + 10*time.Second: {"3d4h", "3d04h00m10.0s"},
		-1500 * time.Millisecond:      {"-1.5s", "before"},
	} {
		assert.Equal(t, want, [2]string{Duration(d), Clock(d, 1)})
	}
}

func TestFigures(t *testing.T) {
	assert.Equal(t, "never", Figure(figure.Seconds, math.Inf(1)))
	assert.Equal(t, "3000000d", Figure(figure.Seconds, 100_000*30*86400))
	assert.Equal(t, "0.0333", Figure(figure.Replicas, 1.0/30))
	assert.Equal(t, "12345", Figure(figure.Replicas, 12345))
	for share, want := range map[float64]string{0: "0%", 1: "100%", 0.5: "50%", 0.8714: "87.1%", 0.999982: "99.9982%", 0.0004: "0.04%"} {
		assert.Equal(t, want, Percent(share))
	}
}

func TestList(t *testing.T) {
	assert.Equal(t, "a, b and c", List([]string{"a", "b", "c"}, 3))
	assert.Equal(t, "a, b and 2 more", List([]string{"a", "b", "c", "d"}, 3))
}

func TestIntervalTellsItsEndsApart(t *testing.T) {
	for want, got := range map[string]string{
		"5.1s to 5.3s":     Interval(figure.Seconds, 5.1, 5.3),
		"5.1s to 5.14s":    Interval(figure.Seconds, 5.104, 5.131),
		"5.104s to 5.105s": Interval(figure.Seconds, 5.1041, 5.1042),
		"-2m0.3s to -2m":   Interval(figure.Seconds, -120.25, -120.05),
		"120.1 to 120.4":   Interval(figure.Replicas, 120.11, 120.33),
		"95.01% to 95.04%": Interval(figure.Share, 0.95011, 0.95033),
		"-1ms to 1ms":      Interval(figure.Seconds, -0.0002, 0.0003),
		"no spread":        Interval(figure.Replicas, 6, 6),
	} {
		assert.Equal(t, want, got)
	}
}
