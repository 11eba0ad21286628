package starter

import (
	"maps"
	"math"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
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
	maps.DeleteFunc(n.labels, isNoLabel)
	pool := api.NodePool{Capacity: api.Resources{MilliCPU: n.cpu * 1000, Memory: n.memory * gibibyte, Pods: podsPerNode}}
	for name, count := range n.devices {
		pool.Capacity.Extended = append(pool.Capacity.Extended, api.Quantity{Name: name, Value: count})
	}
	var needed float64
	for _, set := range sets {
		needed += float64(set.Replicas) / float64(max(core.PodsPerNode(&pool, &set.Pod.Needs.Request), 1))
	}
	n.count = max(n.count, int64(min(math.Ceil(needed*headroom), mostNodes)))
	return n
}
