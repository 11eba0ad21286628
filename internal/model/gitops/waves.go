package gitops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
)

type phase uint8

const (
	preSync phase = iota
	mainSync
	postSync
	// syncFail runs only after a failure.
	syncFail
)

// The hooks that a sync runs, by Argo CD's names and by Helm's.
var (
	argoPhases = map[string]phase{"PreSync": preSync, "Sync": mainSync, "PostSync": postSync, "SyncFail": syncFail}
	helmPhases = map[string]phase{"pre-install": preSync, "pre-upgrade": preSync, "post-install": postSync, "post-upgrade": postSync}
)

// syncPhases is empty for an object that is skipped, and for a hook of another operation, such as a test.
// Upstream: syncPhases, Types
func syncPhases(o api.Object) []phase {
	if !isHook(o) {
		return []phase{mainSync}
	}
	names := o.Metadata().Listed(hookAnnotation)
	if phases := phasesNamed(names, argoPhases); len(phases) > 0 || slices.Contains(names, "Skip") {
		return phases
	}
	return phasesNamed(o.Metadata().Listed(helmHookAnnotation), helmPhases)
}

func phasesNamed(names []string, known map[string]phase) (phases []phase) {
	for _, name := range names {
		if ph, is := known[name]; is && !slices.Contains(phases, ph) {
			phases = append(phases, ph)
		}
	}
	return phases
}

// wave is what Argo CD does before it next waits: its prunes at once, then its applies in order.
type wave struct {
	phase           phase
	number          int
	prunes, applies []api.Object
}

type task struct {
	api.Object
	phase        phase
	number, rank int
	prune        bool
	tieBreak     uint64
}

func (t *task) compareWave(other *task) int {
	return cmp.Or(cmp.Compare(t.phase, other.phase), cmp.Compare(t.number, other.number))
}

// argoWaves plans a sync. Objects of one rank and name reach Argo CD's sort in the order of a Go map, so ties are drawn.
// Upstream: getSyncTasks, Sort
func argoWaves(objects, stale []api.Object, options []string, ties sim.Stream) (waves []wave) {
	tasks := make([]task, 0, len(objects)+len(stale))
	for _, o := range objects {
		m := o.Metadata()
		for _, ph := range syncPhases(o) {
			tieBreak := ties.Named(m.Kind).Named(m.Namespace).Named(m.Name).Bits(0)
			tasks = append(tasks, task{Object: o, phase: ph, number: waveOf(m), rank: argoRanks.of(m), tieBreak: tieBreak})
		}
	}
	adjustDeps(tasks)
	tasks = withPrunes(tasks, stale, slices.Contains(options, pruneLast))
	slices.SortStableFunc(tasks, func(a, b task) int {
		return cmp.Or(a.compareWave(&b), cmp.Compare(a.rank, b.rank),
			cmp.Compare(a.Metadata().Name, b.Metadata().Name), cmp.Compare(a.tieBreak, b.tieBreak))
	})
	for i, t := range tasks {
		if i == 0 || t.compareWave(&tasks[i-1]) != 0 {
			waves = append(waves, wave{phase: t.phase, number: t.number})
		}
		if w := &waves[len(waves)-1]; t.prune {
			w.prunes = append(w.prunes, t.Object)
		} else {
			w.applies = append(w.applies, t.Object)
		}
	}
	return waves
}

// adjustDeps moves a Namespace or CustomResourceDefinition into the wave of its first user, if that is earlier.
func adjustDeps(tasks []task) {
	for i := range tasks {
		definition := &tasks[i]
		m := definition.Metadata()
		if m.Kind != "Namespace" && m.Kind != "CustomResourceDefinition" {
			continue
		}
		_, group, _ := strings.Cut(m.Name, ".")
		for _, user := range tasks {
			uses := user.Metadata().Namespace == m.Name
			if m.Kind != "Namespace" {
				uses = user.Metadata().Group() == group
			}
			if uses && user.compareWave(definition) < 0 {
				definition.phase, definition.number = user.phase, user.number
			}
		}
	}
}

const pruneLast = "PruneLast=true"

// withPrunes adds the deletions, with the order of their own waves reversed. One that will be skipped still makes a wave.
func withPrunes(tasks []task, stale []api.Object, allLast bool) []task {
	stale = slices.DeleteFunc(slices.Clone(stale), isHook)
	var numbers []int
	for _, o := range stale {
		numbers = append(numbers, waveOf(o.Metadata()))
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	last := 0
	if len(numbers) > 0 {
		last = max(last, numbers[len(numbers)-1])
	}
	for _, t := range tasks {
		if t.phase == mainSync {
			last = max(last, t.number)
		}
	}
	for _, o := range stale {
		m := o.Metadata()
		number := numbers[len(numbers)-1-slices.Index(numbers, waveOf(m))]
		if allLast || api.HasSyncOption(pruneLast, o) {
			number = last + 1
		}
		tasks = append(tasks, task{Object: o, phase: mainSync, number: number, rank: argoRanks.of(m), prune: true})
	}
	return tasks
}
