package federatedresourcequota

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// status is a quota's status.overallUsed, which the webhook and the enforcement controller both write.
type status struct {
	machinery.Header
	used api.ResourceList
	// others is the part of an exported status that no binding in the scenario accounts for.
	others api.ResourceList
	// exported is set until that part has been worked out.
	exported bool
}

func (s *status) Clone() *status { clone := *s; return &clone }

// webhook judges each write of a binding, and books the change in the quotas' status.
// It writes under the version that it read and tries again on a conflict, so it acts on the truth.
type webhook struct {
	*control.Context
	quotas   *machinery.Store[*object.FederatedResourceQuota]
	statuses *machinery.Store[*status]
	// byNamespace lists the quotas that exist.
	byNamespace map[string][]object.ID
	lastRefusal map[object.ID]string
	// refused, if set, hears of each refusal, and says by how much the status is too high.
	refused func(quota object.ID, resource string) int64
}

func startWebhook(p *control.Process) *webhook {
	w := &webhook{
		Context:     p.Context,
		quotas:      control.RemoteOf[*object.FederatedResourceQuota](p).Truth(),
		statuses:    machinery.NewStore[*status](p.Env, "quota statuses", &p.OtherNames),
		byNamespace: map[string][]object.ID{},
		lastRefusal: map[object.ID]string{},
	}
	w.quotas.Observe(w.track)
	bindings := control.RemoteOf[*object.Binding](p).Truth()
	bindings.Admit, bindings.AdmitTime = w.validateFederatedResourceQuota, w.bookingTime
	return w
}

// track gives each quota a status for as long as it exists. Neither write can fail.
func (w *webhook) track(old, updated *object.FederatedResourceQuota) {
	id := machinery.IDOf(old, updated)
	namespace := w.OtherNames.Ref(id).Namespace
	switch quotas := w.byNamespace[namespace]; {
	case old == nil:
		w.byNamespace[namespace] = append(quotas, id)
		used := updated.Spec.OverallUsed
		_ = w.statuses.Create(&status{Header: machinery.Header{ID: id}, used: used, exported: used != nil}, trace.Event{})
	case updated == nil:
		w.byNamespace[namespace] = slices.DeleteFunc(quotas, func(other object.ID) bool { return other == id })
		_ = w.statuses.Delete(id, trace.Event{})
	}
}

// validateFederatedResourceQuota refuses any change that leaves a quota exceeded, even one that asks for less.
// Upstream: validateFederatedResourceQuota, executeFRQProcessingAttempt, processSingleFRQ, isAllowed
func (w *webhook) validateFederatedResourceQuota(old, b *object.Binding) error {
	quotas, delta := w.touched(old, b)
	if len(quotas) == 0 {
		if old != nil && len(b.Clusters) > len(old.Clusters) && len(w.byNamespace[b.Source.Namespace]) > 0 && !w.isQuotaRelevantFieldChanged(old, b) {
			w.BugOf(&w.Release.QuotaChecksPlacedComponents, b.ID, "it is placed without a look at its FederatedResourceQuota, as it has components")
		}
		return nil
	}
	var booked []*status
	for _, id := range quotas {
		quota, s := w.quotas.Get(id).Spec, w.statuses.Get(id)
		after := s.Clone()
		after.used = delta.within(quota.Overall, s.used)
		for _, limit := range quota.Overall {
			if sum := after.used.Amount(limit.Name); sum > limit.Value {
				return w.refuse(b.ID, id, limit.Name, fmt.Sprintf("%s allows %s %s, %s is used, and this would make it %s", quota.Ref, limit.Name,
					api.Spell(limit.Name, limit.Value), api.Spell(limit.Name, s.used.Amount(limit.Name)), api.Spell(limit.Name, sum)))
			}
		}
		booked = append(booked, after)
	}
	for _, s := range booked {
		if err := w.statuses.Update(s, trace.Event{}); err != nil {
			return err
		}
	}
	delete(w.lastRefusal, b.ID)
	return nil
}

// touched lists the quotas whose use a write changes, and by how much.
// Upstream: calculateDelta, isResourceListEffectivelyZero
func (w *webhook) touched(old, b *object.Binding) (quotas []object.ID, delta usage) {
	inNamespace := w.byNamespace[w.TemplateNames.Ref(b.ID).Namespace]
	if len(inNamespace) == 0 || !w.isQuotaRelevantFieldChanged(old, b) {
		return nil, nil
	}
	delta = calculateResourceUsage(b)
	delta.add(calculateResourceUsage(old), -1)
	for _, id := range inNamespace {
		if slices.ContainsFunc(w.quotas.Get(id).Spec.Overall, func(limit api.Quantity) bool { return delta[limit.Name] != 0 }) {
			quotas = append(quotas, id)
		}
	}
	return quotas, delta
}

// bookingTime is that of the write of a status. A patch that is overtaken meanwhile is booked twice.
func (w *webhook) bookingTime(old, b *object.Binding) *machinery.Latency {
	if quotas, _ := w.touched(old, b); len(quotas) == 0 {
		return nil
	}
	return &w.Latency.PolicyWrite
}

func (w *webhook) refuse(binding, quota object.ID, resource, why string) error {
	if w.refused != nil {
		if surplus := w.refused(quota, resource); surplus > 0 {
			why += "; its status counts " + api.Spell(resource, surplus) + " more than the bindings have, until the next recount"
		}
	}
	err := &object.QuotaError{Why: why, Repeated: w.lastRefusal[binding] == why}
	w.lastRefusal[binding] = why
	return err
}

// isQuotaRelevantFieldChanged matters where it overlooks a change: older releases let components into clusters unchecked.
func (w *webhook) isQuotaRelevantFieldChanged(old, b *object.Binding) bool {
	if old == nil {
		return len(b.Clusters) > 0
	}
	if !machinery.SpecChanged(old, b) {
		return false
	}
	return len(b.Components) == 0 || w.Release.QuotaChecksPlacedComponents || !slices.EqualFunc(old.Components, b.Components, sameComponent)
}

func sameComponent(a, b api.Component) bool {
	return a.Replicas == b.Replicas && (a.Requirements == b.Requirements ||
		a.Requirements != nil && b.Requirements != nil && a.Requirements.Request.Equal(&b.Requirements.Request))
}
