package trap

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
)

func (s *Survey) warnOfAutoscalers(list *warnings) {
	federated := make(map[api.Ref]bool, len(s.autoscalers))
	for _, autoscaler := range s.autoscalers {
		federated[autoscaler.Metadata().Ref] = true
	}
	check := func(autoscaler *api.Meta, target api.Ref) {
		if s.byName[target.String()] == nil && !federated[target] && !s.timeline.changed[autoscaler.Ref] {
			list.add(warn.AutoscalerWithoutTarget, autoscaler, func() string {
				return "its target " + target.String() + " is not among the manifests, so it scales nothing; add that, or check scaleTargetRef and the namespace"
			})
		}
	}
	for _, autoscaler := range s.autoscalers {
		switch autoscaler := autoscaler.(type) {
		case *api.FederatedHPA:
			check(&autoscaler.Meta, autoscaler.Spec.Target)
		case *api.CronFederatedHPA:
			check(&autoscaler.Meta, autoscaler.Target)
		}
	}
	for _, t := range s.templates {
		if t.Autoscaler != nil {
			check(&t.Meta, t.Autoscaler.Target)
		}
	}
}
