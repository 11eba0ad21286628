package load

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
)

// describedAction is one action of a timeline entry, which may have several.
type describedAction struct {
	action api.Action
	text   string
}

func oneAction(action api.Action, text string) []describedAction {
	return []describedAction{{action, text}}
}

// plannedStep is what is known before a run about when one of the world's steps is played.
type plannedStep struct {
	step  int
	entry g.Value
	// earliest is the time of the first play. It is only a lower bound if the step waits for a state.
	earliest time.Duration
	waits    bool
}

func (c *compiler) timeline() []plannedStep {
	var plan []plannedStep
	var previous plannedStep
	var waited time.Duration
	plays := 0
	repeated := 0
	for _, written := range c.entries {
		entry, at := written.Value, written.at
		// What follows a step at time zero is at time zero itself, so that its load holds during the settling.
		follows := !at.Present() && (previous.earliest > 0 || previous.waits)
		step := api.Step{At: at.DurationOr(0), Follows: follows, After: entry.Get("after").DurationOr(0), Turn: written.turn, Position: entry.Position()}
		if entry.Get("when").Valid() {
			step.When = c.stateTests(entry.Get("when"))
		}
		planned := plannedStep{entry: entry, earliest: step.At + step.After, waits: len(step.When) > 0}
		if step.Follows {
			planned.earliest = min(previous.earliest+step.After, 2*maxTimeline)
			planned.waits = planned.waits || previous.waits
		}
		if planned.waits {
			waited += step.After
		}
		if c.world.Duration == 0 && max(planned.earliest, waited) > maxTimeline {
			c.refuse(entry, "with this step the timeline is past the limit of "+g.FormatDuration(maxTimeline), "shorten after, or give the scenario a duration")
			break
		}
		previous = planned
		c.repeat(&step, planned)
		before := c.named
		actions := c.actions(entry)
		if repeated += (c.named - before) * step.Times; repeated > maxRepeatedNames {
			c.refuse(entry, fmt.Sprintf("with its repeats the timeline acts on more than the limit of %d objects and clusters", maxRepeatedNames), "narrow the globs, or repeat less often")
			break
		}
		plays += max(1, step.Times) * len(actions)
		if plays > maxPlays {
			c.refuse(entry, fmt.Sprintf("with its repeats the timeline is past the limit of %d steps", maxPlays), "repeat less often")
			break
		}
		if c.named > maxNamed {
			c.refuse(entry, fmt.Sprintf("together the steps name more than the limit of %d objects and clusters", maxNamed), "narrow the globs, or repeat a step with every")
			break
		}
		for _, described := range actions {
			step.Action, step.Text = described.action, described.text
			planned.step = len(c.world.Steps)
			plan = append(plan, planned)
			c.world.Steps = append(c.world.Steps, step)
			if step.Follows || step.When != nil {
				// The rest go with the first, since that may end the state they would wait for.
				step = api.Step{Follows: true, Every: step.Every, Times: step.Times, Position: step.Position}
			}
			step.Turn = ""
		}
	}
	return plan
}

func (c *compiler) repeat(step *api.Step, planned plannedStep) {
	every, times := planned.entry.Get("every"), planned.entry.Get("times")
	step.Every, step.Times = every.DurationOr(0), int(times.IntOr(0))
	switch {
	case !every.Valid() || !times.Valid():
	case !every.Present():
		if step.Times > 1 {
			c.refuse(times, "the step is to repeat, but not at any interval", "add every")
		}
	case step.Every == 0:
		c.refuse(every, "every is 0", "give the interval between the repeats")
	case times.Present():
		if time.Duration(step.Times-1) > g.MaxDuration/step.Every {
			c.refuse(times, "the repeats go on past the limit of "+g.FormatDuration(g.MaxDuration), "lower times or every")
		}
	case !c.root.Get("duration").Present():
		c.refuse(every, "the step would repeat for ever", "add times, or give the scenario a duration")
	default:
		step.Times = int(min(max(0, c.world.Duration-planned.earliest)/step.Every, maxPlays)) + 1
	}
}

func (c *compiler) actions(entry g.Value) []describedAction {
	var stated []string
	var actions []describedAction
	for _, kind := range stepKinds {
		if v := entry.Get(kind.key); v.Present() {
			stated = append(stated, kind.key)
			if v.Valid() {
				actions = kind.compile(c, v)
			}
		}
	}
	if len(stated) > 1 {
		c.refuse(entry, "the step has "+words.List(stated, namesSpelledOut), "make a step of each")
	} else if len(stated) == 0 && entry.Valid() {
		all := mapped(stepKinds, func(kind stepKind) string { return kind.key })
		c.refuse(entry, "the step does nothing", "add a key with a value, such as "+words.Either(all, namesSpelledOut))
	}
	return actions
}
