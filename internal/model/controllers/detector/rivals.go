package detector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// explainTemplate follows a template that is being explained. It takes nil for one that is gone.
func (d *detector) explainTemplate(template *object.Template) {
	if template == nil || !d.Explained(template.ID) {
		return
	}
	if !slices.Contains(d.explained, template.ID) {
		d.explained = append(d.explained, template.ID)
	}
	d.tellRivals(template)
}

func (d *detector) explainClaims() {
	for _, id := range d.explained {
		if template := d.templates.Get(id); template != nil {
			d.tellRivals(template)
		}
	}
}

// tellRivals says why each policy that selects a template, and does not hold it, has lost.
func (d *detector) tellRivals(template *object.Template) {
	var sentences []string
	if holder := d.claimant(template.Claim); holder != nil && Outranks(holder.Spec, nil, template.Spec) {
		for _, rival := range d.policies.All() {
			if rival == nil || rival.ID == holder.ID || rival.Terminating || !Outranks(rival.Spec, nil, template.Spec) ||
				Preempts(d.Karmada, rival.Spec, holder.Spec, template.Spec) {
				continue
			}
			sentences = append(sentences, fmt.Sprintf("%s selects it too, and loses to %s, which %s",
				rival.Spec.Ref, holder.Spec.Ref, d.advantage(holder.Spec, rival.Spec, template.Spec)))
		}
	}
	d.Overrule(name, template.ID, trace.None, sentences)
}

// advantage says why the holder has the template, and not the rival.
func (d *detector) advantage(holder, rival *api.PropagationPolicy, template *api.Template) string {
	if Outranks(holder, rival, template) {
		return holder.Rank(&template.Meta).Edge(rival.Rank(&template.Meta))
	}
	first := "claimed it first; the other " + rival.Rank(&template.Meta).Edge(holder.Rank(&template.Meta))
	var needs []string
	if rival.Kind == holder.Kind && rival.Spec.Priority == holder.Spec.Priority {
		needs = append(needs, "a higher priority")
	}
	if rival.Spec.Preemption != "Always" {
		needs = append(needs, "preemption: Always")
	}
	if !names(rival, template) {
		needs = append(needs, "a selector with its name and namespace")
	}
	if !d.Karmada.Gates.PropagationPolicyPreemption {
		needs = append(needs, "the feature gate PropagationPolicyPreemption")
	}
	return first + ", but to take it over needs " + strings.Join(needs, " and ")
}
