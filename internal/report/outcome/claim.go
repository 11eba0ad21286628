package outcome

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Claim is one thing that must hold.
type Claim struct {
	// Text is how reports show it, and Place is the file and line that ask for it.
	Text, Place string
	// Workload and Cluster are names or globs; empty stands for all. Beside a workload's series,
	// Cluster narrows it to the count in each such cluster.
	Workload, Cluster string
	// Selector narrows the workloads by their labels, in the syntax of kubectl's -l.
	Selector string
	// When is "at", "end", "always" or "eventually" for series, and empty for one figure or for settled.
	When string
	// From is the time for "at". From and Until bound "always" and "eventually"; an Until of 0 is the end.
	From, Until time.Duration
	// Tests must all hold at once.
	Tests []series.Test
	// Share is the share of many runs in which it has to hold; 0 stands for all.
	Share float64
}

// subject is a workload, a cluster, or a workload in one cluster. What does not apply is trace.None.
type subject struct{ workload, cluster int }

// finding is what a claim comes to for one subject.
type finding struct {
	ok     bool
	actual string
	// at is trace.None if no one moment shows it.
	at time.Duration
}

func (f finding) seconds() *float64 {
	if f.at == trace.None {
		return nil
	}
	return new(series.Seconds(f.at))
}

// verdictOn returns the verdict on a claim. It is an error if the run cannot show whether the claim holds.
func verdictOn(run *Run, reader *series.Reader, claim *Claim) (Expectation, error) {
	verdict := Expectation{Expect: claim.Text, Share: claim.Share, Place: claim.Place, OK: true}
	if len(claim.Tests) == 0 {
		return verdict, errors.New("the expectation tests nothing; give it a figure or a series")
	}
	if test := &claim.Tests[0]; test.Name == "settled" {
		verdict.Actual, verdict.OK = fmt.Sprint(run.Settled), series.Accepts(test, series.OneIf(run.Settled))
		return verdict, nil
	}
	subjects, err := subjectsOf(run, claim)
	if err != nil {
		return verdict, err
	}
	judge, broken := judgeSeries, 0
	if claim.When == "" {
		judge = judgeFigure
		if err := checkMeasured(run, claim, subjects); err != nil {
			return verdict, err
		}
	}
	var first subject
	for _, one := range subjects {
		found, err := judge(run, reader, claim, one)
		if err != nil {
			return verdict, err
		}
		if broken == 0 {
			verdict.Actual = found.actual
		}
		if !found.ok && broken == 0 {
			first = one
			verdict.Subject, verdict.Seconds = one.name(run), found.seconds()
		}
		if !found.ok {
			broken++
		}
	}
	verdict.OK = broken == 0
	switch {
	case len(subjects) > 1 && verdict.OK:
		verdict.Actual = fmt.Sprintf("holds for all %d", len(subjects))
	case len(subjects) > 1:
		verdict.Actual = fmt.Sprintf("%s: %s (broken for %d of %d)", first.label(run), verdict.Actual, broken, len(subjects))
	}
	return verdict, nil
}

func subjectsOf(run *Run, claim *Claim) (subjects []subject, err error) {
	workloads, clusters := []int{trace.None}, []int{trace.None}
	kind, _ := series.Named(claim.Tests[0].Name)
	ofCluster := kind.OfCluster()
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
	found, err := run.Pick(claim.Workload, claim.Selector)
	if err != nil {
		return nil, err
	}
	plain := func(i int) bool { return run.Workloads[i].Plain }
	if slices.ContainsFunc(found, func(i int) bool { return !plain(i) }) {
		return slices.DeleteFunc(found, plain), nil
	}
	for _, test := range claim.Tests {
		if kind, _ := series.Named(test.Name); !kind.Plain {
			return nil, fmt.Errorf("%s has no pods, and so no %s; test where it is scheduled or deployed", run.Workloads[found[0]].Name, test.Name)
		}
	}
	return found, nil
}

func (s subject) name(run *Run) string {
	if s.workload == trace.None {
		return run.Clusters[s.cluster].Name
	}
	return run.Workloads[s.workload].Name
}

func (s subject) label(run *Run) string {
	switch {
	case s.workload == trace.None:
		return run.Clusters[s.cluster].Name
	case s.cluster == trace.None:
		return run.ShortNames()[s.workload]
	}
	return run.ShortNames()[s.workload] + " in " + run.Clusters[s.cluster].Name
}
