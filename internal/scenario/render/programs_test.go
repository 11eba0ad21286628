package render

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// TestMain lets the test binary stand in for any program, which then writes down how it was called.
func TestMain(m *testing.M) {
	if log := os.Getenv("STAND_IN_LOG"); log != "" {
		file, _ := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		values, _ := os.ReadFile("values-1.yaml")
		_, plugins := os.Stat(os.Getenv("HELM_PLUGINS"))
		_, _ = fmt.Fprintf(file, "%s %s | values %q, plug-ins %t, token %q\n",
			filepath.Base(os.Args[0]), strings.Join(os.Args[1:], " "), values, plugins == nil, os.Getenv("HELM_KUBETOKEN"))
		fmt.Println("---\n# Source: shop/templates/map.yaml\n{apiVersion: v1, kind: ConfigMap, metadata: {name: made}}")
		return
	}
	os.Exit(m.Run())
}

// standIns makes some programs the only ones on the PATH, and returns a reader of their calls.
func standIns(t *testing.T, names ...string) (calls func() string) {
	folder := t.TempDir()
	self, err := os.Executable()
	require.NoError(t, err)
	for _, name := range names {
		require.NoError(t, os.Symlink(self, filepath.Join(folder, name)))
	}
	t.Setenv("PATH", folder)
	t.Setenv("STAND_IN_LOG", filepath.Join(folder, "log"))
	return func() string {
		text, _ := os.ReadFile(filepath.Join(folder, "log"))
		return string(text)
	}
}

func write(t *testing.T, files map[string]string) (folder string) {
	folder = t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}

func renderIn(ctx context.Context, t *testing.T, folder, spec string) *Result {
	return New(ctx, source.Host, folder).Render(ctx, specFrom(t, spec)).For(nil)
}

func archiveOf(t *testing.T, files map[string]string) string {
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	entries := tar.NewWriter(zipped)
	for name, text := range files {
		require.NoError(t, entries.WriteHeader(&tar.Header{Name: name, Size: int64(len(text)), Mode: 0o600}))
		_, err := entries.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, entries.Close())
	require.NoError(t, zipped.Close())
	return data.String()
}

func packedChart(t *testing.T, version string) string {
	return archiveOf(t, map[string]string{
		"shop/Chart.yaml":         "{apiVersion: v2, name: shop, version: " + version + "}",
		"shop/templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: v{{ .Chart.Version }} } }",
	})
}

func countingServer(t *testing.T, files map[string]string) (url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		_, _ = out.Write([]byte(files[request.URL.Path]))
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestHelmIsCalledOnceAndAsArgoCDCallsIt(t *testing.T) {
	calls := standIns(t, "helm")
	t.Setenv("HELM_PLUGINS", t.TempDir())
	t.Setenv("HELM_KUBETOKEN", "secret")
	folder := write(t, map[string]string{"shop/Chart.yaml": "name: shop", "prod.yaml": "\ufeffa: 1\r\n"})
	renderer := New(t.Context(), source.Host, folder)
	spec := specFrom(t, "{helm: shop, values: [prod.yaml], set: {replicas: 4, tag: '1,0'}, release: web, namespace: team}")
	output := renderer.Render(t.Context(), spec)
	assert.Same(t, output, renderer.Render(t.Context(), spec))

	assert.Regexp(t, `^helm template ./chart --name-template web --namespace team --set replicas=4 --set-string tag=1\\,0 --values values-1.yaml`+
		`( --api-versions \S+karmada\S+)+ --include-crds \| values "a: 1\\n", plug-ins false, token ""\n$`, calls())
	objects := output.For(nil).Objects()
	require.Len(t, objects, 1)
	assert.Equal(t, "ConfigMap/team/made", objects[0].Ref().String())
	assert.Equal(t, filepath.Join(folder, "shop/templates/map.yaml"), objects[0].File)
}

func TestAMissingHelmIsNamed(t *testing.T) {
	standIns(t)
	result := renderIn(t.Context(), t, write(t, map[string]string{"Chart.yaml": "name: shop"}), "{helm: .}")
	assert.ErrorContains(t, result.Problems.Err(), "a chart needs the program helm, which is not on the PATH; install Helm")
}

func TestAKustomizationFetchesAndRunsNothing(t *testing.T) {
	calls := standIns(t, "git", "helm", "docker", "function")
	url, requests := countingServer(t, nil)
	patcher := "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: %s}"
	for _, kustomization := range []string{
		"resources: [URL/a.yaml]", "resources: ['URL/team/lib//base']", "bases: ['git::URL/team/lib']", "Components: [URL/team/lib]",
		"resources: ['file:///team/lib']", "crds: [URL/a]", "configurations: [URL/a]", "openapi: {path: URL/a}",
		"patches: [{path: URL/a}]", "patchesStrategicMerge: [URL/a]", "patchesJson6902: [{path: URL/a, target: {name: a}}]",
		"replacements: [{path: URL/a}]", "configMapGenerator: [{name: a, files: [key=URL/a]}]", "secretGenerator: [{name: a, env: URL/a}]",
		"transformers: [URL/a]", "transformers: [patcher.yaml]", "validators: [built]",
		"transformers: ['" + strings.Replace(fmt.Sprintf(patcher, "URL/a"), "path", "PATH", 1) + "']",
		"generators: [function.yaml]", "transformers: [container.yaml]", "generators: [inflator.yaml]",
		"helmCharts: [{name: shop, repo: URL}]",
	} {
		folder := write(t, map[string]string{
			"kustomization.yaml": strings.ReplaceAll(kustomization, "URL", url),
			"patcher.yaml":       fmt.Sprintf(patcher, url),
			// Only the build of this transformer's settings makes a URL of its path.
			"built/kustomization.yaml": "resources: [a.yaml]\nreplacements: [{source: {name: a, fieldPath: hidden}, targets: [{select: {name: a}, fieldPaths: [path]}]}]",
			"built/a.yaml":             fmt.Sprintf(patcher, "a, hidden: "+url),
			"function.yaml":            "{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: function}'}}}",
			"container.yaml":           "{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: 'container: {image: a}'}}}",
			"inflator.yaml":            "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: a}, name: shop, repo: '" + url + "'}",
		})
		result := renderIn(t.Context(), t, folder, "{kustomize: .}")
		assert.Regexp(t, "kustomization.yaml.*(is not mapped|is never downloaded|is never run)", result.Gaps.Error(), "%s: %v", kustomization, result.Problems)
	}
	assert.Zero(t, requests.Load())
	assert.Empty(t, calls())
}

func TestHelmReadsNoSchemaFromElsewhere(t *testing.T) {
	needHelm(t)
	url, requests := countingServer(t, map[string]string{"/": "{}"})
	schema := `{"\u0024ref": "` + url + `/"}`
	packed := archiveOf(t, map[string]string{"inner/Chart.yaml": "{apiVersion: v2, name: inner, version: 1.0.0}", "inner/values.schema.json": schema})
	for name, text := range map[string]string{"values.schema.json": schema, "charts/inner-1.0.0.tgz": packed} {
		folder := write(t, map[string]string{"Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", name: text})
		assert.Empty(t, renderIn(t.Context(), t, folder, "{helm: .}").Problems, name)
	}
	assert.Zero(t, requests.Load())
}

func TestAChartIsPulledOnlyWithLeave(t *testing.T) {
	needHelm(t)
	t.Setenv("HELM_CACHE_HOME", t.TempDir())
	url, requests := countingServer(t, map[string]string{
		"/index.yaml":     "apiVersion: v1\nentries: {shop: [{apiVersion: v2, name: shop, version: 1.2.0, urls: [shop-1.2.0.tgz]}]}",
		"/shop-1.2.0.tgz": packedChart(t, "1.2.0"),
	})
	folder := write(t, map[string]string{"Chart.yaml": "{apiVersion: v2, name: all, version: 1.0.0, dependencies: [{name: shop, version: 1.x, repository: '" + url + "'}]}"})
	refused := renderIn(t.Context(), t, folder, "{helm: .}")
	assert.ErrorContains(t, refused.Gaps.Err(), "Chart.yaml:1: the repository "+url+" is not mapped")
	assert.Zero(t, requests.Load())

	pulled := renderIn(AllowPulling(t.Context()), t, folder, "{helm: .}")
	require.Len(t, pulled.Objects(), 1, "%v", pulled.Problems)
	assert.Equal(t, "v1.2.0", pulled.Objects()[0].Name())
	assert.NoDirExists(t, filepath.Join(folder, "charts"))
}

func TestTheNewestArchiveThatSuitsIsTaken(t *testing.T) {
	needHelm(t)
	files := map[string]string{}
	for _, version := range []string{"1.9.0", "1.10.0", "2.0.0"} {
		files["shop-"+version+".tgz"] = packedChart(t, version)
	}
	result := renderIn(t.Context(), t, write(t, files), "{helm: shop, repo: 'https://charts.example', version: 1.x, repos: {charts.example: .}}")
	require.Len(t, result.Objects(), 1, "%v", result.Problems)
	assert.Equal(t, "v1.10.0", result.Objects()[0].Name())
}

func TestAnArchiveWritesNothingOutsideItself(t *testing.T) {
	calls := standIns(t, "helm")
	folder := write(t, map[string]string{"shop.tgz": archiveOf(t, map[string]string{"shop/../../../escaped": ""})})
	assert.ErrorContains(t, renderIn(t.Context(), t, folder, "{helm: shop.tgz}").Problems.Err(), "lies outside it")
	assert.Empty(t, calls())
}

func TestAKustomizationMayBeSavedInAnyWay(t *testing.T) {
	folder := write(t, map[string]string{
		"Kustomization": "\ufeffresources:\r\n  - a.yaml\r\n",
		"a.yaml":        "\xff\xfe" + strings.Join(strings.Split("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", ""), "\x00") + "\x00",
	})
	result := renderIn(t.Context(), t, folder, "{kustomize: .}")
	assert.Len(t, result.Objects(), 1, "%v", result.Problems)
}
