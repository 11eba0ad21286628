package source

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type named struct {
	Name string `json:"name"`
}

type sample struct {
	named
	Count  *int8             `json:"count,omitempty"`
	On     bool              `json:"on"`
	Share  int               `json:"share"`
	Since  time.Time         `json:"since"`
	Parts  []named           `json:"parts"`
	Labels map[string]string `json:"labels"`
	Hidden int               `json:"-"`
}

func decodeSample(t *testing.T, d *Decoder, text string) sample {
	t.Helper()
	node, err := Parse("in.yaml", []byte(text))
	require.NoError(t, err)
	result := sample{Share: 5}
	d.File = "in.yaml"
	ok := d.DecodeAs("spec", node, &result)
	assert.Equal(t, len(d.Problems) == 0, ok)
	return result
}

func TestDecodeFillsFieldsByTheirTags(t *testing.T) {
	var d Decoder
	got := decodeSample(t, &d, "{name: 1.10, count: 3, on: yes, share: null, since: 2026-01-02T03:04:05+01:00, parts: [], labels: {a: b}}")
	require.Empty(t, d.Problems)
	assert.Equal(t, sample{
		named: named{"1.10"}, Count: new(int8(3)), On: true, Share: 5,
		Since: time.Date(2026, 1, 2, 2, 4, 5, 0, time.UTC), Labels: map[string]string{"a": "b"},
	}, got)
}

func TestDecodeReportsEveryProblem(t *testing.T) {
	d := Decoder{StrictText: true}
	decodeSample(t, &d, "name: 1.10\ncount: 300\non: 'true'\nshare: .nan\n\nparts:\n- nmae: x\nlabels: [a]\nHidden: 1\nsince: ${NOW}") //nolint:misspell // the slip is the input
	assert.Equal(t, []string{
		"in.yaml:1: spec.name: expected text, but YAML reads 1.10 as a number or boolean; put it in quotes",
		"in.yaml:2: spec.count: 300 is out of range; use a value that fits int8",
		`in.yaml:3: spec.on: expected true or false, found the text "true"; write one of the two, without quotes`,
		`in.yaml:4: spec.share: expected a whole number, found ".nan"; write a number, without quotes or a unit`,
		`in.yaml:7: spec.parts[0]: unknown field "nmae"; did you mean "name"?`, //nolint:misspell // the slip is the input
		"in.yaml:8: spec.labels: expected a mapping, found a list; write it as key: value pairs, and check the indentation",
		`in.yaml:9: spec: unknown field "Hidden"; use one of count, labels, name, on, parts, share, since`,
		`in.yaml:10: spec.since: expected a time, found the text "${NOW}"; ` + RenderFirst,
	}, strings.Split(d.Problems.Error(), "\n"))
}

func TestDecodeStopsCollectingAtTheLimit(t *testing.T) {
	var d Decoder
	decodeSample(t, &d, "parts: ["+strings.Repeat("{x: 1},", 2*MaxProblems)+"]")
	assert.Len(t, d.Problems, MaxProblems)
	assert.True(t, strings.HasSuffix(d.Problems.Error(), "\nand 400 more problems"))
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90": 90 * time.Second, "0.25": 250 * time.Millisecond, "1m30s": 90 * time.Second, "2d": 48 * time.Hour, "0.5d1h": 13 * time.Hour, "0": 0,
	} {
		got, ok := ParseDuration(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "-1", "-1s", "1d-1h", "soon", "1e300", "40000d", "5 m", "NaN"} {
		_, ok := ParseDuration(text)
		assert.False(t, ok, text)
	}
}

func TestNearest(t *testing.T) {
	valid := []string{"replicas", "clusterNames", "at"}
	for name, want := range map[string]string{"replica": "replicas", "CLUSTERNAMES": "clusterNames", "volumes": "", "xy": "", "": ""} {
		assert.Equal(t, want, Nearest(name, valid), name)
	}
}
