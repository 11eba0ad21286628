package gitops

import (
	"slices"
	"strconv"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// app is an Argo CD application, a Flux Kustomization or a Helm release. It does one thing at a time.
type app struct {
	*Tools
	tool, name string
	// revision is the one being applied or kept up. Of those that come meanwhile, only the last is next.
	revision, next *api.Apply
	occasion       string
	// held is what the app has applied, at any time, and not pruned.
	held []api.Object

	busy, mayHaveDrifted, failed bool
	interrupt                    machinery.Signal
	starts, selfHeals            int
	// syncEnded is when the last sync ended, and interval the time from there to Flux's next one.
	syncEnded  sim.Time
	interval   time.Duration
	leftAdrift map[api.Ref]bool
	// heldUntil is the end of the last back-off that has had its event.
	heldUntil sim.Time
	// installed is set once Helm has a record of the release, even of one that failed.
	installed bool
}

func (t *Tools) appOf(action *api.Apply) *app {
	for _, a := range t.apps {
		if action.App != "" && a.tool == action.Tool && a.name == action.App {
			return a
		}
	}
	a := &app{Tools: t, tool: action.Tool, name: action.App, held: action.Owns, leftAdrift: map[api.Ref]bool{}}
	a.installed = isInstalled(a.held)
	t.apps = append(t.apps, a)
	return a
}

func (a *app) submit(revision *api.Apply, occasion string) {
	if a.tool == helm && a.busy {
		a.refuse(helm, api.Ref{}, "the release "+a.name+" could not be upgraded by helm: an earlier install or upgrade is still in progress")
		return
	}
	a.next, a.occasion = revision, occasion
	a.start()
}

func (a *app) heals() bool {
	return a.revision != nil && (a.tool == argoCD && a.revision.SelfHeal || a.tool == flux && a.revision.Interval > 0)
}

// noteEdit says that one of the app's objects may have drifted.
func (a *app) noteEdit() {
	a.mayHaveDrifted = true
	a.start()
}

func (a *app) start() {
	if a.busy {
		a.interrupt.Fire()
		return
	}
	a.busy = true
	a.starts++
	a.process(a.tool).Go(a.tool, a.occasion+", start "+strconv.Itoa(a.starts), a.work)
}

// Upstream: autoSync, processRequestedAppOperation
func (a *app) work(pass *machinery.Pass) {
	p := a.plane
	for !pass.Aborted() {
		if a.next != nil {
			if a.adopt(pass) {
				a.sync(pass, a.revision.Objects, false)
			}
			continue
		}
		if !a.heals() || !a.mayHaveDrifted || a.failed && a.tool == argoCD {
			break
		}
		due, urgency := a.healingDue(), sim.Essential
		if a.failed {
			urgency = sim.Retry
		}
		// Drift is looked for before the wait too, so that an app with none costs nothing.
		if len(a.drifted()) == 0 && !a.failed {
			a.mayHaveDrifted = false
			break
		}
		a.noteBackOff(due)
		pass.Wait(&a.interrupt, due-p.Now(), urgency)
		if p.Now() < due || a.next != nil {
			continue
		}
		if a.tool == flux {
			a.sync(pass, a.revision.Objects, true)
		} else if drifted := a.drifted(); len(drifted) > 0 {
			a.selfHeals++
			a.sync(pass, drifted, true)
		}
	}
	a.busy = false
}

// adopt turns to the next revision, and reports whether the tool will try it.
func (a *app) adopt(pass *machinery.Pass) bool {
	a.revision, a.next = a.next, nil
	a.selfHeals = 0
	if a.tool == helm && !(&session{Tools: a.Tools, Apply: a.revision, tool: helm}).helmAdmits(pass, a.held) {
		return false
	}
	if a.tool == argoCD || a.heals() {
		a.watch()
	}
	for _, o := range a.revision.Objects {
		a.owners[o.Metadata().Ref] = a
	}
	return true
}

func (a *app) session(healing bool) *session {
	a.starts++
	name := a.occasion + ", sync " + strconv.Itoa(a.starts)
	return &session{Tools: a.Tools, Apply: a.revision, tool: a.tool, name: name, healing: healing}
}

func (a *app) sync(pass *machinery.Pass, objects []api.Object, healing bool) {
	left := a.leftOver()
	var stale []api.Object
	// Argo CD has a task even for what it will not prune.
	if a.tool == argoCD && !healing || a.tool != argoCD && a.revision.Prune {
		stale = left
	}
	switch a.tool {
	case argoCD:
		a.failed = !a.argoSync(pass, objects, stale, healing)
	case flux:
		s := a.session(healing)
		a.failed = !s.fluxSync(pass, objects, stale)
		left = without(left, s.released)
		// One draw stands for the jitter of all the idle passes that follow.
		a.interval = a.revision.Interval*95/100 + pass.Within(a.revision.Interval/10)
	default:
		a.failed = !a.session(false).helmRelease(pass, stale, a.installed)
		a.installed = true
	}
	a.held = append(slices.DeleteFunc(slices.Clone(left), a.isGone), a.revision.Objects...)
	a.syncEnded, a.mayHaveDrifted = a.plane.Now(), true
}

// leftOver lists what the app holds and its revision no longer has, unless another app has taken it.
func (a *app) leftOver() []api.Object {
	return slices.DeleteFunc(without(a.held, a.revision.Objects), func(o api.Object) bool {
		owner := a.owners[o.Metadata().Ref]
		return owner != nil && owner != a || a.isGone(o)
	})
}

// drifted lists the objects that a comparison with the revision shows to differ.
func (a *app) drifted() (objects []api.Object) {
	s := session{Tools: a.Tools, Apply: a.revision, tool: a.tool}
	for _, o := range a.revision.Objects {
		if a.owners[o.Metadata().Ref] == a && (a.tool != argoCD || !isHook(o)) && s.hasDrifted(o) && !a.leavesDrift(&s, o) {
			objects = append(objects, o)
		}
	}
	return objects
}

// leavesDrift reports whether a mark keeps Flux from correcting an object, and tells of that once.
func (a *app) leavesDrift(s *session, o api.Object) bool {
	if a.tool != flux {
		return false
	}
	ref := o.Metadata().Ref
	mark, skipped := fluxSkips(a.live(o), o)
	if skipped && !a.leftAdrift[ref] {
		s.skip(o, "put back as it is in git", mark.String())
	}
	a.leftAdrift[ref] = skipped
	return skipped
}

func (a *app) healingDue() sim.Time {
	now := a.plane.Now()
	if a.tool == flux {
		return machinery.NextTick(a.syncEnded+a.interval, a.interval, now)
	}
	// Self-heal has then been running all along, to no effect but on its back-off.
	if a.isNeverInSync() {
		for a.syncEnded+selfHealDelay(a.selfHeals) < now {
			a.syncEnded += selfHealDelay(a.selfHeals)
			a.selfHeals++
		}
	}
	return a.syncEnded + selfHealDelay(a.selfHeals)
}

// isNeverInSync reports whether Argo CD wants to prune an object, may not, and has not been told to ignore it.
// Upstream: CompareAppState, autoSync
func (a *app) isNeverInSync() bool {
	return a.revision.Prune && slices.ContainsFunc(a.lives(a.leftOver()), func(o api.Object) bool {
		m := o.Metadata()
		ignored := slices.Contains(m.Listed("argocd.argoproj.io/compare-options"), "IgnoreExtraneous")
		return !isHook(o) && !ignored && pruneOption(m, a.revision.SyncOptions) == "false"
	})
}

func (a *app) noteBackOff(due sim.Time) {
	if p := a.plane; a.tool == argoCD && due > p.Now() && due != a.heldUntil {
		a.heldUntil = due
		detail := "the back-off of its self-heal, " + selfHealDelay(a.selfHeals).String() + " from the last sync"
		p.Aside(p.RefEvent(trace.SyncHeld, a.drifted()[0].Metadata().Ref, detail))
	}
}
