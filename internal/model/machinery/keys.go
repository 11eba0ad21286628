package machinery

import (
	"time"

	"github.com/karmasim/karmasim/internal/sim"
)

// Keys is what a queue remembers of each key. Queues whose keys never overlap, as
// those of the agents, can share one, so that each does not pay for the whole space.
type Keys struct {
	// slots holds, by key, its position in states plus one. A key that has none
	// has eventsFull there instead, in seconds and negated.
	slots  []int32
	states []keyState
	spare  []int32
}

type keyState struct {
	timer sim.Timer
	// eventsFull is when the key's allowance of Events will be whole again.
	eventsFull sim.Time
	// arrival is the key's place in the line; 0 while it is not dirty.
	arrival              uint32
	priority             int32
	cause                int32
	draws, passes        uint32
	failures             uint16
	processing, deadline bool
}

// state returns a pointer that is good until the next call.
func (k *Keys) state(key ID) *keyState {
	if int(key) < len(k.slots) && k.slots[key] > 0 {
		return &k.states[k.slots[key]-1]
	}
	return k.newState(key)
}

func (k *Keys) newState(key ID) *keyState {
	slot := Slot(&k.slots, key)
	fresh := keyState{eventsFull: time.Duration(-*slot) * time.Second}
	if last := len(k.spare) - 1; last >= 0 {
		*slot, k.spare = k.spare[last], k.spare[:last]
	} else {
		*slot = int32(len(k.states)) + 1
	}
	state := Slot(&k.states, *slot-1)
	*state = fresh
	return state
}
