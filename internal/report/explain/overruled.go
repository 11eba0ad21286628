package explain

import (
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// overruled lists all that is not as the manifests seem to ask at the present time, and is no obstacle: the rules that lose
// to others, the copies that are sent more than their share, and the bugs of the release that have struck.
func (h *history) overruled() []string {
	type source struct {
		component string
		cluster   int32
	}
	var standing []*trace.Event
	for _, event := range h.engine.Events(h.index, math.MinInt64, h.at) {
		if event.Reason == trace.Overruled && event.From == 0 {
			standing = slices.DeleteFunc(standing, func(earlier *trace.Event) bool {
				return earlier.Reason == event.Reason && source{earlier.Component, earlier.Cluster} == source{event.Component, event.Cluster}
			})
		}
		if event.Reason == trace.BugStruck || event.Reason == trace.Overruled && event.Detail != "" {
			standing = append(standing, event)
		}
	}
	sentences, clusters := []string{}, map[string][]string{}
	for _, event := range standing {
		if event.Cluster != trace.None && !h.scheduled.Has(event.Cluster) && !h.deployed.Has(event.Cluster) {
			continue
		}
		if !slices.Contains(sentences, event.Detail) {
			sentences = append(sentences, event.Detail)
		}
		if event.Cluster != trace.None {
			clusters[event.Detail] = append(clusters[event.Detail], h.run.Clusters[event.Cluster].Name)
		}
	}
	for i, sentence := range sentences {
		if names := clusters[sentence]; names != nil {
			sentences[i] = "in " + words.List(names, 4) + ", " + sentence
		}
	}
	for _, event := range h.standing {
		if event.Reason == trace.ShareOverruled && event.To > event.From && h.scheduled.Has(event.Cluster) {
			sentences = append(sentences, words.Event(h.run.Trace, event))
		}
	}
	return sentences
}
