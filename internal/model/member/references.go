package member

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// A pod that lacks its service account or its priority class is not admitted. One that lacks a claim gets no node,
// and one that lacks a ConfigMap or a Secret does not start. An object that the scenario does not have is taken to be everywhere.

// find returns the member's copy of an object, or nil.
func (c *Cluster) find(ref api.Ref) *api.Template {
	if template, named := c.names.Templates.Find(ref); named {
		return c.specOf(template)
	}
	return nil
}

func (c *Cluster) specOf(template object.ID) *api.Template {
	if id, known := c.names.Find(template, c.clusterID); known {
		if held := c.store.Get(id); held != nil {
			return held.Spec
		}
	}
	return nil
}

// lacking returns the first of the objects that has not reached the member.
func (v *copyState) lacking(refs ...api.Ref) (template object.ID, lacks bool) {
	// An export says how its pods are at time zero.
	if v.settling != nil && v.names.Exported(v.id) {
		return 0, false
	}
	for _, ref := range refs {
		if id, named := v.names.Templates.Find(ref); named && v.specOf(id) == nil && !v.presumed[id] {
			return id, true
		}
	}
	return 0, false
}

// awaits reports whether one of the objects is lacking, and then has the copy woken when that one comes.
func (v *copyState) awaits(refs []api.Ref) bool { return len(refs) > 0 && v.awaitFirstLacking(refs) }

func (v *copyState) awaitFirstLacking(refs []api.Ref) bool {
	template, lacks := v.lacking(refs...)
	if !lacks {
		return false
	}
	if v.awaited == nil {
		v.awaited = map[object.ID][]object.ID{}
	}
	if waiters := v.awaited[template]; len(waiters) == 0 || waiters[len(waiters)-1] != v.id {
		v.awaited[template] = append(waiters, v.id)
	}
	v.more().waits.awaited = true
	return true
}

// neededForAdmission lists the objects without which the API server refuses the pod.
func neededForAdmission(pod *api.PodTemplate) (refs []api.Ref) {
	if pod.References.ServiceAccount.Name != "" {
		refs = append(refs, pod.References.ServiceAccount)
	}
	if _, builtIn := systemPriorities[pod.Resources.PriorityClassName]; pod.Resources.PriorityClassName != "" && !builtIn {
		refs = append(refs, priorityClassOf(pod))
	}
	return refs
}

// refusal says which of those is lacking, and is empty if none is.
func (v *copyState) refusal(pod *api.PodTemplate) string {
	if pod.References.ServiceAccount.Name == "" && pod.Resources.PriorityClassName == "" {
		return ""
	}
	if template, lacks := v.lacking(neededForAdmission(pod)...); lacks {
		return v.names.Templates.Name(template) + " is not there"
	}
	return ""
}

// observeObject notes what a new or changed copy means for the pods of others.
func (v *copyState) observeObject() {
	switch spec := v.spec; {
	case spec.Class == api.DaemonSet:
		v.daemonSets = withID(v.daemonSets, v.id)
	case spec.Class != api.Plain:
	case spec.GlobalDefault:
		v.defaultClasses = withID(v.defaultClasses, v.templateID())
	case spec.Budget != nil:
		v.relate().AddSelector(v.templateID(), &spec.Budget.PodSelector)
	case spec.Kind == "Namespace" && v.relations != nil:
		v.unparkAll()
	case len(v.awaited)+len(v.presumed) > 0:
		delete(v.presumed, v.templateID())
		if v.awaited[v.templateID()] != nil {
			v.After(0, v.deliver, int(v.id))
		}
	}
}

func withID(ids []object.ID, id object.ID) []object.ID {
	if slices.Contains(ids, id) {
		return ids
	}
	return append(ids, id)
}

// wakeWaiters gives the pods that have waited for a copy another try.
func (f *Fleet) wakeWaiters(copyID int) {
	arrived := f.names.Pair(object.ID(copyID))
	c, cause := f.Of(arrived.Cluster), f.Cause()
	waiters := c.awaited[arrived.Template]
	delete(c.awaited, arrived.Template)
	for _, id := range waiters {
		v := c.open(id)
		if !c.dead {
			v.restartPods()
		}
		v.unpark()
		v.close()
		c.SetCause(cause)
	}
	c.offerRoom()
}

// presumeReferences takes the pods of an export for proof that what they need is there, though Karmada did not bring it.
func (c *Cluster) presumeReferences() {
	c.presumed, c.affinityAssumed = map[object.ID]bool{}, map[object.ID]bool{}
	c.eachCopy(func(v copyState) {
		if !v.names.Exported(v.id) {
			return
		}
		for i := range v.pods {
			pod := v.pods[i].template
			refs := neededForAdmission(pod)
			if v.pods[i].phase != pending {
				refs = slices.Concat(refs, pod.References.Claims, pod.References.Configuration, pod.References.PullSecrets)
				v.assumeAffinity(pod)
			}
			for _, ref := range refs {
				if template, lacks := v.lacking(ref); lacks {
					c.presumed[template] = true
				}
			}
		}
	})
}

func (v *copyState) warnOfPullSecrets(pod *api.PodTemplate) {
	if secret, lacks := v.lacking(pod.References.PullSecrets...); lacks {
		v.series.Warn(warn.PullSecretMissing, fmt.Sprintf(
			"%s: its pods start here without %s, but real ones cannot pull a private image without it; "+
				"propagate it with them, as propagateDeps does", v.names.Name(v.id), v.names.Templates.Name(secret)))
	}
}
