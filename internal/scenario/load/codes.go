package load

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
)

// Codes lists those of all the project's warnings. A test holds it to the source and to the manual.
var Codes = strings.Fields(`
	apply-failed approximated-kind autoscaler-cannot-work autoscaler-without-load autoscaler-without-target
	binding-on-unknown-cluster binding-without-template claim-without-policy cron-from-zero cron-rule-failed cron-without-duration
	debounce-no-effect descheduler-without-estimator empty-file estimator-not-asked events-cut eviction-fails exported-cluster-not-ready
	exported-pods-pending exported-pods-unready failover-misses-cluster failover-off failover-tolerated flag-not-modelled
	flag-obsolete gate-not-modelled ignored-field ignored-object image-unused kind-unused kustomization many-autoscalers
	matches-nothing member-refuses-update metric-unused namespace-not-propagated never-settles no-common-target no-policy
	no-spare-cluster node-labels-unknown nodes-differ-from-export nodes-guessed not-in-release not-modelled nowhere-to-go
	object-repeated option-ignored override-fails pods-fit-no-node policy-selects-nothing policy-shadowed preserved-work-stuck
	priority-class-missing proposal-off purge-directly rebalance-fails related-application-unmatched replicas-dropped
	replicas-not-retained run-time-ignored scheduler-crash share-not-explored stale-work-cache state-assumed step-does-nothing
	step-failed step-not-played sync-mode-changed sync-stuck toleration-too-short too-many-components uninterpreted-kind
	unknown-cluster unknown-code unknown-node-pool unsettled-at-start`)

// UnknownCodes warns of the codes to be silenced that no warning has. That is no error, as a later sim may have them.
func UnknownCodes(place string, silenced []string) (warnings []trace.Warning) {
	for _, code := range silenced {
		if !slices.Contains(Codes, code) {
			cure := "the code of a warning is in brackets at its end"
			if nearest := source.Nearest(code, Codes); nearest != "" {
				cure = "did you mean " + source.Quote(nearest) + "?"
			}
			warnings = append(warnings, trace.Warning{Code: "unknown-code", Message: place + ": no warning has the code " + source.Quote(code) + "; " + cure})
		}
	}
	return warnings
}
