package core

import (
	"iter"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/model/trace"
)

// Plugin is a filter and a score that no release has, for one binding. Either may be nil.
type Plugin struct {
	Name string
	// Filter gives its objection to a cluster; empty for none.
	Filter func(cluster int32) string
	Score  func(cluster int32) (score int32, reason string)
}

func (p *Plugin) objection(cluster int32) string {
	if p.Filter == nil {
		return ""
	}
	return p.Filter(cluster)
}

// runPlugins filters and scores the candidates that the release's own plugins have left.
func (p *pass) runPlugins() {
	for _, plugin := range p.binding.Plugins {
		p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool { return plugin.objection(c.cluster) != "" })
	}
	if len(p.binding.Plugins) == 0 {
		return
	}
	for i := range p.candidates {
		for _, part := range p.pluginScores(p.candidates[i].cluster) {
			p.candidates[i].score += uint16(part.Score)
		}
	}
}

func (p *pass) pluginScores(cluster int32) (scores []trace.Score) {
	for _, plugin := range p.binding.Plugins {
		if plugin.Score != nil {
			score, reason := plugin.Score(cluster)
			scores = append(scores, trace.Score{Extension: plugin.Name, Score: score, Detail: reason})
		}
	}
	return scores
}

// Registered lists the clusters in order of name.
func (f *Fleet) Registered() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, index := range f.byName {
			if f.clusters[index].object != nil && !yield(index) {
				return
			}
		}
	}
}

// Cluster returns a registered cluster.
func (f *Fleet) Cluster(index int32) *api.Cluster { return f.clusters[index].object }

// Room returns what a registered cluster has left after the reservations.
func (f *Fleet) Room(index int32) api.Resources { return f.measured(index).left }

// Holds reports whether every estimator finds room in a cluster for all the pods together.
func (f *Fleet) Holds(index int32, pods []api.Component) bool {
	if f.clusters[index].object == nil || generalSets(f.measured(index), pods, 1) == 0 {
		return false
	}
	return f.Estimators == nil || !f.Estimators.Ask([]int32{index}) || f.accurateSets(index, pods) > 0
}

func (f *Fleet) measured(index int32) *capacity {
	c := &f.clusters[index]
	if c.stale {
		f.measure(c)
	}
	return &c.capacity
}
