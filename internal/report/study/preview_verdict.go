package study

import (
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
)

// hazards are what a reviewer must not miss, the gravest first.
var hazards = []struct {
	text string
	of   func(*Effect) bool
}{
	{"can lose every pod", func(e *Effect) bool { return e.does(Delete) && !e.Plain }},
	{"can go down", func(e *Effect) bool { return e.Downtime != nil }},
	{"can end short of pods", func(e *Effect) bool { return e.endsShort() && !e.does(Delete) }},
	{"can dip", func(e *Effect) bool { return e.Dip != nil && e.Downtime == nil }},
	{"can surge", func(e *Effect) bool { return e.Surge != nil }},
	{"can be held back", func(e *Effect) bool { return e.held() && !e.endsShort() && !e.does(Delete) }},
}

// Verdict says what the change does, and what it risks. It has the tone Good only if there is nothing to look out for.
func (s *PreviewSummary) Verdict() (verdict document.Paragraph) {
	if broken := len(s.Broken()); broken > 0 {
		verdict = document.Text(document.Bad, "This change breaks "+words.Count(broken, "expectation")+".")
	}
	var deeds, risks []string
	for _, action := range actions {
		if who := s.those("object", func(e *Effect) bool { return e.does(action) }); who != "" {
			deeds = append(deeds, action+" "+who)
		}
	}
	for _, hazard := range hazards {
		if who := s.those("workload", hazard.of); who != "" {
			risks = append(risks, who+" "+hazard.text)
		}
	}
	deed := document.Span{Text: "This change will " + words.List(deeds, len(deeds)) + ".", Tone: document.Strong}
	calm := document.Good
	if len(verdict) > 0 || len(s.Pruned) > 0 || slices.ContainsFunc(s.Effects, func(e *Effect) bool { return e.does(Delete) || e.held() || e.Excess != nil }) {
		calm = document.Normal
	}
	switch {
	case len(s.Effects) == 0 && len(s.Pruned) > 0:
		return append(verdict, document.Span{Text: "This change prunes " + words.List(s.Pruned, mostNamed) + " on the control plane.", Tone: document.Caution},
			document.Span{Text: "It creates, moves, restarts and deletes nothing in any cluster.", Tone: calm})
	case len(s.Effects) == 0:
		return append(verdict, document.Span{Text: "This change creates, moves, restarts and deletes nothing in any cluster.", Tone: calm})
	case deeds == nil:
		deed.Text = "This change leaves every replica where it is."
	case slices.ContainsFunc(s.Effects, func(e *Effect) bool { return e.does(Delete) }):
		deed.Tone = document.Bad
	}
	if risks == nil {
		return append(verdict, deed, document.Span{Text: "No dip or surge in " + words.Count(s.Runs, "run") + ".", Tone: calm})
	}
	return append(verdict, deed, document.Span{Text: "Look out: " + words.List(risks, len(risks)) + ".", Tone: document.Bad})
}

// those names the one effect that passes a test, or counts them; empty for none.
func (s *PreviewSummary) those(noun string, test func(*Effect) bool) string {
	count, name := 0, ""
	for _, effect := range s.Effects {
		if test(effect) {
			count, name = count+1, effect.Name
		}
	}
	if count > 1 {
		return words.Count(count, noun)
	}
	return name
}

func (e *Effect) does(action string) bool {
	return slices.ContainsFunc(e.Endings, func(ending Ending) bool { return slices.Contains(ending.Actions, action) })
}

func (e *Effect) endsShort() bool {
	return slices.ContainsFunc(e.Endings, func(ending Ending) bool { return ending.Short })
}

func (e *Effect) held() bool {
	return slices.ContainsFunc(e.Endings, func(ending Ending) bool { return ending.Why != nil })
}

// harmful reports whether the change itself can cost a workload serving pods.
func (e *Effect) harmful() bool {
	return !e.Anyway && (e.does(Delete) && !e.Plain || e.endsShort() || e.Dip != nil)
}

// gravity is lowest for what comes first: the hazards in their order, then other deletions, then whatever has pods.
func (e *Effect) gravity() int {
	var signs []bool
	for _, hazard := range hazards {
		signs = append(signs, hazard.of(e))
	}
	return slices.Index(append(signs, e.does(Delete), !e.Plain, true), true)
}
