package autoscaler

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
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
	*control.Context
	cache     *machinery.Cache[*object.FederatedHPA]
	clusters  *machinery.Cache[*object.Cluster]
	bindings  *machinery.Cache[*object.Binding]
	templates machinery.Remote[*object.Template]
	copies    machinery.Remote[*object.Copy]

	autoscalers *Autoscalers
	members     []control.Member
	worker      *machinery.Worker
	loops       []*loop
	count       int

	// The one worker's pass: nil while it is being tried, and whether the try met such a link.
	pass    *machinery.Pass
	stalled bool
	seen    observation
	fetch   func(*api.Metric)

	// A timeout does not keep a run from settling, but a loop that waits behind it with work to do must.
	hasWork         []bool
	holdOpen        sim.Timer
	remind, nothing func(int)
}

func startFederated(a *Autoscalers) control.Controller {
	p := a.manager
	f := &federated{
		Context:     p.Context,
		cache:       control.CacheOf[*object.FederatedHPA](p),
		clusters:    control.CacheOf[*object.Cluster](p),
		bindings:    control.CacheOf[*object.Binding](p),
		templates:   control.RemoteOf[*object.Template](p),
		copies:      control.RemoteOf[*object.Copy](p),
		autoscalers: a, members: p.Members,
	}
	f.fetch = f.fetchSamples
	f.remind = func(id int) { f.loops[id].wake() }
	f.nothing = func(int) {}
	f.worker = p.NewController(machinery.Config{
		Name: "federatedHPA-controller", Space: &p.OtherNames, Workers: 1, Reconcile: f.reconcileAutoscaler,
	})
	f.cache.On(f.specChanged)
	f.templates.Truth().Observe(func(old, updated *object.Template) {
		if machinery.SpecChanged(old, updated) || old.Claim != updated.Claim {
			a.wake(machinery.IDOf(old, updated))
		}
	})
	f.bindings.On(func(old, updated *object.Binding) {
		if machinery.SpecChanged(old, updated) || old.Claim != updated.Claim {
			a.wake(machinery.IDOf(old, updated))
		}
	})
	f.clusters.On(func(old, updated *object.Cluster) {
		if old == nil || updated == nil || old.Ready() != updated.Ready() {
			a.wakeIn(machinery.IDOf(old, updated))
		}
	})
	p.OnStart(func() {
		for id := range f.loops {
			f.remove(object.ID(id))
		}
	})
	return f
}

func (f *federated) specChanged(old, updated *object.FederatedHPA) {
	id := machinery.IDOf(old, updated)
	if !machinery.SpecChanged(old, updated) {
		return
	}
	if l := machinery.At(f.loops, id); l != nil {
		l.disturb()
	}
	f.setHasWork(id, true)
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
			autoscalers: f.autoscalers, worker: f.worker, key: id, cluster: none, flags: &flags.Autoscaler, owner: f,
		}
		*machinery.Slot(&f.loops, id) = l
		f.count++
		affordable := int(flags.KubeAPI.QPS * flags.Autoscaler.SyncPeriod.Seconds() / requestsPerPass / 2)
		if f.count == affordable+1 && flags.KubeAPI.QPS > 0 {
			f.Warn(warn.ManyAutoscalers, fmt.Sprintf("the idle passes of %d or more FederatedHPAs would use over half of the "+
				"controller manager's kube-api-qps; the model lets them cost nothing, so a real Karmada is slower", f.count))
		}
	}
	if l.spec != spec {
		l.setSpec(spec)
		l.warnOfNoLoad()
	}
	return l
}

func (f *federated) woken(l *loop) { f.setHasWork(l.key, true) }

func (f *federated) remove(id object.ID) {
	if l := machinery.At(f.loops, id); l != nil {
		l.setSpec(nil)
		f.loops[id] = nil
		f.count--
	}
	f.setHasWork(id, false)
}

func (f *federated) reconcileAutoscaler(pass *machinery.Pass, id object.ID) machinery.Result {
	l, s := f.loopOf(id), &f.seen
	if l == nil {
		return machinery.Result{}
	}
	l.beginPass()
	f.setHasWork(id, false)
	f.stalled = false
	d, read := f.observe(l)
	inRealTime := f.stalled || d.moves(s)
	if inRealTime {
		f.occupyWorker(pass, id, !d.lasting)
		defer f.releaseWorker()
		d, read = f.observe(l)
	}
	if pass.Aborted() {
		return machinery.Result{}
	}

	l.remember(s, &d)
	if d.moves(s) {
		if err := writeScale(f.Context, f.templates, pass, read, d.verdict.replicas, l.moveEvent(s, &d)); err != nil {
			d = decision{err: err}
		} else {
			l.moved(s, &d)
		}
		pass.Post("SuccessfulRescale", "autoscaler")
	}
	l.complain(s, &d)
	switch {
	case d.err != nil:
		pass.Post("FailedGetScale, FailedComputeMetricsReplicas", "autoscaler")
		f.setReminder(l, s, &d)
		return machinery.Outcome(d.err)
	case !inRealTime:
		f.setHasWork(id, !d.lasting)
		return l.rest(&d)
	case f.stalled && d.lasting && l.disturbedAt == object.Unset:
		f.setHasWork(id, false)
		return machinery.Recheck(l.period())
	}
	f.setHasWork(id, true)
	return machinery.Again(l.period())
}

// setReminder keeps the run going for a retry that time alone can help.
func (f *federated) setReminder(l *loop, s *observation, d *decision) {
	f.Cancel(l.reminder)
	f.setHasWork(l.key, l.disturbedAt != object.Unset)
	if !d.lasting {
		l.reminder = f.At(s.reclassedAt, sim.Essential, f.remind, int(l.key))
	}
}

// observe looks at the workload and decides. It also returns the template whose count it read.
func (f *federated) observe(l *loop) (decision, *object.Template) {
	s := &f.seen
	s.begin(l.template, nil)
	if l.template == none {
		return failure(errNoTarget), nil
	}
	if err := f.request(); err != nil {
		return failure(err), nil
	}
	t, b := f.templates.Truth().Get(l.template), f.bindings.Get(l.template)
	switch {
	case t == nil:
		return failure(errNoTarget), nil
	case !namesVersion(l.spec.TargetAPIVersion, &t.Spec.Meta):
		return failure(errWrongAPIVersion), nil
	case !scalable(t.Spec):
		return failure(errNotScalable), nil
	case !t.Claim.Held() || b == nil || b.Claim != t.Claim:
		return failure(errNoBinding), nil
	}
	s.spec, s.binding = t.Spec, b
	if err := f.scaleForTargetCluster(b); err != nil {
		return failure(err), nil
	}
	if f.Hooks.PresumePods != nil {
		s.presume(f.Hooks.PresumePods(s.unseen))
	}
	if s.replicas == 0 {
		return failure(errNoneAnswered), nil
	}
	if err := f.request(); err != nil {
		return failure(err), nil
	}
	t = f.templates.Truth().Get(l.template)
	if t == nil {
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

// scaleForTargetCluster asks each Ready target cluster in turn for its scale, and skips those that do not answer.
// Upstream: getTargetCluster, scaleForTargetCluster
func (f *federated) scaleForTargetCluster(b *object.Binding) error {
	s := &f.seen
	if len(b.Clusters) == 0 {
		return errNoClusters
	}
	for _, target := range b.Clusters {
		if f.clusters.Get(target.Cluster) == nil {
			return errLostCluster
		}
	}
	for _, target := range b.Clusters {
		m := &f.members[target.Cluster]
		var c *object.Copy
		if f.clusters.Get(m.ID).Ready() && f.answers(m) {
			if id, ok := f.CopyNames.Find(b.ID, m.ID); ok {
				c = f.copies.Truth().Get(id)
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

func (f *federated) answers(m *control.Member) bool {
	if m.Client.Unusable != nil {
		return false
	}
	f.stalled = f.stalled || m.Link.State() == machinery.Dropping
	if f.pass == nil {
		return m.Link.State() == machinery.Up
	}
	return f.pass.Call(&m.Client, &m.Inside.Latency.Request) == nil
}

// fetchSamples is the metrics adapter. It asks every Ready cluster that has pods of the
// workload, whatever the binding says, all at once, and leaves out those that fail.
// Upstream: getMetricsParallel, GetMetricBySelector
func (f *federated) fetchSamples(*api.Metric) {
	s := &f.seen
	s.sources = s.sources[:0]
	began := f.Now()
	var slowest time.Duration
	for _, at := range f.CopyNames.Of(s.template) {
		m := &f.members[at.Cluster]
		if f.copies.Truth().Get(at.Copy) == nil || !f.clusters.Get(m.ID).Ready() {
			continue
		}
		if m.Link.State() == machinery.Dropping {
			f.stalled = true
			left := began + cmp.Or(m.Client.Timeout, dialTimeout) - f.Now()
			if f.pass == nil || left <= 0 || f.pass.Reach(&m.Link, left) != nil {
				continue
			}
		}
		if m.Link.State() == machinery.Up && !f.autoscalers.servers[m.ID].down {
			s.sources = append(s.sources, at)
			if f.pass != nil {
				slowest = max(slowest, f.pass.Draw(&m.Inside.Latency.Request))
			}
		}
	}
	if f.pass != nil {
		f.pass.Sleep(slowest)
	}
}

func (f *federated) occupyWorker(pass *machinery.Pass, id object.ID, hasWork bool) {
	for _, other := range f.loops {
		if other != nil && other.key != id {
			other.disturb()
		}
	}
	f.pass = pass
	*machinery.Slot(&f.hasWork, id) = hasWork
	for key, waiting := range f.hasWork {
		f.setHasWork(object.ID(key), waiting)
	}
}

func (f *federated) releaseWorker() {
	f.pass = nil
	f.Cancel(f.holdOpen)
}

func (f *federated) setHasWork(id object.ID, hasWork bool) {
	*machinery.Slot(&f.hasWork, id) = hasWork
	if hasWork && f.pass != nil && !f.Pending(f.holdOpen) {
		f.holdOpen = f.After(24*time.Hour, f.nothing, 0)
	}
}

// writeScale writes a template's scale subresource, unless the template has changed since it was read.
func writeScale(c *control.Context, remote machinery.Remote[*object.Template], pass *machinery.Pass,
	read *object.Template, replicas int32, event trace.Event) error {
	templates, err := remote.Request(pass, &c.Latency.TemplateWrite)
	if err != nil {
		return err
	}
	if live := templates.Get(read.ID); live != nil && live.Version != read.Version {
		return machinery.ErrConflict
	}
	return control.Scale(templates, read.ID, replicas, event)
}
