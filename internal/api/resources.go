package api

import "slices"

// Resources is an amount of everything that a pod can ask for and a node can offer.
type Resources struct {
	MilliCPU int64
	Memory   int64
	Pods     int64
	// Extended holds all other resources in whole units, sorted by name.
	Extended []Quantity
}

// Quantity is an amount of one named resource.
type Quantity struct {
	Name  string
	Value int64
}

// Amount returns the named resource: CPU in millicores, all others in whole units.
func (r Resources) Amount(name string) int64 {
	switch name {
	case "cpu":
		return r.MilliCPU
	case "memory":
		return r.Memory
	case "pods":
		return r.Pods
	}
	for _, q := range r.Extended {
		if q.Name == name {
			return q.Value
		}
	}
	return 0
}

// Equal reports whether the two list the same resources in the same amounts.
func (r *Resources) Equal(other *Resources) bool {
	return r.MilliCPU == other.MilliCPU && r.Memory == other.Memory && r.Pods == other.Pods && slices.Equal(r.Extended, other.Extended)
}

// Requirements is what one replica needs.
type Requirements struct {
	// Request leaves Pods at 0; a replica always takes one pod slot.
	Request Resources
	// NodeSelector, NodeAffinity and Tolerations are the node claim.
	NodeSelector map[string]string
	// NodeAffinity holds the required terms: a node must meet every requirement of some one term.
	NodeAffinity [][]Requirement
	Tolerations  []Toleration
	// PriorityClassName is read only under the gate ResourceQuotaEstimate.
	PriorityClassName string
}
