package interpreter

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter/native"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

const retainLabel = "resourcetemplate.karmada.io/retain-replicas"

// RetainsReplicas reports whether a template's label leaves each copy the count that it has in its member.
func RetainsReplicas(t *api.Template) bool {
	return t.Kind == "Deployment" && t.Labels[retainLabel] == "true"
}

// GetReplicas reads a template's components if it can and may, and otherwise its replicas.
// Upstream: applyReplicaInterpretation
func (in *Interpreter) GetReplicas(pass *machinery.Pass, template *object.Template) (native.Demand, error) {
	spec := template.Spec
	script := in.script(spec, api.InterpretReplica)
	if components := in.script(spec, api.InterpretComponent); components != nil && in.Karmada.Gates.MultiplePodTemplatesScheduling {
		script = components
	} else if spec.ComponentsRead {
		script = nil
	}
	if script != nil || spec.Counted && in.builtIn(spec) {
		pass.Post("GetReplicasSucceed", "template")
	}
	if script == nil && spec.ReplicasFault != "" {
		return native.Demand{}, errors.New(in.Bug(&in.Release.FlinkFieldsOptional, spec.String(), spec.ReplicasFault))
	}
	if script == nil && in.builtIn(spec) {
		return native.Replicas(template), nil
	} else if script == nil {
		return native.Demand{}, nil
	}
	answer, err := in.onTemplate(pass, script, template, trace.None, api.Question{})
	if answer == nil {
		return native.Demand{}, err
	}
	return native.Demand{Replicas: answer.Replicas, Requirements: answer.Requirements, Components: answer.Components}, nil
}

// ReviseReplica writes a cluster's share into the manifest of a template, if Karmada knows how.
func (in *Interpreter) ReviseReplica(pass *machinery.Pass, manifest *object.Manifest, template *object.Template, target object.TargetCluster) error {
	spec := template.Spec
	answer, err := in.onTemplate(pass, in.script(spec, api.ReviseReplica), template, target.Cluster, api.Question{Share: target.Replicas})
	switch {
	case err != nil:
		return err
	case answer != nil:
		take(manifest, answer)
	case !spec.Revised || !in.builtIn(spec):
	case spec.Class == api.Operated:
		// Its share is spread over its components.
		revised, err := in.Editor.Override(spec, target.Replicas, nil)
		if err != nil {
			return err
		}
		manifest.Spec, manifest.Replicas = revised, revised.Replicas
	default:
		manifest.Replicas = target.Replicas
	}
	return nil
}

// WhyNotRevised says why ReviseReplica left a manifest with another count than the share.
func (in *Interpreter) WhyNotRevised(spec *api.Template) string {
	if script := in.script(spec, api.ReviseReplica); script != nil {
		return "the script for ReviseReplica at " + script.Position.String() + " says so"
	}
	if spec.Revised && in.builtIn(spec) {
		return "Karmada's own ReviseReplica for " + spec.Kind + " makes that of it"
	}
	return "Karmada has no ReviseReplica for " + spec.Kind + ", so each cluster gets the template's own count"
}

func take(manifest *object.Manifest, answer *api.Answer) {
	if completions := answer.Template.Job.Completions; completions != manifest.Spec.Job.Completions {
		manifest.Completions = completions
	}
	manifest.Spec, manifest.Replicas = answer.Template, answer.Replicas
}

// Retain returns a Work's manifest with what is to be kept of the member's object. Sent is as in api.Question.
// Upstream: retainClusterFields, retainWorkloadReplicas
func (in *Interpreter) Retain(pass *machinery.Pass, work *object.Work, observed *object.Copy, sent *api.Template) (object.Manifest, error) {
	manifest, why := work.Manifest, "it has the label "+retainLabel
	if script := in.script(manifest.Spec, api.Retain); script != nil {
		question := api.Question{Object: ofManifest(&manifest), Observed: ofCopy(observed), Sent: sent}
		answer, err := in.run(pass, script, in.siteOf(api.Retain, work.ID), question)
		if answer == nil {
			return manifest, err
		}
		take(&manifest, answer)
		if api.SameText(&manifest.Spec.Meta, &observed.Spec.Meta) {
			manifest.Spec = observed.Spec
		}
		why = "the script for Retain at " + script.Position.String() + " says so"
	} else if RetainsReplicas(manifest.Spec) {
		manifest.Replicas = observed.Replicas
	}
	if counts := [2]int32{work.Replicas, manifest.Replicas}; counts[0] == counts[1] {
		delete(in.retained, work.ID)
	} else if in.retained[work.ID] != counts {
		put(&in.retained, work.ID, counts)
		event := in.CopyNames.Change(trace.CopyRetained, work.ID, work.Replicas, manifest.Replicas)
		event.Detail = why
		in.Aside(event)
	}
	return manifest, nil
}

// ReflectStatus returns what a Work keeps of its copy's status, but for the health.
func (in *Interpreter) ReflectStatus(pass *machinery.Pass, seen *object.Copy) (report object.ManifestStatus, err error) {
	pass.Post("ReflectStatusSucceed", "work")
	answer, err := in.onCopy(pass, api.InterpretStatus, seen)
	switch {
	case err != nil:
		return report, err
	case answer != nil:
		status := answer.Status
		report.Reflected, report.Counters, report.TemplateGeneration = status, countersOf(status), status.TemplateGeneration
		report.Generation, report.ObservedGeneration = status.Generation, status.ObservedGeneration
		return report, nil
	case in.Customized[seen.Spec.API()], in.Karmada.Gates.StatefulFailoverInjection && in.Scripts != nil:
		report.Reflected = in.Scripts.ReflectStatus(ofCopy(seen))
	}
	if seen.Spec.Class != api.Plain {
		report.Counters, report.TemplateGeneration = seen.Status.Counters, seen.TemplateGeneration
		report.Generation, report.ObservedGeneration = seen.Generation, seen.Status.ObservedGeneration
	}
	return report, nil
}

func countersOf(status *api.Status) object.Counters {
	return object.Counters{Replicas: status.Replicas, Updated: status.Updated, Ready: status.Ready, Available: status.Available}
}

// HasHealthRule reports whether Karmada can tell if a copy is healthy. If not, it takes any to be.
func (in *Interpreter) HasHealthRule(spec *api.Template) bool {
	return spec.Health != api.NoHealthRule && in.builtIn(spec) || in.script(spec, api.InterpretHealth) != nil
}

// InterpretHealth returns what Karmada makes of a copy.
// Upstream: interpretHealth
func (in *Interpreter) InterpretHealth(pass *machinery.Pass, seen *object.Copy) object.Health {
	if !in.HasHealthRule(seen.Spec) {
		return object.Healthy
	}
	pass.Post("InterpretHealthSucceed", "work")
	switch answer, err := in.onCopy(pass, api.InterpretHealth, seen); {
	case err != nil:
		return object.Unknown
	case answer == nil:
		return native.Health(seen)
	case answer.Healthy:
		return object.Healthy
	}
	return object.Unhealthy
}

// Aggregates reports whether Karmada writes a status into the template.
func (in *Interpreter) Aggregates(spec *api.Template) bool {
	return spec.Aggregated && in.builtIn(spec) || in.script(spec, api.AggregateStatus) != nil
}

// AggregateStatus returns a template's status by its script, or else the one that is built in.
func (in *Interpreter) AggregateStatus(
	pass *machinery.Pass, template *object.Template, entries []object.AggregatedStatusItem, builtIn object.TemplateStatus,
) (object.TemplateStatus, error) {
	script := in.script(template.Spec, api.AggregateStatus)
	if script == nil {
		return builtIn, nil
	}
	items := make([]api.StatusItem, len(entries))
	for i, entry := range entries {
		items[i] = api.StatusItem{Cluster: in.ClusterName(entry.Cluster), Health: entry.Health.Fact().Detail(), Applied: entry.Applied, Status: entry.Reflected}
	}
	slices.SortFunc(items, func(a, b api.StatusItem) int { return strings.Compare(a.Cluster, b.Cluster) })
	answer, err := in.onTemplate(pass, script, template, trace.None, api.Question{Items: items})
	switch {
	case answer == nil:
		return builtIn, err
	case answer.Status == nil:
		return object.TemplateStatus{}, nil
	}
	status := builtIn
	status.ObservedGeneration, status.Counters, status.Scripted = answer.Status.ObservedGeneration, countersOf(answer.Status), answer.Status
	return status, nil
}

// ListsDependencies is false if Karmada has nothing to list them by. It then leaves alone those that it has sent.
func (in *Interpreter) ListsDependencies(spec *api.Template) bool {
	return in.builtIn(spec) || in.script(spec, api.InterpretDependency) != nil
}

// GetDependencies returns those that are named, and the selectors of the others. All scripts for the kind have their say.
func (in *Interpreter) GetDependencies(pass *machinery.Pass, template *object.Template) (named []api.Ref, selectors []api.ResourceSelector, err error) {
	spec, at := template.Spec, site{api.InterpretDependency, template.ID, trace.None}
	if in.script(spec, api.InterpretDependency) == nil {
		if spec.DependenciesFault != "" {
			err = errors.New("GetDependencies fails: " + spec.DependenciesFault)
			in.failed(at, err)
			return nil, nil, err
		}
		in.recovered(at)
		return spec.Dependencies, nil, nil
	}
	for _, customization := range slices.Clone(in.byKind[spec.API()]) {
		answer, err := in.onTemplate(pass, customization.Scripts[api.InterpretDependency], template, trace.None, api.Question{})
		if err != nil {
			return nil, nil, err
		} else if answer == nil {
			continue
		}
		for _, dependency := range answer.Dependencies {
			if dependency.Name == "" {
				selectors = append(selectors, dependency)
			} else {
				named = append(named, api.Ref{Kind: dependency.Kind, Namespace: dependency.Namespace, Name: dependency.Name})
			}
		}
	}
	slices.SortFunc(named, func(a, b api.Ref) int { return cmp.Compare(a.String(), b.String()) })
	return slices.Compact(named), selectors, nil
}

func (in *Interpreter) onTemplate(
	pass *machinery.Pass, script *api.Script, template *object.Template, cluster object.ID, question api.Question,
) (*api.Answer, error) {
	if script == nil {
		return nil, nil
	}
	question.Object = api.Subject{
		Template: template.Spec, Replicas: template.Replicas, Completions: template.Spec.Job.Completions,
		Generation: template.Generation, Aggregated: template.Status.Scripted,
	}
	return in.run(pass, script, site{script.Operation, template.ID, cluster}, question)
}

func (in *Interpreter) onCopy(pass *machinery.Pass, operation api.Operation, seen *object.Copy) (*api.Answer, error) {
	script := in.script(seen.Spec, operation)
	if script == nil {
		return nil, nil
	}
	return in.run(pass, script, in.siteOf(operation, seen.ID), api.Question{Object: ofCopy(seen)})
}

func (in *Interpreter) siteOf(operation api.Operation, copyID object.ID) site {
	pair := in.CopyNames.Pair(copyID)
	return site{operation, pair.Template, pair.Cluster}
}

func ofManifest(m *object.Manifest) api.Subject {
	subject := api.Subject{Template: m.Spec, Replicas: m.Replicas, Completions: m.Completions, TemplateGeneration: m.TemplateGeneration}
	if m.State != nil {
		subject.State = *m.State
	}
	return subject
}

func ofCopy(c *object.Copy) api.Subject {
	subject, status := ofManifest(&c.Manifest), &c.Status
	subject.IsCopy, subject.Generation = true, c.Generation
	subject.Progress = api.Progress{
		ObservedGeneration: status.ObservedGeneration, Desired: status.Desired,
		Replicas: status.Replicas, Updated: status.Updated, Ready: status.Ready, Available: status.Available,
		Crashed: status.Crashed, Finished: status.Finished, Up: status.Up,
	}
	return subject
}
