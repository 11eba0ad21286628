package trap

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// mostAlike is how many warnings of one code are spelled out.
const mostAlike = 5

// Warnings lists the traps.
func (s *Survey) Warnings() []trace.Warning {
	list := warnings{counts: map[warn.Code]int{}, last: map[warn.Code]int{}}
	s.warnOfFailover(&list)
	s.warnOfClaims(&list)
	s.warnOfPlacements(&list)
	s.warnOfAutoscalers(&list)
	for code, count := range list.counts {
		if count > mostAlike {
			list.all[list.last[code]].Message += fmt.Sprintf(" (and %d more like it)", count-mostAlike)
		}
	}
	return list.all
}

type warnings struct {
	all          []trace.Warning
	counts, last map[warn.Code]int
}

// add words only the warnings that are kept. The subject is nil for one about the whole installation.
func (w *warnings) add(code warn.Code, subject *api.Meta, text func() string) {
	if w.counts[code]++; w.counts[code] > mostAlike {
		return
	}
	message := text()
	if subject != nil {
		message = fmt.Sprintf("%s: %s: %s", subject.Position, subject.Ref, message)
	}
	w.last[code] = len(w.all)
	w.all = append(w.all, code.With(message))
}
