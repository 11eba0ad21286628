package starter

import (
	"maps"
	"math"

	"github.com/karmasim/karmasim/internal/api"
)

const (
	gibibyte    = 1 << 30
	podsPerNode = 110
	// headroom leaves space for a rollout's surge.
	headroom  = 1.25
	mostNodes = 100_000
)

// nodes is one pool, with whole CPUs and gibibytes on each node.
type nodes struct {
	count, cpu, memory int64
	devices            map[string]int64
	labels             map[string]string
}

// nodesFor sizes a cluster to hold all the workloads, so that no guess makes a drill fail for lack of room.
func nodesFor(objects []api.Object) nodes {
	const devicesPerNode = 8
	n := nodes{count: 3, cpu: 8, memory: 32, devices: map[string]int64{}, labels: map[string]string{}}
	var sets []api.Component
	for _, object := range objects {
		if template, ok := object.(*api.Template); ok && template.Pod != nil {
			sets = append(sets, api.Component{Replicas: template.Replicas, Pod: template.Pod})
		} else if ok {
			sets = append(sets, template.Components...)
		}
	}
	for _, set := range sets {
		needs := &set.Pod.Needs
		n.cpu, n.memory = max(n.cpu, needs.Request.MilliCPU/1000+1), max(n.memory, needs.Request.Memory/gibibyte+1)
		for _, device := range needs.Request.Extended {
			n.devices[device.Name] = max(n.devices[device.Name], device.Value*devicesPerNode)
		}
		maps.Copy(n.labels, needs.NodeSelector)
	}
	var needed float64
	for _, set := range sets {
		needed += float64(set.Replicas) / float64(n.holds(&set.Pod.Needs.Request))
	}
	n.count = max(n.count, int64(min(math.Ceil(needed*headroom), mostNodes)))
	return n
}

// holds counts the pods that fit on one node.
func (n *nodes) holds(request *api.Resources) int64 {
	pods := min(podsPerNode, n.cpu*1000/max(request.MilliCPU, 1), n.memory*gibibyte/max(request.Memory, 1))
	for _, device := range request.Extended {
		if device.Value > 0 {
			pods = min(pods, n.devices[device.Name]/device.Value)
		}
	}
	return max(pods, 1)
}
