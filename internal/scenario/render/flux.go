package render

import (
	"cmp"
	"encoding/base64"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const (
	helmRelease = "HelmRelease"
	// bootstrap is what `flux bootstrap` calls its namespace, its folder, its GitRepository and its Kustomization.
	bootstrap = "flux-system"
)

// IsFluxApp reports whether the object is a Kustomization or HelmRelease of Flux's.
func (o Object) IsFluxApp() bool {
	return o.Group() == "kustomize.toolkit.fluxcd.io" && o.Kind() == "Kustomization" || o.Group() == "helm.toolkit.fluxcd.io" && o.Kind() == helmRelease
}

// flux follows kustomize-controller 1.9 and helm-controller, with fluxcd/pkg's kustomize and chartutil.
type flux struct {
	// known holds the sources, ConfigMaps and Secrets so far. It changes only between batches.
	known map[api.Ref]Object
}

func (*flux) follows(o Object) bool { return o.IsFluxApp() }

func (f *flux) keeps(o Object) bool {
	own := strings.HasSuffix(o.Group(), ".fluxcd.io")
	if own || o.Kind() == "ConfigMap" || o.Kind() == "Secret" {
		f.known[o.Ref()] = o
	}
	// With its kind encrypted too, it is a Secret that no policy can be held against.
	return !own && !strings.HasPrefix(o.Kind(), "ENC[") && source.Text(o.Node, "metadata", "labels", "app.kubernetes.io/part-of") != "flux"
}

func (*flux) destination(definition Object, parent *App) string {
	config := source.Field(definition.Node, "spec", "kubeConfig")
	return cmp.Or(source.Text(config, "secretRef", "name"), source.Text(config, "configMapRef", "name"), parent.Destination)
}

func (*flux) read(j *job, path string) (objects []Object, err error) {
	j.option("tool", "flux")
	if j.isFolder(path) {
		objects, err = j.kustomize(path, func(b *build, k *types.Kustomization) error { return generate(b, path, k) })
	} else {
		objects, err = j.manifestsAt(path)
	}
	for i := range objects {
		objects[i].dropEncryption()
	}
	return objects, err
}

// generate lists the resources of a folder that has no kustomization: its manifests, and the kustomizations below it.
func generate(b *build, folder string, k *types.Kustomization) error {
	if b.hasKustomization(folder) {
		return nil
	}
	return b.walk(folder, func(path string, entry fs.DirEntry) error {
		switch {
		case isHidden(entry), entry.IsDir() && b.hasChart(path):
		case entry.IsDir() && b.hasKustomization(path):
			k.Resources = append(k.Resources, "./"+slashed(folder, path))
		case entry.IsDir():
			return nil
		case isYAML(path):
			objects, err := b.manifestsAt(path)
			if len(objects) > 0 {
				k.Resources = append(k.Resources, "./"+slashed(folder, path))
			}
			return err
		}
		return fs.SkipDir
	})
}

// next waits with an app until what it refers to has turned up, for as long as another app may still bring that.
func (f *flux) next(pending []*App) []*App {
	// The bootstrap goes alone, as it may patch the apps beside it.
	if i := slices.IndexFunc(pending, func(app *App) bool { return app.definition.Name() == bootstrap }); i >= 0 {
		return []*App{pending[i]}
	}
	if ready := slices.DeleteFunc(slices.Clone(pending), f.waits); len(ready) > 0 {
		return newest(ready)
	}
	if i := slices.IndexFunc(pending, func(app *App) bool { return app.definition.Kind() != helmRelease }); i >= 0 {
		return []*App{pending[i]}
	}
	return newest(pending)
}

func (f *flux) waits(app *App) bool {
	spec := source.Field(app.definition.Node, "spec")
	references := slices.Concat(source.Items(spec, "valuesFrom"), source.Items(spec, "postBuild", "substituteFrom"))
	references = append(references, cmp.Or(source.Field(spec, "sourceRef"), source.Field(spec, "chartRef"), source.Field(spec, "chart", "spec", "sourceRef")))
	return slices.ContainsFunc(references, func(reference *yaml.Node) bool { return f.find(app.definition, reference).Node == nil })
}

// find looks up what an object refers to. Its node is nil if that is not among the files.
func (f *flux) find(from Object, reference *yaml.Node) Object {
	ref := api.Ref{Kind: source.Text(reference, "kind"), Name: source.Text(reference, "name")}
	ref.Namespace = cmp.Or(source.Text(reference, "namespace"), from.Ref().Namespace)
	return f.known[ref]
}

// data gives the entries of a ConfigMap or Secret, or false if it is missing or encrypted.
func (f *flux) data(j *job, reference *yaml.Node) (map[string]string, bool) {
	o := f.find(j.app.definition, reference)
	if o.Node == nil || o.annotation(encrypted) != "" {
		return nil, false
	}
	data := map[string]string{}
	for key, value := range source.Entries(source.Field(o.Node, "data")) {
		data[key.Value] = value.Value
		if o.Kind() == "Secret" {
			decoded, _ := base64.StdEncoding.DecodeString(value.Value) // the reader of manifests judges it
			data[key.Value] = string(decoded)
		}
	}
	for key, value := range source.Entries(source.Field(o.Node, "stringData")) {
		data[key.Value] = value.Value
	}
	return data, true
}

// needed reports whether a reference that finds nothing stands for something that exists outside the files.
func (f *flux) needed(j *job, reference *yaml.Node) bool {
	optional, _ := source.Bool(source.Field(reference, "optional"))
	return !optional || f.find(j.app.definition, reference).Node != nil
}

func referenceName(reference *yaml.Node) string {
	return source.Text(reference, "kind") + "/" + source.Text(reference, "name")
}

// fluxApp is what a Kustomization and a HelmRelease share.
type fluxApp struct {
	Interval        string       `json:"interval"`
	Suspend         bool         `json:"suspend"`
	TargetNamespace string       `json:"targetNamespace"`
	DependsOn       []*yaml.Node `json:"dependsOn"`
	CommonMetadata  struct {
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	} `json:"commonMetadata"`
}

func (f *flux) render(j *job) (err error) {
	var common fluxApp
	if err := j.decode(&common, "spec"); err != nil {
		return err
	}
	definition := j.app.definition
	j.app.Suspended = common.Suspend
	if definition.Kind() == helmRelease {
		err = f.helmRelease(j, &common)
	} else {
		err = f.kustomization(j, &common)
	}
	// Policies may select by the labels with which Flux marks its own.
	labels := map[string]string{definition.Group() + "/name": definition.Name(), definition.Group() + "/namespace": definition.Ref().Namespace}
	maps.Copy(labels, common.CommonMetadata.Labels)
	for i := range j.app.Objects {
		j.app.Objects[i].mark("labels", labels)
		j.app.Objects[i].mark("annotations", common.CommonMetadata.Annotations)
		j.app.Objects[i].dropEncryption()
	}
	if len(common.DependsOn) > 0 {
		j.caveat("dependsOn is not modelled, so all sync at once; give each a step of its own")
	}
	return err
}

func (o *Object) mark(section string, entries map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		o.Node = source.With(o.Node, source.String(entries[key]), "metadata", section, key)
	}
}

// timeOption passes on a length of time, if there is one.
func (j *job) timeOption(key, text string) error {
	length, err := time.ParseDuration(cmp.Or(text, "0s"))
	if err != nil || length < 0 {
		return source.Problem{Cause: "spec." + key + ": " + source.Quote(text) + " is no length of time", Cure: "write it like 10m"}
	}
	if length > 0 {
		j.option(key, max(length, time.Second).String())
	}
	return nil
}
