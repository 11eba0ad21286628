// Package related is the proposal relatedApplications: the workloads that an Application names fail over together.
// Upstream: issue 4613 and pull request 6617.
package related

import (
	"fmt"
	"iter"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Start puts the chosen form in place.
func Start(p *control.Process) control.Controller {
	a := newApplications(p)
	a.store.Observe(a.warnOfUnmatched)
	if p.Karmada.Proposals.RelatedApplications == api.AsPromised {
		return startPromised(p, a)
	}
	p.Hooks.Controllers = append(p.Hooks.Controllers, func(p *control.Process) control.Controller { return startSubmitted(p, a) })
	return a
}

// Groups lists the workloads of each Application. Their time apart is measured even with the proposal off.
func Groups(p *control.Process) (groups []trace.Group) {
	for application, members := range newApplications(p).all() {
		groups = append(groups, trace.Group{Name: application.String(), Workloads: members})
	}
	return groups
}

// applications finds the workloads behind the names in Applications.
type applications struct {
	*control.Context
	store    *machinery.Store[*object.Application]
	recorder *recorder.Recorder
	// byBareName is made at first use. Its keys have no Kind.
	byBareName map[api.Ref][]object.ID
}

func newApplications(p *control.Process) *applications {
	return &applications{Context: p.Context, store: control.RemoteOf[*object.Application](p).Truth(), recorder: p.Recorder}
}

// all gives each Application with its members.
func (a *applications) all() iter.Seq2[*api.Application, []object.ID] {
	return func(yield func(*api.Application, []object.ID) bool) {
		for _, stored := range a.store.All() {
			if stored == nil {
				continue
			}
			if members, _ := a.resolve(stored.Spec); !yield(stored.Spec, members) {
				return
			}
		}
	}
}

// resolve returns the workloads that an Application names, its own first, and the names that match no workload or several.
func (a *applications) resolve(application *api.Application) (members []object.ID, unmatched []string) {
	for _, name := range append([]string{application.Name}, application.RelatedApplications...) {
		matches := a.workloadsNamed(application.Namespace, name)
		switch {
		case len(matches) != 1:
			unmatched = append(unmatched, name)
		case !slices.Contains(members, matches[0]):
			members = append(members, matches[0])
		}
	}
	return members, unmatched
}

func (a *applications) workloadsNamed(namespace, name string) []object.ID {
	if a.byBareName == nil {
		a.byBareName = map[api.Ref][]object.ID{}
		for id := range a.TemplateNames.Len() {
			if ref := a.TemplateNames.Ref(id); !a.recorder.Trace.Workloads[id].Plain {
				ref.Kind = ""
				a.byBareName[ref] = append(a.byBareName[ref], id)
			}
		}
	}
	return a.byBareName[api.Ref{Namespace: namespace, Name: name}]
}

func (a *applications) warnOfUnmatched(_, stored *object.Application) {
	if stored == nil {
		return
	}
	_, unmatched := a.resolve(stored.Spec)
	for _, name := range unmatched {
		a.Warn(warn.RelatedApplicationUnmatched, fmt.Sprintf(
			"%s: %s names %q, which is not the name of exactly one workload in its namespace, "+
				"so that name is skipped; correct it or add the workload",
			stored.Spec.Position, stored.Spec.Ref, name))
	}
}

// following gives a related workload only the purge mode and grace period of the one that it follows.
func following(leading object.GracefulEvictionTask) object.GracefulEvictionTask {
	return object.GracefulEvictionTask{
		FromCluster: leading.FromCluster, PurgeMode: leading.PurgeMode,
		GracePeriodSeconds: leading.GracePeriodSeconds, SuppressDeletion: leading.SuppressDeletion,
	}
}
