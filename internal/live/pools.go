package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

const (
	// mostPools is the loader's limit.
	mostPools = 100
	// memoryGrain hides the few pages by which nodes of one type differ.
	memoryGrain   = 256 << 20
	hostnameLabel = "kubernetes.io/hostname"
	instanceLabel = "node.kubernetes.io/instance-type"
)

// pool is nodes that no workload could tell apart, as a scenario states them.
type pool struct {
	Name      string            `json:"name"`
	Count     int               `json:"count"`
	CPU       string            `json:"cpu"`
	Memory    string            `json:"memory"`
	Pods      int64             `json:"pods"`
	Resources map[string]string `json:"resources,omitempty"`
	Used      map[string]string `json:"used,omitempty"`
	Labels    map[string]string `json:"labels,omitempty"`
	Taints    []taint           `json:"taints,omitempty"`

	sample *node
	// allocatable and used are sums over the nodes that it had at first.
	allocatable, used amounts
}

// pools sorts a member's nodes, present and future.
type pools struct {
	list  []*pool
	byKey map[string]*pool
	// mentioned holds every text in the control plane's objects.
	mentioned map[string]bool
}

// mentionedTexts finds the node labels that something could select by. The rest would only split the pools.
func (f *Fleet) mentionedTexts() map[string]bool {
	mentioned := map[string]bool{}
	for _, seen := range f.control.intents {
		for _, one := range seen {
			for text := range strings.SplitSeq(valueOf(one.value).json, `"`) {
				mentioned[text] = true
			}
		}
	}
	return mentioned
}

func (p *pools) of(n *node) *pool {
	labels := maps.Clone(n.labels)
	maps.DeleteFunc(labels, func(key, value string) bool {
		return key != instanceLabel && !p.mentioned[key] || key == hostnameLabel && !p.mentioned[value]
	})
	rough := maps.Clone(n.allocatable)
	rough["memory"] /= memoryGrain
	delete(rough, "ephemeral-storage")
	key := fmt.Sprint(rough, labels, string(encode(n.taints)))
	if p.byKey[key] == nil {
		name := fmt.Sprintf("%s-%d", cmp.Or(labels[instanceLabel], "pool"), len(p.list)+1)
		p.byKey[key] = &pool{Name: name, Labels: labels, Taints: n.taints, sample: n, allocatable: amounts{}, used: amounts{}}
		p.list = append(p.list, p.byKey[key])
	}
	return p.byKey[key]
}

// poolsOf is nil for a member whose nodes are unknown, or too unlike.
func (m *member) poolsOf(mentioned map[string]bool, withUse bool) *pools {
	if m.readAt == never || len(m.nodes) == 0 {
		return nil
	}
	all := &pools{byKey: map[string]*pool{}, mentioned: mentioned}
	byNode := map[string]*pool{}
	for _, ref := range m.nodes.refs() {
		if n := m.nodes.at(ref, m.readAt); n != nil {
			p := all.of(n)
			p.Count++
			p.allocatable.sum(n.allocatable)
			byNode[ref.Name] = p
		}
	}
	for _, c := range m.nodes.changes() {
		if c.at > m.readAt && c.after != nil {
			all.of(c.after)
		}
	}
	if len(all.list) > mostPools {
		m.fleet.warn(fmt.Sprintf("the nodes of %s are of %d sorts, past the limit of %d pools, so they are taken to be equal", m.name, len(all.list), mostPools))
		return nil
	}
	for ref := range m.pods {
		if p := m.pods.at(ref, m.readAt); withUse && p != nil && byNode[p.node] != nil {
			if _, ours := m.fleet.control.workloadOf(p); !ours {
				byNode[p.node].used.sum(p.requests)
			}
		}
	}
	for _, p := range all.list {
		p.average()
	}
	return all
}

func (a amounts) sum(more amounts) {
	for name, amount := range more {
		a[name] += amount
	}
}

// average states what one node has, and what the pods of others take of it.
func (p *pool) average() {
	nodes := int64(max(p.Count, 1))
	if p.Count == 0 {
		p.allocatable = p.sample.allocatable
	}
	p.CPU, p.Memory = quantity("cpu", p.allocatable["cpu"]/nodes), quantity("memory", p.allocatable["memory"]/nodes)
	p.Pods, p.Resources, p.Used = p.allocatable["pods"]/nodes, map[string]string{}, map[string]string{}
	for name, total := range p.allocatable {
		if total >= nodes && !slices.Contains([]string{"cpu", "memory", "pods"}, name) {
			p.Resources[name] = quantity(name, total/nodes)
		}
		// The loader takes so little memory for a forgotten unit.
		if used := min(p.used[name], total) / nodes; used > 0 && (name != "memory" || used >= 1<<20) {
			p.Used[name] = quantity(name, used)
		}
	}
}

func quantity(name string, amount int64) string {
	if name == "cpu" {
		return resource.NewMilliQuantity(amount, resource.DecimalSI).String()
	}
	return resource.NewQuantity(amount, resource.BinarySI).String()
}

// nodeSteps has one for each change in the size of a pool. A node that is cordoned moves to a pool with that taint.
func (m *member) nodeSteps(all *pools) (steps []step) {
	type resize struct {
		Cluster string `json:"cluster"`
		Pool    string `json:"pool"`
		Count   int    `json:"count"`
	}
	added := map[*pool]int{}
	for _, c := range m.nodes.changes() {
		if c.at <= m.readAt || c.before != nil && c.after != nil && all.of(c.before) == all.of(c.after) {
			continue
		}
		move := func(n *node, by int, inferred string) {
			if n != nil {
				p := all.of(n)
				added[p] += by
				steps = append(steps, step{c.at, "nodes", flow(resize{m.name, p.Name, p.Count + added[p]}), inferred})
			}
		}
		move(c.after, +1, "")
		if c.after == nil {
			move(c.before, -1, "")
		} else {
			move(c.before, -1, "the labels or taints of "+c.ref.Name+" changed, which is played as if it had been drained and replaced")
		}
	}
	return steps
}
