package world

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/timeline"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
)

// Time zero comes a while after the last change, as it did in the recordings. That matters to what
// remembers: back-offs, the ages of pods and an autoscaler's window.
const (
	quietBeforeZero         = 17 * time.Second
	quietBeforeZeroWithLoad = 41 * time.Second
	quietSpread             = 10 * time.Second
	// longestSettling is when a world that will not settle is started all the same.
	longestSettling = time.Hour
)

// reachTimeZero applies the manifests to idle clusters. The controllers are the real ones,
// but their requests take no time, so each object is dealt with before the next is applied.
func (w *world) reachTimeZero() error {
	w.exports = findExports(w.Plane)
	now := func() sim.Time { return w.Now() }
	for i := range w.Members {
		if member := &w.Members[i]; !member.Unjoined {
			if err := w.Put(member.Cluster); err != nil {
				return fmt.Errorf("%s: %w", member.Cluster.Position, err)
			}
		}
	}
	if err := w.advance(now, false); err != nil {
		return err
	}
	for _, o := range w.World.Objects {
		if _, isBinding := o.(*api.ResourceBinding); isBinding {
			continue
		}
		if err := w.Put(o); err != nil {
			return fmt.Errorf("%s: %s: %w", o.Metadata().Position, o.Metadata().Ref, err)
		}
		if w.exports == nil {
			if err := w.advance(now, false); err != nil {
				return err
			}
		}
	}
	if w.exports != nil {
		w.exports.restore()
	}
	if err := w.settle(); err != nil {
		return err
	}
	if w.exports != nil {
		w.exports.bringInStep()
	}
	w.Begin()
	return nil
}

func (w *world) settle() error {
	if err := w.advance(func() sim.Time { return longestSettling }, true); err != nil {
		return err
	}
	if !w.Settled() {
		w.RunUntil(longestSettling)
		w.Recorder.Warn(warn.UnsettledAtStart, "the manifests alone never settle, so time zero is an hour after they were applied, with "+
			w.stillMoving()+" still changing; look for a toleration that is shorter than a pod's start-up, or a start-up that takes this long")
	}
	quiet := quietBeforeZero
	if timeline.LoadsFromZero(w.World) {
		quiet = quietBeforeZeroWithLoad
	}
	zero := max(w.Now(), w.Recorder.LastChange+quiet) + w.Random.Named("time zero").Within(0, quietSpread)
	if w.exports != nil {
		zero = w.Origin
	}
	err := w.advance(func() sim.Time { return zero }, false)
	w.RunUntil(zero)
	return err
}
