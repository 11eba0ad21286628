package objectwatcher

import (
	"errors"
	"maps"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

var (
	errCompletions = errors.New("the member refuses to change a Job's completions")
	errJobTemplate = errors.New("the member refuses to change a Job's pod template")
	errPodNeeds    = errors.New("the member refuses to change a Pod's requests or node selector")
)

// Lasting reports whether a write failed for a reason that no retry mends.
func Lasting(err error) bool {
	return errors.Is(err, errUnmanaged) ||
		errors.Is(err, errCompletions) || errors.Is(err, errJobTemplate) || errors.Is(err, errPodNeeds)
}

// refusal is the verdict of a member's API server on an update. Karmada retries a refused one for ever.
func refusal(old, updated *object.Manifest) error {
	before, after := old.Spec, updated.Spec
	switch {
	case before.Pod == nil || after.Pod == nil:
	case after.Class == api.Job && after.APIVersion == "batch/v1":
		// An Indexed Job may grow or shrink as long as all its pods run at once.
		if old.Completions != updated.Completions && (!after.Job.Indexed || updated.Completions != updated.Replicas) {
			return errCompletions
		}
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
