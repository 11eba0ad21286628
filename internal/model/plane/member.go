package plane

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Member is one member cluster as the rest of the model meets it.
type Member struct {
	*api.Member
	ID      object.ID
	Name    string
	Latency MemberLatencies
	// Link lies between the control plane and the member. It refuses while the member is dead.
	Link machinery.Link
	// Client is the controller manager's, across Link.
	Client machinery.Client
	Dead   bool
	// Inside is set by package member.
	Inside Inside
	// CapacityChanged is for package member to call when Summary may give something new.
	CapacityChanged func()

	cut machinery.LinkState
}

// Inside is what goes on in a member: its nodes and pods.
type Inside interface {
	// Summary returns capacity and use, with nodes counted by these grades. It returns the same pointer while nothing differs.
	Summary(models []api.Grade) *api.ResourceSummary
	// Fit is the accurate estimate: how many more such pods, or whole sets of components, the nodes can take
	// after the reserved ones have been packed onto them.
	Fit(components, reserved []api.Component) int64
	// Pods lists the pods of a copy. The list is good until the next call.
	Pods(copyID object.ID) []Pods

	// SetDead stops or resumes everything in the member.
	SetDead(dead bool)
	// SetCrashed keeps the pods of a template, present and future, from being Ready, or ends that.
	SetCrashed(template object.ID, crashed bool)
	// Resize sets the number of nodes of the named pool, or of the first.
	Resize(pool string, count int)
}

// Pods is a number of pods that are alike.
type Pods struct {
	Count    int32
	Template *api.PodTemplate
	// Pending pods have no node. Current ones are of the newest revision.
	Pending, Ready, Terminating, Current bool
	// Started is when they got their node, and ReadyChanged when their Ready condition last changed.
	Created, Started, ReadyChanged sim.Time
	// Ordinal is that of the first, for a StatefulSet.
	Ordinal int32
}

const memberTimeout = 32 * time.Second

func (p *Plane) addMembers() {
	p.Members = make([]Member, len(p.World.Members))
	p.Recorder.Trace.Clusters = make([]trace.Cluster, len(p.Members))
	for i := range p.Members {
		m, spec := &p.Members[i], &p.World.Members[i]
		m.Member, m.Name, m.Latency = spec, spec.Cluster.Name, newMemberLatencies(&spec.Timing)
		m.ID, m.CapacityChanged = p.ClusterNames.ID(object.ClusterRef(m.Name)), func() {}
		m.Client = machinery.Client{Link: &m.Link, Bucket: machinery.NewBucket(p.Karmada.Manager.ClusterAPI)}
		if p.Release.MemberTimeout {
			m.Client.Timeout = memberTimeout
		}
		p.Recorder.Trace.Clusters[i].Name = m.Name
		p.recordCluster(m.ID, nil)
		p.updateLink(m)
	}
}

// SetDead kills a member or brings it back.
func (p *Plane) SetDead(m *Member, dead bool) {
	if m.Dead != dead {
		m.Dead = dead
		p.updateLink(m)
		m.Inside.SetDead(dead)
		for _, watcher := range p.deathWatchers {
			watcher()
		}
	}
}

// WatchDeaths calls a function after any member has died or come back.
func (p *Plane) WatchDeaths(watcher func()) { p.deathWatchers = append(p.deathWatchers, watcher) }

// LockWait draws how long a new process waits for its predecessor's leader lock: until its first try after the lease has run out.
func LockWait(flags *api.LeaderFlags, stream sim.Stream) (wait time.Duration) {
	retry := max(flags.LeaderRetryPeriod, flags.LeaderLease/1000)
	for n := uint32(0); flags.LeaderElect && wait < flags.LeaderLease; n++ {
		wait += retry + stream.Within(n, retry*6/5)
	}
	return wait
}

// Cut sets what the network does between the control plane and a member.
func (p *Plane) Cut(m *Member, state machinery.LinkState) {
	m.cut = state
	p.updateLink(m)
}

func (p *Plane) updateLink(m *Member) {
	link, state := m.cut, trace.Up
	if link != machinery.Up {
		state = trace.Disconnected
	}
	if m.Dead {
		link, state = max(link, machinery.Refusing), trace.Failed
	}
	recorder.Mark(p.Recorder, &p.Recorder.Trace.Clusters[m.ID].State, state)
	m.Link.Set(p.Env, link)
}
