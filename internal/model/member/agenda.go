package member

import (
	"time"

	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// agenda gives each copy one alarm, and lets copies that are due at one moment share a timer.
// Alarms are numbered from 1. Causes are kept with what is due, since a shared timer has only one.
type agenda struct {
	alarms []alarm
	spare  []int32
	// recent finds an alarm by its time. One that it has forgotten only costs a second timer.
	recent [1 << recentBits]int32
	fire   func(int)
}

const recentBits = 6

type alarm struct {
	at    sim.Time
	timer sim.Timer
	// copies may list some that have since left for another alarm; sleepers counts the others.
	copies   []object.ID
	sleepers int
}

// setAlarm wakes the copy when the next thing is due.
func (v *copyState) setAlarm() {
	a, at := &v.agenda, v.nextAlarm()
	if v.alarm != 0 {
		old := &a.alarms[v.alarm-1]
		if old.at == at {
			return
		}
		old.sleepers--
		if old.sleepers == 0 && v.Pending(old.timer) {
			v.Cancel(old.timer)
			a.spare = append(a.spare, v.alarm)
		}
		v.alarm = 0
	}
	if at != never {
		v.alarm = v.alarmAt(at)
		joined := &a.alarms[v.alarm-1]
		joined.copies = append(joined.copies, v.id)
		joined.sleepers++
	}
}

func (v *copyState) nextAlarm() sim.Time {
	at := never
	if v.dead {
		return at
	}
	if v.passDue {
		at = v.passAt
	}
	if x := v.extra; x != nil && x.provisioning {
		at = min(at, max(x.provisionAt, v.Now()))
	}
	for i := range v.pods {
		at = min(at, v.pods[i].due)
	}
	return at
}

func (f *Fleet) alarmAt(at sim.Time) int32 {
	a := &f.agenda
	recent := &a.recent[uint64(at)*0x9e3779b97f4a7c15>>(64-recentBits)]
	if *recent != 0 && a.alarms[*recent-1].at == at && f.Pending(a.alarms[*recent-1].timer) {
		return *recent
	}
	if last := len(a.spare) - 1; last >= 0 {
		*recent, a.spare = a.spare[last], a.spare[:last]
	} else {
		a.alarms = append(a.alarms, alarm{})
		*recent = int32(len(a.alarms))
	}
	set := &a.alarms[*recent-1]
	*set = alarm{at: at, timer: f.At(at, sim.Essential, a.fire, int(*recent)), copies: set.copies[:0]}
	return *recent
}

func (f *Fleet) ring(number int) {
	cause, due := f.Cause(), f.agenda.alarms[number-1].copies
	batch := f.batchOf(len(due))
	more := batch < len(due)
	if more {
		set := &f.agenda.alarms[number-1]
		due, set.copies = due[:batch], due[batch:]
		set.timer = f.After(time.Nanosecond, f.agenda.fire, number)
	}
	for _, id := range due {
		if v := f.open(id); v.alarm == int32(number) {
			v.alarm = 0
			f.SetCause(cause)
			if f.settling != nil {
				v.settle()
			} else {
				v.wake()
			}
		}
	}
	if more {
		return
	}
	const worthKeeping = 1024
	if rung := &f.agenda.alarms[number-1]; cap(rung.copies) > worthKeeping {
		rung.copies = nil
	}
	f.agenda.spare = append(f.agenda.spare, int32(number))
}

// The purposes of the members' random draws.
var (
	startupDraws    = sim.Key("pod startup")
	shutdownDraws   = sim.Key("pod shutdown")
	controllerDraws = sim.Key("member controller")
	preemptionDraws = sim.Key("preemption")
	flushDraws      = sim.Key("scheduler flush")
	orderDraws      = sim.Key("pod order")
)

// draw returns the copy's next draw for a purpose; before time zero, the typical value, or 0 while the fleet grows.
func (v *copyState) draw(latency *machinery.Latency, purpose uint64) time.Duration {
	if v.Grows() {
		return 0
	}
	if !v.varies(latency) {
		return latency.Typical()
	}
	v.draws++
	return latency.Draw(v.Random().Keyed(purpose).Keyed(v.names.Key(v.id)), v.draws)
}
