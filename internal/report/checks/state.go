// Package checks holds runs to their expectations, saved traces and recordings, and shows the verdicts of `sim check`.
package checks

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/model/trace"
)

// State is all that is kept of the runs. It is what a shard holds.
type State struct {
	Files []*File `json:"files"`
}

// File is the check of one scenario.
type File struct {
	Path string `json:"path"`
	// Command repeats one of its runs once --seed is added.
	Command      string             `json:"command"`
	Runs         int                `json:"runs"`
	Expectations tally.Expectations `json:"expectations"`
	Warnings     tally.Warnings     `json:"warnings"`
	Trace        *Trace             `json:"trace"`
	Recording    *Recording         `json:"recording"`
	Drawing      *Drawing           `json:"drawing,omitempty"`
	// Refusal is that of the lowest seed. It voids all the rest.
	Refusal *refusal `json:"refusal"`

	mutex sync.Mutex
}

type refusal struct {
	Seed    uint64 `json:"seed"`
	Message string `json:"message"`
}

// Trace is the verdict on a saved trace.
type Trace struct {
	Path       string      `json:"file"`
	Seed       uint64      `json:"seed"`
	Status     string      `json:"status"`
	Difference *Difference `json:"difference,omitempty"`
}

// The statuses of a saved trace.
const (
	Matches = "matches"
	Differs = "differs"
	Missing = "missing"
	Saved   = "saved"
)

// Recording is the verdict on a run of a real Karmada.
type Recording struct {
	Path string `json:"file"`
	Agreement
	// NotCompared says what the recording lacks.
	NotCompared []string `json:"notCompared,omitempty"`
	Fit         *Fit     `json:"fit,omitempty"`
}

// Headline says how much of the recording the model reproduces.
func (r *Recording) Headline() string {
	return fmt.Sprintf("The model reproduces %d of the %d recorded workloads and clusters.", r.Reproduced, r.Subjects)
}

// Add adds a scenario, by its path and the command that plays it.
func (s *State) Add(path, command string) *File {
	file := &File{Path: path, Command: command}
	s.Files = append(s.Files, file)
	return file
}

// AddAgreement records how well the scenario matches the recording at a path.
func (f *File) AddAgreement(path string, found Agreement) {
	found.DowntimeErrors = nil // no part of the verdict
	f.Recording = &Recording{Path: path, Agreement: found}
}

// CompareRecording holds the runs of a scenario against the recording that was read from a path.
func (f *File) CompareRecording(path string, recording *outcome.Run, play Player) error {
	found, drawing, err := Against(recording, play)
	if err != nil {
		return err
	}
	f.AddAgreement(path, found)
	f.Recording.NotCompared, f.Drawing = evidenceOf(recording).notCompared(), drawing
	return nil
}

// Add counts one run. It is safe for concurrent use.
func (f *File) Add(run *outcome.Run) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.Runs++
	f.Expectations.Add(run)
	f.Warnings.Add(run.Trace)
}

// Refuse records bad input that showed under a seed. It is safe for concurrent use.
func (f *File) Refuse(seed uint64, message string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.Refusal == nil || seed < f.Refusal.Seed {
		f.Refusal = &refusal{seed, message}
	}
}

// Merge takes the runs of another shard.
func (s *State) Merge(other *State) error {
	if len(other.Files) != len(s.Files) {
		return errors.New("it has other scenarios")
	}
	for i, more := range other.Files {
		f := s.Files[i]
		f.Runs += more.Runs
		f.Warnings.Merge(more.Warnings)
		if err := f.Expectations.Merge(more.Expectations); err != nil {
			return err
		}
		f.Trace = cmp.Or(more.Trace, f.Trace)
		f.Recording = cmp.Or(more.Recording, f.Recording)
		f.Drawing = cmp.Or(more.Drawing, f.Drawing)
		if more.Refusal != nil {
			f.Refuse(more.Refusal.Seed, more.Refusal.Message)
		}
	}
	return nil
}

// Err joins the bad input of all scenarios.
func (s *State) Err() error {
	var faults []error
	for _, f := range s.Files {
		if f.Refusal == nil {
			continue
		}
		faults = append(faults, errors.New(s.about(f.Path, f.Refusal.Message)))
	}
	return errors.Join(faults...)
}

// Warnings lists those of all scenarios, each with the name of its file if there are several.
func (s *State) Warnings() []trace.Warning {
	var all []trace.Warning
	for _, f := range s.Summarise().Scenarios {
		for _, warning := range f.Warnings {
			warning.Message = s.about(f.Path, warning.Message)
			all = append(all, warning)
		}
	}
	return all
}

// about says which of several scenarios a message is of, since the file that it starts with may be a manifest that they share.
func (s *State) about(path, message string) string {
	if len(s.Files) == 1 {
		return message
	}
	return message + " (in the scenario " + path + ")"
}
