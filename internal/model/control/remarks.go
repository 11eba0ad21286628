package control

import (
	"strings"

	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// remark is something that is said of a workload, in a cluster or with trace.None as a whole.
type remark struct {
	object.Pair
	topic string
}

// isNews notes the words, and reports whether they differ from the last on that topic.
func (c *Context) isNews(about remark, words string) bool {
	if c.remarks[about] == words {
		return false
	}
	c.remarks[about] = words
	return true
}

// Overrule records all the rules that now lose in a component's hands, in place of those that it last gave.
// It is for the workloads that are Explained.
func (c *Context) Overrule(component string, workload, cluster object.ID, sentences []string) {
	if !c.isNews(remark{object.Pair{Template: workload, Cluster: cluster}, component}, strings.Join(sentences, "\n")) {
		return
	}
	if len(sentences) == 0 {
		sentences = []string{""}
	}
	for i, sentence := range sentences {
		c.Aside(trace.Event{Reason: trace.Overruled, Component: component, Workload: workload, Cluster: cluster, From: int32(i), Detail: sentence})
	}
}
