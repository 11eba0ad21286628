package render

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// inflateCharts renders helmCharts with our own Helm, and makes resources of them.
func (b *build) inflateCharts(folder string, k *types.Kustomization) error {
	home := filepath.Join(folder, cmp.Or(cmp.Or(k.HelmGlobals, &types.HelmGlobals{}).ChartHome, types.HelmDefaultHome))
	for _, entry := range k.HelmCharts {
		objects, err := b.inflate(folder, home, &entry, cmp.Or(entry.Namespace, k.Namespace))
		if err != nil {
			return err
		}
		k.Resources = append(k.Resources, b.serve(folder, objects))
	}
	k.HelmCharts = nil
	k.HelmGlobals = nil
	return nil
}

func (b *build) inflate(folder, home string, entry *types.HelmChart, namespace string) (objects []Object, err error) {
	r := release{
		name: cmp.Or(entry.NameTemplate, entry.ReleaseName, "release-name"), namespace: namespace,
		kubeVersion: entry.KubeVersion, apiVersions: entry.ApiVersions, skipCRDs: !entry.IncludeCRDs, skipHooks: entry.SkipHooks,
	}
	switch vendored := filepath.Join(home, entry.Name+"-"+entry.Version, entry.Name); {
	case b.exists(vendored):
		r.chart, err = b.chartAt(vendored)
	case entry.Repo == "" || b.exists(filepath.Join(home, entry.Name)):
		r.chart, err = b.chartAt(filepath.Join(home, entry.Name))
	default:
		r.chart, err = b.chartFrom(entry.Repo, entry.Name, entry.Version)
	}
	if err != nil {
		return nil, err
	}
	inline, _ := json.Marshal(entry.ValuesInline) // it was read from JSON
	for _, path := range slices.Concat([]string{entry.ValuesFile}, entry.AdditionalValuesFiles) {
		values := r.chart.files[valuesFile]
		if path != "" {
			if values, err = b.text(b.from(folder, path)); err != nil {
				return nil, err
			}
		}
		r.values = append(r.values, values)
	}
	switch given := source.Raw("", inline); {
	case entry.ValuesInline == nil:
	case entry.ValuesMerge == "merge":
		r.values = slices.Insert(r.values, 0, given)
	case entry.ValuesMerge == "replace":
		r.values[0] = given
	default:
		r.values = slices.Insert(r.values, 1, given)
	}
	return b.template(&r)
}
