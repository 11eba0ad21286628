package outcome

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/series"
)

// Claim is one thing that must hold.
type Claim struct {
	// Text is how reports show it, and Place is the file and line that ask for it.
	Text, Place string
	// Workload and Cluster are names or globs; empty stands for all. Beside a workload's series,
	// Cluster narrows it to the count in each such cluster.
	Workload, Cluster string
	// When is "at", "end", "always" or "eventually" for series, and empty for one figure or for settled.
	When string
	// From is the time for "at". From and Until bound "always" and "eventually"; an Until of 0 is the end.
	From, Until time.Duration
	// Tests must all hold at once.
	Tests []Test
	// Share is the share of many runs in which it has to hold; 0 stands for all.
	Share float64
}

// Test holds a figure or a series against a value.
type Test struct {
	Name string
	// With an Operator (==, !=, <, <=, >, >=) the figure, or the series' total, is compared with Number.
	// A list's total is its length, true is 1 and null is +Inf.
	Operator string
	Number   float64
	// Without one, the series must equal Counts or the sorted Names.
	Counts map[string]int32
	Names  []string
}

func (t *Test) accepts(value float64) bool {
	switch order := cmp.Compare(value, t.Number); t.Operator {
	case "!=":
		return order != 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	default:
		return order == 0
	}
}

const (
	noTime     = time.Duration(-1)
	noWorkload = -1
	noCluster  = -1
)

// subject is a workload, a cluster, or a workload in one cluster.
type subject struct{ workload, cluster int }

// finding is what a claim comes to for one subject.
type finding struct {
	ok     bool
	actual string
	at     time.Duration
}

// Judge returns the verdict on a claim. It is an error if the run cannot show whether the claim holds.
func Judge(run *Run, claim *Claim) (Expectation, error) {
	verdict := Expectation{Expect: claim.Text, Share: claim.Share, Place: claim.Place, OK: true}
	if len(claim.Tests) == 0 {
		return verdict, errors.New("the expectation tests nothing; give it a figure or a series")
	}
	if test := &claim.Tests[0]; test.Name == "settled" {
		verdict.Actual, verdict.OK = fmt.Sprint(run.Settled), test.accepts(oneIf(run.Settled))
		return verdict, nil
	}
	subjects, err := subjectsOf(run, claim)
	if err != nil {
		return verdict, err
	}
	judge, broken := judgeSeries, 0
	if claim.When == "" {
		judge = judgeFigure
		if err := checkMeasured(run, claim.Tests[0].Name, subjects); err != nil {
			return verdict, err
		}
	}
	var first subject
	for _, one := range subjects {
		found, err := judge(run, claim, one)
		if err != nil {
			return verdict, err
		}
		if verdict.OK {
			first, verdict.Actual, verdict.OK = one, found.actual, found.ok
			if !found.ok && found.at != noTime {
				verdict.Seconds = new(series.Seconds(found.at))
			}
		}
		if !found.ok {
			broken++
		}
	}
	if !verdict.OK {
		verdict.Subject = first.name(run)
	}
	switch {
	case len(subjects) > 1 && verdict.OK:
		verdict.Actual = fmt.Sprintf("holds for all %d", len(subjects))
	case len(subjects) > 1:
		verdict.Actual = fmt.Sprintf("%s: %s (broken for %d of %d)", first.label(run), verdict.Actual, broken, len(subjects))
	}
	return verdict, nil
}

func subjectsOf(run *Run, claim *Claim) (subjects []subject, err error) {
	workloads, clusters := []int{noWorkload}, []int{noCluster}
	ofCluster := slices.Contains(clusterSeries, claim.Tests[0].Name)
	if !ofCluster {
		if workloads, err = workloadsOf(run, claim); err != nil {
			return nil, err
		}
	}
	if ofCluster || claim.Cluster != "" {
		if clusters, err = run.MatchClusters(cmp.Or(claim.Cluster, "*")); err != nil {
			return nil, err
		}
	}
	for _, workload := range workloads {
		for _, cluster := range clusters {
			subjects = append(subjects, subject{workload, cluster})
		}
	}
	return subjects, nil
}

// workloadsOf prefers workloads with pods, so that a Service called web is not held to what its Deployment must do.
func workloadsOf(run *Run, claim *Claim) ([]int, error) {
	found, err := run.MatchWorkloads(cmp.Or(claim.Workload, "*"))
	if err != nil {
		return nil, err
	}
	plain := func(i int) bool { return run.Workloads[i].Plain }
	if slices.ContainsFunc(found, func(i int) bool { return !plain(i) }) {
		return slices.DeleteFunc(found, plain), nil
	}
	for _, test := range claim.Tests {
		if !slices.Contains([]string{"scheduled", "deployed", "evicting"}, test.Name) {
			return nil, fmt.Errorf("%s has no pods, and so no %s; test where it is scheduled or deployed", run.Workloads[found[0]].Name, test.Name)
		}
	}
	return found, nil
}

func (s subject) name(run *Run) string {
	if s.workload == noWorkload {
		return run.Clusters[s.cluster].Name
	}
	return run.Workloads[s.workload].Name
}

func (s subject) label(run *Run) string {
	switch {
	case s.workload == noWorkload:
		return run.Clusters[s.cluster].Name
	case s.cluster == noCluster:
		return run.ShortNames()[s.workload]
	}
	return run.ShortNames()[s.workload] + " in " + run.Clusters[s.cluster].Name
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
