package layout

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// finder finds the parts of one repository.
type finder struct {
	*tree
	// isFile says that the path is a file or glob, and no folder.
	inGit, isFile bool
	parts         []*Part
	// used holds the files that the parts so far have read.
	used    map[string]bool
	scanned map[string]contents
	// selected are the kinds that the plain policies select.
	selected []string
}

// AddRepository adds the parts of a path for which IsRepository holds. The listed files must have no scenario among them.
func (l *Layout) AddRepository(ctx context.Context, path string, listed []string) {
	listed = slices.DeleteFunc(slices.Clone(listed), func(file string) bool {
		return slices.ContainsFunc(strings.Split(filepath.ToSlash(strings.TrimPrefix(file, path)), "/"), func(name string) bool { return name == "node_modules" })
	})
	f := &finder{tree: newTree(source.Host, path, listed), inGit: render.GitRoot(path) != "", used: map[string]bool{}, scanned: map[string]contents{}}
	info, err := source.Host.Stat(path)
	f.isFile = err != nil || !info.IsDir()
	f.ctx = ctx
	f.renderer = l.Renderer
	var templates []string
	for _, file := range listed {
		if f.above(f.charts, file) == "" && f.kustomizations[filepath.Dir(file)] != file {
			c, isTemplate := f.scan(file)
			f.selected = append(f.selected, c.selected...)
			if isTemplate {
				templates = append(templates, file)
			} else {
				f.scanned[file] = c
			}
		}
	}
	f.findSources()
	l.addSources(f.wholeParts())
	l.addPlain(f)
	if templates = slices.DeleteFunc(templates, func(file string) bool { return f.isUsed(file) || f.isNamedByKustomization(file) }); len(templates) > 0 {
		l.Warnings = append(l.Warnings, warn.SourceNotFollowed.With(
			"templates that no source renders are left out: "+render.FirstFew(templates)+"; render them, and name the output too"))
	}
}

func (f *finder) isUsed(file string) bool { return f.used[identity(f.files, file)] }

// findSources goes from what is most likely to deploy the rest, so that little is rendered twice.
func (f *finder) findSources() {
	for _, file := range f.listed {
		if bootstrap := filepath.Dir(file); filepath.Base(file) == "gotk-sync.yaml" && !f.isUsed(file) && bootstrap != f.folder {
			f.add(filepath.Dir(bootstrap), render.Spec{Flux: []string{filepath.Dir(bootstrap)}}, file)
		}
	}
	f.findApps(func(c contents) []string { return c.argo }, func(paths []string) render.Spec { return render.Spec{ArgoCD: paths} })
	f.findApps(func(c contents) []string { return c.flux }, func(paths []string) render.Spec { return render.Spec{Flux: paths} })
	for _, folder := range f.roots() {
		if root := f.kustomizations[folder] + f.charts[folder]; !f.isUsed(root) {
			f.addRoot(folder, root)
		}
	}
}

// findApps makes a source of the plain files of each folder that define a tool's apps.
func (f *finder) findApps(kinds func(contents) []string, specOf func(paths []string) render.Spec) {
	byFolder := map[string][]string{}
	var folders []string
	for _, file := range f.listed {
		if c := f.scanned[file]; followed(kinds(c), f.selected) && len(c.claims) == 0 && f.above(f.kustomizations, file) == "" {
			byFolder[filepath.Dir(file)] = append(byFolder[filepath.Dir(file)], file)
			folders = append(folders, filepath.Dir(file))
		}
	}
	folders = source.Distinct(folders)
	slices.SortStableFunc(folders, byDepth)
	for _, folder := range folders {
		files := slices.DeleteFunc(byFolder[folder], f.isUsed)
		// Files with an environment in their names are sources of their own.
		groups := map[string][]string{}
		var names []string
		for _, file := range files {
			name := environmentOf(filepath.Base(file))
			groups[name] = append(groups[name], file)
			names = append(names, name)
		}
		for _, name := range source.Distinct(names) {
			if paths := groups[name]; f.standsFor(folder, paths) {
				f.add(folder, specOf([]string{folder}), paths...)
			} else {
				f.add(paths[0], specOf(append(paths, f.fluxSettingsIn(folder, specOf(paths))...)), paths...)
			}
		}
	}
}

// standsFor reports whether a folder has no apps, workloads or policies but in some files. Named whole, it takes in later files too.
func (f *finder) standsFor(folder string, files []string) bool {
	if f.isFile {
		return false
	}
	return !slices.ContainsFunc(f.listed, func(file string) bool {
		c, scanned := f.scanned[file]
		return source.Within(folder, file) && !slices.Contains(files, file) && (!scanned || len(c.argo)+len(c.flux)+len(c.claims) > 0)
	})
}

// fluxSettingsIn lists the files of a folder that may hold the sources and variables of the apps beside them.
func (f *finder) fluxSettingsIn(folder string, spec render.Spec) (files []string) {
	for _, file := range f.listed {
		if c := f.scanned[file]; spec.Flux != nil && filepath.Dir(file) == folder && c.objects > 0 && len(c.argo)+len(c.flux)+len(c.claims) == 0 {
			files = append(files, file)
		}
	}
	return files
}

// addRoot adds a kustomization, or a chart once for each environment that it has values for.
func (f *finder) addRoot(folder, root string) {
	spec := f.specOf(folder, folder)
	var environments []string
	for _, file := range f.listed {
		if spec.Helm == "" || f.above(f.charts, file) != folder {
			continue
		}
		relative, _ := filepath.Rel(folder, file) // it lies in the chart
		if name := environmentOf(relative); name != "" && valuesFile.MatchString(filepath.ToSlash(relative)) {
			f.add(file, render.Spec{Helm: folder, Values: []string{file}}, root)
			environments = append(environments, name)
		}
	}
	if slices.ContainsFunc(environments, isProduction) {
		return
	}
	output := f.render(&spec)
	c := contentsOf(output.Apps[0].Objects...)
	switch selected := slices.Concat(f.selected, c.selected); {
	case environments != nil && len(output.For(nil).Problems) > 0:
		// The chart needs one of its files of values.
	case followed(c.argo, selected):
		f.add(folder, render.Spec{ArgoCD: []string{folder}}, root)
	case followed(c.flux, selected) && spec.Helm == "":
		f.add(folder, render.Spec{Flux: []string{folder}}, root)
	default:
		f.add(folder, spec, root)
	}
}

// render gives a source its root if no Git says where that is: the folder that was named, or else the working directory.
func (f *finder) render(spec *render.Spec) *render.Output {
	faults := func(output *render.Output) int {
		all, _ := output.Destinations()
		result := output.For(all)
		return len(result.Problems) + len(result.Gaps)
	}
	output := f.renderer.Render(f.ctx, *spec)
	if f.inGit || f.isFile || f.folder == "." || faults(output) == 0 {
		return output
	}
	rooted := *spec
	rooted.Root = f.folder
	if other := f.renderer.Render(f.ctx, rooted); faults(other) < faults(output) {
		*spec = rooted
		return other
	}
	return output
}

func (f *finder) add(path string, spec render.Spec, roots ...string) {
	part := &Part{Name: path, Source: &spec, roots: roots, environment: f.environmentAt(path)}
	part.take(f.render(&spec))
	for _, file := range slices.Concat(part.Files, roots) {
		f.used[identity(f.files, file)] = true
	}
	f.parts = append(f.parts, part)
}

// environmentAt looks no higher than the name of the folder that was named, and at that only if it is the part itself.
func (f *finder) environmentAt(path string) string {
	if path == f.folder || f.isFile {
		return environmentOf(filepath.Base(path))
	}
	return environmentOf(f.relative(path))
}

// wholeParts drops the parts that a later one has turned out to deploy.
func (f *finder) wholeParts() (whole []*Part) {
	readLater := map[string]*Part{}
	for _, part := range slices.Backward(f.parts) {
		if !slices.ContainsFunc(part.roots, func(root string) bool {
			reader := readLater[identity(f.files, root)]
			return reader == nil || slices.Equal(reader.roots, part.roots)
		}) {
			continue
		}
		whole = append(whole, part)
		for _, file := range part.Files {
			readLater[identity(f.files, file)] = part
		}
	}
	slices.Reverse(whole)
	return whole
}

func (f *finder) isNamedByKustomization(file string) bool {
	folder := f.above(f.kustomizations, file)
	if folder == "" {
		return false
	}
	relative, _ := filepath.Rel(folder, file) // it lies below
	kustomization, _ := f.files.Read(f.ctx, f.kustomizations[folder])
	return regexp.MustCompile(`(?m)^[^#\n]*` + regexp.QuoteMeta(strings.ToValidUTF8(filepath.ToSlash(relative), ""))).Match(kustomization.Text())
}

// isBesideKustomization does not let a kustomization at the top lay claim to the whole repository.
func (f *finder) isBesideKustomization(file string) bool {
	folder := f.above(f.kustomizations, file)
	return folder != "" && (folder != f.folder || folder == filepath.Dir(file))
}
