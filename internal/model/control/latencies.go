package control

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
)

// Latencies is api.Timing, ready to be drawn from.
type Latencies struct {
	Watch, Client, EventPost                         machinery.Latency
	TemplateRead, TemplateWrite, PolicyWrite         machinery.Latency
	BindingWrite, BindingStatusWrite                 machinery.Latency
	WorkWrite, WorkStatusWrite, ClusterWrite         machinery.Latency
	Scheduling, SchedulerPatch, SchedulerStatusPatch machinery.Latency
}

func newLatencies(t *api.Timing) Latencies {
	of := machinery.NewLatency
	return Latencies{
		Watch: of(t.Watch), Client: of(t.Client), EventPost: of(t.EventPost),
		TemplateRead: of(t.TemplateRead), TemplateWrite: of(t.TemplateWrite), PolicyWrite: of(t.PolicyWrite),
		BindingWrite: of(t.BindingWrite), BindingStatusWrite: of(t.BindingStatusWrite),
		WorkWrite: of(t.WorkWrite), WorkStatusWrite: of(t.WorkStatusWrite), ClusterWrite: of(t.ClusterWrite),
		Scheduling: of(t.Scheduling), SchedulerPatch: of(t.SchedulerPatch), SchedulerStatusPatch: of(t.SchedulerStatusPatch),
	}
}
