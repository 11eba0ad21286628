package plane

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/model/trace"
)

const memberTimeout = 32 * time.Second

func (p *Plane) addMembers() {
	p.Fleet = member.Start(p.Env, &p.CopyNames, p.Copies, p.Recorder, p.World.Members)
	p.Fleet.Calendar = p.World.Start
	p.Members = make([]control.Member, len(p.World.Members))
	p.Recorder.Trace.Clusters = make([]trace.Cluster, len(p.Members))
	for i := range p.Members {
		m, spec := &p.Members[i], &p.World.Members[i]
		m.Member, m.Name = spec, spec.Cluster.Name
		m.ID = p.ClusterNames.ID(api.ClusterRef(m.Name))
		m.Inside = p.Fleet.Of(m.ID)
		m.Client = machinery.Client{Link: &m.Link, Bucket: machinery.NewBucket(p.Karmada.Manager.ClusterAPI)}
		if p.Release.MemberTimeout {
			m.Client.Timeout = memberTimeout
		}
		if slices.ContainsFunc(spec.Cluster.Status.Conditions, incompleteAPIs) {
			// What it missed is missing from its list of APIs already.
			m.Undiscovered = &api.Undiscovered{}
		}
		p.Recorder.Trace.Clusters[i].Name = m.Name
		p.recordCluster(m.ID, nil)
		p.updateLink(m)
	}
}

func incompleteAPIs(c api.Condition) bool {
	return c.Type == api.CompleteAPIEnablements && c.Status == "False"
}

// SetDeath kills a member, whose address then refuses or drops what is sent to it. With Up it brings it back.
func (p *Plane) SetDeath(m *control.Member, death machinery.LinkState) {
	wasDead, dead := m.Dead, death != machinery.Up
	m.Death, m.Dead = death, dead
	p.updateLink(m)
	if dead == wasDead {
		return
	}
	m.Inside.SetDead(dead)
	if m.OnDeath != nil {
		m.OnDeath()
	}
}

// Cut sets what the network does between the control plane and a member.
func (p *Plane) Cut(m *control.Member, state machinery.LinkState) {
	m.Cut = state
	p.updateLink(m)
}

var errNoCredentials = errors.New("the Secret with the cluster's credentials is missing")

// SetCredentials removes or restores a member's Secret. Each call makes its client from that, but the running watches have theirs.
func (p *Plane) SetCredentials(m *control.Member, present bool) {
	m.Client.Unusable = errNoCredentials
	if present {
		m.Client.Unusable = nil
	}
	p.impaired(m)
}

// SetUndiscovered makes a member's discovery fail or, with nil, work.
func (p *Plane) SetUndiscovered(m *control.Member, undiscovered *api.Undiscovered) {
	m.Undiscovered = undiscovered
	p.impaired(m)
}

func (p *Plane) impaired(m *control.Member) {
	m.ImpairmentCause = p.Cause()
	p.Touch()
	for _, observer := range m.OnImpairment {
		observer(m.ID)
	}
}

func (p *Plane) updateLink(m *control.Member) {
	link, state := m.Cut, trace.Up
	if link != machinery.Up {
		state = trace.Disconnected
	}
	if m.Dead {
		link, state = max(link, m.Death), trace.Failed
	}
	recorder.Mark(p.Recorder, &p.Recorder.Trace.Clusters[m.ID].State, state)
	m.Link.Set(p.Env, link)
}
