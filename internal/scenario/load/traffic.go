package load

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const defaultReroute = 30 * time.Second

var trafficShape = g.Object(
	g.Optional("workload", g.Text(), "A name or glob. Default: all but Jobs and CronJobs. A later entry replaces an earlier one."),
	selectorField,
	g.Optional("rps", g.Quantity(), "The requests a second that each of the workloads gets."),
	g.Optional("trace", g.Text(), "In place of rps, a CSV file with the columns time and rps. Each row holds until the next, and the first from time zero."),
	g.Optional("perPod", g.Quantity(), "The most requests a second that one pod takes. Default: no limit."),
	g.Optional("reroute", g.Duration(), "How long a dead cluster goes on getting its share. Default 30s."),
)

// traffic gives the requests of each workload, by its full name. A later entry replaces an earlier one.
func (c *compiler) traffic(entries []g.Value) map[string]trace.Traffic {
	if len(entries) == 0 {
		return nil
	}
	all, routers, pickServers := map[string]trace.Traffic{}, c.routers(), c.serverPicker()
	for _, v := range entries {
		sent := trace.Traffic{Rate: c.requestRate(v), PerPod: v.Get("perPod").Thousandths(), Reroute: v.Get("reroute").DurationOr(defaultReroute)}
		if perPod := v.Get("perPod"); perPod.Present() && perPod.Valid() && sent.PerPod == 0 {
			c.refuse(perPod, "perPod is 0, so every request would fail", "give what one pod takes, or leave it out for no limit")
		}
		var routed []string
		for _, server := range pickServers(v) {
			own := sent
			if i := slices.IndexFunc(routers, func(r router) bool { return r.routesTo(server) }); i >= 0 {
				own.MultiClusterService, own.Providers = routers[i].service.Name, routers[i].providers
				routed = append(routed, shortName(server.Ref))
			}
			all[server.String()] = own
		}
		if routed != nil {
			c.warnOfRouting(v, words.List(routed, namesSpelledOut))
		}
	}
	return all
}

func (c *compiler) requestRate(v g.Value) (rate []trace.Point[int64]) {
	switch rps, file := v.Get("rps"), v.Get("trace"); {
	case rps.Present() == file.Present():
		c.refuse(v, "the traffic needs one rate", "give either rps or trace")
	case rps.Present():
		rate = append(rate, trace.Point[int64]{Value: rps.Thousandths()})
	default:
		for _, column := range c.readTrace(file, []string{"rps"}).Columns {
			for _, point := range column.Points {
				if len(rate) == 0 || point.Offset <= 0 {
					rate = []trace.Point[int64]{{Value: point.Value}}
				} else {
					rate = append(rate, trace.Point[int64]{At: point.Offset, Value: point.Value})
				}
			}
		}
	}
	return rate
}

// serverPicker picks as an expectation does, so that the same words stand for the same workloads.
func (c *compiler) serverPicker() func(g.Value) []*api.Template {
	var templates []*api.Template
	var named []trace.Workload
	for _, object := range c.names.objects {
		if template, ok := object.(*api.Template); ok {
			templates = append(templates, template)
			named = append(named, trace.Workload{Name: template.String(), Labels: template.Labels})
		}
	}
	fleet := outcome.Unplayed(named)
	return func(v g.Value) (servers []*api.Template) {
		if _, ok := c.selector(v.Get("selector")); !ok {
			return nil
		}
		picked, err := fleet.Pick(v.Get("workload").Text(), flagText(v.Get("selector")))
		for _, i := range picked {
			if class := templates[i].Class; class != api.Plain && class != api.Job && class != api.CronJob {
				servers = append(servers, templates[i])
			}
		}
		if err != nil {
			c.refuse(v, err.Error(), "")
		} else if servers == nil {
			c.refuse(v, shortName(templates[picked[0]].Ref)+" takes no requests", "pick a workload with pods that is no Job or CronJob")
		}
		return servers
	}
}

// router is a MultiClusterService with the selector of its Service.
type router struct {
	service   api.Ref
	providers []string
	selector  labels.Selector
}

func (c *compiler) routers() (all []router) {
	for _, exposed := range c.initial.multiClusterServices {
		if service, ok := c.names.byRef[exposed.Service].(*api.Template); ok && len(service.PodSelector) > 0 {
			all = append(all, router{exposed.Service, exposed.Providers, labels.SelectorFromValidatedSet(service.PodSelector)})
		}
	}
	return all
}

func (r router) routesTo(server *api.Template) bool {
	return server.Pod != nil && server.Namespace == r.service.Namespace && r.selector.Matches(labels.Set(server.Pod.Labels))
}

func (c *compiler) warnOfRouting(v g.Value, routed string) {
	if reroute := v.Get("reroute"); reroute.Present() {
		c.warn(reroute.Position(), warn.RerouteIgnored, fmt.Sprintf("reroute does not hold for %s: a MultiClusterService routes there, "+
			"and Karmada keeps a dead cluster's endpoints; take it out of the manifests if requests come another way", routed))
	}
	if slices.ContainsFunc(c.world.Steps, unjoins) {
		c.warn(v.Position(), warn.NotModelled, fmt.Sprintf("that an unjoin withdraws a cluster's endpoints from a MultiClusterService is not modelled, "+
			"so the failed requests of %s may be wrong after it; end the run there", routed))
	}
}

func unjoins(step api.Step) bool {
	deletion, _ := step.Action.(api.Delete)
	return slices.ContainsFunc(deletion.Objects, func(ref api.Ref) bool { return ref.Kind == "Cluster" })
}

// HasTraffic reports whether any workload is sent requests.
func (s *Scenario) HasTraffic() bool { return len(s.traffic) > 0 }

// SendTraffic gives the workloads of a finished run their traffic.
func (s *Scenario) SendTraffic(run *trace.Trace) {
	if !s.HasTraffic() {
		return
	}
	lastDeath := time.Duration(trace.None)
	for _, cluster := range run.Clusters {
		for _, state := range cluster.State {
			if state.Value == trace.Failed {
				lastDeath = max(lastDeath, state.At)
			}
		}
	}
	for i := range run.Workloads {
		sent, has := s.traffic[run.Workloads[i].Name]
		if !has {
			continue
		}
		sent.Until = run.Duration
		if s.World.Duration == 0 {
			// Such a run ends when Karmada has settled, which waits for neither the balancer nor the trace.
			sent.Until = max(sent.Until, sent.Rate[len(sent.Rate)-1].At)
			if lastDeath != trace.None && sent.MultiClusterService == "" {
				sent.Until = max(sent.Until, lastDeath+sent.Reroute)
			}
		}
		run.Workloads[i].Traffic = &sent
	}
}
