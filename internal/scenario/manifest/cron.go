package manifest

import (
	"strings"
	"time"
	_ "time/tzdata" // a rule's zone must not depend on the machine

	"github.com/robfig/cron/v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

type cronRule struct {
	Name      string `json:"name"`
	Schedule  string `json:"schedule"`
	TimeZone  string `json:"timeZone"`
	Suspend   bool   `json:"suspend"`
	Replicas  *int32 `json:"targetReplicas"`
	Min       *int32 `json:"targetMinReplicas"`
	Max       *int32 `json:"targetMaxReplicas"`
	Successes *int32 `json:"successfulHistoryLimit"`
	Failures  *int32 `json:"failedHistoryLimit"`
}

func (r *objectReader) cronFederatedHPA() api.Object {
	var spec struct {
		Target objectReference `json:"scaleTargetRef"`
		Rules  []cronRule      `json:"rules"`
	}
	if !r.decodeSpec(&spec) {
		return nil
	}
	movesBounds := spec.Target.APIVersion == autoscalingAPI
	if movesBounds {
		r.oneOf("spec.scaleTargetRef.kind", spec.Target.Kind, "FederatedHPA")
	}
	r.require("spec.rules", !source.IsNull(source.Field(r.root, "spec", "rules")))
	result := &api.CronFederatedHPA{Target: r.scaleTarget(spec.Target), TargetAPIVersion: &spec.Target.APIVersion}
	names := map[string]bool{}
	for i := range spec.Rules {
		rule, path := &spec.Rules[i], item("spec.rules", i)
		if r.require(path+".name", rule.Name != "") && (len(rule.Name) > 32 || names[rule.Name]) {
			r.refuse(path+".name", source.Quote(rule.Name)+" is too long or already used", "give each rule its own name of at most 32 characters")
		}
		names[rule.Name] = true
		rule.Successes, rule.Failures = new(valueOr(rule.Successes, 3)), new(valueOr(rule.Failures, 3))
		r.within(path+".successfulHistoryLimit", *rule.Successes, 1, 32)
		r.within(path+".failedHistoryLimit", *rule.Failures, 0, 32)
		r.checkCronTargets(path, rule, movesBounds)
		result.Rules = append(result.Rules, api.CronRule{
			Name: rule.Name, Schedule: r.cronSchedule(path, rule), Suspended: rule.Suspend,
			TargetReplicas: rule.Replicas, TargetMinReplicas: rule.Min, TargetMaxReplicas: rule.Max,
		})
	}
	r.meta.Content = hash(&spec)
	result.Meta = r.meta
	return result
}

func (r *objectReader) checkCronTargets(path string, rule *cronRule, movesBounds bool) {
	switch {
	case !movesBounds:
		r.require(path+".targetReplicas", rule.Replicas != nil)
		r.count(path+".targetReplicas", valueOr(rule.Replicas, 0))
	case rule.Min == nil && rule.Max == nil:
		r.refuse(path, "a rule for a FederatedHPA sets neither of its bounds", "add targetMinReplicas or targetMaxReplicas")
	default:
		least := valueOr(rule.Min, 1)
		r.within(path+".targetMinReplicas", least, 1, MaxReplicas)
		r.within(path+".targetMaxReplicas", valueOr(rule.Max, MaxReplicas), max(least, 1), MaxReplicas)
	}
}

const cronCure = `write minute, hour, day, month and weekday, as in "30 9 * * 1-5"`

func (r *objectReader) cronSchedule(path string, rule *cronRule) api.CronSchedule {
	// The webhook refuses the library's own extensions.
	if strings.HasPrefix(rule.Schedule, "@every") {
		r.fail(path+".schedule", source.Quote(rule.Schedule)+" is not a cron expression", cronCure)
		return nil
	}
	return r.parseSchedule(path, rule.Schedule, rule.TimeZone)
}

// parseSchedule takes the controller's own zone to be UTC, as it is in Karmada's and Kubernetes' images.
func (r *objectReader) parseSchedule(path, expression, zoneName string) api.CronSchedule {
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		r.fail(path+".timeZone", source.Quote(zoneName)+" is not a time zone", "use a name such as Europe/Berlin or UTC")
	}
	if err != nil || zone == time.Local {
		zone = time.UTC
	}
	if strings.Contains(expression, "=") {
		r.fail(path+".schedule", source.Quote(expression)+" is not a cron expression", cronCure)
		return nil
	}
	schedule, err := cron.ParseStandard(expression)
	if err != nil {
		r.fail(path+".schedule", source.Quote(expression)+" is not a cron expression that can be run: "+err.Error(), cronCure)
		return nil
	}
	if fixed, ok := schedule.(*cron.SpecSchedule); ok {
		fixed.Location = zone
	}
	return schedule
}
