package world

import (
	"context"
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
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

// Settle applies the manifests to idle clusters. The controllers are the real ones,
// but their requests take no time, so each object is dealt with before the next is applied.
// The clusters' status does not show that yet, unless the world is to grow one by one.
func (w *World) Settle(ctx context.Context) error {
	now := func() sim.Time { return w.Now() }
	for i := range w.Members {
		if member := &w.Members[i]; !member.Unjoined {
			if err := w.Establish(member); err != nil {
				return fmt.Errorf("%s: %w", member.Cluster.Position, err)
			}
		}
	}
	if err := w.advance(ctx, now, false); err != nil {
		return err
	}
	for _, o := range w.World.Objects {
		if _, isBinding := o.(*api.ResourceBinding); isBinding {
			continue
		}
		if err := w.Install(o); err != nil {
			return fmt.Errorf("%s: %s: %w", o.Metadata().Position, o.Metadata().Ref, err)
		}
		if w.exports == nil {
			if err := w.advance(ctx, now, false); err != nil {
				return err
			}
		}
	}
	if w.exports != nil {
		w.exports.restore()
	}
	if err := w.comeToRest(ctx); err != nil {
		return err
	}
	if w.exports != nil {
		w.exports.bringInStep()
		w.driver.RunUntil(w.Now())
	}
	w.warnOfPileUps()
	w.Recorder.Begin()
	return nil
}

func (w *World) comeToRest(ctx context.Context) error {
	if err := w.advance(ctx, func() sim.Time { return longestSettling }, true); err != nil {
		return err
	}
	if !w.driver.Settled() {
		w.driver.RunUntil(longestSettling)
		w.Warn(warn.UnsettledAtStart, "the manifests alone never settle, so time zero is an hour after they were applied, with "+
			w.stillMoving()+" still changing; look for a toleration that is shorter than a pod's start-up, "+
			"or a start-up that takes this long")
	}
	quiet := quietBeforeZero
	if w.loaded {
		quiet = quietBeforeZeroWithLoad
	}
	zero := max(w.Now(), w.Recorder.LastChange+quiet) + w.Random().Named("time zero").Within(0, quietSpread)
	if w.exports != nil {
		zero = w.Origin
	}
	err := w.advance(ctx, func() sim.Time { return zero }, false)
	w.driver.RunUntil(zero)
	return err
}

// allowShortCuts tells the stores which writes on the way to time zero nobody needs to hear of.
// They rest on what the controllers do, so tests hold them against machinery.Env.PlainSettling.
func (w *World) allowShortCuts() {
	w.Fleet.Customized, w.Fleet.Watched = w.Customized, w.watched
	w.Works.Assign = func(to, from *object.Work) { *to = *from }
	w.Copies.Assign = func(to, from *object.Copy) { *to = *from }
	// A Work that is being applied will be gathered into its binding when its first report comes.
	w.Works.Interim = func(old, work *object.Work) bool {
		return !machinery.SpecChanged(old, work) && !w.Customized[work.Spec.API()] && work.ManifestStatus.Health == object.Unknown &&
			work.Dispatching == object.ConditionTrue && work.Applied != object.ConditionFalse
	}
	// Only application failover could tell whether a copy was reported before its pods came to rest.
	w.Copies.Interim = func(_, c *object.Copy) bool {
		return c.Spec.Class != api.Plain && c.Status.ObservedGeneration == 0 && !w.Customized[c.Spec.API()] && !w.watched(c.ID)
	}
}

// watched reports whether application failover may be timing a copy's health.
func (w *World) watched(id object.ID) bool {
	b := w.Bindings.Get(w.CopyNames.Pair(id).Template)
	return b == nil || b.Policy == nil || b.Policy.Failover != nil && b.Policy.Failover.Application != nil
}
