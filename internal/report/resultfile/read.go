package resultfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/model/trace"
)

// The file's shape. Figures and utilisation are left out, because they are worked out afresh.
type (
	file struct {
		Scenario        string                `json:"scenario"`
		Description     string                `json:"description"`
		Karmada         string                `json:"karmada"`
		Proposals       []string              `json:"proposals"`
		Extensions      []string              `json:"extensions"`
		Seed            *uint64               `json:"seed"`
		Settled         bool                  `json:"settled"`
		DurationSeconds *seconds              `json:"durationSeconds"`
		Expectations    []outcome.Expectation `json:"expectations"`
		Warnings        []trace.Warning       `json:"warnings"`
		Steps           []step                `json:"steps"`
		Workloads       []workload            `json:"workloads"`
		Clusters        []cluster             `json:"clusters"`
		Groups          []group               `json:"groups"`
		Events          []event               `json:"events"`
		Holds           []hold                `json:"holds"`
	}
	counts  map[string]int32
	amounts map[string]thousandths

	point[V bool | int32 | count | string | []string | counts | countsOrTotal | amounts] struct {
		T     seconds       `json:"t"`
		Value V             `json:"value"`
		Cause trace.EventID `json:"cause"`
	}
	workload struct {
		Workload   string            `json:"workload"`
		Plain      bool              `json:"plain"`
		Labels     map[string]string `json:"labels"`
		Services   []string          `json:"services"`
		Replicas   []point[int32]    `json:"replicas"`
		Scheduled  []point[counts]   `json:"scheduled"`
		Deployed   []point[counts]   `json:"deployed"`
		Serving    []point[counts]   `json:"serving"`
		Pending    []point[counts]   `json:"pending"`
		Finished   []point[counts]   `json:"finished"`
		Evicting   []point[[]string] `json:"evicting"`
		Demand     []point[amounts]  `json:"demand"`
		PodRequest []point[amounts]  `json:"podRequest"`
		PodTarget  []point[amounts]  `json:"podTarget"`

		ServingNewest []point[counts] `json:"servingNewest"`
		ReportedReady []point[int32]  `json:"reportedReady"`
		Traffic       *traffic        `json:"traffic"`
	}
	cluster struct {
		Cluster string            `json:"cluster"`
		State   []point[string]   `json:"state"`
		Ready   []point[bool]     `json:"ready"`
		Taints  []point[[]string] `json:"taints"`
	}
	step struct {
		T     seconds       `json:"t"`
		Step  string        `json:"step"`
		Turn  string        `json:"turn"`
		Event trace.EventID `json:"event"`
	}
	group struct {
		Group     string   `json:"group"`
		Workloads []string `json:"workloads"`
	}
	event struct {
		ID        int             `json:"id"`
		T         seconds         `json:"t"`
		Began     *seconds        `json:"began"`
		Cause     trace.EventID   `json:"cause"`
		Component string          `json:"component"`
		Reason    trace.Reason    `json:"reason"`
		Workload  string          `json:"workload"`
		Cluster   string          `json:"cluster"`
		From      int32           `json:"from"`
		To        int32           `json:"to"`
		Detail    string          `json:"detail"`
		Fact      string          `json:"fact"`
		About     *trace.Subject  `json:"about"`
		Decision  *trace.Decision `json:"decision"`
	}
)

const cure = "give the output of `sim run -o json`, or a recording in that form"

// parse reads either shape of a result.
func parse[F file | evidence](name string, data []byte, into *F) error {
	data = input.Text(data)
	// The version is read alone, as a newer format may fail to parse in any other respect.
	var header struct {
		FormatVersion *int `json:"formatVersion"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return describe(name, data, err)
	}
	switch version := header.FormatVersion; {
	case version != nil && *version > FormatVersion:
		return fmt.Errorf("%s: formatVersion %d is newer than this sim reads (%d); upgrade sim", name, *version, FormatVersion)
	case version != nil && *version < 1:
		return fmt.Errorf("%s: formatVersion %d does not exist; %s", name, *version, cure)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return describe(name, data, err)
	}
	return nil
}

// Read parses a saved result or a recording. The name is for messages.
func Read(name string, data []byte) (*outcome.Run, error) {
	var saved file
	if err := parse(name, data, &saved); err != nil {
		return nil, err
	}
	if saved.DurationSeconds == nil || saved.Workloads == nil {
		return nil, fmt.Errorf("%s: not the result of a run, as it lacks durationSeconds or workloads; %s", name, cure)
	}
	run, err := rebuild(&saved)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", name, err, cure)
	}
	read := outcome.Measure(run)
	read.Expectations, read.Recorded = saved.Expectations, saved.Seed == nil
	if read.Recorded && len(saved.Workloads) > 0 {
		partial, err := ReadEvidence(name, data, time.Time{})
		if err != nil {
			return nil, err
		}
		read.Evidence = partial.Evidence
	}
	return read, nil
}

// describe words an error of encoding/json for someone who does not know our Go types.
func describe(name string, data []byte, err error) error {
	line := func(offset int64) int {
		return 1 + bytes.Count(data[:min(max(offset-1, 0), int64(len(data)))], []byte("\n"))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not JSON: %w; %s", name, line(syntax.Offset), err, cure)
	}
	if bad, ok := errors.AsType[badValue](err); ok {
		// The library hands an Unmarshaler a part of the data, and does not say which.
		return fmt.Errorf("%s:%d: %w", name, line(int64(cap(data)-cap(bad.text)+1)), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := "field " + wrong.Field
		if wrong.Field == "" {
			field = "a result"
		}
		return fmt.Errorf("%s:%d: %s cannot be a JSON %s; %s", name, line(wrong.Offset), field, wrong.Value, cure)
	}
	return fmt.Errorf("%s: %w; %s", name, err, cure)
}

// badValue is the error of the types here that read themselves.
type badValue struct {
	text  []byte
	fault string
}

func (b badValue) Error() string { return fmt.Sprintf("%.40s %s", b.text, b.fault) }

// parseFixed reads a JSON number times a scale. The whole part and the fraction are taken
// apart because one float has too few digits for the nanoseconds of a year.
func parseFixed(data []byte, scale float64) (int64, error) {
	number := string(data)
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || math.Abs(value)*scale > 9e18 {
		return 0, badValue{data, "is not a number in range; write a plain number"}
	}
	whole, fraction, _ := strings.Cut(number, ".")
	units, wholeErr := strconv.ParseInt(whole, 10, 64)
	part, _ := strconv.ParseFloat("0."+fraction+"0", 64)
	if wholeErr != nil || strings.ContainsAny(fraction, "eE") {
		return int64(math.Round(value * scale)), nil
	}
	return units*int64(scale) + int64(math.Round(math.Copysign(part, value)*scale)), nil
}

// seconds is a time as JSON has it.
type seconds time.Duration

func (s *seconds) UnmarshalJSON(data []byte) error {
	n, err := parseFixed(data, 1e9)
	*s = seconds(n)
	return err
}

// thousandths is an amount that JSON has in whole units.
type thousandths int64

func (t *thousandths) UnmarshalJSON(data []byte) error {
	n, err := parseFixed(data, 1e3)
	*t = thousandths(n)
	return err
}
