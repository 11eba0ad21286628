package outcome

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

func judgeSeries(run *Run, claim *Claim, of subject) (finding, error) {
	if last := max(claim.From, claim.Until); last > run.Duration && !run.Settled {
		return finding{}, fmt.Errorf("the run ends unsettled at %s, so it cannot show what holds at %s; lengthen its duration",
			clock(run.Duration), clock(last))
	}
	predicates := make([]*series.Predicate, len(claim.Tests))
	for i, test := range claim.Tests {
		if err := checkClusters(run, &test); err != nil {
			return finding{}, err
		}
		predicates[i] = series.Bind(test, run.Trace, of.workload, of.cluster)
		if predicates[i] == nil {
			return finding{}, fmt.Errorf("%s has no series %q", of.name(run), test.Name)
		}
	}
	findingAt := func(at time.Duration) finding {
		shown := make([]string, len(predicates))
		for i, predicate := range predicates {
			shown[i] = predicate.Show(at)
			if len(predicates) > 1 {
				shown[i] = claim.Tests[i].Name + " " + shown[i]
			}
		}
		return finding{ok: series.AllHold(predicates, at), actual: strings.Join(shown, ", ") + " at " + clock(at), at: at}
	}
	switch claim.When {
	case "at":
		return findingAt(claim.From), nil
	case "end":
		return findingAt(run.Duration), nil
	case "always", "eventually":
		// One moment settles either: the first that breaks "always", or the first that meets "eventually".
		sought, until := claim.When == "eventually", cmp.Or(claim.Until, max(run.Duration, claim.From))
		for _, at := range series.Within(of.times(run), claim.From, until) {
			if series.AllHold(predicates, at) == sought {
				return findingAt(at), nil
			}
		}
		if !sought {
			return finding{ok: true, actual: "holds throughout"}, nil
		}
		return finding{actual: "never; " + findingAt(until).actual, at: until}, nil
	}
	return finding{}, fmt.Errorf("%q is no time; use at, end, always or eventually", claim.When)
}

func (s subject) times(run *Run) []time.Duration {
	if s.workload == trace.None {
		return series.ClusterTimes(&run.Clusters[s.cluster])
	}
	return series.WorkloadTimes(&run.Workloads[s.workload])
}

// checkClusters refuses a misspelt cluster, which would otherwise read as a broken expectation.
func checkClusters(run *Run, test *series.Test) error {
	for _, name := range series.ClustersIn(test) {
		if slices.ContainsFunc(run.Clusters, func(c trace.Cluster) bool { return c.Name == name }) {
			continue
		}
		if _, err := run.MatchClusters(name); err != nil {
			return err
		}
		return fmt.Errorf("%q is a glob, but a value names its clusters in full; put the glob under the key cluster", name)
	}
	return nil
}
