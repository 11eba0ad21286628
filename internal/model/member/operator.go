package member

import (
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// syncOperated keeps each component at its count. On a change of a pod template it stops all pods, and starts anew once they are gone.
// Pods with a run time make it a batch job, which starts no more pods after the first has succeeded.
func (v *copyState) syncOperated() {
	x := v.more()
	if x.job.succeeded > 0 {
		if x.job.outcome == "" && v.active() == 0 {
			v.finish(jobComplete)
		}
		return
	}
	if revision := v.operatedRevision(); x.revision != revision {
		x.revision = revision
		if running := v.active(); running > 0 {
			v.note(trace.RolloutStarted, running, 0, "")
			v.deleteAll()
			return
		}
	}
	if slices.ContainsFunc(v.pods, func(c cohort) bool { return c.phase == terminating }) {
		return
	}
	for i, component := range v.components() {
		v.manageReplicas(selection{part: uint8(i)}, orEmpty(component.Pod), v.componentReplicas(i))
	}
}

func (v *copyState) components() []api.Component {
	const most = math.MaxUint8 + 1
	if len(v.spec.Components) > most {
		v.series.Warn(warn.TooManyComponents, v.spec.String()+": only its first 256 components get pods; split the object")
		return v.spec.Components[:most]
	}
	return v.spec.Components
}

// componentReplicas gives the last component whatever the copy's count differs by from that of its spec.
func (v *copyState) componentReplicas(i int) int32 {
	replicas := v.spec.Components[i].Replicas
	if v.spec.Revised && i == len(v.spec.Components)-1 {
		replicas = v.copy.Replicas
		for _, other := range v.spec.Components[:i] {
			replicas -= other.Replicas
		}
	}
	return max(replicas, 0)
}

func (v *copyState) operatedRevision() uint64 {
	revision := sim.Seed(1)
	for i := range v.spec.Components {
		revision = revision.Keyed(orEmpty(v.spec.Components[i].Pod).Revision)
	}
	return uint64(revision)
}
