package explore

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/model/trace"
)

const formatVersion = 1

// Replay is the file that repeats one failure.
type Replay struct {
	FormatVersion int    `json:"formatVersion"`
	Scenario      string `json:"scenario"`
	// Digest is that of the scenario once Set has been made.
	Digest string         `json:"digest"`
	Set    []load.Setting `json:"set,omitempty"`
	Seed   uint64         `json:"seed"`
	Breaks string         `json:"breaks"`
	Saved  []savedDelay   `json:"delays"`
}

type savedDelay struct {
	trace.Site
	Delay string `json:"delay"`
}

// Encode returns the file for a failure.
func (r Replay) Encode(failure *Failure) []byte {
	r.FormatVersion, r.Seed, r.Breaks, r.Saved = formatVersion, failure.Seed, failure.broken, []savedDelay{}
	for _, delay := range failure.Delays {
		r.Saved = append(r.Saved, savedDelay{delay.Site, delay.Length.String()})
	}
	var text bytes.Buffer
	encoder := document.NewJSON(&text)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(r) // it holds only strings and integers
	return text.Bytes()
}

// ReadReplay opens a replay file. The name is for messages.
func ReadReplay(name string, data []byte) (*Replay, []Delay, error) {
	const cure = "give a file that `sim explore` saved"
	var r Replay
	err := json.Unmarshal(data, &r)
	switch syntax, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case isSyntax:
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, nil, fmt.Errorf("%s:%d: not a replay, or a damaged one: %w; %s", name, line, err, cure)
	case r.FormatVersion > formatVersion:
		return nil, nil, fmt.Errorf("%s: formatVersion %d is newer than this sim reads (%d); upgrade sim", name, r.FormatVersion, formatVersion)
	case err != nil || r.FormatVersion < 1 || r.Digest == "" || r.Saved == nil:
		return nil, nil, fmt.Errorf("%s: not a replay, or a damaged one; %s", name, cure)
	}
	var delays []Delay
	for _, saved := range r.Saved {
		length, err := grammar.ParseDuration(saved.Delay)
		if err != nil || !load.IsDelay(length) {
			return nil, nil, fmt.Errorf("%s: the delay %.40q cannot be; %s", name, saved.Delay, load.DelayCure)
		}
		delays = append(delays, Delay{saved.Site, length})
	}
	return &r, delays, nil
}

// AllHappened reports whether a run with events met each of some delays.
func AllHappened(run *trace.Trace, delays []Delay) bool {
	met := 0
	for i := range run.Events {
		if run.Events[i].Reason == trace.Delayed {
			met++
		}
	}
	return met >= len(delays)
}
