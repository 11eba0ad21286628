package member

import (
	"slices"

	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

// workloads is a table by copy ID. It grows by pages, so that entries never move.
type workloads struct {
	pages pages
	// Once the table is shared, settled has its pages as they were then, and touched the entries that are its own.
	settled machinery.Shared[pages]
	touched []*workload
}

type pages []*[workloadsPerPage]workload

const workloadsPerPage = 8

func (p pages) at(id object.ID) *workload { return &p[id/workloadsPerPage][id%workloadsPerPage] }

func (t *workloads) at(id object.ID) *workload {
	if int(id) < len(t.touched) {
		if t.touched[id] == nil {
			own := *t.settled.Read().at(id)
			own.pods = slices.Clone(own.pods)
			t.touched[id] = &own
		}
		return t.touched[id]
	}
	id -= object.ID(len(t.touched))
	for int(id)/workloadsPerPage >= len(t.pages) {
		t.pages = append(t.pages, new([workloadsPerPage]workload))
	}
	return t.pages.at(id)
}

// Share spares each fork of the world a copy of all pods: it takes those of a workload when it first touches them.
// The few workloads that have more than pods are left for the fork to copy at once.
func (f *Fleet) Share() {
	t := &f.workloads
	t.touched = make([]*workload, len(t.pages)*workloadsPerPage)
	for id := range t.touched {
		if w := t.pages.at(object.ID(id)); w.extra != nil || w.refusals != nil {
			t.touched[id] = new(*w)
		}
	}
	*t.settled.Write(slices.Clone), t.pages = t.pages, nil
}
