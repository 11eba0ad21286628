package objectwatcher

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

var (
	errRefused     = errors.New("the member refuses it")
	errCompletions = errors.New("spec.completions cannot be changed")
	errJobTemplate = errors.New("spec.template cannot be changed")
	errPodNeeds    = errors.New("a Pod's requests and node selector cannot be changed")
)

// Lasting reports whether a write failed for a reason that no retry mends.
func Lasting(err error) bool { return errors.Is(err, errUnmanaged) || errors.Is(err, errRefused) }

// admit is the verdict of a member's API server on a write, with nil for the old copy at a creation.
// Karmada retries a refused one for ever.
func (w *Watcher) admit(old, updated *object.Copy) error {
	name := w.CopyNames.Name
	if verdict := updated.Spec.Verdict; verdict != nil {
		if verdict.Refusal != "" {
			w.Warn(warn.MemberRefusesUpdate, fmt.Sprintf("%s: the member refuses %s as it is overridden: %s. Any copy stays as it was, "+
				"and its health is Unknown; correct the override", verdict.Position, name(updated.ID), verdict.Refusal))
			return fmt.Errorf("%w, as overridden: %s", errRefused, verdict.Refusal)
		}
		w.warnOfIgnored(updated.Spec.Ref, verdict)
	}
	if old == nil {
		return nil
	}
	err := changedCompletions(&old.Manifest, &updated.Manifest)
	if w.APIServer != nil {
		err = cmp.Or(err, w.APIServer.AdmitCopy(old.Spec, updated.Spec))
	} else {
		err = cmp.Or(err, changedPods(old.Spec, updated.Spec))
	}
	if err == nil {
		return nil
	}
	w.Warn(warn.MemberRefusesUpdate, fmt.Sprintf("the member refuses an update of %s: %v. "+
		"The copy stays as it was for as long as its Work asks for that; delete the object and create it again", name(updated.ID), err))
	return fmt.Errorf("%w: %w", errRefused, err)
}

func (w *Watcher) warnOfIgnored(template api.Ref, verdict *api.Verdict) {
	if verdict.Dropped != "" {
		w.Warn(warn.IgnoredField, fmt.Sprintf("%s: members drop a part of what overrides add to %s: %s; correct the path",
			verdict.Position, template, verdict.Dropped))
	}
	if verdict.Renamed {
		w.Warn(warn.NotModelled, fmt.Sprintf("%s: an override of the name or namespace of %s is not modelled, so its copies keep their own; "+
			"silence this warning if the new one is free and its namespace exists", verdict.Position, template))
	}
}

// changedCompletions lets an Indexed Job grow or shrink as long as all its pods run at once.
func changedCompletions(old, updated *object.Manifest) error {
	elastic := updated.Spec.Job.Indexed && updated.Completions == updated.Replicas
	if updated.Spec.APIVersion == "batch/v1" && old.Completions != updated.Completions && !elastic {
		return errCompletions
	}
	return nil
}

// changedPods is what can be told without documents.
func changedPods(before, after *api.Template) error {
	switch {
	case before.Pod == nil || after.Pod == nil:
	case after.Class == api.Job && after.APIVersion == "batch/v1":
		if before.Pod.Revision != after.Pod.Revision && !before.Job.Suspended {
			return errJobTemplate
		}
	case after.Class == api.Pod && after.APIVersion == "v1":
		a, b := &before.Pod.Needs, &after.Pod.Needs
		resized := a.Request.MilliCPU != b.Request.MilliCPU || a.Request.Memory != b.Request.Memory
		if resized || !maps.Equal(a.NodeSelector, b.NodeSelector) {
			return errPodNeeds
		}
	}
	return nil
}
