// Package selectors finds the objects whose pod selectors and pods may concern each other, without trying every pair.
package selectors

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Index relates two objects if one has had a selector or a host port that may concern pods of the other, or of itself.
// It never forgets and it ignores some of a selector, so whoever uses it still has to match the pods themselves.
type Index struct {
	// carriers lists the objects whose pods have a mark, and carries is the same as a set.
	carriers map[mark][]object.ID
	carries  map[carried]bool
	// queries files each query under one of its marks, and asked keeps it from being filed twice.
	queries map[mark][]query
	asked   map[string]bool
	related map[object.ID][]object.ID
}

// mark is a pod's label, its namespace or a host port. Every pod has the zero mark.
type mark struct{ key, value string }

// No label has a space in its key.
const (
	namespaceKey = "in namespace"
	hostPortKey  = "host port"
)

type carried struct {
	mark
	owner object.ID
}

// query asks for the objects whose pods have all its marks.
type query struct {
	owner object.ID
	marks []mark
}

// New makes an empty index.
func New() *Index {
	return &Index{
		carriers: map[mark][]object.ID{}, carries: map[carried]bool{},
		queries: map[mark][]query{}, asked: map[string]bool{}, related: map[object.ID][]object.ID{},
	}
}

// Related lists the objects that one is related to, in ascending order. The list is good until something is added.
func (x *Index) Related(owner object.ID) []object.ID { return x.related[owner] }

// AddPods enters what a selector can see of an object's pods.
func (x *Index) AddPods(owner object.ID, pod *api.PodTemplate) {
	marks := append(labelMarks(pod.Labels), mark{}, mark{namespaceKey, pod.Namespace})
	if pod.Rules != nil {
		for _, port := range pod.Rules.HostPorts {
			marks = append(marks, portMark(port))
		}
	}
	changed := false
	for _, m := range marks {
		if !x.carries[carried{m, owner}] {
			x.carries[carried{m, owner}], changed = true, true
			x.carriers[m] = append(x.carriers[m], owner)
		}
	}
	if !changed {
		return
	}
	for _, m := range marks {
		for _, q := range x.queries[m] {
			x.try(q, owner)
		}
	}
}

// AddRules enters the selectors and the host ports of an object's pods.
func (x *Index) AddRules(owner object.ID, rules *api.PodRules) {
	for _, term := range slices.Concat(rules.Affinity, rules.AntiAffinity) {
		x.AddSelector(owner, &term.PodSelector)
	}
	for i := range rules.Spread {
		x.AddSelector(owner, &rules.Spread[i].PodSelector)
	}
	for _, port := range rules.HostPorts {
		x.ask(query{owner, []mark{portMark(port)}})
	}
}

// AddSelector enters one query for each namespace, and for each value of the selector's first choice of values.
func (x *Index) AddSelector(owner object.ID, selector *api.PodSelector) {
	if selector.Labels == nil {
		return
	}
	scopes, choices := []mark{{}}, []mark{{}}
	if selector.NamespaceSelector == nil {
		scopes = marksOf(namespaceKey, selector.Namespaces)
	}
	for _, e := range selector.Labels.MatchExpressions {
		if e.Operator == "In" && !isRevision(e.Key) {
			choices = marksOf(e.Key, e.Values)
			break
		}
	}
	labels := labelMarks(selector.Labels.MatchLabels)
	for _, scope := range scopes {
		for _, choice := range choices {
			marks := slices.DeleteFunc([]mark{choice, scope}, func(m mark) bool { return m == mark{} })
			x.ask(query{owner, slices.Concat(labels, marks)})
		}
	}
}

// ask answers a query from the pods that are known, and files it for those to come.
// Both go by the rarest mark, so that a label which many objects share does not make them all meet.
func (x *Index) ask(q query) {
	text := fmt.Sprint(q)
	if x.asked[text] {
		return
	}
	x.asked[text] = true
	var rarest mark
	if len(q.marks) > 0 {
		weight := func(m mark) int { return len(x.carriers[m]) + len(x.queries[m]) }
		rarest = slices.MinFunc(q.marks, func(a, b mark) int { return weight(a) - weight(b) })
	}
	for _, owner := range x.carriers[rarest] {
		x.try(q, owner)
	}
	x.queries[rarest] = append(x.queries[rarest], q)
}

func (x *Index) try(q query, owner object.ID) {
	if !slices.ContainsFunc(q.marks, func(m mark) bool { return !x.carries[carried{m, owner}] }) {
		x.relate(q.owner, owner)
		x.relate(owner, q.owner)
	}
}

func (x *Index) relate(from, to object.ID) {
	if i, known := slices.BinarySearch(x.related[from], to); !known {
		x.related[from] = slices.Insert(x.related[from], i, to)
	}
}

func labelMarks(labels map[string]string) []mark {
	marks := make([]mark, 0, len(labels)+2)
	for key, value := range labels {
		if !isRevision(key) {
			marks = append(marks, mark{key, value})
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return strings.Compare(a.key, b.key) })
	return marks
}

// isRevision picks the labels that change with every rollout and every override, and would only fill the index.
func isRevision(key string) bool { return strings.HasSuffix(key, "-hash") }

func marksOf(key string, values []string) []mark {
	marks := make([]mark, len(values))
	for i, value := range values {
		marks[i] = mark{key, value}
	}
	return marks
}

func portMark(port api.HostPort) mark { return mark{hostPortKey, strconv.Itoa(int(port.Port))} }
