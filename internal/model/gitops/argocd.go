package gitops

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/warn"
)

// Argo CD's defaults. Its limit of 50 requests a second does not bind, as each apply has a client of its own.
const (
	argoParallelism = 20
	argoRetries     = 5
	argoBackOff     = 5 * time.Second
)

var (
	errDegraded         = errors.New("it is Degraded, which fails the sync")
	errMissing          = errors.New("it was deleted while the sync waited for it")
	errForcedServerSide = errors.New("the option Force=true cannot go with server-side apply; add Replace=true")
)

// selfHealDelay is the least time from the end of one sync to a self-heal, after so many since the last new revision.
// Upstream: selfHealRemainingBackoff
func selfHealDelay(earlier int) time.Duration {
	delays := [...]time.Duration{0, 2, 6, 18, 54, 162, 300}
	return delays[min(earlier, len(delays)-1)] * time.Second
}

// argoSync syncs, and tries again from the start if that fails. It reports whether it succeeded in the end.
// Upstream: processRequestedAppOperation, NextRetryAt
func (a *app) argoSync(pass *machinery.Pass, objects, stale []api.Object, healing bool) bool {
	for retries := 0; !(&operation{session: a.session(healing)}).run(pass, objects, stale); retries++ {
		if retries == argoRetries || pass.Aborted() {
			return false
		}
		// The count is raised before the wait is worked out, so the first is already doubled.
		pass.Sleep(argoBackOff << (retries + 1))
	}
	return true
}

// operation is one attempt of Argo CD to sync.
type operation struct {
	*session
	waves []wave
	// confirmed is set once someone has agreed to the prunes, which holds for the rest of the operation.
	confirmed bool
}

// Upstream: Sync, executeSyncFailPhase
func (op *operation) run(pass *machinery.Pass, objects, stale []api.Object) bool {
	for _, o := range objects {
		if o.Metadata().Generated && !isHook(o) && !op.replaces(o) {
			return op.check(pass, o, "applied", errGeneratedName)
		}
	}
	op.waves = argoWaves(objects, op.lives(stale), op.SyncOptions, pass.Stream())
	var regular []wave
	var onFailure wave
	for _, w := range op.waves {
		if w.phase == syncFail {
			onFailure.applies = append(onFailure.applies, w.applies...)
		} else {
			regular = append(regular, w)
		}
	}
	running := op.runWaves(pass, regular)
	if !op.failed {
		op.deleteHooks(pass, hookSucceeded)
		return true
	}
	if len(running) == 0 {
		op.deleteHooks(pass, hookFailed)
	}
	op.failed = false
	op.awaitHealth(pass, append(running, op.runTasks(pass, &onFailure)...))
	op.deleteHooks(pass, hookFailed)
	return false
}

// runWaves goes on until a failure. If that is of a write, it returns what the wave had applied and not yet waited for.
func (op *operation) runWaves(pass *machinery.Pass, waves []wave) (running []api.Object) {
	for i := range waves {
		w, last := &waves[i], i == len(waves)-1
		applied := op.runTasks(pass, w)
		if op.failed {
			return applied
		}
		if last && !slices.ContainsFunc(w.applies, isHook) {
			break
		}
		if !last {
			pass.Sleep(max(op.WaveDelay, op.Gap))
		}
		op.awaitHealth(pass, applied)
		for _, o := range w.prunes {
			if live := op.live(o); op.Prune && (live == nil || keptBy(op.Apply, live) == "") {
				op.awaitGone(pass, o)
			}
		}
		if op.failed {
			break
		}
		op.begun = false
	}
	return nil
}

// runTasks prunes, clears the way for hooks, and applies. It returns the objects that it applied.
// Upstream: runTasks, processCreateTasks
func (op *operation) runTasks(pass *machinery.Pass, w *wave) (applied []api.Object) {
	op.awaitConfirmation(pass, w.prunes)
	op.removeAll(pass, op.pruned(w.prunes))
	if op.failed {
		return nil
	}
	earlierHooks := slices.DeleteFunc(slices.Clone(w.applies), func(o api.Object) bool { return !op.isInTheWay(o) })
	op.removeAll(pass, earlierHooks)
	if op.failed {
		return nil
	}
	for _, o := range earlierHooks {
		op.awaitGone(pass, o)
	}
	for _, run := range runsOfAKind(w.applies) {
		op.pause(pass)
		op.together(pass, run, argoParallelism, true, func(pass *machinery.Pass, o api.Object) {
			if op.needsApply(o) && op.applyObject(pass, o) {
				applied = append(applied, o)
			}
		})
	}
	return applied
}

// Upstream: filterOutOfSyncTasks
func (op *operation) needsApply(o api.Object) bool {
	return isHook(o) || !slices.Contains(op.SyncOptions, "ApplyOutOfSyncOnly=true") || op.hasDrifted(o)
}

// isInTheWay reports whether a hook's earlier run is deleted before the next is created.
// Upstream: deleteBeforeCreation
func (op *operation) isInTheWay(o api.Object) bool {
	if op.isGone(o) {
		return false
	}
	if o.Metadata().Generated {
		op.noteNextGenerated(o)
		return true
	}
	return isHook(o) && argoDeletes(o.Metadata(), beforeHookCreation)
}

// Upstream: applyObject, ApplyResource, ReplaceResource
func (op *operation) applyObject(pass *machinery.Pass, o api.Object) bool {
	op.await(pass, &op.argoRoom, func() bool { return op.argoApplies < argoParallelism })
	op.argoApplies++
	defer func() {
		op.argoApplies--
		op.argoRoom.Fire()
	}()
	by, forces := op.writer(o), op.forces(o)
	switch kind := o.Metadata().Kind; {
	// To delete one of these would take all that is in it.
	case by.Replace && forces && !op.isGone(o) && kind != "Namespace" && kind != "CustomResourceDefinition":
		return op.recreate(pass, o, "Replace=true and Force=true do that at every sync")
	case by.Replace:
		return op.write(pass, o)
	case by.ServerSide && forces:
		return op.check(pass, o, "applied", errForcedServerSide)
	case by.ServerSide:
		return op.write(pass, o)
	}
	return op.read(pass, o) && op.patch(pass, o)
}

// Upstream: pruneObject
func (op *operation) pruned(stale []api.Object) []api.Object {
	if !op.Prune {
		return nil
	}
	return slices.DeleteFunc(op.lives(stale), op.keeps)
}

// awaitConfirmation holds a whole wave for one Prune=confirm, even in a sync that does not prune.
// Upstream: objRequiresPruneConfirmation
func (op *operation) awaitConfirmation(pass *machinery.Pass, stale []api.Object) {
	asks := func(o api.Object) bool {
		live := op.live(o)
		return live != nil && pruneOption(live.Metadata(), op.SyncOptions) == "confirm"
	}
	i := slices.IndexFunc(stale, asks)
	if i < 0 || op.confirmed {
		return
	}
	w := wait{ref: stale[i].Metadata().Ref, state: beConfirmed, cure: "it has Prune=confirm; say with confirmAfter when someone confirms"}
	if op.ConfirmAfter != nil {
		w.timeout = max(*op.ConfirmAfter, 1)
	}
	// To delete the object by hand, or to take the option off it, ends the wait too.
	op.confirmed = !op.waitFor(pass, w, func() bool { return !slices.ContainsFunc(stale[i:], asks) })
}

// awaitHealth waits for every object to be Healthy or Degraded. In a sync of one wave only hooks count.
func (op *operation) awaitHealth(pass *machinery.Pass, objects []api.Object) {
	for _, o := range objects {
		if len(op.waves) == 1 && !isHook(o) {
			continue
		}
		ref := o.Metadata().Ref
		op.waitFor(pass, wait{ref: ref, state: beHealthy}, func() bool { return op.health(ref) != progressing })
		if verdict := op.health(ref); verdict == degraded {
			op.check(pass, o, "run", errDegraded)
		} else if verdict == missing {
			op.check(pass, o, "run", errMissing)
			if isHook(o) {
				op.plane.Warn(warn.NotModelled, "Argo CD's finalizer on hooks is not modelled, so "+ref.String()+" goes before it has ended")
			}
		}
	}
}

// Upstream: GetResourceHealth
func (op *operation) health(ref api.Ref) health {
	p := op.plane
	template := op.templateOf(ref)
	switch {
	case template == nil && p.Live(ref) == nil:
		if last := op.deleted[ref]; last != nil && last.Status.Phase.Ended() {
			return endHealth(last)
		}
		return missing
	case slices.Contains(op.AssumeHealthy, ref.Kind):
		return healthy
	case template == nil:
		if binding := p.BindingNamed(ref); binding != nil {
			return bindingHealth(binding)
		}
		return healthy
	}
	check, checked := op.checkOf(template)
	if check.rough || template.Spec.Class == api.CronJob && op.isEverCrashed(ref) {
		p.Warn(warn.NotModelled, "Argo CD's health check of the kind "+ref.Kind+" is not modelled, "+
			"so it is taken to agree with Karmada's; the next wave may start at another time, or never")
	}
	switch {
	case !checked:
		return healthy
	case check.verdict == nil:
		return progressing
	}
	return check.verdict(template)
}

// isEverCrashed reports whether a run of the CronJob may have failed, which alone makes Argo CD call it Degraded.
func (op *operation) isEverCrashed(ref api.Ref) bool {
	return slices.ContainsFunc(op.plane.World.Steps, func(step api.Step) bool {
		crash, _ := step.Action.(api.Crash)
		return slices.Contains(crash.Workloads, ref)
	})
}

// deleteHooks comes at the end of the whole operation, and takes each hook with the policy, however that hook itself fared.
// Upstream: deleteHooks
func (op *operation) deleteHooks(pass *machinery.Pass, policy deletePolicy) {
	for _, w := range op.waves {
		for _, o := range w.applies {
			if isHook(o) && argoDeletes(o.Metadata(), policy) && !op.isGone(o) {
				op.remove(pass, o)
			}
		}
	}
}
