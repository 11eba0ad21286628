package trap

import "github.com/karmasim/karmasim/internal/api"

func (f *finder) autoscalerWithoutTarget() {
	federated := make(map[api.Ref]bool, len(f.autoscalers))
	for _, autoscaler := range f.autoscalers {
		federated[autoscaler.Metadata().Ref] = true
	}
	check := func(autoscaler *api.Meta, target api.Ref) {
		if f.templateByName[target.String()] == nil && !federated[target] && !f.changed[autoscaler.Ref] {
			f.report(autoscaler, "its target %s is not among the manifests, so it scales nothing; "+
				"add that, or check scaleTargetRef and the namespace", target)
		}
	}
	for _, autoscaler := range f.autoscalers {
		switch autoscaler := autoscaler.(type) {
		case *api.FederatedHPA:
			check(&autoscaler.Meta, autoscaler.Spec.Target)
		case *api.CronFederatedHPA:
			check(&autoscaler.Meta, autoscaler.Target)
		}
	}
	for _, t := range f.templates {
		if t.Autoscaler != nil {
			check(&t.Meta, t.Autoscaler.Target)
		}
	}
}
