package study

import (
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Document lays out the outcome. ReplayCommand repeats the failure, and may be empty.
func (s *Exploration) Document(replayCommand string) *document.Document {
	d := &document.Document{}
	if s.Failure == nil {
		s.addCoverage(d)
		return d
	}
	f := s.Failure
	if len(f.Delays) == 0 {
		d.Add(document.Heading{Level: 1, Text: fmt.Sprintf("%s: broken with no delay at all, under seed %d", s.Scenario, f.Seed)})
	} else {
		d.Add(document.Heading{Level: 1, Text: fmt.Sprintf("%s: broken by %s, under seed %d", s.Scenario, words.Count(len(f.Delays), "delay"), f.Seed)})
	}
	for _, verdict := range f.Broken {
		d.Add(document.Text(document.Bad, fmt.Sprintf("Expected %s; actual %s.", verdict.Expect, verdict.Actual)))
	}
	var story document.List
	for _, line := range f.Story {
		item := document.Item{Label: words.Clock(series.Duration(line.At), 3), Text: line.Text}
		if line.Reason == trace.Delayed || line.Reason == trace.StaleRead {
			item.Tone = document.Caution
		}
		story = append(story, item)
	}
	d.Add(story)
	if len(f.Delays) > 0 {
		d.Add(document.Note(fmt.Sprintf("Found at try %d of %d, and shrunk: it does not break with any delay left out or 1ms shorter.", f.Try, s.Tries)))
	}
	if replayCommand != "" {
		d.Add(document.Text(document.Normal, "To repeat it:"), document.Command(replayCommand))
	}
	return d
}

func (s *Exploration) addCoverage(d *document.Document) {
	tries := fmt.Sprintf("%d tries", s.Tries)
	if s.Tries == 1 {
		tries = "1 try"
	}
	d.Add(document.Heading{Level: 1, Text: fmt.Sprintf("%s: nothing broke in %s", s.Scenario, tries)})
	alone := fmt.Sprintf("%d of the %d", s.PointsAlone, s.Points)
	if s.PointsAlone == s.Points {
		alone = fmt.Sprintf("all %d", s.Points)
	}
	longest := words.Exact(series.Duration(s.MaxDelaySeconds))
	covered := document.List{
		{Label: "tested", Text: strings.Join(s.Tested, "; ")},
		{Label: "seeds", Text: fmt.Sprintf("%d, from %d", s.Seeds, s.FirstSeed)},
		{Label: "alone", Text: fmt.Sprintf("%s occasions for a delay (%s), each held up for %s", alone, strings.Join(s.Sorts, ", "), longest)},
	}
	if rest := s.Tries - s.PointsAlone; rest > 0 {
		covered = append(covered, document.Item{Label: "at random", Text: fmt.Sprintf("%d more, each with up to %s of up to %s", rest, words.Count(s.Delays, "delay"), longest)})
	}
	d.Add(covered, document.Note("This is no proof: an ordering that was not tried may still break. Search further with --tries, --seeds, --delays and --max-delay."))
}
