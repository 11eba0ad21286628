package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
)

// mostRooms limits the rows of each kind in a table for the terminal.
const mostRooms = 6

// Use is what pods request, the Pending ones included, as a share of what the nodes can allocate.
type Use struct {
	CPU    float64 `json:"cpu"`
	Memory float64 `json:"memory"`
	Pods   float64 `json:"pods"`
}

func (u Use) peak() float64 { return max(u.CPU, u.Memory, u.Pods) }

// Room is the use of a cluster or a region before any loss, and after the one that leaves it fullest.
type Room struct {
	Name string `json:"name"`
	// Kind is cluster or region.
	Kind   string `json:"kind"`
	Before Use    `json:"before"`
	// After is of the clusters that are left. If no loss raises the use, it equals Before and Loss is empty.
	After Use    `json:"after"`
	Loss  string `json:"loss,omitempty"`
	// Trial is the index of the loss, or -1, and Seed is that of the run.
	Trial int    `json:"trial"`
	Seed  uint64 `json:"seed"`
}

// fuller orders the fullest first, and equals in a way that does not depend on the order of the runs.
func fuller(a, b Room) int {
	total := func(u Use) float64 { return u.CPU + u.Memory + u.Pods }
	return cmp.Or(cmp.Compare(b.After.peak(), a.After.peak()), cmp.Compare(total(b.After), total(a.After)),
		cmp.Compare(a.Seed, b.Seed), a.Trial-b.Trial, cmp.Compare(a.Name, b.Name))
}

// Capacity is what the pods of some clusters request and what their nodes can allocate, as amounts.
type Capacity struct{ Requested, Allocatable Use }

func (u *Use) add(more Use) {
	u.CPU, u.Memory, u.Pods = u.CPU+more.CPU, u.Memory+more.Memory, u.Pods+more.Pods
}

func (c *Capacity) add(more Capacity) {
	c.Requested.add(more.Requested)
	c.Allocatable.add(more.Allocatable)
}

// ClusterCapacity is a joined cluster's, at the start and the end of a run.
type ClusterCapacity struct {
	Name, Region  string
	Before, After Capacity
}

func (c *Capacity) use() Use {
	share := func(part, whole float64) float64 {
		if whole == 0 {
			return 0
		}
		return tidy(part / whole)
	}
	return Use{share(c.Requested.CPU, c.Allocatable.CPU), share(c.Requested.Memory, c.Allocatable.Memory), share(c.Requested.Pods, c.Allocatable.Pods)}
}

// AddRoom takes the clusters' capacities in a run of a loss. It is safe for concurrent use.
func (s *Drill) AddRoom(loss int, seed uint64, clusters []ClusterCapacity) {
	type place struct{ kind, name string }
	lost := &s.Trials[loss].Loss
	was, is := map[place]Capacity{}, map[place]Capacity{}
	for _, cluster := range clusters {
		dead := !lost.Disconnected && lost.ForSeconds == 0 && slices.Contains(lost.Clusters, cluster.Name)
		for _, p := range []place{{"cluster", cluster.Name}, {"region", cluster.Region}} {
			if p.name == "" {
				continue
			}
			start, end := was[p], is[p]
			start.add(cluster.Before)
			if !dead {
				end.add(cluster.After)
			}
			was[p], is[p] = start, end
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for p, start := range was {
		end := is[p]
		room := Room{Name: p.name, Kind: p.kind, Before: start.use(), After: end.use(), Loss: Heading(*lost), Trial: loss, Seed: seed}
		if room.After.CPU <= room.Before.CPU && room.After.Memory <= room.Before.Memory && room.After.Pods <= room.Before.Pods {
			room.After, room.Loss, room.Trial = room.Before, "", -1
		}
		s.keepFullest(room)
	}
}

func (s *Drill) keepFullest(room Room) {
	if s.Room == nil {
		s.Room = map[string]Room{}
	}
	key := room.Kind + " " + room.Name
	kept, known := s.Room[key]
	// A run in which the use rises goes before any in which it does not.
	if !known || cmp.Or(min(kept.Trial, 0)-min(room.Trial, 0), fuller(room, kept)) < 0 {
		s.Room[key] = room
	}
}

// rooms lists the regions and then the clusters, the fullest first.
func (s *Drill) rooms() []Room {
	return slices.SortedFunc(maps.Values(s.Room), func(a, b Room) int { return cmp.Or(cmp.Compare(b.Kind, a.Kind), fuller(a, b)) })
}

// RoomBlocks shows the fullest regions and clusters, up to a number of each.
func (m *Matrix) RoomBlocks(most int) []document.Block {
	if len(m.Room) == 0 {
		return nil
	}
	table := &document.Table{Columns: []document.Column{
		{Title: "Place", Key: true}, {Title: "cpu"}, {Title: "memory"}, {Title: "pods"}, {Title: "Worst loss"},
	}}
	counts := map[string]int{}
	for _, room := range m.Room {
		if counts[room.Kind]++; counts[room.Kind] > most {
			continue
		}
		name := room.Name
		if room.Kind == "region" {
			name = "region " + name
		}
		table.Row(document.Cell{Text: name}, useCell(room.Before.CPU, room.After.CPU), useCell(room.Before.Memory, room.After.Memory),
			useCell(room.Before.Pods, room.After.Pods), document.Cell{Text: cmp.Or(room.Loss, "-")})
	}
	note := "Requests as a share of allocatable, before any loss and after the worst. Pending pods count, and dead clusters do not."
	if left := len(m.Room) - len(table.Rows); left > 0 {
		note += fmt.Sprintf(" -o json has %s.", words.Count(left, "more place"))
	}
	return []document.Block{document.Heading{Level: 2, Text: "Room"}, table, document.Note(note)}
}

func useCell(before, after float64) document.Cell {
	cell := document.Cell{Text: words.Percent(before)}
	if text := words.Percent(after); text != cell.Text {
		cell.Text += " to " + text
	}
	if after > 1 {
		cell.Tone = document.Bad
	}
	return cell
}
