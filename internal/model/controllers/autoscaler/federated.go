package autoscaler

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

var (
	errNoTarget     = errors.New("its target does not exist")
	errNotScalable  = errors.New("its target has no scale subresource")
	errNoBinding    = errors.New("no policy has bound its target")
	errNoClusters   = errors.New("its target is scheduled to no cluster")
	errLostCluster  = errors.New("a target cluster is no longer registered")
	errNoneAnswered = errors.New("no target cluster answered with any replicas")
)

const (
	// dialTimeout bounds the metrics adapter's wait in releases whose member clients have no timeout.
	dialTimeout = 30 * time.Second
	// requestsPerPass go to the control plane even when nothing changes: the template, and its scale.
	requestsPerPass = 2
)

// federated is the FederatedHPA controller, with the metrics adapter behind it.
//
// Each pass is first tried in no time. Only if it would write, or meets a link that loses
// packets, is it made with its requests. So a poll that changes nothing can be skipped.
type federated struct {
	*plane.Plane
	autoscalers *Autoscalers
	cache       *machinery.Cache[*object.FederatedHPA]
	worker      *machinery.Worker
	loops       []*loop
	count       int

	// The one worker's pass: nil while it is being tried, and whether the try met such a link.
	pass    *machinery.Pass
	stalled bool
	survey  survey
	fetch   func(*api.Metric)

	// A timeout does not keep a run from settling, but a loop that waits behind it with work to do must.
	restless []bool
	holdOpen sim.Timer
}

func startFederated(a *Autoscalers) {
	p := a.plane
	f := &federated{Plane: p, autoscalers: a, cache: p.Autoscalers.Informer(p.Manager.Process, &p.Latency.Watch)}
	f.fetch = f.fetchSamples
	f.worker = p.Controller("federatedHPA-controller", &p.OtherNames, 1, f.reconcile)
	f.cache.On(f.specChanged)
	p.Templates.Observe(func(old, updated *object.Template) {
		if machinery.SpecChanged(old, updated) || old.Claim != updated.Claim {
			a.wake(machinery.IDOf(old, updated))
		}
	})
	p.Manager.Bindings.On(func(old, updated *object.Binding) {
		if machinery.SpecChanged(old, updated) || old.Claim != updated.Claim {
			a.wake(machinery.IDOf(old, updated))
		}
	})
	p.Manager.Clusters.On(func(old, updated *object.Cluster) {
		if old == nil || updated == nil || old.Ready() != updated.Ready() {
			a.wakeIn(machinery.IDOf(old, updated))
		}
	})
	p.Manager.OnStart(func() {
		for id := range f.loops {
			f.remove(object.ID(id))
		}
	})
	p.AtTimeZero(func() {
		for _, l := range f.loops {
			if l != nil {
				f.worker.Rephase(l.key)
			}
		}
	})
}

func (f *federated) specChanged(old, updated *object.FederatedHPA) {
	id := machinery.IDOf(old, updated)
	if !machinery.SpecChanged(old, updated) {
		return
	}
	if l := machinery.At(f.loops, id); l != nil {
		l.disturb()
	}
	f.setRestless(id, true)
	f.worker.Add(id)
}

// loopOf brings the controller's memory of an autoscaler up to date with its cache.
func (f *federated) loopOf(id object.ID) *loop {
	spec, l := federatedSpec(f.cache.Get(id)), machinery.At(f.loops, id)
	if spec == nil {
		f.remove(id)
		return nil
	}
	flags := &f.Karmada.Manager
	if l == nil {
		l = &loop{
			autoscalers: f.autoscalers, worker: f.worker, key: id, cluster: none, flags: &flags.Autoscaler,
			whenBlind: f.Karmada.Proposals.AutoscalerWhenBlind, onWake: func() { f.setRestless(id, true) },
		}
		*machinery.Slot(&f.loops, id) = l
		if f.count++; f.count == 1+int(flags.KubeAPI.QPS*flags.Autoscaler.SyncPeriod.Seconds()/requestsPerPass/2) && flags.KubeAPI.QPS > 0 {
			f.Recorder.Warn(warn.ManyAutoscalers, fmt.Sprintf("the idle passes of %d or more FederatedHPAs would use over half of the "+
				"controller manager's kube-api-qps; the model lets them cost nothing, so a real Karmada is slower", f.count))
		}
	}
	if l.spec != spec {
		l.aim(spec)
		l.warnOfNoLoad()
	}
	return l
}

func (f *federated) remove(id object.ID) {
	if l := machinery.At(f.loops, id); l != nil {
		l.aim(nil)
		f.loops[id] = nil
		f.count--
	}
	f.setRestless(id, false)
}

func (f *federated) reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	l, s := f.loopOf(id), &f.survey
	if l == nil {
		return machinery.Result{}
	}
	l.beginPass()
	f.setRestless(id, false)
	f.stalled = false
	d, read := f.look(l)
	inRealTime := f.stalled || d.moves(s)
	if inRealTime {
		f.occupyWorker(pass, id, !d.lasting)
		defer f.releaseWorker()
		d, read = f.look(l)
	}
	if pass.Aborted() {
		return machinery.Result{}
	}

	l.remember(s, &d)
	if d.moves(s) {
		if err := writeScale(f.Plane, pass, read, d.verdict.replicas, l.moveEvent(s, &d)); err != nil {
			d = decision{err: err}
		} else {
			l.moved(s, &d)
		}
		pass.Post(1, 1)
	}
	l.complain(s, &d)
	switch {
	case d.err != nil:
		pass.Post(1, 1)
		f.remind(l, s, &d)
		return machinery.Outcome(d.err)
	case !inRealTime:
		f.setRestless(id, !d.lasting)
		return l.rest(&d)
	case f.stalled && d.lasting && l.disturbedAt == object.Unset:
		f.setRestless(id, false)
		return machinery.Recheck(l.period())
	}
	f.setRestless(id, true)
	return machinery.Again(l.period())
}

// remind keeps the run going for a retry that time alone can help.
func (f *federated) remind(l *loop, s *survey, d *decision) {
	f.Cancel(l.reminder)
	f.setRestless(l.key, l.disturbedAt != object.Unset)
	if !d.lasting {
		l.reminder = f.At(s.reclassedAt, sim.Essential, func(int) { l.wake() }, 0)
	}
}

// look surveys the workload and decides. It also returns the template whose count it read.
func (f *federated) look(l *loop) (decision, *object.Template) {
	s := &f.survey
	s.begin(l.template, nil)
	if l.template == none {
		return failure(errNoTarget), nil
	}
	if err := f.request(); err != nil {
		return failure(err), nil
	}
	t, b := f.Templates.Get(l.template), f.Manager.Bindings.Get(l.template)
	switch {
	case t == nil:
		return failure(errNoTarget), nil
	case !scalable(t.Spec):
		return failure(errNotScalable), nil
	case !t.Claim.Held() || b == nil || b.Claim != t.Claim:
		return failure(errNoBinding), nil
	}
	s.spec = t.Spec
	if err := f.askMembers(b); err != nil {
		return failure(err), nil
	}
	if l.whenBlind == missingIfUnseen {
		s.presume()
	}
	if s.replicas == 0 {
		return failure(errNoneAnswered), nil
	}
	if err := f.request(); err != nil {
		return failure(err), nil
	}
	if t = f.Templates.Get(l.template); t == nil {
		return failure(errNoTarget), nil
	}
	s.current = t.Replicas
	return l.decide(s, f.fetch), t
}

func (f *federated) request() error {
	if f.pass == nil {
		return nil
	}
	return f.pass.Request(&f.Latency.TemplateRead)
}

// askMembers asks each Ready target cluster in turn for its scale, and skips those that do not answer.
func (f *federated) askMembers(b *object.Binding) error {
	s := &f.survey
	if len(b.Clusters) == 0 {
		return errNoClusters
	}
	for _, target := range b.Clusters {
		if f.Manager.Clusters.Get(target.Cluster) == nil {
			return errLostCluster
		}
	}
	for _, target := range b.Clusters {
		m := &f.Members[target.Cluster]
		var c *object.Copy
		if f.Manager.Clusters.Get(m.ID).Ready() && f.answers(m) {
			if id, ok := f.CopyNames.Find(b.ID, m.ID); ok {
				c = f.Copies.Get(id)
			}
		}
		s.assigned += target.Replicas
		if c == nil {
			s.unseen += target.Replicas
		} else {
			s.list(m, c)
		}
	}
	return nil
}

func (f *federated) answers(m *plane.Member) bool {
	f.stalled = f.stalled || m.Link.State() == machinery.Dropping
	if f.pass == nil {
		return m.Link.State() == machinery.Up
	}
	return f.pass.Call(&m.Client, &m.Latency.Request) == nil
}

// fetchSamples is the metrics adapter. It asks every Ready cluster that has pods of the
// workload, whatever the binding says, all at once, and leaves out those that fail.
func (f *federated) fetchSamples(*api.Metric) {
	s := &f.survey
	s.sources = s.sources[:0]
	began := f.Now()
	var slowest time.Duration
	for _, at := range f.CopyNames.Of(s.template) {
		m := &f.Members[at.Cluster]
		if f.Copies.Get(at.Copy) == nil || !f.Manager.Clusters.Get(m.ID).Ready() {
			continue
		}
		if m.Link.State() == machinery.Dropping {
			f.stalled = true
			left := began + cmp.Or(m.Client.Timeout, dialTimeout) - f.Now()
			if f.pass == nil || left <= 0 || f.pass.Reach(&m.Link, left) != nil {
				continue
			}
		}
		if m.Link.State() == machinery.Up && !f.autoscalers.metricsDown[m.ID] {
			s.sources = append(s.sources, at)
			if f.pass != nil {
				slowest = max(slowest, f.pass.Draw(&m.Latency.Request))
			}
		}
	}
	if f.pass != nil {
		f.pass.Sleep(slowest)
	}
}

func (f *federated) occupyWorker(pass *machinery.Pass, id object.ID, restless bool) {
	for _, other := range f.loops {
		if other != nil && other.key != id {
			other.disturb()
		}
	}
	f.pass = pass
	*machinery.Slot(&f.restless, id) = restless
	for key, waiting := range f.restless {
		f.setRestless(object.ID(key), waiting)
	}
}

func (f *federated) releaseWorker() {
	f.pass = nil
	f.Cancel(f.holdOpen)
}

func (f *federated) setRestless(id object.ID, restless bool) {
	*machinery.Slot(&f.restless, id) = restless
	if restless && f.pass != nil && !f.Pending(f.holdOpen) {
		f.holdOpen = f.After(24*time.Hour, func(int) {}, 0)
	}
}

// writeScale writes a template's scale subresource, unless the template has changed since it was read.
func writeScale(p *plane.Plane, pass *machinery.Pass, read *object.Template, replicas int32, event trace.Event) error {
	if err := pass.Request(&p.Latency.TemplateWrite); err != nil {
		return err
	}
	if live := p.Templates.Get(read.ID); live != nil && live.Version != read.Version {
		return machinery.ErrConflict
	}
	return p.Scale(read.ID, replicas, event)
}
