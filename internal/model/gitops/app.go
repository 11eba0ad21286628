package gitops

import (
	"slices"
	"strconv"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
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
	syncEnded sim.Time
	interval  time.Duration
	// awaited says what an Argo CD sync is waiting for.
	awaited string
}

func (t *Tools) appOf(action *api.Apply) *app {
	for _, a := range t.apps {
		if action.App != "" && a.tool == action.Tool && a.name == action.App {
			return a
		}
	}
	a := &app{Tools: t, tool: action.Tool, name: action.App, held: action.Owns}
	t.apps = append(t.apps, a)
	return a
}

func (a *app) submit(revision *api.Apply, occasion string) {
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
			a.adopt()
			a.sync(pass, a.revision.Objects, false)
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

func (a *app) adopt() {
	a.revision, a.next = a.next, nil
	a.selfHeals = 0
	if a.tool == argoCD || a.heals() {
		a.watch()
	}
	for _, o := range a.revision.Objects {
		a.owners[o.Metadata().Ref] = a
	}
}

func (a *app) session(healing bool) *session {
	a.starts++
	name := a.occasion + ", sync " + strconv.Itoa(a.starts)
	return &session{Tools: a.Tools, Apply: a.revision, tool: a.tool, name: name, healing: healing}
}

func (a *app) sync(pass *machinery.Pass, objects []api.Object, healing bool) {
	left := a.leftOver()
	var stale []api.Object
	if a.revision.Prune && (!healing || a.tool == flux) {
		stale = left
	}
	switch a.tool {
	case argoCD:
		a.failed = !a.argoSync(pass, objects, stale, healing)
	case flux:
		a.failed = !a.session(healing).fluxSync(pass, objects, stale)
		// One draw stands for the jitter of all the idle passes that follow.
		a.interval = a.revision.Interval*95/100 + pass.Within(a.revision.Interval/10)
	default:
		a.failed = !a.session(false).helmRelease(pass, objects, stale, len(a.held) > 0)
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
	comparison := *a.revision
	comparison.RespectIgnored = true
	s := session{Tools: a.Tools, Apply: &comparison, tool: a.tool}
	for _, o := range a.revision.Objects {
		if a.owners[o.Metadata().Ref] == a && (a.tool != argoCD || !isHook(o)) && s.differs(o) {
			objects = append(objects, o)
		}
	}
	return objects
}

func (a *app) healingDue() sim.Time {
	if a.tool == flux {
		return machinery.NextTick(a.syncEnded+a.interval, a.interval, a.plane.Now())
	}
	return a.syncEnded + selfHealDelay(a.selfHeals)
}
