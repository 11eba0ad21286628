package outcome

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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
	return match("workload", pattern, len(r.Workloads), func(i int) []string { return spellings(r.Workloads[i].Name) })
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
		if slices.ContainsFunc(namesOf(i), func(name string) bool { ok, _ := path.Match(pattern, name); return ok || name == pattern }) {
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
