package starter

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/layout"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// inputs are the user's files, sorted by what the scenario needs them for.
type inputs struct {
	files    []source.File
	rendered []render.Object
	// found are the sources that were found in a repository, and not named.
	found      []foundSource
	components []component
	// choices say what was taken from a repository, and what was left out.
	choices []string
	// entries are the items of `manifests`, each as one line of YAML.
	entries []string
	// out is the scenario's absolute path, or empty.
	out      string
	problems source.Problems
}

// argument is a path of the command line, and the files that it stands for.
type argument struct {
	path         string
	files        []string
	isRepository bool
}

func readInputs(ctx context.Context, paths []string, out, environment string) (*inputs, error) {
	in := &inputs{}
	if out != "" {
		in.out = filepath.Join(source.RealPath(filepath.Dir(out)), filepath.Base(out))
	}
	found := layout.New(ctx)
	var arguments []argument
	for _, path := range paths {
		arguments = append(arguments, in.survey(ctx, found, path)...)
	}
	chosen, err := in.choose(ctx, found, environment, slices.ContainsFunc(arguments, func(a argument) bool { return !a.isRepository }))
	in.problems.Include(api.Position{}, err)
	inEnvironment := map[string]bool{}
	_, files := chosen.Sources()
	for _, name := range files {
		inEnvironment[name] = true
	}
	seen := map[string]bool{}
	for _, a := range arguments {
		kept := map[string]bool{}
		for _, name := range a.files {
			if full := source.RealPath(name); !seen[full] && (!a.isRepository || inEnvironment[name]) {
				seen[full] = true
				kept[name] = in.take(ctx, name, name == filepath.Clean(a.path))
			}
		}
		if a.path != source.Stdin {
			in.list(filepath.Clean(a.path), a.files, kept)
		}
	}
	for _, part := range chosen.Parts {
		if part.Source != nil {
			in.takeSource(part, paths)
		}
	}
	return in, in.problems.Err()
}

// take reads a file, and reports whether it belongs among the manifests.
func (in *inputs) take(ctx context.Context, name string, named bool) bool {
	file, err := source.Host.Read(ctx, name)
	if err != nil {
		in.problems.Include(api.Position{File: name}, err)
		return false
	}
	if load.IsResult(ctx, name) || load.IsScenario(ctx, name) {
		if named {
			in.problems.Add(api.Position{File: file.Name}, "this is a scenario or a result, not a manifest", "name the files with your workloads and policies")
		}
		return false
	}
	documents, err := file.Documents(ctx)
	in.problems.Include(api.Position{File: name}, err)
	objects := source.Objects(source.List(documents...))
	hosts := map[string]bool{}
	for _, object := range objects {
		if c, ok := componentOf(file.Name, object); ok {
			in.components = append(in.components, c)
			hosts[source.Text(object, "metadata", "namespace")] = true
		}
	}
	// What stands beside Karmada's own Deployments is in the host cluster, and not on the control plane.
	if !slices.ContainsFunc(objects, func(object *yaml.Node) bool {
		return !hosts[source.Text(object, "metadata", "namespace")] || strings.Contains(source.Text(object, "apiVersion"), ".karmada.io/")
	}) {
		return false
	}
	in.files = append(in.files, file)
	if name == source.Stdin {
		for _, object := range objects {
			in.entries = append(in.entries, string(source.JSON(withoutSecrets(object))))
		}
	}
	return true
}

// list names a folder or glob as a whole if all its files are kept and the scenario will not be among them,
// and otherwise its parts.
func (in *inputs) list(path string, files []string, kept map[string]bool) {
	info, err := source.Host.Stat(path)
	whole := !slices.ContainsFunc(files, func(file string) bool { return !kept[file] })
	switch {
	case err != nil:
		// A glob might match the scenario later on.
		for _, file := range files {
			in.list(file, []string{file}, kept)
		}
	case whole && (!info.IsDir() || !in.mayHoldScenario(path)):
		in.entries = append(in.entries, scalar(in.pathInScenario(path)))
	case info.IsDir():
		partOf := func(file string) string {
			within, _ := filepath.Rel(path, file) // the file was found under the path
			first, _, _ := strings.Cut(within, string(filepath.Separator))
			return filepath.Join(path, first)
		}
		for len(files) > 0 {
			part, end := partOf(files[0]), 1
			for end < len(files) && partOf(files[end]) == part {
				end++
			}
			in.list(part, files[:end], kept)
			files = files[end:]
		}
	}
}

// mayHoldScenario takes a scenario that is printed to be saved in the working directory.
func (in *inputs) mayHoldScenario(folder string) bool {
	home := source.RealPath(".")
	if in.out != "" {
		home = filepath.Dir(in.out)
	}
	return source.Within(source.RealPath(folder), home)
}

func (in *inputs) pathInScenario(path string) string {
	full := filepath.Join(source.RealPath(filepath.Dir(path)), filepath.Base(path))
	if in.out != "" {
		if relative, err := filepath.Rel(filepath.Dir(in.out), full); err == nil && relative != source.Stdin {
			full = relative
		}
	}
	return filepath.ToSlash(full)
}
