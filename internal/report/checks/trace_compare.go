package checks

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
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
		verdict.Status = Differs
		verdict.Difference, err = differenceOf(path, old, text, tolerance)
	}
	switch {
	case err == nil && verdict.Difference == nil:
		verdict.Status = Matches
	case err == nil, errors.Is(err, fs.ErrNotExist):
	case verdict.Status == Missing:
		f.Refuse(run.Seed, fmt.Sprintf("%s: cannot read the saved trace: %v; make it a readable file", path, errors.Unwrap(err)))
		return nil
	case save == nil || errors.Is(err, errNewerTrace):
		f.Refuse(run.Seed, err.Error())
		return nil
	}
	// A trace that still matches is left alone, so that a diff shows only what matters.
	if save != nil && verdict.Status != Matches {
		input.Release(path)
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

// together is how close outcomes of different tracks must be for their order to be a matter of latency.
const together = time.Second

// Difference is the first point at which a run departs from its saved trace.
type Difference struct {
	Seconds float64 `json:"t"`
	// Line is the line of the saved trace at or before which it happens.
	Line int    `json:"line"`
	What string `json:"what"`
	// Saved and Now are the lines around it in the two traces. That of the difference starts with ">".
	Saved []string `json:"saved"`
	Now   []string `json:"now"`
}

// compareTraces returns nil if each track has the same values in the same order, each within the tolerance
// of its saved time, and no outcome has overtaken one that was clearly before it.
func compareTraces(saved, now *savedTrace, tolerance time.Duration) *Difference {
	c := traceComparison{saved: saved, now: now}
	c.pair(tolerance)
	if c.first == nil {
		c.checkOrder()
	}
	return c.first
}

type traceComparison struct {
	saved, now *savedTrace
	// partners follows the saved outcomes.
	partners []*savedLine
	first    *Difference
}

func (c *traceComparison) pair(tolerance time.Duration) {
	waiting := map[string][]*savedLine{}
	for i := range c.now.outcomes {
		is := &c.now.outcomes[i]
		waiting[is.track] = append(waiting[is.track], is)
	}
	for i := range c.saved.outcomes {
		was := &c.saved.outcomes[i]
		if len(waiting[was.track]) == 0 {
			c.note(was, nil, "%s at %v no longer happens", was, was.at)
			continue
		}
		is := waiting[was.track][0]
		waiting[was.track] = waiting[was.track][1:]
		c.partners = append(c.partners, is)
		switch shift := (is.at - was.at).Abs(); {
		case is.value != was.value:
			c.note(was, is, "%s was next %s, at %v, and is now next %s, at %v", was.track, was.value, was.at, is.value, is.at)
		case shift > tolerance:
			c.note(was, is, "%s has moved from %v to %v, more than the tolerance of %v", was, was.at, is.at, tolerance)
		}
	}
	for i := range c.now.outcomes {
		if is := &c.now.outcomes[i]; len(waiting[is.track]) > 0 && waiting[is.track][0] == is {
			c.note(nil, is, "%s at %v is new", is, is.at)
		}
	}
}

func (c *traceComparison) checkOrder() {
	var latest *savedLine
	earlier := 0
	for i := range c.saved.outcomes {
		was, is := &c.saved.outcomes[i], c.partners[i]
		for ; c.saved.outcomes[earlier].at+together <= was.at; earlier++ {
			if latest == nil || c.partners[earlier].at > latest.at {
				latest = c.partners[earlier]
			}
		}
		if latest != nil && is.at < latest.at {
			c.note(was, is, "%s came after %s, and now comes before it", was, latest)
			return
		}
	}
}

// note keeps the earliest difference. One of the two outcomes may be nil.
func (c *traceComparison) note(was, is *savedLine, format string, args ...any) {
	earliest := was
	if was == nil || is != nil && is.at < was.at {
		earliest = is
	}
	seconds := float64(earliest.at.Milliseconds()) / 1000
	if c.first != nil && c.first.Seconds <= seconds {
		return
	}
	c.first = &Difference{
		Seconds: seconds, Line: c.saved.lineOf(was, earliest.at), What: fmt.Sprintf(format, args...),
		Saved: c.saved.around(was, earliest.at), Now: c.now.around(is, earliest.at),
	}
}

// lineOf finds an outcome or, for nil, the first line from a time on.
func (t *savedTrace) lineOf(marked *savedLine, at time.Duration) int {
	if marked != nil {
		return marked.number
	}
	if i := slices.IndexFunc(t.outcomes, func(o savedLine) bool { return o.at >= at }); i >= 0 {
		return t.outcomes[i].number
	}
	return t.end
}

func (t *savedTrace) around(marked *savedLine, at time.Duration) []string {
	const before, after = 3, 2
	centre := t.lineOf(marked, at)
	var shown []string
	for number := max(centre-before, min(centre, t.lineOf(nil, 0))); number <= min(centre+after, t.end); number++ {
		switch text := t.text[number-1]; {
		case text == "":
		case marked != nil && number == centre:
			shown = append(shown, "> "+text)
		default:
			shown = append(shown, "  "+text)
		}
	}
	return shown
}
