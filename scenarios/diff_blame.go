package scenarios

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/series"
)

// mostCausePlays bounds the search for the causes of one loss's risks.
const mostCausePlays = 32

// causeSearch names the change behind each risk by halving: it plays the later fleet with half of the changes undone.
type causeSearch struct {
	// play returns a test of whether a risk is gone.
	play  func(undone []change) (gone func(*study.Risk) bool, err error)
	plays int
}

// blame takes risks that undoing all of the changes would take away.
func (s *causeSearch) blame(risks []*study.Risk, changes []change) {
	const mostNamed = 3
	if len(risks) == 0 || len(changes) == 0 {
		return
	}
	if len(changes) > 1 && s.plays > 0 {
		halves := [2][]change{changes[:len(changes)/2], changes[len(changes)/2:]}
		var gone [2]func(*study.Risk) bool
		for i, half := range halves {
			s.plays--
			var err error
			if gone[i], err = s.play(half); err != nil {
				return
			}
		}
		var cured [2][]*study.Risk
		risks = slices.DeleteFunc(slices.Clone(risks), func(risk *study.Risk) bool {
			// If either half takes it away, each is needed for it, or luck has a hand in it. If neither does, each is enough.
			first, second := gone[0](risk), gone[1](risk)
			if first != second {
				half := int(series.OneIf(second))
				cured[half] = append(cured[half], risk)
			}
			return first != second
		})
		s.blame(cured[0], halves[0])
		s.blame(cured[1], halves[1])
	}
	if len(changes) > mostNamed {
		return
	}
	texts := make([]string, len(changes))
	for i := range changes {
		texts[i] = changes[i].text
	}
	cause := texts[0]
	if len(texts) > 1 {
		cause = "one or more of: " + strings.Join(texts, "; ")
	}
	for _, risk := range risks {
		risk.Cause = cause
	}
}
