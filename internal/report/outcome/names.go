package outcome

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/agnivade/levenshtein"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// spellings lists the ways to name a workload, from the shortest to Kind/namespace/name.
func spellings(full string) []string {
	switch parts := strings.Split(full, "/"); {
	case len(parts) == 3 && parts[1] == "default":
		return []string{parts[2], parts[0] + "/" + parts[2], full}
	case len(parts) == 3:
		return []string{parts[2], parts[1] + "/" + parts[2], full}
	case len(parts) == 2:
		return []string{parts[1], full}
	}
	return []string{full}
}

// indexOfNames keeps an expectation for each workload from costing a search through all of them.
func indexOfNames(workloads []trace.Workload) func() map[string][]int {
	return sync.OnceValue(func() map[string][]int {
		index := make(map[string][]int, 3*len(workloads))
		for i := range workloads {
			for _, name := range spellings(workloads[i].Name) {
				index[name] = append(index[name], i)
			}
		}
		return index
	})
}

// ShortNames gives each workload the shortest name that no other answers to.
// A plain object yields to a workload with pods, so a Service called web leaves the Deployment its name.
func (r *Run) ShortNames() []string {
	all, withPods := map[string]int{}, map[string]int{}
	for i := range r.Workloads {
		for _, name := range spellings(r.Workloads[i].Name) {
			all[name]++
			if !r.Workloads[i].Plain {
				withPods[name]++
			}
		}
	}
	names := make([]string, len(r.Workloads))
	for i := range r.Workloads {
		ways, users := spellings(r.Workloads[i].Name), withPods
		if r.Workloads[i].Plain {
			ways, users = ways[min(1, len(ways)-1):], all
		}
		names[i] = r.Workloads[i].Name
		if shortest := slices.IndexFunc(ways, func(name string) bool { return users[name] == 1 }); shortest >= 0 {
			names[i] = ways[shortest]
		}
	}
	return names
}

// MatchWorkloads returns the indexes of the workloads that a name or a glob stands for.
// To match none is an error.
func (r *Run) MatchWorkloads(pattern string) ([]int, error) {
	if r.spelt != nil && !strings.ContainsAny(pattern, `*?[\`) && r.spelt()[pattern] != nil {
		return slices.Clone(r.spelt()[pattern]), nil
	}
	return match("workload", pattern, len(r.Workloads), func(i int) []string { return spellings(r.Workloads[i].Name) })
}

// Pick returns the indexes of the workloads that match both a name or glob and a label selector.
// Either may be empty, for all. To match none is an error.
func (r *Run) Pick(pattern, selector string) ([]int, error) {
	found, err := r.MatchWorkloads(cmp.Or(pattern, "*"))
	if err != nil || selector == "" {
		return found, err
	}
	parsed, err := ParseSelector(selector)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(i int) bool { return !parsed.Matches(labels.Set(r.Workloads[i].Labels)) })
	if len(found) == 0 {
		return nil, fmt.Errorf("no workload%s has the labels %q; %s", strings.TrimSuffix(" named "+pattern, " named "), selector, r.labelsInUse(parsed))
	}
	return found, nil
}

// ParseSelector reads a label selector.
func ParseSelector(selector string) (labels.Selector, error) {
	parsed, err := labels.Parse(selector)
	if err != nil {
		return nil, fmt.Errorf("%q is no label selector; write it as for kubectl -l, such as tier=1 or, with the quotes, 'tier in (1,2),team!=ops'", selector)
	}
	return parsed, nil
}

// labelsInUse lists the values that workloads have for the selector's first key, or else their keys.
func (r *Run) labelsInUse(selector labels.Selector) string {
	const most = 8
	var key string
	if requirements, _ := selector.Requirements(); len(requirements) > 0 {
		key = requirements[0].Key()
	}
	keys, values := map[string]bool{}, map[string]bool{}
	for i := range r.Workloads {
		for other, value := range r.Workloads[i].Labels {
			keys[other] = true
			if other == key {
				values[value] = true
			}
		}
	}
	switch {
	case len(values) > 0:
		return key + " is " + words.Either(slices.Sorted(maps.Keys(values)), most)
	case len(keys) > 0:
		return "their own metadata has only " + words.List(slices.Sorted(maps.Keys(keys)), most)
	}
	return "none has a label in its own metadata, and those of its pods do not count"
}

// MatchClusters is MatchWorkloads for clusters.
func (r *Run) MatchClusters(pattern string) ([]int, error) {
	return match("cluster", pattern, len(r.Clusters), func(i int) []string { return []string{r.Clusters[i].Name} })
}

// FindWorkload returns the index of the one workload that a name stands for.
func (r *Run) FindWorkload(name string) (int, error) {
	found, err := r.MatchWorkloads(name)
	if err != nil {
		return 0, err
	}
	if withPods := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return r.Workloads[i].Plain }); len(withPods) > 0 {
		found = withPods
	}
	if len(found) > 1 {
		return 0, fmt.Errorf("workload %q could be %s or %s; name it in full", name, r.Workloads[found[0]].Name, r.Workloads[found[1]].Name)
	}
	return found[0], nil
}

func match(kind, pattern string, count int, namesOf func(int) []string) ([]int, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, fmt.Errorf("%s %q is not a valid glob; close each [ with ]", kind, pattern)
	}
	var found []int
	for i := range count {
		if pattern == "*" || slices.ContainsFunc(namesOf(i), func(name string) bool { ok, _ := path.Match(pattern, name); return ok || name == pattern }) {
			found = append(found, i)
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	if count == 0 {
		return nil, fmt.Errorf("no %s matches %q: the run has none", kind, pattern)
	}
	nearest, least := "", 0
	for i := range count {
		for _, name := range namesOf(i) {
			if distance := levenshtein.ComputeDistance(pattern, name); nearest == "" || distance < least {
				nearest, least = name, distance
			}
		}
	}
	return nil, fmt.Errorf("no %s matches %q; the nearest is %q", kind, pattern, nearest)
}
