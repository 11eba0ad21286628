package gitops

import (
	"cmp"
	"slices"
	"strconv"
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
	// never is for objects that are skipped, and the hooks of other operations.
	never
)

const (
	hookAnnotation     = "argocd.argoproj.io/hook"
	helmHookAnnotation = "helm.sh/hook"
)

var phasesByName = map[string]phase{
	"PreSync": preSync, "Sync": mainSync, "PostSync": postSync, "SyncFail": syncFail,
	"pre-install": preSync, "pre-upgrade": preSync, "post-install": postSync, "post-upgrade": postSync,
}

// syncPhases is empty for an object that is not a hook.
func syncPhases(m *api.Meta) (phases []phase) {
	for _, name := range listed(cmp.Or(m.Annotations[hookAnnotation], m.Annotations[helmHookAnnotation])) {
		ph, known := phasesByName[name]
		if !known {
			ph = never
		}
		if name != "crd-install" && !slices.Contains(phases, ph) {
			phases = append(phases, ph)
		}
	}
	return phases
}

func listed(annotation string) []string {
	return strings.FieldsFunc(annotation, func(r rune) bool { return r == ',' || r == ' ' })
}

func hasSyncOption(m *api.Meta, option string) bool {
	return slices.Contains(listed(m.Annotations["argocd.argoproj.io/sync-options"]), option)
}

// Upstream: Wave
func waveOf(m *api.Meta) int {
	for _, key := range []string{"argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"} {
		if number, err := strconv.Atoi(m.Annotations[key]); err == nil {
			return number
		}
	}
	return 0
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
func argoWaves(objects, stale []api.Object, ties sim.Stream) (waves []wave) {
	tasks := make([]task, 0, len(objects)+len(stale))
	for _, o := range objects {
		m := o.Metadata()
		phases := syncPhases(m)
		if len(phases) == 0 {
			phases = []phase{mainSync}
		}
		for _, ph := range phases {
			if ph != never {
				tieBreak := ties.Named(m.Kind).Named(m.Namespace).Named(m.Name).Bits(0)
				tasks = append(tasks, task{Object: o, phase: ph, number: waveOf(m), rank: argoRanks.of(m), tieBreak: tieBreak})
			}
		}
	}
	adjustDeps(tasks)
	tasks = withPrunes(tasks, stale)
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
				uses = groupOf(user.Metadata()) == group
			}
			if uses && user.compareWave(definition) < 0 {
				definition.phase, definition.number = user.phase, user.number
			}
		}
	}
}

// withPrunes adds the deletions, with the order of their own waves reversed.
func withPrunes(tasks []task, stale []api.Object) []task {
	stale = slices.DeleteFunc(slices.Clone(stale), func(o api.Object) bool {
		return hasSyncOption(o.Metadata(), "Prune=false") || isHook(o)
	})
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
		if hasSyncOption(m, "PruneLast=true") {
			number = last + 1
		}
		tasks = append(tasks, task{Object: o, phase: mainSync, number: number, rank: argoRanks.of(m), prune: true})
	}
	return tasks
}
