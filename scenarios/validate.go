package scenarios

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/layout"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// ValidateOptions say what Validate judges by.
type ValidateOptions struct {
	// Settings change each scenario, and describe the installation and the fleet for bare manifests.
	Settings []Setting
	// Silence lists codes of warnings to leave out.
	Silence []string
}

// Validate checks scenarios and manifests in files, folders or globs, without a run. The path "-" is standard input.
// Manifests that one of the scenarios names are judged as part of it, and all the others together.
// In a repository, sources are rendered and each environment is judged by itself. A path may be a source, as in "{helm: shop}".
func Validate(paths []string, options ValidateOptions) *reports.Validation {
	return ValidateContext(context.Background(), paths, options)
}

// ValidateContext is Validate. When the context ends it stops, with the context's error among the problems.
func ValidateContext(ctx context.Context, paths []string, options ValidateOptions) *reports.Validation {
	v := validator{ValidateOptions: options, layout: layout.New(ctx), listed: map[string]bool{}, covered: map[string]bool{}}
	v.verdict.Warnings = load.UnknownCodes("--silence", options.Silence)
	for _, path := range paths {
		v.sortOut(ctx, path)
	}
	for _, file := range v.scenarios {
		v.scenario(ctx, file)
	}
	v.bareManifests(ctx)
	v.refuse(ctx.Err())
	isEmpty := func(warning trace.Warning) bool { return warning.Code == warn.EmptyFile.String() }
	if v.verdict.Scenarios+v.verdict.Objects+len(v.verdict.Problems) == 0 && slices.ContainsFunc(v.verdict.Warnings, isEmpty) {
		v.refuse(source.Problem{Cause: "there is no object to validate", Cure: "check what renders or writes them, or add --silence empty-file if none is meant"})
	}
	v.verdict.Warnings = source.Distinct(v.verdict.Warnings)
	v.verdict.Problems = source.Distinct(v.verdict.Problems)
	return &v.verdict
}

type validator struct {
	ValidateOptions
	verdict reports.Validation
	// scenarios and manifests are the listed files, but for the manifests of repositories, which layout has.
	scenarios, manifests []string
	layout               *layout.Layout
	// covered holds the files that scenarios name.
	listed, covered map[string]bool
	// doubtful holds the folders of refused scenarios, which may name any manifest there.
	doubtful []string
}

// sortOut lists each file once, and passes over the saved results in a folder or glob.
func (v *validator) sortOut(ctx context.Context, path string) {
	if spec, err := load.ParseSource(path); spec != nil || err != nil {
		v.refuse(err)
		if spec != nil {
			v.layout.AddSource(ctx, *spec)
		}
		return
	}
	found, err := source.Host.List(ctx, "", path)
	v.refuse(err)
	isRepository := err == nil && layout.IsRepository(ctx, path, found)
	var manifests []string
	for _, file := range found {
		switch {
		case v.listed[absolute(file)] || len(found) > 1 && load.IsResult(ctx, file):
		case !isRepository && load.IsScenario(ctx, file), isRepository && load.IsMostlyScenario(ctx, file):
			v.scenarios = append(v.scenarios, file)
		default:
			manifests = append(manifests, file)
		}
		v.listed[absolute(file)] = true
	}
	if isRepository {
		v.layout.AddRepository(ctx, path, manifests)
	} else {
		v.manifests = append(v.manifests, manifests...)
	}
}

// bareManifests judges what no scenario names, once in each environment.
func (v *validator) bareManifests(ctx context.Context) {
	v.layout.Parts = slices.DeleteFunc(v.layout.Parts, func(part *layout.Part) bool {
		named := len(part.Files)
		part.Files = slices.DeleteFunc(part.Files, v.isCovered)
		return named > 0 && len(part.Files) == 0
	})
	common := slices.DeleteFunc(v.manifests, v.isCovered)
	environments := v.layout.Environments()
	v.verdict.Notes = v.layout.Notes
	v.warn(v.layout.Warnings)
	switch {
	case len(environments) > 1:
		v.verdict.Notes = append(v.verdict.Notes, fmt.Sprintf("%d environments are judged apart: %s; to judge other manifests together, list them in a scenario",
			len(environments), render.FirstFew(layout.Names(environments))))
	case len(environments) == 0 && len(common) > 0:
		environments = []*layout.Environment{{}}
	case len(environments)+len(v.scenarios)+len(v.verdict.Problems)+len(v.layout.Warnings) == 0 && v.layout.Notes != nil:
		v.refuse(source.Problem{Cause: "there is no manifest or scenario among the files", Cure: "name the folder with your workloads and policies"})
	}
	counted := map[placedObject]bool{}
	for _, environment := range environments {
		sources, files := environment.Sources()
		loaded, err := load.Manifests(ctx, v.layout.Renderer, slices.Concat(common, files), sources, v.Settings)
		v.refuse(err)
		if err == nil {
			v.take(loaded, counted)
		}
	}
}

// placedObject is the same for an object that several environments share.
type placedObject struct {
	api.Ref
	api.Position
}

func (v *validator) scenario(ctx context.Context, file string) {
	s, err := LoadContext(ctx, nil, file, v.Settings...)
	if err != nil {
		v.refuse(err)
		v.doubtful = append(v.doubtful, absolute(filepath.Dir(file))+string(filepath.Separator))
		return
	}
	v.verdict.Scenarios++
	v.cover(s.loaded)
	v.take(s.loaded, map[placedObject]bool{})
	if len(s.objectives) > 0 {
		plan, err := s.planDrill(DrillOptions{})
		v.refuse(err)
		if err == nil {
			v.warn(s.loaded.Unsilenced(s.loaded.Analysis.Confined(plan.stakes(workloadsOf(s.loaded.World)))))
		}
	}
	for _, variant := range s.loaded.Variants {
		varied, err := s.with(ctx, variant)
		v.refuse(err)
		if err == nil {
			v.cover(varied.loaded)
		}
	}
}

// take counts the objects that are not counted yet, and passes on the warnings.
func (v *validator) take(loaded *load.Scenario, counted map[placedObject]bool) {
	for _, object := range writtenObjects(loaded.World) {
		if key := (placedObject{object.Metadata().Ref, object.Metadata().Position}); !counted[key] {
			counted[key] = true
			v.verdict.Objects++
		}
	}
	v.warn(loaded.Warnings)
}

func (v *validator) warn(warnings []trace.Warning) {
	for _, warning := range warnings {
		if !slices.Contains(v.Silence, warning.Code) {
			v.verdict.Warnings = append(v.verdict.Warnings, warning)
		}
	}
}

func (v *validator) cover(loaded *load.Scenario) {
	for _, file := range loaded.Files() {
		v.covered[absolute(file.Name)] = true
	}
}

func (v *validator) isCovered(file string) bool {
	path := absolute(file)
	return v.covered[path] || file != source.Stdin && slices.ContainsFunc(v.doubtful, func(folder string) bool { return strings.HasPrefix(path, folder) })
}

func (v *validator) refuse(err error) {
	var problems source.Problems
	problems.Include(api.Position{}, err)
	for _, problem := range problems {
		v.verdict.Problems = append(v.verdict.Problems, problem.Error())
	}
}

// absolute serves only to tell whether two paths are one, for which a path that it cannot resolve will do as it is.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
