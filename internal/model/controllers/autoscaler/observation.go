package autoscaler

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/member"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// sampleWindow is the time that a metrics server's sample covers.
const sampleWindow = 15 * time.Second

var (
	errNoSamples   = errors.New("no cluster gave a sample")
	errNoContainer = errors.New("the pods have no container of that name")
)

// observation is what one pass has seen of a workload in the members. Its lists are reused.
type observation struct {
	template object.ID
	spec     *api.Template
	// binding is nil inside a member.
	binding    *object.Binding
	current    int32
	replicas   int32
	statusPods int32
	// assigned is the binding's total, and unseen its part in clusters that were skipped.
	assigned, unseen int32
	listed           []listedPods
	// sources are the copies whose members gave samples for the metric in hand.
	sources []object.Located
	// readings follows sources, and delay is the longest among them.
	readings []reading
	delay    time.Duration

	input metricInput
	// reclassedAt is the next time at which a pod changes its class or its sample by itself; 0 for never.
	reclassedAt sim.Time
}

// listedPods are pods in a member that answered or, with no cluster, pods that are only presumed.
type listedPods struct {
	member.Pods
	cluster object.ID
}

func (s *observation) begin(template object.ID, spec *api.Template) {
	*s = observation{template: template, spec: spec, listed: s.listed[:0], sources: s.sources[:0], readings: s.readings, input: s.input}
}

func (s *observation) list(m *control.Member, c *object.Copy) {
	s.replicas += c.Replicas
	s.statusPods += c.Status.Replicas
	for _, pods := range m.Inside.Pods(c.ID) {
		if pods.Count > 0 {
			s.listed = append(s.listed, listedPods{pods, m.ID})
		}
	}
}

// presume lists running pods that have no samples.
func (s *observation) presume(count int32) {
	if count > 0 {
		s.replicas += count
		s.statusPods += count
		s.listed = append(s.listed, listedPods{member.Pods{Count: count, Template: s.spec.Pod, Ready: true}, none})
	}
}

// readingOf returns nil for a cluster that gave no samples.
func (s *observation) readingOf(cluster object.ID) *reading {
	if i := slices.IndexFunc(s.readings, func(r reading) bool { return r.cluster == cluster }); i >= 0 {
		return &s.readings[i]
	}
	return nil
}

func (s *observation) changesAt(at sim.Time) {
	if at != 0 && (s.reclassedAt == 0 || at < s.reclassedAt) {
		s.reclassedAt = at
	}
}

func (s *observation) lists(cluster object.ID) bool {
	return slices.ContainsFunc(s.listed, func(pods listedPods) bool { return pods.cluster == cluster })
}

// propose works out one metric's proposal from the observed pods and sources.
// Upstream: computeReplicasForMetric
func (a *Autoscalers) propose(c calculator, s *observation, metric *api.Metric) (proposal, error) {
	d := a.workloads[s.template].demand(metric.Name)
	if len(s.sources) == 0 || d == nil && !isResource(metric) {
		return proposal{}, errNoSamples
	}
	if metric.Source == "ContainerResource" && s.spec.Pod != nil &&
		!slices.ContainsFunc(containersOf(s.spec.Pod, metric), func(c api.Container) bool { return c.Name == metric.Container }) {
		return proposal{}, errNoContainer
	}

	r := &s.input
	*r = metricInput{
		pods: r.pods[:0], now: a.Now(), sampledAt: a.Now(), window: sampleWindow,
		current: s.current, calibration: float64(s.replicas) / float64(s.current),
	}
	a.takeReadings(s, d)
	if s.spec.Class == api.StatefulSet && metric.Source != "Object" {
		a.readNamesakes(c, s, metric)
	} else {
		a.read(s, metric)
	}
	if metric.Source == "Object" {
		return c.perObject(metric, r, a.loadInSight(s), s.statusPods), nil
	}
	for i := range r.pods {
		s.changesAt(c.reclassedAt(&r.pods[i], metric, r))
	}
	return c.perPod(metric, r)
}

// loadInSight adds up what the members report of an Object metric: each the part of the demand that its pods take.
func (a *Autoscalers) loadInSight(s *observation) int64 {
	var weighted float64
	for i, at := range s.sources {
		weighted += float64(s.readings[i].load) * float64(a.servingIn(at))
	}
	return int64(weighted / float64(max(a.servingPods(s.template), 1)))
}

func cohortOf(pods *member.Pods, metric *api.Metric) cohort {
	c := cohort{
		count: int64(pods.Count), request: requestOf(pods.Template, metric), sample: none, readiness: notReady,
		// The API server keeps whole seconds.
		started: pods.Started.Truncate(time.Second), readyChanged: pods.ReadyChanged.Truncate(time.Second),
		gone: pods.Terminating, pending: pods.Pending,
	}
	if pods.Ready {
		c.readiness = ready
	}
	return c
}

// read fills the metric's input for pods whose names are all different.
func (a *Autoscalers) read(s *observation, metric *api.Metric) {
	r := &s.input
	for i := range s.listed {
		pods := &s.listed[i]
		c := cohortOf(&pods.Pods, metric)
		if reading := s.readingOf(pods.cluster); reading != nil {
			c.sample, c.delay = reading.sampleOf(&pods.Pods), r.now-reading.at
		}
		r.pods = append(r.pods, c)
	}
	for source, at := range s.sources {
		if s.lists(at.Cluster) {
			continue
		}
		for _, pods := range a.manager.Members[at.Cluster].Inside.Pods(at.Copy) {
			if sample := s.readings[source].sampleOf(&pods); sample != none {
				r.strays += int64(pods.Count)
				r.straySum += int64(pods.Count) * sample
			}
		}
	}
}

// readNamesakes is read for a StatefulSet. Its pods have the same names in every cluster, and samples go by
// name: of two resource samples one is kept, and two custom ones are added.
func (a *Autoscalers) readNamesakes(c calculator, s *observation, metric *api.Metric) {
	type name struct {
		sample  int64
		sampled bool
		// bearer is the pod that stands for the name, counted from 1.
		bearer int
	}
	var names []name
	named := func(ordinal int32) *name {
		for int(ordinal) >= len(names) {
			names = append(names, name{sample: none})
		}
		return &names[ordinal]
	}
	for source, at := range s.sources {
		for _, pods := range a.manager.Members[at.Cluster].Inside.Pods(at.Copy) {
			sample := s.readings[source].sampleOf(&pods)
			for i := int32(0); i < pods.Count && sample != none; i++ {
				n := named(pods.Ordinal + i)
				if n.sampled && !isResource(metric) {
					n.sample += sample
				} else {
					n.sample, n.sampled = sample, true
				}
			}
		}
	}
	r := &s.input
	for _, pods := range s.listed {
		pod := cohortOf(&pods.Pods, metric)
		if pods.cluster == none {
			r.pods = append(r.pods, pod)
			continue
		}
		if reading := s.readingOf(pods.cluster); reading != nil {
			pod.delay = r.now - reading.at
		}
		for i := range pods.Count {
			n := named(pods.Ordinal + i)
			pod.count, pod.sample = 1, n.sample
			pod.namesake = true
			if n.bearer == 0 || c.classify(&pod, metric, r) > c.classify(&r.pods[n.bearer-1], metric, r) {
				n.bearer = len(r.pods) + 1
			}
			r.pods = append(r.pods, pod)
		}
	}
	for _, n := range names {
		if n.bearer > 0 {
			r.pods[n.bearer-1].namesake = false
		} else if n.sampled {
			r.strays++
			r.straySum += n.sample
		}
	}
}
