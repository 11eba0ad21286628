package member

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// refusals is what a copy's controller remembers while the API server refuses its pods.
type refusals struct {
	// sets has a back-off for each revision and part, as each has a ReplicaSet of its own.
	sets  []backOff
	timer sim.Timer
	told  refusalEvent
}

type backOff struct {
	revision uint64
	part     uint8
	// seen is what the last try left behind. A change of it wakes the controller before retryAt.
	seen     setState
	failures int32
	retryAt  sim.Time
	// refused counts the pods that the present pass could not create.
	refused int32
	why     string
}

type setState struct {
	generation, missing, pods, ready int32
}

type refusalEvent struct {
	pods, refused int32
	why           string
}

// admit is the API server's verdict on the creation of pods. It returns the template that they get, and how many may be made.
// After a refusal the controller backs off, and room that frees up elsewhere does not wake it.
func (v *copyState) admit(template *api.PodTemplate, part uint8, wanted int32) (*api.PodTemplate, int32) {
	n, lacked := v.namespace(), v.refusal(template)
	if n == nil && lacked == "" || wanted == 0 {
		return template, wanted
	}
	if shown := v.shown(); shown != nil && n != nil {
		// An export knows better which pods were admitted. The others are tried at time zero.
		have, _ := v.count(selection{part: part})
		return withDefaults(template, n.ranges), min(wanted, max(shown.running+shown.pending-have, 0))
	}
	set := v.backOffOf(template, part)
	if set != nil && set.refused > 0 {
		// A batch ends at its first failure.
		set.refused += wanted
		return template, 0
	}
	state := v.stateOf(selection{template, part}, wanted)
	if set != nil && set.seen == state && v.Now() < set.retryAt {
		set.refused = wanted
		return template, 0
	}
	admitted, why := int32(0), lacked
	if lacked == "" {
		v.chargeQuotas(false)
		template, admitted, why = n.admit(template, wanted)
	}
	if admitted == wanted {
		return template, wanted
	}
	if set == nil {
		set = v.newBackOff(template, part, state)
	}
	set.refused, set.why = wanted-admitted, why
	v.backOff(set, state)
	set.seen.missing -= admitted
	set.seen.pods += admitted
	return template, admitted
}

func (v *copyState) backOffOf(template *api.PodTemplate, part uint8) *backOff {
	if v.refusals != nil {
		for i := range v.refusals.sets {
			if set := &v.refusals.sets[i]; set.revision == template.Revision && set.part == part {
				return set
			}
		}
	}
	return nil
}

func (v *copyState) newBackOff(template *api.PodTemplate, part uint8, state setState) *backOff {
	if v.refusals == nil {
		v.refusals = &refusals{}
	}
	v.refusals.sets = append(v.refusals.sets, backOff{revision: template.Revision, part: part, seen: state})
	return v.backOffOf(template, part)
}

func (v *copyState) stateOf(selected selection, missing int32) setState {
	state := setState{generation: v.copy.Generation, missing: missing}
	for i := range v.pods {
		if c := &v.pods[i]; selected.has(c) {
			state.pods += c.Count
			if c.serving() {
				state.ready += c.Count
			}
		}
	}
	return state
}

// backOff counts a failed sync. The queue keeps a retry that is set already, so an early sync lengthens only the wait after that.
// Upstream: processNextWorkItem
func (v *copyState) backOff(set *backOff, state setState) {
	first, longest := 5*time.Millisecond, 1000*time.Second
	if v.runsJobs() {
		first, longest = time.Second, time.Minute
	}
	const doublingsToLongest = 18
	if set.retryAt <= v.Now() {
		set.retryAt = v.Now() + min(first<<min(set.failures, doublingsToLongest), longest)
	}
	set.failures++
	if set.seen != state && !v.runsJobs() {
		// The sync writes the change into the status, which brings another.
		set.failures++
	}
	set.seen = state
}

// reviewRefusals ends a pass: it sets the next retry, and says what is refused if that is news.
func (v *copyState) reviewRefusals() {
	r := v.refusals
	if r == nil {
		return
	}
	r.sets = slices.DeleteFunc(r.sets, func(set backOff) bool { return set.refused == 0 })
	present, retryAt := refusalEvent{pods: v.active()}, never
	for i := range r.sets {
		set := &r.sets[i]
		present.refused += set.refused
		present.why, retryAt = set.why, min(retryAt, set.retryAt)
		set.refused = 0
	}
	if present != r.told {
		r.told = present
		cause := v.Cause()
		v.note(trace.PodsRefused, present.pods, present.refused, present.why)
		v.SetCause(cause)
	}
	v.Cancel(r.timer)
	if len(r.sets) == 0 {
		v.refusals = nil
		return
	}
	r.timer = v.At(max(retryAt, v.Now()), sim.Retry, v.retryCreation, int(v.id))
}

func (f *Fleet) syncAgain(id int) {
	v := f.open(object.ID(id))
	v.passBy(f.Now())
	v.setAlarm()
}

// shown is what an export says of the copy's pods; nil from time zero on.
func (v *copyState) shown() *shownPods {
	if v.export == nil {
		return nil
	}
	return v.export.copies[v.names.Pair(v.id).Template]
}

// tryUnshownPods has the controllers ask, at time zero, for the pods that an export shows them to lack.
func (c *Cluster) tryUnshownPods() {
	c.eachCopy(func(v copyState) {
		if v.namespace() != nil && v.active() < v.desired() {
			c.syncAgain(int(v.id))
		}
	})
}
