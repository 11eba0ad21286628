package render

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

type fluxRelease struct {
	ReleaseName string `json:"releaseName"`
	Chart       struct {
		Spec chartSpec `json:"spec"`
	} `json:"chart"`
	ChartRef      *yaml.Node   `json:"chartRef"`
	Values        *yaml.Node   `json:"values"`
	ValuesFrom    []*yaml.Node `json:"valuesFrom"`
	PostRenderers []struct {
		Kustomize fluxKustomization `json:"kustomize"`
	} `json:"postRenderers"`
	DriftDetection struct {
		Mode string `json:"mode"`
	} `json:"driftDetection"`
	Timeout string `json:"timeout"`
	Upgrade struct {
		Force bool `json:"force"`
	} `json:"upgrade"`
	Install struct {
		DisableHooks            bool `json:"disableHooks"`
		DisableSchemaValidation bool `json:"disableSchemaValidation"`
	} `json:"install"`
}

type chartSpec struct {
	Chart                    string     `json:"chart"`
	Version                  string     `json:"version"`
	SourceRef                *yaml.Node `json:"sourceRef"`
	ValuesFiles              []string   `json:"valuesFiles"`
	IgnoreMissingValuesFiles bool       `json:"ignoreMissingValuesFiles"`
}

func (f *flux) helmRelease(j *job, common *fluxApp) (err error) {
	var h fluxRelease
	if err := j.decode(&h, "spec"); err != nil {
		return err
	}
	definition := j.app.definition
	r := release{
		name:      cmp.Or(h.ReleaseName, strings.TrimPrefix(common.TargetNamespace+"-"+definition.Name(), "-")),
		namespace: cmp.Or(common.TargetNamespace, definition.Ref().Namespace),
		skipHooks: h.Install.DisableHooks, skipSchema: h.Install.DisableSchemaValidation,
	}
	if err := f.releaseChart(j, &h, &r); err != nil {
		return err
	}
	for _, reference := range h.ValuesFrom {
		f.valuesFrom(j, reference, &r)
	}
	if !source.IsNull(h.Values) {
		r.values = append(r.values, source.Raw("", source.JSON(h.Values)))
	}
	objects, err := j.template(&r)
	// These post-renderers are only patches, which the built-in Kustomize applies.
	for _, renderer := range h.PostRenderers {
		folder := filepath.Join(j.repository, ".post-renderer")
		if err == nil && len(objects) > 0 {
			objects, err = j.kustomize(folder, func(b *build, k *types.Kustomization) error {
				k.Resources = []string{b.serve(folder, objects)}
				return renderer.Kustomize.edit(b, folder, k)
			})
		}
	}
	j.app.Objects = inNamespace(objects, r.namespace)
	j.identify("helm", r.namespace, r.name)
	j.switchOn("force", h.Upgrade.Force)
	if h.DriftDetection.Mode == "enabled" {
		j.caveat("driftDetection is not modelled, so nothing is put back; repeat the apply with every")
	}
	return cmp.Or(err, j.timeOption("timeout", h.Timeout))
}

func (f *flux) releaseChart(j *job, h *fluxRelease, r *release) (err error) {
	from, spec := j.app.definition, h.Chart.Spec
	if source.Text(h.ChartRef, "kind") == "HelmChart" {
		if from = f.find(from, h.ChartRef); from.Node == nil {
			return notFollowed(referenceName(h.ChartRef)+" is not among the files, so nothing is read", "name its file too")
		}
		decoder := source.Decoder{File: from.File, Lenient: true, Wary: true}
		if !decoder.DecodeAs("spec", source.Field(from.Node, "spec"), &spec) {
			return decoder.Problems
		}
	} else if h.ChartRef != nil {
		spec = chartSpec{SourceRef: h.ChartRef}
	}
	repository := source.Field(f.find(from, spec.SourceRef).Node, "spec")
	url, folder := source.Text(repository, "url"), ""
	_, mappedByName := j.mapped(referenceName(spec.SourceRef), "")
	switch kind := source.Text(spec.SourceRef, "kind"); {
	case kind == "HelmRepository" && (url == "" || mappedByName):
		if !mappedByName {
			return unmapped(referenceName(spec.SourceRef))
		}
		r.chart, err = j.chartFrom(referenceName(spec.SourceRef), spec.Chart, spec.Version)
	case kind == "HelmRepository":
		r.chart, err = j.chartFrom(url, spec.Chart, spec.Version)
	case kind == "OCIRepository" && url != "" && !mappedByName:
		registry, name := path.Split(url)
		r.chart, err = j.chartFrom(strings.TrimSuffix(registry, "/"), name, cmp.Or(source.Text(repository, "ref", "semver"), source.Text(repository, "ref", "tag")))
	default:
		if folder, err = f.artifact(j, from, spec.SourceRef, spec.Chart); err == nil {
			r.chart, err = j.chartAt(filepath.Join(folder, spec.Chart))
		}
	}
	if err != nil || len(spec.ValuesFiles) == 0 {
		return err
	}
	return j.replaceValues(r, folder, &spec)
}

// replaceValues puts valuesFiles in the place of the chart's own values. They start at the source's folder, or else in the chart.
func (j *job) replaceValues(r *release, folder string, spec *chartSpec) error {
	for _, name := range spec.ValuesFiles {
		switch packed, isPacked := r.chart.files[path.Clean(name)]; {
		case folder == "" && isPacked:
			r.values = append(r.values, packed)
		case folder != "" && j.exists(filepath.Join(folder, name)):
			if err := j.addValues(r, filepath.Join(folder, name)); err != nil {
				return err
			}
		case !spec.IgnoreMissingValuesFiles:
			return source.Problem{Cause: "the values file " + source.Quote(name) + " does not exist", Cure: "check the path, or set ignoreMissingValuesFiles"}
		}
	}
	delete(r.chart.files, valuesFile)
	return nil
}

func (f *flux) valuesFrom(j *job, reference *yaml.Node, r *release) {
	data, _ := f.data(j, reference)
	key, target := cmp.Or(source.Text(reference, "valuesKey"), valuesFile), source.Text(reference, "targetPath")
	value, found := data[key]
	unquoted := strings.Trim(value, `"'`)
	literal, _ := source.Bool(source.Field(reference, "literal"))
	switch {
	case !found && f.needed(j, reference):
		j.warn(warn.SourceAssumed, key+" of "+referenceName(reference)+" is missing or encrypted, so the chart is rendered without it; name a file that holds it too")
	case !found:
	case target == "":
		r.values = append(r.values, source.Raw("", []byte(value)))
	case literal:
		r.sets = append(r.sets, "--set-string", target+"="+valueEscaper.Replace(value))
	case len(unquoted) == len(value)-2:
		r.sets = append(r.sets, "--set-string", target+"="+unquoted)
	default:
		r.sets = append(r.sets, "--set", target+"="+value)
	}
}
