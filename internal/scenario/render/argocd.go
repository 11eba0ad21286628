package render

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/appset"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

const applicationSet = "ApplicationSet"

// IsArgoApp reports whether the object is an Application or ApplicationSet of Argo CD's.
func (o Object) IsArgoApp() bool {
	return o.Group() == "argoproj.io" && (o.Kind() == "Application" || o.Kind() == applicationSet)
}

type argoCD struct{}

func (argoCD) follows(o Object) bool { return o.IsArgoApp() }

func (argoCD) keeps(o Object) bool { return o.Kind() != "AppProject" }

func (argoCD) next(pending []*App) []*App { return newest(pending) }

func (argoCD) destination(definition Object, _ *App) string {
	destination := source.Field(definition.Node, "spec", "destination")
	return destinationName(cmp.Or(source.Text(destination, "name"), source.Text(destination, "server")))
}

// read keeps only the Applications, since nothing says where the files beside them go.
func (argoCD) read(j *job, path string) ([]Object, error) {
	objects, err := j.applicationsAt(path)
	if err == nil && !slices.ContainsFunc(objects, Object.IsArgoApp) {
		err = source.Problem{Cause: j.name(path) + " has no Application or ApplicationSet", Cure: "name the files that hold them"}
	}
	return slices.DeleteFunc(objects, func(o Object) bool {
		return !o.IsArgoApp() && o.meantKind() == "" && !o.IsKarmadas() && !o.IsWorkload()
	}), err
}

// applicationsAt looks through a folder that may also hold what the Applications deploy.
func (j *job) applicationsAt(path string) (objects []Object, err error) {
	switch {
	case !j.isFolder(path):
		return j.manifestsAt(path)
	case j.hasKustomization(path):
		return j.kustomize(path, nil)
	case j.hasChart(path):
		c, err := j.chartAt(path)
		if err != nil {
			return nil, err
		}
		return j.template(&release{chart: c, name: source.Text(c.document(chartFile), "name"), namespace: "argocd"})
	}
	err = j.walk(path, func(inner string, entry fs.DirEntry) (err error) {
		var found []Object
		switch rendered := entry.IsDir() && (j.hasKustomization(inner) || j.hasChart(inner)); {
		case isHidden(entry):
		case entry.IsDir() && !rendered:
			return nil
		case rendered && j.mentionsApplication(inner), !rendered && (isYAML(inner) || filepath.Ext(inner) == ".json"):
			found, err = j.applicationsAt(inner)
		}
		objects = append(objects, found...)
		return cmp.Or(err, fs.SkipDir)
	})
	return objects, err
}

func (j *job) mentionsApplication(folder string) (found bool) {
	scout := j.job(&App{})
	_ = j.walk(folder, func(path string, _ fs.DirEntry) error { // what cannot be read mentions nothing
		if isYAML(path) && !found {
			file, _ := scout.text(path)
			found = bytes.Contains(file.Text(), []byte("kind: Application")) && bytes.Contains(file.Text(), []byte("argoproj.io/"))
		}
		return nil
	})
	return found
}

type application struct {
	Project     string       `json:"project"`
	Source      *yaml.Node   `json:"source"`
	Sources     []*yaml.Node `json:"sources"`
	Destination struct {
		Namespace string `json:"namespace"`
	} `json:"destination"`
	SourceHydrator struct {
		DrySource *yaml.Node `json:"drySource"`
	} `json:"sourceHydrator"`
	SyncPolicy struct {
		Automated *struct {
			Enabled  *bool `json:"enabled"`
			Prune    bool  `json:"prune"`
			SelfHeal bool  `json:"selfHeal"`
		} `json:"automated"`
		SyncOptions []string `json:"syncOptions"`
	} `json:"syncPolicy"`
	IgnoreDifferences []ignoreRule `json:"ignoreDifferences"`
}

func (argoCD) render(j *job) error {
	if j.app.definition.Kind() == applicationSet {
		j.expandApplicationSet()
		return nil
	}
	var a application
	if err := j.decode(&a, "spec"); err != nil {
		return err
	}
	if len(a.Sources) == 0 {
		a.Sources = []*yaml.Node{cmp.Or(a.Source, a.SourceHydrator.DrySource)}
	}
	var objects []Object
	for _, node := range a.Sources {
		rendered, err := j.applicationSource(&a, node)
		j.fail(err)
		objects = append(objects, inNamespace(rendered, a.Destination.Namespace)...)
	}
	j.app.Objects = lastOfEach(withoutIdleHooks(objects))
	j.syncPolicy(&a)
	return nil
}

// lastOfEach lets a later source override an earlier one's object.
func lastOfEach(objects []Object) (kept []Object) {
	type identity struct {
		api.Ref
		group string
	}
	index := map[identity]int{}
	for _, o := range objects {
		if i, repeated := index[identity{o.Ref(), o.Group()}]; repeated && o.Name() != "" {
			kept[i] = o
			continue
		}
		index[identity{o.Ref(), o.Group()}] = len(kept)
		kept = append(kept, o)
	}
	return kept
}

func (j *job) syncPolicy(a *application) {
	j.identify("argocd", j.app.definition.Ref().Namespace, j.app.definition.Name())
	// Those with keys of their own go under these, so that a step can switch them off.
	keys := map[string]string{"ServerSideApply=true": "serverSide", "RespectIgnoreDifferences=true": "respectIgnoreDifferences"}
	var others []*yaml.Node
	for _, option := range a.SyncPolicy.SyncOptions {
		if key := keys[option]; key != "" {
			j.switchOn(key, true)
		} else {
			others = append(others, source.String(option))
		}
	}
	if others != nil {
		j.app.Options = source.With(j.app.Options, source.List(others...), "syncOptions")
	}
	j.switchOn("ignoreReplicas", j.ignoresReplicas(a.IgnoreDifferences))
	if automated := a.SyncPolicy.Automated; automated != nil && (automated.Enabled == nil || *automated.Enabled) {
		// What could not be read must not count as removed.
		j.switchOn("prune", automated.Prune && len(j.app.gaps) == 0)
		j.switchOn("selfHeal", automated.SelfHeal)
	}
	if j.app.definition.annotation("argocd.argoproj.io/sync-wave") != "" {
		j.caveat("waves of Applications are not modelled, so all sync at once; give each wave a step of its own")
	}
}

func (j *job) expandApplicationSet() {
	definition := j.app.definition
	applications, failures := appset.Expand(definition.File, definition.Node, j.openRepository)
	for _, node := range applications {
		j.app.Objects = append(j.app.Objects, Object{File: definition.File, Node: node})
	}
	for _, err := range failures {
		if skipped, isSkipped := errors.AsType[appset.NotFollowed](err); isSkipped {
			err = gap{skipped.Problem, warn.SourceNotFollowed}
		}
		j.fail(err)
	}
	if len(applications)+len(failures) == 0 {
		j.fail(notFollowed("its generators give no Application", "check their paths and selectors"))
	}
	if source.Text(definition.Node, "spec", "strategy", "type") == "RollingSync" {
		j.warn(warn.NotModelled, "RollingSync is not modelled, so an apply syncs all its Applications at once; give each stage a step of its own")
	}
}

func (j *job) openRepository(url, revision, pattern string) (*appset.Repository, error) {
	folder, err := j.checkout(url, revision, pattern)
	if err != nil {
		return nil, err
	}
	once, _ := j.listings.LoadOrStore(folder, sync.OnceValues(func() (appset.Repository, error) { return j.listRepository(folder) }))
	repository, err := once.(func() (appset.Repository, error))()
	repository.Read = func(path string) (source.File, error) { return j.text(filepath.Join(folder, path)) }
	return &repository, err
}

func (s *session) listRepository(folder string) (repository appset.Repository, err error) {
	err = s.walk(folder, func(path string, entry fs.DirEntry) error {
		switch name := slashed(folder, path); {
		case len(repository.Files) > source.MaxFiles:
			return source.Problem{Cause: s.name(folder) + " has too many files to search", Cure: "map the repository to a clean checkout"}
		case !entry.IsDir():
			repository.Files = append(repository.Files, name)
		case !strings.Contains("/"+name, "/."):
			repository.Folders = append(repository.Folders, name)
		}
		return nil
	})
	slices.Sort(repository.Files)
	return repository, err
}
