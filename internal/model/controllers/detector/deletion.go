package detector

import (
	"cmp"
	"errors"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// handlePolicyDeletion releases what it can, and lets the policy go only if nothing failed.
func (d *detector) handlePolicyDeletion(pass *machinery.Pass, policy *object.Policy) error {
	failure := d.listSelectedKinds(policy.Spec)
	for _, template := range d.mayHold(policy.ID) {
		failure = cmp.Or(failure, d.releaseFromDeleted(pass, template, claimOf(policy)))
	}
	if failure != nil {
		return failure
	}
	return d.policies.RemoveFinalizer(pass, &d.Latency.PolicyWrite, policy, trace.Event{})
}

// releaseFromDeleted misses a template without a binding in the releases that look for bindings only.
func (d *detector) releaseFromDeleted(pass *machinery.Pass, id object.ID, claim object.Claim) error {
	if b := d.bindings.Get(id); d.Release.DeletionReleasesUnbound || b != nil && b.Claim == claim {
		return d.release(pass, id, claim)
	}
	if template := d.templates.Get(id); template != nil && template.Claim == claim {
		fault := "the claim of the deleted " + d.PolicyNames.Name(claim.Policy) + " remains, so no other policy can take it"
		d.Aside(object.WorkloadEvent(trace.BindingHeld, id, d.Bug(&d.Release.DeletionReleasesUnbound, d.TemplateNames.Name(id), fault)))
	}
	return nil
}

// listSelectedKinds fails for a kind that cannot be listed, in the releases that list them and do not pass over such a one.
// Upstream: FetchResourceTemplatesByLabelSelector
func (d *detector) listSelectedKinds(policy *api.PropagationPolicy) error {
	const stuck = "its deletion never ends and it cannot be made again, as it selects "
	for _, kind := range policy.Foreign {
		group, _, _ := strings.Cut(kind.APIVersion, "/")
		if !d.served[kind] && !d.served[api.API{APIVersion: group}] {
			return errors.New(d.Bug(&d.Release.DeletionSkipsUnservedKinds, policy.String(), stuck+kind.Kind+" of "+kind.APIVersion+
				", which the control plane is taken to lack since the manifests have neither such an object nor its definition"))
		}
	}
	if len(policy.Misscoped) > 0 {
		return errors.New(d.Bug(&d.Release.DeletionSkipsClusterKinds, policy.String(),
			stuck+"the cluster-scoped "+policy.Misscoped[0].Kind+" within a namespace"))
	}
	return nil
}

// servedKinds holds the kind of every object of the world, and the bare group of every CustomResourceDefinition.
func servedKinds(world *api.World) map[api.API]bool {
	served := map[api.API]bool{}
	control.EachObject(world, func(o api.Object) {
		meta := o.Metadata()
		served[meta.API()] = true
		if meta.Kind == "CustomResourceDefinition" {
			_, group, _ := strings.Cut(meta.Name, ".")
			served[api.API{APIVersion: group}] = true
		}
	})
	return served
}
