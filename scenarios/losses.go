package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/study"
)

// mostPairs is reached at 448 clusters.
const mostPairs = 100_000

// listLosses gives each cluster, each zone and region that is not just one of those before it, and if asked each other pair.
// A cluster is lost with a zone only if it has no other.
func listLosses(members []api.Member, pairs bool) ([]study.Loss, error) {
	var clusters []*api.Cluster
	for _, member := range members {
		if !member.Unjoined {
			clusters = append(clusters, member.Cluster)
		}
	}
	if count := len(clusters) * (len(clusters) - 1) / 2; pairs && count > mostPairs {
		return nil, fmt.Errorf("%d clusters make %d pairs, past the limit of %d; leave out --pairs", len(clusters), count, mostPairs)
	}
	var losses []study.Loss
	seen := map[string]bool{}
	add := func(kind, name string, lost ...string) {
		if key := strings.Join(lost, " "); !seen[key] {
			seen[key] = true
			losses = append(losses, study.Loss{Kind: kind, Name: name, Clusters: lost})
		}
	}
	for _, cluster := range clusters {
		add("cluster", cluster.Name, cluster.Name)
	}
	for _, area := range []struct {
		kind string
		of   func(*api.ClusterSpec) string
	}{{"zone", onlyZone}, {"region", func(spec *api.ClusterSpec) string { return spec.Region }}} {
		var names []string
		within := map[string][]string{}
		for _, cluster := range clusters {
			if name := area.of(&cluster.Spec); name != "" {
				if within[name] == nil {
					names = append(names, name)
				}
				within[name] = append(within[name], cluster.Name)
			}
		}
		for _, name := range names {
			add(area.kind, area.kind+" "+name, within[name]...)
		}
	}
	for i := 0; pairs && i < len(clusters); i++ {
		for _, other := range clusters[i+1:] {
			add("pair", clusters[i].Name+" + "+other.Name, clusters[i].Name, other.Name)
		}
	}
	return slices.Clip(losses), nil
}

func onlyZone(spec *api.ClusterSpec) string {
	if len(spec.Zones) != 1 {
		return ""
	}
	return spec.Zones[0]
}
