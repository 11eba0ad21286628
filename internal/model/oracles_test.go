package model_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// playChecked is model.Run, held against the plain way of doing each thing that it does a quick way.
func playChecked(world *api.World, options model.Options) (*trace.Trace, error) {
	watched := options
	var broken invariants
	watched.Inspect = broken.watch
	run, err := model.Run(context.Background(), world, watched)
	if err != nil {
		return nil, err
	}
	return run, errors.Join(broken.end(), forksAgree(world, options, run), reseededAgrees(world, options, run), settlingsAgree(world, options))
}

// forksAgree plays two forks of one time zero at once, and then one of them again. Each must give the plain run, to the last event.
func forksAgree(world *api.World, options model.Options, plain *trace.Trace) error {
	settled, err := model.Settle(context.Background(), world, options)
	if err != nil {
		return err
	}
	play := model.PlayOf(world)
	play.Delays, play.DelayPoints = options.Delays, options.DelayPoints
	var forked [3]*trace.Trace
	var failures [4]error
	var both sync.WaitGroup
	for i := range 2 {
		both.Go(func() { forked[i], failures[i] = settled.Play(context.Background(), play) })
	}
	both.Wait()
	forked[2], failures[2] = settled.Play(context.Background(), play)
	// This leaves a twin as it was at time zero, which would spoil a trace that lay in its memory.
	play.Duration = 1
	_, failures[3] = settled.Play(context.Background(), play)
	if err := cmp.Or(failures[:]...); err != nil {
		return err
	}
	if slices.ContainsFunc(forked[:], func(run *trace.Trace) bool { return !reflect.DeepEqual(run, plain) }) {
		return errors.New("a fork of time zero plays differently from the plain run: does a controller keep state that its struct does not reach?")
	}
	return nil
}

// reseededAgrees makes the run between two of another seed, in the world that was put together for those.
func reseededAgrees(world *api.World, options model.Options, plain *trace.Trace) error {
	seed := options.Seed
	options.Seed++
	under := model.UnderSeeds(world, options)
	_, before := under(context.Background(), options.Seed)
	run, err := under(context.Background(), seed)
	ended, end := context.WithCancel(context.Background())
	end()
	_, _ = under(ended, options.Seed) // it only resets the twin
	if err := cmp.Or(before, err); err != nil || reflect.DeepEqual(run, plain) {
		return err
	}
	return errors.New("a world that was put together for another seed plays differently: does a controller read Env.Seed?")
}

// settlingsAgree compares the objects at time zero with those that are reached without the short cuts.
func settlingsAgree(world *api.World, options model.Options) error {
	var states [2][]string
	for i := range states {
		var p *plane.Plane
		options.PlainSettling, options.Inspect = i == 1, func(inspected *plane.Plane) { p = inspected }
		if _, err := model.Settle(context.Background(), world, options); err != nil {
			return err
		}
		states[i] = describe(p)
	}
	for i, quick := range states[0] {
		if i >= len(states[1]) || quick != states[1][i] {
			return fmt.Errorf("the short cuts to time zero give\n  %s\nand the plain way\n  %s", quick, states[1][min(i, len(states[1])-1)])
		}
	}
	if len(states[1]) > len(states[0]) {
		return fmt.Errorf("the short cuts to time zero lose %s", states[1][len(states[0])])
	}
	return nil
}

// targetsOf sorts a duplicate's clusters. The scheduler lists them by their room at its last pass, and a retry is luck.
func targetsOf(b *object.Binding) []object.TargetCluster {
	if b.Divided() {
		return b.Clusters
	}
	return slices.SortedFunc(slices.Values(b.Clusters), func(x, y object.TargetCluster) int { return cmp.Compare(x.Cluster, y.Cluster) })
}

// describe has a line for each object, with all but the counts of writes, which the short cuts are there to spare.
// A world that never comes to rest is stopped somewhere in its loop, so only that fact is compared.
func describe(p *plane.Plane) (lines []string) {
	if slices.ContainsFunc(p.Recorder.Trace.Warnings, func(w trace.Warning) bool { return w.Code == warn.UnsettledAtStart.String() }) {
		return []string{"a world that never comes to rest"}
	}
	add := func(format string, values ...any) { lines = append(lines, fmt.Sprintf(format, values...)) }
	for id := range p.TemplateNames.Len() {
		if t := p.Templates.Get(id); t != nil {
			add("%s: %d replicas, %+v, %+v", t.Spec.Ref, t.Replicas, t.Claim, t.Status)
		}
		if b := p.Bindings.Get(id); b != nil {
			add("binding of %s: %v, %d tasks, required by %v, term %q, %s, acknowledged %t, applied %t", b.Source.Ref,
				targetsOf(b), len(b.GracefulEvictionTasks), b.RequiredBy, b.ObservedAffinity, b.ScheduledReason, b.ObservedGeneration == b.Generation, b.FullyApplied)
			for _, item := range b.AggregatedStatus {
				add("binding of %s in %s: applied %t, %+v", b.Source.Ref, p.ClusterName(item.Cluster), item.Applied, *item.ManifestStatus)
			}
		}
		for _, at := range p.CopyNames.Of(id) {
			if w := p.Works.Get(at.Copy); w != nil {
				add("Work of %s: %d replicas, %+v", p.CopyNames.Name(at.Copy), w.Replicas, w.WorkStatus)
			}
			if c := p.Copies.Get(at.Copy); c != nil {
				add("%s: %d replicas, %+v, %d serving", p.CopyNames.Name(at.Copy), c.Replicas, c.Status, p.Recorder.Count(recorder.Serving, at.Copy))
			}
		}
	}
	for _, c := range p.Clusters.All() {
		if c != nil {
			add("%s: %v, %v, %+v", c.Name, c.Status.Conditions, c.Spec.Taints, c.Status.Summary)
		}
	}
	return lines
}
