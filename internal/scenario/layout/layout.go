package layout

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Layout is what the paths of a command line hold. Its paths start at the working directory.
type Layout struct {
	Parts []*Part
	// Notes say what was passed over, and Warnings what could not be read.
	Notes    []string
	Warnings []trace.Warning
	// Renderer has rendered all the sources.
	Renderer *render.Renderer
}

// Part is one source, or the plain manifests of one folder.
type Part struct {
	// Name is its path, and what else tells it from the others.
	Name string
	// Source is nil for plain manifests.
	Source *render.Spec
	Output *render.Output
	Result *render.Result
	// Files are the manifests, or what the source reads.
	Files []string

	environment string
	// roots are the files that make it a source. If another source reads them, it is a piece of that one.
	roots []string
	contents
}

// HasPolicies reports whether any of Karmada's own objects is in the part.
func (p *Part) HasPolicies() bool { return p.karmadas > 0 }

// IsGitOps reports whether Argo CD or Flux deploys the part.
func (p *Part) IsGitOps() bool {
	return p.Source != nil && (p.Source.ArgoCD != nil || p.Source.Flux != nil)
}

// Drop takes some files out of a part of plain manifests.
func (p *Part) Drop(ctx context.Context, unwanted func(file string) bool) {
	before := len(p.Files)
	p.Files = slices.DeleteFunc(p.Files, unwanted)
	if len(p.Files) == before {
		return
	}
	p.contents = contents{}
	for _, file := range p.Files {
		c, _ := (&tree{ctx: ctx, files: source.Host}).scan(file)
		p.add(c)
	}
}

// New makes an empty Layout.
func New(ctx context.Context) *Layout { return &Layout{Renderer: render.New(ctx, source.Host, ".")} }

// AddSource adds a source that the user has written out.
func (l *Layout) AddSource(ctx context.Context, spec render.Spec) {
	part := &Part{Name: strings.Join(spec.Paths(), ", "), Source: &spec}
	part.take(l.Renderer.Render(ctx, spec))
	part.claims = nil
	l.Parts = append(l.Parts, part)
}

func (p *Part) take(output *render.Output) {
	p.Output = output
	p.Result = output.For(p.Source.Destination)
	p.contents = contentsOf(p.Result.Objects()...)
	p.Files = nil
	for _, file := range output.Files {
		p.Files = append(p.Files, file.Name)
	}
}

// IsRepository reports whether a path calls for more than reading its listed files as they are.
func IsRepository(ctx context.Context, path string, listed []string) bool {
	if _, err := source.Host.Stat(filepath.Join(path, ".git")); err == nil || filepath.Clean(path) == "." || HasRoots(source.Host, path, listed) {
		return true
	}
	t := &tree{ctx: ctx, files: source.Host}
	return path != source.Stdin && slices.ContainsFunc(listed, func(name string) bool {
		file, _ := t.files.Read(ctx, name) // whoever reads it next says why it cannot be
		if text := string(file.Text()); !strings.Contains(text, "argoproj.io/") && !strings.Contains(text, "kustomize.toolkit.fluxcd.io/") {
			return false
		}
		c, _ := t.scan(name)
		return len(c.argo) > 0 || slices.Contains(c.flux, "Kustomization")
	})
}

// addSources makes a part of each destination that may be a control plane.
func (l *Layout) addSources(parts []*Part) {
	var controlPlanes []string
	for _, part := range parts {
		if _, found := part.Output.Destinations(); part.IsGitOps() {
			controlPlanes = append(controlPlanes, found...)
		}
	}
	controlPlanes = source.Distinct(controlPlanes)
	var elsewhere []string
	for _, part := range parts {
		all, _ := part.Output.Destinations()
		wanted := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return controlPlanes != nil && !slices.Contains(controlPlanes, name) })
		switch {
		case len(all) == 0 || !part.IsGitOps():
			l.addSource(part, len(parts) == 1 && !part.IsGitOps())
			continue
		case len(wanted) == 0:
			l.Warnings = append(l.Warnings, part.Output.For(all).GapWarnings...)
			elsewhere = append(elsewhere, part.Name)
		}
		for _, destination := range wanted {
			l.addSource(part.forDestination(destination, len(all) > 1, len(wanted) > 1 || len(controlPlanes) > 1 && part.environment == ""), false)
		}
	}
	if elsewhere != nil {
		l.Warnings = append(l.Warnings, warn.OtherDestination.With(fmt.Sprintf(
			"the policies go to %s, so what deploys only elsewhere is left out: %s; to have one judged, name it by itself",
			render.FirstFew(controlPlanes), render.FirstFew(elsewhere))))
	}
}

func (p *Part) forDestination(destination string, stated, isEnvironment bool) *Part {
	part, spec := *p, *p.Source
	part.Source = &spec
	if stated {
		spec.Destination = []string{destination}
	}
	if isEnvironment {
		part.environment = destination
		if name := environmentOf(destination); name != "" {
			part.environment = name
		}
	}
	part.take(p.Output)
	return &part
}

// addSource turns a source of which nothing can be read into warnings, unless it is all that there is.
func (l *Layout) addSource(part *Part, alone bool) {
	switch result := part.Result; {
	case !alone && len(result.Problems)+len(result.Objects()) == 0:
		l.Warnings = append(l.Warnings, result.Warnings...)
	case !alone && part.unfilled && part.Source.Kustomize != "":
		l.Warnings = append(l.Warnings, warn.SourceNotFollowed.With(part.Name+" is left out, as nothing fills its variables; name the Flux Kustomization that does"))
	default:
		l.Parts = append(l.Parts, part)
	}
}

func (l *Layout) addPlain(f *finder) {
	byFolder := map[string]*Part{}
	var others, unlisted []string
	for _, file := range f.listed {
		c, scanned := f.scanned[file]
		name := f.environmentAt(file)
		switch key := filepath.Dir(file) + "\x00" + name; {
		case !scanned || f.isUsed(file):
		case f.isNamedByKustomization(file):
			// Its build has failed, and says so.
		case c.objects == 0:
			others = append(others, file)
		case c.karmadas == 0 && f.isBesideKustomization(file):
			unlisted = append(unlisted, file)
		default:
			if byFolder[key] == nil {
				byFolder[key] = &Part{Name: filepath.Dir(file), environment: name}
				l.Parts = append(l.Parts, byFolder[key])
			}
			byFolder[key].Files = append(byFolder[key].Files, file)
			byFolder[key].add(c)
		}
	}
	if others != nil {
		l.Notes = append(l.Notes, "files that are no manifests are passed over: "+render.FirstFew(others))
	}
	if unlisted != nil {
		l.Notes = append(l.Notes, "files that the kustomization beside them does not list are passed over: "+render.FirstFew(unlisted)+"; name any that you apply by hand")
	}
}
