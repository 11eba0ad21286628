package gitops

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Argo CD's defaults.
const (
	argoParallelism = 20
	argoRetries     = 5
	firstArgoRetry  = 5 * time.Second
)

var argoRateLimit = api.RateLimit{QPS: 50, Burst: 100}

var errDegraded = errors.New("it has failed, which fails the sync")

// selfHealDelay is the least time from the end of one sync to a self-heal, after so many since the last new revision.
// Upstream: selfHealRemainingBackoff
func selfHealDelay(earlier int) time.Duration {
	delays := [...]time.Duration{0, 2, 6, 18, 54, 162, 300}
	return delays[min(earlier, len(delays)-1)] * time.Second
}

// argoSync syncs, and tries again from the start if that fails. It reports whether it succeeded in the end.
func (a *app) argoSync(pass *machinery.Pass, objects, stale []api.Object, healing bool) bool {
	for retry := 0; ; retry++ {
		s := a.session(healing)
		waves := argoWaves(objects, stale, pass.Stream())
		onFailure := slices.IndexFunc(waves, func(w wave) bool { return w.phase == syncFail })
		if onFailure < 0 {
			onFailure = len(waves)
		}
		a.runWaves(pass, s, waves[:onFailure])
		if !s.failed {
			return true
		}
		a.runWaves(pass, a.session(healing), waves[onFailure:])
		if retry == argoRetries || pass.Aborted() {
			return false
		}
		pass.Sleep(firstArgoRetry << retry)
	}
}

// Upstream: Sync, runTasks, processCreateTasks
func (a *app) runWaves(pass *machinery.Pass, s *session, waves []wave) {
	for i, w := range waves {
		if len(w.prunes) > 0 {
			s.pause(pass)
			s.together(pass, w.prunes, widest, false, s.remove)
		}
		if s.failed {
			return
		}
		for _, run := range runsOfAKind(w.applies) {
			s.pause(pass)
			s.together(pass, run, argoParallelism, true, s.argoApply)
		}
		last := i == len(waves)-1
		if s.failed || last && !slices.ContainsFunc(w.applies, isHook) {
			return
		}
		if !last {
			pass.Sleep(max(s.WaveDelay, s.Gap))
		}
		a.awaitWave(pass, s, &w)
		if s.failed {
			return
		}
		for _, o := range w.applies {
			if isHook(o) && deletesHook(o.Metadata(), "HookSucceeded", "hook-succeeded") {
				s.remove(pass, o)
			}
		}
		s.begun = false
	}
}

func isHook(o api.Object) bool { return len(syncPhases(o.Metadata())) > 0 }

func deletesHook(m *api.Meta, argoPolicy, helmPolicy string) bool {
	return slices.Contains(listed(m.Annotations[hookAnnotation+"-delete-policy"]), argoPolicy) ||
		slices.Contains(listed(m.Annotations[helmHookAnnotation+"-delete-policy"]), helmPolicy)
}

// Upstream: applyObject
func (s *session) argoApply(pass *machinery.Pass, o api.Object) {
	s.await(pass, &s.argoRoom, func() bool { return s.argoApplies < argoParallelism })
	s.argoApplies++
	// A hook runs anew in each sync, so the last one is deleted first.
	if isHook(o) && !s.isGone(o) {
		s.remove(pass, o)
	}
	if s.ServerSide {
		s.write(pass, o)
	} else if s.read(pass, o) {
		s.patch(pass, o)
	}
	s.argoApplies--
	s.argoRoom.Fire()
}

// awaitWave waits until the wave's objects are healthy and its pruned ones are gone.
func (a *app) awaitWave(pass *machinery.Pass, s *session, w *wave) {
	p := a.plane
	waitFor := func(o api.Object, state string, reached func() bool) {
		if !reached() {
			name := o.Metadata().String()
			a.awaited = name + state
			p.Aside(p.RefEvent(trace.SyncWaiting, o.Metadata().Ref, name))
			s.await(pass, &a.changed, reached)
			if !pass.Aborted() {
				a.awaited = ""
			}
		}
	}
	for _, o := range w.prunes {
		waitFor(o, " to be gone", func() bool { return a.isGone(o) })
	}
	for _, o := range w.applies {
		id, ok := p.TemplateNames.Find(o.Metadata().Ref)
		if !ok {
			continue
		}
		if t := p.Templates.Get(id); t != nil && t.Spec.Class == api.Operated {
			p.Warn(warn.NotModelled, "Argo CD's health check of "+t.Spec.String()+" is not modelled; "+
				"the next wave does not wait for it")
		}
		waitFor(o, " to be healthy", func() bool { return a.health(id) != progressing })
		if a.health(id) == degraded {
			s.check(pass, o, "run", errDegraded)
			return
		}
	}
}

type health uint8

const (
	progressing health = iota
	healthy
	degraded
)

// health is Argo CD's verdict on a template, whose status is the sum over the members.
// Upstream: getDeploymentHealth, getReplicaSetHealth, getStatefulSetHealth, getDaemonSetHealth, getPodHealth
func (t *Tools) health(id object.ID) health {
	template := t.plane.Templates.Get(id)
	if template == nil {
		return progressing
	}
	status, wanted := template.Status, template.Replicas
	var done bool
	switch template.Spec.Class {
	case api.Plain, api.Operated:
		return healthy
	case api.Job:
		return t.jobHealth(template)
	case api.Pod:
		if status.Ready > 0 && template.Spec.Pod.RunTime == 0 {
			return healthy
		}
		return t.jobHealth(template)
	case api.Deployment:
		rolledOut := status.Updated >= wanted && status.Replicas <= status.Updated
		done = !template.Spec.Rollout.Paused && rolledOut && status.Available >= status.Updated
	case api.ReplicaSet:
		done = status.Available >= wanted
	case api.StatefulSet:
		rollout := template.Spec.Rollout
		done = status.Ready >= wanted && (rollout.Strategy == "OnDelete" || status.Updated >= wanted-rollout.Partition)
	case api.DaemonSet:
		done = status.Updated >= status.Replicas && status.Available >= status.Replicas
	}
	if done && status.ObservedGeneration >= template.Generation {
		return healthy
	}
	return progressing
}

// jobHealth waits for the job to have ended in each of its clusters.
// Upstream: getJobHealth
func (t *Tools) jobHealth(template *object.Template) health {
	p := t.plane
	b := p.Bindings.Get(template.ID)
	if b == nil || b.Owner != template.Incarnation || len(b.Clusters) == 0 {
		return progressing
	}
	verdict := healthy
	for _, target := range b.Clusters {
		var c *object.Copy
		if id, ok := p.CopyNames.Find(template.ID, target.Cluster); ok {
			if work := p.Works.Get(id); work != nil && work.Binding == b.Incarnation && !work.Terminating {
				c = p.Copies.Get(id)
			}
		}
		switch {
		case c == nil || !c.Status.Finished:
			verdict = progressing
		case c.Status.Crashed:
			return degraded
		}
	}
	return verdict
}
