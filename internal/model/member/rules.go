package member

import (
	"fmt"
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/model/member/selectors"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// relations knows which workloads the rules of which others concern. It is made when the first rule or budget is seen.
type relations struct {
	*selectors.Index
	entered map[revisionOf]bool
}

type revisionOf struct {
	template object.ID
	revision uint64
}

func (f *Fleet) relate() *relations {
	if f.relations == nil {
		f.relations = &relations{selectors.New(), map[revisionOf]bool{}}
		for i := range f.clusters {
			f.clusters[i].eachCopy(func(v copyState) {
				for k := range v.pods {
					v.enterTemplate(v.pods[k].template)
				}
			})
		}
	}
	return f.relations
}

// enterTemplate makes new pods known to the rules of others, and their rules to all.
func (v *copyState) enterTemplate(template *api.PodTemplate) {
	r, key := v.relate(), revisionOf{v.templateID(), template.Revision}
	if r.entered[key] {
		return
	}
	r.entered[key] = true
	r.AddPods(key.template, template)
	if template.Rules != nil {
		r.AddRules(key.template, template.Rules)
	}
}

func (v *copyState) templateID() object.ID { return v.names.Pair(v.id).Template }

// related lists the templates whose pods or budgets may have to do with the copy's.
func (v *copyState) related() []object.ID {
	if v.relations == nil {
		return nil
	}
	return v.relations.Related(v.templateID())
}

// podsOf returns the pods that a template has here.
func (c *Cluster) podsOf(template object.ID) []cohort {
	if id, known := c.names.Find(template, c.clusterID); known {
		return c.workloads.at(id).pods
	}
	return nil
}

func (c *Cluster) selects(selector *api.PodSelector, pod *api.PodTemplate) bool {
	if selector.NamespaceSelector == nil {
		return selector.Selects(pod, nil)
	}
	labels := map[string]string{}
	if namespace := c.find(api.Ref{Kind: "Namespace", Name: pod.Namespace}); namespace != nil {
		maps.Copy(labels, namespace.Labels)
	}
	labels["kubernetes.io/metadata.name"] = pod.Namespace
	return selector.Selects(pod, labels)
}

// ruleSort is in the order of the scheduler's plugins.
type ruleSort uint8

const (
	hostPorts ruleSort = iota
	spread
	affinity
	antiAffinity
	// existingAntiAffinity is that of the pods which are there already.
	existingAntiAffinity
)

// rule says which pods a rule of the nodes' filter counts.
type rule struct {
	sort ruleSort
	// term is nil for host ports. For existing anti-affinity it is the first with its topology key.
	term *api.PodAffinityTerm
	// owner has that term, and shared says that other workloads have such terms too.
	owner  object.ID
	shared bool
}

// podFilter is the rules for one pod, with the pods of its cluster counted. The fleet has one, which is good until the next is asked for.
type podFilter struct {
	nodes.Filter
	cluster *Cluster
	pod     *api.PodTemplate
	rules   []rule
	// yields says that some of the pods which it counts could be preempted.
	yields bool
	// counting lists the rules that count pods of the template last.
	last     *api.PodTemplate
	counting []int
}

// filterFor returns nil if no rule concerns the pod.
func (v *copyState) filterFor(pod *api.PodTemplate) *podFilter {
	related := v.related()
	if pod.Rules == nil && len(related) == 0 {
		return nil
	}
	f := &v.filter
	f.Reset(&v.nodes)
	f.cluster, f.pod = v.Cluster, pod
	f.rules, f.yields, f.last = f.rules[:0], false, nil
	if pod.Rules != nil {
		f.addOwnRules(pod.Rules, v.affinityAssumed[v.id])
	}
	for _, template := range related {
		pods := v.podsOf(template)
		for i := range pods {
			if c := &pods[i]; c.Count > 0 && c.phase != pending {
				f.count(template, c, 1)
			}
		}
	}
	if len(f.rules) == 0 {
		return nil
	}
	return f
}

// forNodes is nil for a nil filter.
func (f *podFilter) forNodes() *nodes.Filter {
	if f == nil {
		return nil
	}
	return &f.Filter
}

func (f *podFilter) addOwnRules(own *api.PodRules, affinityAssumed bool) {
	if len(own.HostPorts) > 0 {
		f.add(rule{sort: hostPorts}, nodes.None, api.Hostname)
	}
	for i := range own.Spread {
		if constraint := &own.Spread[i]; f.cluster.nodes.KnowsTopology(constraint.TopologyKey) {
			f.rules = append(f.rules, rule{sort: spread, term: &constraint.PodAffinityTerm})
			f.AddSpread(f.pod, constraint, f.cluster.selects(&constraint.PodSelector, f.pod))
		}
	}
	for i := 0; i < len(own.Affinity) && !affinityAssumed; i++ {
		f.add(rule{sort: affinity, term: &own.Affinity[i]}, nodes.Some, own.Affinity[i].TopologyKey)
	}
	for i := range own.AntiAffinity {
		f.add(rule{sort: antiAffinity, term: &own.AntiAffinity[i]}, nodes.None, own.AntiAffinity[i].TopologyKey)
	}
}

func (f *podFilter) add(r rule, demand nodes.Demand, topologyKey string) {
	if f.cluster.nodes.KnowsTopology(topologyKey) {
		f.rules = append(f.rules, r)
		f.Add(demand, topologyKey, f.counts(&r, f.pod))
	}
}

// addRulesOf takes on the anti-affinity that other pods have for this one.
// Upstream: getExistingAntiAffinityCounts
func (f *podFilter) addRulesOf(owner object.ID, other *api.PodTemplate) {
	// Between equal pods, the pod's own terms say the same.
	if other.Rules == nil || other == f.pod {
		return
	}
	for i := range other.Rules.AntiAffinity {
		term := &other.Rules.AntiAffinity[i]
		if !f.cluster.selects(&term.PodSelector, f.pod) {
			continue
		}
		known := slices.IndexFunc(f.rules, func(r rule) bool {
			return r.sort == existingAntiAffinity && r.term.TopologyKey == term.TopologyKey
		})
		if known < 0 {
			f.add(rule{sort: existingAntiAffinity, term: term, owner: owner}, nodes.None, term.TopologyKey)
		} else if f.rules[known].owner != owner {
			f.rules[known].shared = true
		}
	}
}

// counts reports whether pods of a template are among those that a rule is about.
// Upstream: fitsPorts
func (f *podFilter) counts(r *rule, other *api.PodTemplate) bool {
	c := f.cluster
	switch r.sort {
	case hostPorts:
		return other.Rules != nil && slices.ContainsFunc(other.Rules.HostPorts, func(taken api.HostPort) bool {
			return slices.ContainsFunc(f.pod.Rules.HostPorts, taken.Conflicts)
		})
	case affinity:
		return c.meetsAffinity(f.pod, other)
	case existingAntiAffinity:
		return other.Rules != nil && other != f.pod && slices.ContainsFunc(other.Rules.AntiAffinity, func(term api.PodAffinityTerm) bool {
			return term.TopologyKey == r.term.TopologyKey && c.selects(&term.PodSelector, f.pod)
		})
	default:
		return c.selects(&r.term.PodSelector, other)
	}
}

// count enters a workload's pods or, with the sign -1, takes them out. Only a spread overlooks those that are shutting down.
// Upstream: countPodsMatchSelector
func (f *podFilter) count(owner object.ID, pods *cohort, sign int32) {
	if pods.template != f.last {
		f.addRulesOf(owner, pods.template)
		f.last, f.counting = pods.template, f.counting[:0]
		for i := range f.rules {
			if f.counts(&f.rules[i], pods.template) {
				f.counting = append(f.counting, i)
				f.yields = f.yields || pods.template.Priority < f.pod.Priority
			}
		}
	}
	for _, i := range f.counting {
		if pods.phase != terminating || f.rules[i].sort != spread {
			f.Count(i, int(pods.pool), pods.Span, sign)
		}
	}
}

// poolRow is some nodes of one pool.
type poolRow struct {
	pool int
	nodes.Span
}

// rowsFor lists the nodes that Pending pods could have, were these empty.
func (c *Cluster) rowsFor(pods *cohort) (rows []poolRow) {
	if pods.Width > 0 {
		return []poolRow{{int(pods.pool), pods.Span}}
	}
	for pool := range c.nodes.Pools() {
		if size := c.nodes.Size(pool); size > 0 && c.nodes.Suits(pool, &pods.template.Needs) {
			rows = append(rows, poolRow{pool, nodes.Row(0, size)})
		}
	}
	return rows
}

// diagnosis is what its rules have to do with a pod's being Pending.
type diagnosis struct {
	// rules are those that keep it off the nodes with room.
	rules []rule
	// closed says that there are some, and that neither more room nor preemption would help.
	closed bool
	// lacksRoom says that some node has none.
	lacksRoom bool
}

func (v *copyState) diagnose(pods *cohort) diagnosis {
	if v.relations == nil || !v.nodes.HasRoom(&pods.template.Needs) {
		return diagnosis{}
	}
	f := v.filterFor(pods.template)
	if f == nil {
		return diagnosis{}
	}
	var survey nodes.Survey
	for _, row := range v.rowsFor(pods) {
		f.Survey(&survey, row.pool, row.Span, pods.request())
	}
	found := diagnosis{lacksRoom: survey.SomeFull}
	for _, i := range slices.Sorted(slices.Values(survey.Objections)) {
		found.rules = append(found.rules, f.rules[i])
	}
	found.closed = len(found.rules) > 0 && !survey.SomeAllowed && (!f.yields || !v.mayPreempt(pods.template))
	return found
}

// assumeAffinity is for exported pods that run. If the pods that they must be near are not in the export, others have put them there.
func (v *copyState) assumeAffinity(pod *api.PodTemplate) {
	if pod.Rules == nil || len(pod.Rules.Affinity) == 0 {
		return
	}
	for _, template := range v.related() {
		if slices.ContainsFunc(v.podsOf(template), func(c cohort) bool { return v.meetsAffinity(pod, c.template) }) {
			return
		}
	}
	v.affinityAssumed[v.id] = true
	v.series.Warn(warn.AffinityAssumed, v.names.Name(v.id)+": its pods run, though the export has none of those that their affinity "+
		"asks for, so every node there meets it; add their workload to the export if Karmada manages it")
}

// Upstream: podMatchesAllAffinityTerms
func (c *Cluster) meetsAffinity(pod, other *api.PodTemplate) bool {
	return !slices.ContainsFunc(pod.Rules.Affinity, func(term api.PodAffinityTerm) bool { return !c.selects(&term.PodSelector, other) })
}

// warnOfMissingTopology is for pods that are left Pending. Anti-affinity lets a pod onto a node without its label.
func (v *copyState) warnOfMissingTopology(rules *api.PodRules) {
	if rules == nil {
		return
	}
	for key := range (&api.PodRules{Affinity: rules.Affinity, Spread: rules.Spread}).TopologyKeys() {
		if v.nodes.KnowsTopology(key) && !v.nodes.HasTopology(key) {
			v.series.Warn(warn.PodsFitNoNode, fmt.Sprintf(
				"%s: its pods stay Pending, since they are placed by the label %s and no node has it; "+
					"if the real nodes do, describe them as pools with labels", v.names.Name(v.id), key))
		}
	}
}
