package svg

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/tracetest"
)

func TestScaleHasRoundTicks(t *testing.T) {
	for want, s := range map[string]scale{
		"[0s 30s 1m 1m30s 2m]":        newScale(figure.Seconds, 5, 119, 0),
		"[5.1s 5.12s 5.14s 5.16s]":    newScale(figure.Seconds, 5.101, 5.158, 0),
		"[−1 0 1 2]":                  newScale(figure.Replicas, -0.3, 1.9, 0),
		"[3 4]":                       newScale(figure.Replicas, 3, 3, 1),
		"[99.97% 99.98% 99.99% 100%]": newScale(figure.Share, 0.99971, 1, 0),
	} {
		var labels []string
		for _, tick := range s.ticks {
			labels = append(labels, s.label(tick))
		}
		assert.Equal(t, want, fmt.Sprint(labels))
	}
}

func TestLongTextIsCutToItsRoom(t *testing.T) {
	assert.Equal(t, "member1", fit("member1", 60))
	for _, text := range []string{strings.Repeat("i", 99), strings.Repeat("W", 99), strings.Repeat("語", 99), strings.Repeat("\x1b", 99)} {
		cut := fit(text, 100)
		assert.True(t, strings.HasSuffix(cut, "…"), cut)
		assert.InDelta(t, 100-fontSize/2, textWidth(cut), fontSize/2, cut)
	}
}

func TestLongNamesKeepTheirEnds(t *testing.T) {
	assert.Equal(t, "web", fitName("web", 60))
	cut := fitName("payments-platform-settlement-worker-17", 150)
	assert.Regexp(t, `^pay.*….*worker-17$`, cut)
	assert.LessOrEqual(t, textWidth(cut), 150.0)
}

// The same name goes into text, tooltips and attributes.
const hostileName = `</text><a b="&'>`

// texts parses a picture, and returns what its text elements say.
func texts(t *testing.T, picture string) []string {
	t.Helper()
	require.NotRegexp(t, `NaN|Inf\b|="-[\d.]+%?" height|height="-`, picture)
	var root struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(picture), &root))
	return root.Texts
}

func TestAnyRunAndComparisonGiveWellFormedPictures(t *testing.T) {
	for seed := range uint64(100) {
		baseline, other := outcome.Measure(tracetest.Random(seed)), outcome.Measure(tracetest.Random(seed+1))
		baseline.Scenario = hostileName
		var picture strings.Builder
		require.NoError(t, WriteRun(&picture, baseline))
		require.Contains(t, strings.Join(texts(t, picture.String()), " "), hostileName)

		state := study.NewComparison("random", seed, []study.Variant{{Name: "a"}, {Name: hostileName}})
		for _, run := range []*outcome.Run{other, outcome.Measure(tracetest.Failover())} {
			state.Add(0, baseline, &baseline.Figures.Totals)
			state.Add(1, run, &baseline.Figures.Totals)
		}
		picture.Reset()
		require.NoError(t, WriteComparison(&picture, state.Summarise()))
		require.Contains(t, texts(t, picture.String()), hostileName)
	}
}

func TestAnOutageIsDrawnWhereItHappened(t *testing.T) {
	var picture strings.Builder
	require.NoError(t, WriteRun(&picture, outcome.Measure(tracetest.Failover())))
	// Two minutes take 668 pixels from 132 on, and the outage lasts from 20 s to 66.3 s.
	assert.Regexp(t, `<rect class="wash" x="243.33" y="[\d.]+" width="257.74" height="130">`, picture.String())
	assert.Subset(t, texts(t, picture.String()), []string{"fail member1", "failed 1m40s", "not Ready 58.9s", "down 46.3s", "member2"})
}
