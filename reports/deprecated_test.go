package reports_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/reports"
)

// Nothing of ours fills a report by hand, so only these tests see that it still works.

func TestAResultIsJudgedAndExplainedByHand(t *testing.T) {
	result, calm := reports.New(tracetest.Failover()), tracetest.Failover()
	calm.Workloads[0] = tracetest.Steady("web", 1, 2)
	require.NoError(t, result.Expect([]reports.Expectation{{Text: "soon", Tests: []reports.Test{{Name: "downtimeSeconds", Operator: "<", Number: 60}}}}))
	assert.True(t, result.OK())
	result.ExpectNoWorseThan(reports.New(calm))
	assert.False(t, result.OK())
	assert.Len(t, result.Verdicts(), 2)

	explanation, err := result.Explain("web", time.Minute, noObstacles{})
	require.NoError(t, err)
	assert.Contains(t, render(t, explanation, reports.Table, reports.View{}), "member1")
	_, err = result.Explain("web", time.Hour, noObstacles{})
	assert.ErrorContains(t, err, "1h is outside the run")
}

func TestStudiesAreFilledByHandAndMerged(t *testing.T) {
	part, result := reports.Part{Shard: reports.Shard{Count: 1}, Study: "digest"}, reports.New(tracetest.Failover())

	comparison := reports.NewComparison(part, "failover", 1, []reports.Variant{{Name: "today"}})
	comparison.Add([]*reports.Result{result})
	drill := reports.NewDrill(part, "failover", "v1.18", 1, []reports.Loss{{Name: "member1", Kind: "cluster", Clusters: []string{"member1"}}})
	drill.Add(0, result, noObstacles{})
	exploration := reports.NewExploration(part, reports.Search{Scenario: "a/b", Tries: 1, Seeds: 1})
	require.NoError(t, result.Expect([]reports.Expectation{{Text: "never down", Tests: []reports.Test{{Name: "downtimeSeconds", Operator: "=="}}}}))
	exploration.Fail(1, result, []byte("{}"))
	assert.Equal(t, "a-b.replay.json", exploration.ReplayPath)
	checks := reports.NewChecks(part)
	check := checks.Add("a.yaml", "sim run a.yaml")
	check.AddRun(result)
	check.AddAgreement("a.json", reports.Agreement{Subjects: 3, Reproduced: 3, Seeds: 20})
	require.NoError(t, check.AddTrace(result, filepath.Join(t.TempDir(), "a.trace"), time.Second, nil))
	checks.Add("b.yaml", "").AddError(0, errors.New("unreadable"))

	for want, shard := range map[string]reports.Study{
		"downtimeSeconds is 46.3s": comparison, "46.3s down": drill, "--replay a-b.replay.json": exploration, "3 of 3 reproduced": checks,
		"no saved trace": checks, "1 could not be checked": checks,
	} {
		assert.ErrorContains(t, shard.Write(&strings.Builder{}, reports.Table, reports.View{}), "a shard is written as JSON")
		merged, err := reports.Merge([]string{"shard"}, func(string) ([]byte, error) { return []byte(render(t, shard, reports.JSON, reports.View{})), nil })
		require.NoError(t, err)
		assert.Contains(t, render(t, merged, reports.Table, reports.View{}), want)
	}
}

func TestAPreviewIsFilledByHand(t *testing.T) {
	calm := tracetest.Failover()
	calm.Workloads[0] = tracetest.Steady("web", 0, 2)
	preview := reports.NewPreview(reports.Change{Scenario: "failover"}, calm)
	preview.Add(reports.New(tracetest.Failover()), noObstacles{})
	assert.Contains(t, render(t, preview, reports.Table, reports.View{}), "web can go down")
}

// noObstacles stands for settings that rule nothing out.
type noObstacles struct{}

func (noObstacles) OnLoss(_, _ string) []string      { return nil }
func (noObstacles) OnTaint(_, _ string) []string     { return nil }
func (noObstacles) OnUnhealthy(_, _ string) []string { return nil }
func (noObstacles) OnBackup(_, _ string) []string    { return nil }
func (noObstacles) OnReturn(_, _ string) []string    { return nil }
func (noObstacles) Policy(string) string             { return "" }
