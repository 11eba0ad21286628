package timeline

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

func (t *Timeline) restart(a api.Restart, occasion string) {
	p := t.plane
	whole := a.Component == "control-plane"
	if whole {
		t.during(nil, a.Downtime, func() { p.Link.Set(p.Env, machinery.Refusing) }, func() { p.Link.Set(p.Env, machinery.Up) })
	}
	for _, process := range p.Elected {
		if !whole && process.Name != a.Component {
			continue
		}
		lock := control.LockWait(process.Leader, p.Random().Named("leader lock").Named(process.Name).Named(occasion))
		p.Hold(trace.Hold{
			From: p.Now() + a.Downtime, To: p.Now() + a.Downtime + lock, Workload: trace.None, Cluster: trace.None,
			Sort: trace.Timed, Component: process.Name, Process: process.Name, Flag: "leader-elect-lease-duration",
		})
		note := func(reason trace.Reason) {
			event := object.WorkloadEvent(reason, trace.None, process.Name)
			event.Component = process.Name
			p.Note(event)
		}
		t.during(process.Process, a.Downtime+lock,
			func() { note(trace.ProcessDown); process.Stop() },
			func() { note(trace.ProcessUp); process.Start() })
	}
	if a.Component == "agent" {
		t.eachMember(a.Clusters, func(m *control.Member) {
			if agent := t.controllers.Hosts.Of(m.ID).Agent; agent != nil {
				agent.Restart(a.Downtime)
			}
		})
	}
}

// during keeps a process, or with nil the API server, down for a time. Outages that overlap make one.
func (t *Timeline) during(process *machinery.Process, downtime time.Duration, stop, start func()) {
	p := t.plane
	cause := p.Cause()
	t.downs[process]++
	if t.downs[process] == 1 {
		stop()
	}
	t.at(p.Now()+downtime, func(int) {
		t.downs[process]--
		if t.downs[process] == 0 {
			start()
		}
	}, 0)
	p.SetCause(cause)
}
