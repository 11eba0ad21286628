package render

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// applicationSource is rendered as reposerver/repository/repository.go of Argo CD 3.6 does it.
type applicationSource struct {
	RepoURL        string            `json:"repoURL"`
	TargetRevision string            `json:"targetRevision"`
	Path           string            `json:"path"`
	Chart          string            `json:"chart"`
	Ref            string            `json:"ref"`
	Helm           *helmOptions      `json:"helm"`
	Kustomize      *kustomizeOptions `json:"kustomize"`
	Directory      *directoryOptions `json:"directory"`
	Plugin         *struct{}         `json:"plugin"`

	application *application
	// repository is the checkout's folder, and folder the source's own in it. A chart of a Helm repository has neither.
	repository, folder string
}

type helmOptions struct {
	ReleaseName             string     `json:"releaseName"`
	Namespace               string     `json:"namespace"`
	ValueFiles              []string   `json:"valueFiles"`
	IgnoreMissingValueFiles bool       `json:"ignoreMissingValueFiles"`
	Values                  string     `json:"values"`
	ValuesObject            *yaml.Node `json:"valuesObject"`
	Parameters              []struct {
		Name        string `json:"name"`
		Value       string `json:"value"`
		ForceString bool   `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`
	KubeVersion          string   `json:"kubeVersion"`
	APIVersions          []string `json:"apiVersions"`
	SkipCrds             bool     `json:"skipCrds"`
	SkipSchemaValidation bool     `json:"skipSchemaValidation"`
}

type kustomizeOptions struct {
	overlay
	Namespace                 string            `json:"namespace"`
	Images                    []string          `json:"images"`
	CommonLabels              map[string]string `json:"commonLabels"`
	LabelWithoutSelector      bool              `json:"labelWithoutSelector"`
	LabelIncludeTemplates     bool              `json:"labelIncludeTemplates"`
	CommonAnnotations         map[string]string `json:"commonAnnotations"`
	CommonAnnotationsEnvsubst bool              `json:"commonAnnotationsEnvsubst"`
	Replicas                  []struct {
		Name  string `json:"name"`
		Count string `json:"count"`
	} `json:"replicas"`
}

type directoryOptions struct {
	Recurse bool   `json:"recurse"`
	Include string `json:"include"`
	Exclude string `json:"exclude"`
}

func (j *job) decodeSource(a *application, node *yaml.Node) (*applicationSource, error) {
	s := &applicationSource{application: a}
	decoder := source.Decoder{File: j.app.definition.File, Lenient: true, Wary: true}
	if decoder.DecodeAs("source", node, s) && s.RepoURL == "" {
		return nil, source.Problem{Cause: "it has no source with a repoURL", Cure: "add spec.source"}
	}
	return s, decoder.Problems.Err()
}

func (j *job) applicationSource(a *application, node *yaml.Node) ([]Object, error) {
	s, err := j.decodeSource(a, node)
	switch {
	case err != nil:
		return nil, err
	case s.Chart != "":
		c, err := j.chartFrom(s.RepoURL, s.Chart, s.TargetRevision)
		if err != nil {
			return nil, err
		}
		return j.helmApplication(s, c)
	case s.Ref != "" && s.Path == "":
		return nil, nil
	}
	if s, err = j.checkOutSource(s, node); err != nil {
		return nil, err
	}
	switch stated := s.Helm != nil || s.Kustomize != nil || s.Directory != nil && *s.Directory != (directoryOptions{}); {
	case s.Plugin != nil:
		return nil, notFollowed("its plug-in is never run, so nothing is read", "name the output of `argocd app manifests` instead")
	case s.Kustomize != nil || !stated && j.hasKustomization(s.folder):
		return j.kustomizeApplication(s)
	case s.Helm != nil || !stated && j.hasChart(s.folder):
		c, err := j.chartAt(s.folder)
		if err != nil {
			return nil, err
		}
		return j.helmApplication(s, c)
	}
	return j.directoryApplication(s.folder, cmp.Or(s.Directory, &directoryOptions{}))
}

// checkOutSource finds the source's folder, and takes in the overrides that tools such as the image updater keep there.
func (j *job) checkOutSource(s *applicationSource, node *yaml.Node) (*applicationSource, error) {
	repository, err := j.checkout(s.RepoURL, s.TargetRevision, s.Path)
	if err != nil {
		return nil, err
	}
	folder, err := j.resolve(filepath.Join(repository, s.Path))
	if err != nil {
		return nil, err
	}
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + j.app.definition.Name() + ".yaml"} {
		if !j.exists(filepath.Join(folder, name)) {
			continue
		}
		file, err := j.text(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		patch, err := source.Parse(file.Name, file.Text())
		if err != nil {
			return nil, err
		}
		node = cmp.Or(source.Merged(node, patch), node)
	}
	if s, err = j.decodeSource(s.application, node); err != nil {
		return nil, err
	}
	s.repository = repository
	s.folder = folder
	return s, nil
}

// expand fills in Argo CD's build environment. The working tree has no revision.
func (j *job) expand(s *applicationSource, text string) string {
	return os.Expand(text, func(name string) string {
		if strings.HasPrefix(name, "ARGOCD_APP_REVISION") {
			return "unknown"
		}
		return map[string]string{
			"$":                                 "$",
			"ARGOCD_APP_NAME":                   j.app.definition.Name(),
			"ARGOCD_APP_NAMESPACE":              s.application.Destination.Namespace,
			"ARGOCD_APP_PROJECT_NAME":           s.application.Project,
			"ARGOCD_APP_SOURCE_REPO_URL":        s.RepoURL,
			"ARGOCD_APP_SOURCE_PATH":            s.Path,
			"ARGOCD_APP_SOURCE_TARGET_REVISION": s.TargetRevision,
		}[name]
	})
}

func (j *job) directoryApplication(folder string, options *directoryOptions) (objects []Object, err error) {
	const mostBraces = 4
	if strings.Count(options.Include+options.Exclude, "{") > mostBraces {
		return nil, source.Problem{Cause: "include and exclude are past the limit of 4 pairs of braces", Cure: "simplify them"}
	}
	// In these patterns * matches slashes too.
	matches := func(pattern, path string) bool {
		hide := strings.NewReplacer("/", "\x00")
		return doublestar.MatchUnvalidated(hide.Replace(pattern), hide.Replace(slashed(folder, path)))
	}
	err = j.walk(folder, func(path string, entry fs.DirEntry) error {
		switch ending := filepath.Ext(path); {
		case entry.IsDir() && !options.Recurse:
			return fs.SkipDir
		case entry.IsDir(), matches(options.Exclude, path), options.Include != "" && !matches(options.Include, path):
		case ending == ".jsonnet":
			j.fail(notFollowed(j.name(path)+" is Jsonnet, which is not run", "name its output too"))
		case isYAML(path) || ending == ".json":
			found, err := j.manifestsAt(path)
			objects = append(objects, found...)
			return err
		}
		return nil
	})
	return objects, err
}

var imageOverride = regexp.MustCompile(`^(?:([^=]*)=)?(.*?)(?::([^:/@]*))?(?:@(.*))?$`)

func (j *job) kustomizeApplication(s *applicationSource) ([]Object, error) {
	options := s.Kustomize
	if options == nil || !j.hasKustomization(s.folder) {
		return j.kustomize(s.folder, nil)
	}
	return j.kustomize(s.folder, func(b *build, k *types.Kustomization) error {
		k.Namespace = cmp.Or(options.Namespace, k.Namespace)
		for _, text := range options.Images {
			parts := imageOverride.FindStringSubmatch(strings.Join(strings.Fields(j.expand(s, text)), ""))
			image := types.Image{Name: cmp.Or(parts[1], parts[2]), NewTag: strings.Trim(parts[3], "*"), Digest: strings.Trim(parts[4], "*")}
			if parts[1] != "" {
				image.NewName = strings.Trim(parts[2], "*")
			}
			setImage(k, image)
		}
		for _, replicas := range options.Replicas {
			count, err := strconv.ParseInt(replicas.Count, 10, 32)
			if err != nil {
				return source.Problem{Cause: "kustomize.replicas: " + source.Quote(replicas.Count) + " is no count", Cure: "write a whole number"}
			}
			k.Replicas = append(k.Replicas, types.Replica{Name: replicas.Name, Count: count})
		}
		labels := types.Label{Pairs: map[string]string{}, IncludeSelectors: !options.LabelWithoutSelector, IncludeTemplates: options.LabelIncludeTemplates}
		for key, value := range options.CommonLabels {
			labels.Pairs[key] = j.expand(s, value)
			delete(k.CommonLabels, key)
		}
		k.Labels = append(k.Labels, labels)
		annotations := map[string]string{}
		maps.Copy(annotations, k.CommonAnnotations)
		for key, value := range options.CommonAnnotations {
			annotations[key] = value
			if options.CommonAnnotationsEnvsubst {
				annotations[key] = j.expand(s, value)
			}
		}
		k.CommonAnnotations = annotations
		return options.edit(b, s.folder, k)
	})
}

var unescapedComma = regexp.MustCompile(`\\?,`)

func (j *job) helmApplication(s *applicationSource, c *chart) ([]Object, error) {
	options := cmp.Or(s.Helm, &helmOptions{})
	r := release{
		chart: c, name: cmp.Or(options.ReleaseName, j.app.definition.Name()), namespace: cmp.Or(options.Namespace, s.application.Destination.Namespace),
		kubeVersion: options.KubeVersion, apiVersions: options.APIVersions, skipCRDs: options.SkipCrds, skipSchema: options.SkipSchemaValidation,
		setFiles: map[string]source.File{},
	}
	for _, written := range options.ValueFiles {
		files, err := j.valueFiles(s, c, written, options.IgnoreMissingValueFiles)
		if err != nil {
			return nil, err
		}
		r.values = append(r.values, files...)
	}
	if !source.IsNull(options.ValuesObject) {
		r.values = append(r.values, source.Raw("", source.JSON(options.ValuesObject)))
	} else if options.Values != "" {
		r.values = append(r.values, source.Raw("", []byte(options.Values)))
	}
	for _, parameter := range options.Parameters {
		flag, value := "--set", j.expand(s, parameter.Value)
		if parameter.ForceString {
			flag = "--set-string"
		}
		if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
			value = unescapedComma.ReplaceAllString(value, `\,`)
		}
		r.sets = append(r.sets, flag, parameter.Name+"="+value)
	}
	for _, parameter := range options.FileParameters {
		files, err := j.valueFiles(s, c, parameter.Path, false)
		if err != nil {
			return nil, err
		}
		r.setFiles[parameter.Name] = files[0]
	}
	return j.template(&r)
}

// valueFiles reads what one entry stands for: a file or glob in the chart, from the root of its repository, or in another source.
func (j *job) valueFiles(s *applicationSource, c *chart, written string, optional bool) (files []source.File, err error) {
	place, err := j.valuesPath(s, written)
	if err != nil {
		return nil, err
	}
	if place == "" {
		if file, found := c.files[filepath.ToSlash(filepath.Clean(j.expand(s, written)))]; found {
			return []source.File{file}, nil
		}
		place = c.name + "/" + written
	}
	var paths []string
	if folder, pattern := doublestar.SplitPattern(filepath.ToSlash(place)); j.exists(place) {
		paths = []string{place}
	} else if strings.ContainsAny(pattern, "*?[") && !strings.Contains(pattern, "{") && j.exists(folder) {
		err = j.walk(folder, func(path string, entry fs.DirEntry) error {
			if !entry.IsDir() && doublestar.MatchUnvalidated(pattern, slashed(folder, path)) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	if err == nil && paths == nil && !optional {
		err = source.Problem{Cause: "the values file " + j.name(place) + " does not exist", Cure: "check the path, or set ignoreMissingValueFiles"}
	}
	for _, path := range paths {
		file, failure := j.text(path)
		files = append(files, file)
		err = cmp.Or(err, failure)
	}
	return files, err
}

// valuesPath is empty for a file inside a chart of a Helm repository.
func (j *job) valuesPath(s *applicationSource, written string) (string, error) {
	ref, rest, _ := strings.Cut(written, "/")
	i := slices.IndexFunc(s.application.Sources, func(other *yaml.Node) bool { return "$"+source.Text(other, "ref") == ref })
	switch path := j.expand(s, written); {
	case i >= 0:
		other := s.application.Sources[i]
		rest = j.expand(s, rest)
		repository, err := j.checkout(source.Text(other, "repoURL"), source.Text(other, "targetRevision"), cmp.Or(strings.TrimPrefix(filepath.Dir(rest), "."), rest))
		return filepath.Join(repository, rest), err
	case strings.HasPrefix(ref, "$") && !strings.Contains(ref, "ARGOCD_"):
		return "", source.Problem{Cause: "no source has the ref that " + source.Quote(written) + " starts with", Cure: "add ref: " + ref[1:] + " to one"}
	case hasScheme(path):
		if place, found := j.mapped(path, ""); found {
			return place, nil
		}
		return "", unmapped(path)
	case s.folder == "":
		return "", nil
	case strings.HasPrefix(path, "/"):
		return filepath.Join(s.repository, path), nil
	default:
		return filepath.Join(s.folder, path), nil
	}
}
