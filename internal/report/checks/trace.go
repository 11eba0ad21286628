package checks

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/model/trace"
)

// CompareTrace holds a run against the trace saved at a path. With save, it replaces one that is
// missing, damaged or different. A file that cannot be used is recorded; only save's error is returned.
func (f *File) CompareTrace(run *trace.Trace, path string, tolerance time.Duration, save func(path string, content []byte) error) error {
	text := traceText(run)
	verdict := &Trace{Path: path, Seed: run.Seed, Status: Missing}
	old, err := fs.ReadFile(input.Host, path)
	if err == nil {
		verdict.Status = Matches
		if verdict.Difference, err = differenceOf(path, old, text, tolerance); verdict.Difference != nil {
			verdict.Status = Differs
		}
		if err != nil && save != nil && !errors.Is(err, errNewerTrace) {
			verdict.Status, err = Differs, nil
		}
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else {
		err = fmt.Errorf("%s: cannot read the saved trace: %w; make it a readable file", path, errors.Unwrap(err))
	}
	if err != nil {
		f.Refuse(run.Seed, err.Error())
		return nil
	}
	// A trace that still matches is left alone, so that a diff shows only what matters.
	if save != nil && verdict.Status != Matches {
		if err := save(path, text); err != nil {
			return err
		}
		verdict.Status = Saved
	}
	f.Trace = verdict
	return nil
}

func differenceOf(path string, old, text []byte, tolerance time.Duration) (*Difference, error) {
	saved, err := readSavedTrace(path, old)
	if err != nil {
		return nil, err
	}
	now, err := readSavedTrace("this run", text)
	if err != nil {
		return nil, err
	}
	return compareTraces(saved, now, tolerance), nil
}
