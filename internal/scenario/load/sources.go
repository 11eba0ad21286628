package load

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/layout"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

var (
	pathShape = g.Checked("a path", func(text string) error {
		if text == "" || text == source.Stdin {
			return errors.New("is no path of a source; name a file or folder")
		}
		return nil
	})
	destinationField = g.Optional("destination", g.OneOrMore(g.Text()), "What the tool calls the Karmada control plane. Default: where the policies go.")

	sourceOrObject = g.FreeUnlessKeyed("kind",
		sourceShape(g.Required("kustomize", pathShape, "A folder with a kustomization. helmCharts works, and its files may lie anywhere in the repository.")),
		sourceShape(
			g.Required("helm", pathShape, "A chart's folder or archive, its oci:// address, or its name in repo."),
			g.Optional("repo", g.Text(), "The URL of the chart's repository."),
			g.Optional("version", g.Text(), "The chart's version in its repository, or a range. Default: the newest."),
			g.Optional("values", g.OneOrMore(pathShape), "Files of values. A later one wins."),
			g.Optional("set", g.Dictionary(g.Free()), "Values that win over the files. A key may have dots."),
			g.Optional("release", g.Text(), "The release's name. Default: the chart's."),
			g.Optional("namespace", g.Text(), "The release's namespace. Default: default."),
			g.Optional("kubeVersion", g.Text(), "The version of Kubernetes that the chart sees. Default: Helm's."),
			g.Optional("apiVersions", g.OneOrMore(g.Text()), "API versions that the chart sees beside Kubernetes' and Karmada's."),
		),
		sourceShape(g.Required("argocd", g.OneOrMore(pathShape), "Files or folders with Applications and ApplicationSets. A folder may be a kustomization or a chart."), destinationField),
		sourceShape(
			g.Required("flux", g.OneOrMore(pathShape), "Files or folders with Flux's Kustomizations and HelmReleases. A folder may be a kustomization."), destinationField,
			g.Optional("substitute", g.Dictionary(g.Text()), "Variables for postBuild that the files lack, or hold encrypted."),
		),
	)
)

func sourceShape(fields ...g.Field) *g.Shape {
	return g.Object(append(fields,
		g.Optional("repos", g.Dictionary(pathShape), "The folders of other repositories, by their URLs."),
		g.Optional("root", pathShape, "The folder of the source's repository. Default: its Git checkout, or the scenario's folder."),
	)...)
}

// specOf reads a source that has its shape.
func specOf(v g.Value) render.Spec {
	get := func(key string) g.Value {
		if !v.Declares(key) {
			return g.Value{}
		}
		return v.Get(key)
	}
	dictionary := func(key string) map[string]string {
		texts := map[string]string{}
		for name, value := range get(key).Entries() {
			texts[name] = value.Text()
		}
		return texts
	}
	spec := render.Spec{
		Kustomize: get("kustomize").Text(), Helm: get("helm").Text(), ArgoCD: get("argocd").Texts(), Flux: get("flux").Texts(),
		Repo: get("repo").Text(), Version: get("version").Text(), Values: get("values").Texts(),
		Release: get("release").Text(), Namespace: get("namespace").Text(), KubeVersion: get("kubeVersion").Text(), APIVersions: get("apiVersions").Texts(),
		Destination: get("destination").Texts(), Substitute: dictionary("substitute"), Root: get("root").Text(), Repos: dictionary("repos"),
	}
	if get("set").Present() {
		spec.Set = source.JSON(get("set").Node())
	}
	return spec
}

// render refuses a source of which nothing could be read. Short of that, what is missing gets a warning.
func (r *listReader) render(entry g.Value, spec render.Spec) []*render.App {
	output := r.folder.renderer.Render(r.ctx, spec)
	result := output.For(spec.Destination)
	r.list.files = append(r.list.files, output.Files...)
	r.list.warnings = append(r.list.warnings, result.Warnings...)
	r.noteUnreadable(entry, result.Problems.Err())
	if len(result.Problems)+len(result.Objects()) == 0 {
		r.noteUnreadable(entry, result.Gaps.Err())
		r.list.warn(entry.Position(), warn.EmptyFile, strings.Join(spec.Paths(), ", ")+" renders no objects; check its values, or remove it")
	}
	return result.Apps
}

func documentsOf(app *render.App) []document {
	documents := make([]document, len(app.Objects))
	for i, object := range app.Objects {
		documents[i] = document{file: object.File, node: object.Node, rendered: &app.Objects[i], lasting: true}
	}
	return documents
}

func (r *listReader) readApp(app *render.App) {
	documents, first := documentsOf(app), len(r.list.objects)
	r.readAll(len(documents), len(documents), func(i int) document { return documents[i] })

	if app.Options != nil {
		r.list.apps = append(r.list.apps, listedApp{app, slices.Clip(r.list.objects[first:])})
	}
}

// withFoldersAsFiles keeps a promise: a scenario that loaded when a folder was only ever its files still loads.
// It is nil unless that way works, reads nothing that rendering was refused, and gives objects.
func withFoldersAsFiles(ctx context.Context, tree editedTree, rendered *folder, refusal error) *Scenario {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(rendered.rendered)) {
		if roots := rendered.rendered[name]; roots != nil && (roots.Escaped || !roots.HasManifests) {
			return nil
		} else if roots != nil {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	plain := newFolder(ctx, rendered.files, rendered.scenario, rendered.base)
	plain.renderer = rendered.renderer
	plain.asFiles = true
	s, err := compile(ctx, rendered.scenario.Name, tree, plain, nil)
	if err != nil {
		return nil
	}
	cause, _, _ := strings.Cut(refusal.Error(), "\n")
	s.Warnings = s.Unsilenced(slices.Insert(s.Warnings, 0, warn.Kustomization.With(fmt.Sprintf(
		"%s is read as plain files, since rendered it is refused: %s", words.List(names, namesSpelledOut), cause))))
	return s
}

var afterFirstKey = regexp.MustCompile(`(?s),.*`)

// ParseSource reads an argument such as {kustomize: overlays/prod}. For a path it gives nil.
func ParseSource(argument string) (*render.Spec, error) {
	if _, err := source.Host.Stat(argument); err == nil || !strings.HasPrefix(argument, "{") || !strings.Contains(argument, ":") {
		return nil, nil
	}
	// Its first key tells it from others, and the rest may hold a secret.
	at := api.Position{File: source.Quote(afterFirstKey.ReplaceAllString(argument, ", ...}"))}
	node, err := source.Parse(at.File, []byte(argument))
	if err != nil {
		return nil, err
	}
	var problems source.Problems
	entry, isSource := g.NewTree(at.File, node, sourceOrObject).Root().Keyed()
	entry.Check("the source", func(_ api.Position, message string) { problems.Add(at, message, "") })
	if !isSource {
		problems.Add(at, "this is neither a path nor a source", "write it like {kustomize: DIR}, {helm: DIR}, {argocd: PATH} or {flux: PATH}")
	}
	if len(problems) > 0 {
		return nil, problems
	}
	spec := specOf(entry)
	return &spec, nil
}

// Entries spells the paths and sources of a command line as the scenario would have to, and reports whether any is rendered.
func (s *Scenario) Entries(ctx context.Context, arguments []string) (entries *yaml.Node, hasSource bool, err error) {
	entries = source.List()
	for _, argument := range arguments {
		spec, err := ParseSource(argument)
		if err != nil {
			return nil, false, err
		}
		if spec != nil {
			entries.Content = append(entries.Content, source.FromJSON(spec.WithPaths(s.RelativePath).JSON()))
			hasSource = true
			continue
		}
		files, err := source.Host.List(ctx, "", argument)
		if err != nil {
			return nil, false, err
		}
		entries.Content = append(entries.Content, source.String(s.RelativePath(argument)))
		hasSource = hasSource || layout.HasRoots(source.Host, argument, files)
	}
	return entries, hasSource, nil
}
