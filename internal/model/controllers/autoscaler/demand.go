package autoscaler

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// A ramp is climbed in stairs of a second, or in this many if it is longer.
const mostStairs = 300

// demand is the load on one workload for one metric, with the course that it is following.
type demand struct {
	autoscalers *Autoscalers
	template    object.ID
	metric      string
	// series is its index in the workload's Loads.
	series int
	value  int64

	began  sim.Time
	behind api.LoadPoint
	ahead  []api.LoadPoint
	timer  sim.Timer
	step   func(int)
}

// Load sets the demand on some workloads from now on.
func (a *Autoscalers) Load(action api.Load) {
	p := a.manager
	for _, ref := range action.Workloads {
		_, w := a.workload(ref)
		d := w.demand(action.Metric)
		if d == nil {
			continue
		}
		d.began = p.Now()
		d.behind, d.ahead = api.LoadPoint{Value: d.value}, action.Points
		d.advance(0)
	}
}

func (w *workload) demand(metric string) *demand {
	if w != nil {
		for _, d := range w.demands {
			if d.metric == metric {
				return d
			}
		}
	}
	return nil
}

func (d *demand) advance(int) {
	p := d.autoscalers.manager
	p.Cancel(d.timer)
	elapsed := p.Now() - d.began
	for len(d.ahead) > 0 && d.ahead[0].Offset <= elapsed {
		d.behind, d.ahead = d.ahead[0], d.ahead[1:]
	}
	value := d.behind.Value
	if len(d.ahead) > 0 {
		goal := d.ahead[0]
		next := goal.Offset
		if span := goal.Offset - d.behind.Offset; goal.Ramp && goal.Value != value {
			value += int64(float64(goal.Value-value) * float64(elapsed-d.behind.Offset) / float64(span))
			next = min(next, elapsed+max(time.Second, span/mostStairs))
		}
		d.timer = p.At(d.began+next, sim.Essential, d.step, 0)
	}
	if value != d.value {
		d.value = value
		recorder.Mark(p.Recorder, &d.load().Demand, value)
		d.autoscalers.rememberMoment(d.template)
		d.autoscalers.wake(d.template)
	}
}

func (d *demand) load() *trace.Load {
	return &d.autoscalers.manager.Recorder.Trace.Workloads[d.template].Loads[d.series]
}

// recordLoads starts a series for each load of the timeline, and keeps its Request and Target up.
func (a *Autoscalers) recordLoads() {
	p := a.manager
	for i := range p.World.Steps {
		if action, ok := p.World.Steps[i].Action.(api.Load); ok {
			for _, ref := range action.Workloads {
				a.addDemand(ref, action.Metric)
			}
		}
	}
	control.RemoteOf[*object.Template](p).Truth().Observe(func(old, updated *object.Template) {
		if old == nil || updated == nil || old.Spec != updated.Spec {
			a.recordAims(machinery.IDOf(old, updated))
			a.replaceSpec(localSpec(old), localSpec(updated))
		}
	})
	control.RemoteOf[*object.FederatedHPA](p).Truth().Observe(func(old, updated *object.FederatedHPA) {
		a.replaceSpec(federatedSpec(old), federatedSpec(updated))
	})
}

func (a *Autoscalers) addDemand(ref api.Ref, metric string) {
	id, w := a.workload(ref)
	if w == nil || w.demand(metric) != nil {
		return
	}
	d := &demand{autoscalers: a, template: id, metric: metric, series: len(w.demands)}
	d.step = d.advance
	w.demands = append(w.demands, d)
	loads := &a.manager.Recorder.Trace.Workloads[id].Loads
	*loads = append(*loads, trace.Load{
		Metric: metric, Demand: []trace.Point[int64]{{}}, Request: []trace.Point[int64]{{}}, Target: []trace.Point[int64]{{}},
	})
}

func localSpec(t *object.Template) *api.AutoscalerSpec {
	if t == nil {
		return nil
	}
	return t.Spec.Autoscaler
}

func federatedSpec(hpa *object.FederatedHPA) *api.AutoscalerSpec {
	if hpa == nil {
		return nil
	}
	return &hpa.Spec.Spec
}

func (a *Autoscalers) replaceSpec(old, updated *api.AutoscalerSpec) {
	if updated != nil {
		if id, w := a.workload(updated.Target); w != nil {
			w.specs = append(w.specs, updated)
			defer a.recordAims(id)
		}
	}
	if old != nil {
		if id, w := a.workload(old.Target); w != nil {
			if i := slices.Index(w.specs, old); i >= 0 {
				w.specs = slices.Delete(w.specs, i, i+1)
			}
			a.recordAims(id)
		}
	}
}

// recordAims notes what one pod of the workload asks for, and the lowest use that an autoscaler aims at.
func (a *Autoscalers) recordAims(id object.ID) {
	if int(id) >= len(a.workloads) {
		return
	}
	p, w := a.manager, &a.workloads[id]
	var pod *api.PodTemplate
	if t := control.RemoteOf[*object.Template](p).Truth().Get(id); t != nil {
		pod = t.Spec.Pod
	}
	for _, d := range w.demands {
		request := max(requestOf(pod, &api.Metric{Source: "Resource", Name: d.metric}), 0)
		var target int64
		for _, spec := range w.specs {
			for i := range spec.Metrics {
				metric := &spec.Metrics[i]
				if metric.Name != d.metric || metric.Type == "Value" {
					continue
				}
				aim := metric.Target
				if byUtilization(metric) {
					request = max(requestOf(pod, metric), 0)
					aim = request * metric.Target / 100
				}
				if target == 0 || aim < target {
					target = aim
				}
			}
		}
		recorder.Mark(p.Recorder, &d.load().Request, request)
		recorder.Mark(p.Recorder, &d.load().Target, target)
	}
}

func containersOf(pod *api.PodTemplate, metric *api.Metric) []api.Container {
	if metric.WithSidecars && len(pod.Sidecars) > 0 {
		return slices.Concat(pod.Containers, pod.Sidecars)
	}
	return pod.Containers
}

// requestOf sums what the metric's containers ask for; none if one of them asks for nothing.
func requestOf(pod *api.PodTemplate, metric *api.Metric) int64 {
	if pod == nil || !isResource(metric) {
		return none
	}
	var sum int64
	for _, container := range containersOf(pod, metric) {
		if metric.Source == "ContainerResource" && container.Name != metric.Container {
			continue
		}
		switch {
		case metric.Name == "cpu" && container.MilliCPU > 0:
			sum += container.MilliCPU
		case metric.Name == "memory" && container.Memory > 0:
			sum += container.Memory * 1000
		default:
			return none
		}
	}
	if sum == 0 {
		return none
	}
	return sum
}
