package load

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// The sync options that Argo CD 3.5 reads in either place, on an object alone and on an application alone.
// The model follows them, or they cannot change an answer.
var (
	sharedSyncOptions = strings.Fields(`Prune=false Prune=confirm Prune=true PruneLast=true Replace=true ServerSideApply=true
		Delete=false Delete=confirm Validate=false Validate=true SkipDryRunOnMissingResource=true`)
	objectSyncOptions = append(strings.Fields("Force=true"), sharedSyncOptions...)
	appSyncOptions    = append(strings.Fields(`ApplyOutOfSyncOnly=true RespectIgnoreDifferences=true CreateNamespace=true
		PrunePropagationPolicy=foreground PrunePropagationPolicy=background ClientSideApplyMigration=true`), sharedSyncOptions...)
)

// unmodelledSyncOptions has what the model does in place of each.
var unmodelledSyncOptions = map[string]string{
	"PrunePropagationPolicy=orphan":  "a pruned object takes its binding and its copies with it",
	"FailOnSharedResource=true":      "an object that another app holds is taken over",
	"ClientSideApplyMigration=false": "a field that kubectl applied goes when the manifest lacks it",
}

// argoOptions completes a sync from the step's options, and warns of the sync options that would do nothing.
func (c *compiler) argoOptions(apply *api.Apply, step g.Value) {
	if after := step.Get("confirmAfter"); after.Present() {
		wait := after.DurationOr(0)
		apply.ConfirmAfter = &wait
	}
	apply.ServerSide = apply.ServerSide || slices.Contains(apply.SyncOptions, "ServerSideApply=true")
	apply.RespectIgnored = apply.RespectIgnored || slices.Contains(apply.SyncOptions, "RespectIgnoreDifferences=true")
	for _, option := range step.Get("syncOptions").Items() {
		if effect, unmodelled := unmodelledSyncOptions[option.Text()]; unmodelled {
			c.warn(option.Position(), warn.NotModelled, "the sync option "+option.Text()+" is not modelled, so "+effect)
		} else {
			c.checkSyncOption(option.Position(), option.Text(), appSyncOptions, "an application")
		}
	}
	for _, object := range apply.Objects {
		for _, option := range object.Metadata().Listed(api.SyncOptionsAnnotation) {
			c.checkSyncOption(object.Metadata().Position, option, objectSyncOptions, "an object")
		}
	}
}

// checkSyncOption passes an option that is switched off, which is its default.
func (c *compiler) checkSyncOption(at api.Position, option string, known []string, place string) {
	name, isOff := strings.CutSuffix(option, "=false")
	if !slices.Contains(known, option) && (!isOff || !slices.Contains(known, name+"=true")) {
		c.warn(at, warn.OptionIgnored, "Argo CD does not read the sync option "+option+" on "+place+"; "+source.Suggest(option, known))
	}
}
