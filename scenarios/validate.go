package scenarios

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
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
func Validate(paths []string, options ValidateOptions) *reports.Validation {
	v := validator{ValidateOptions: options, covered: map[string]bool{}}
	v.verdict.Warnings = load.UnknownCodes("--silence", options.Silence)
	ctx := context.Background()
	scenarios, manifests := v.sortOut(ctx, paths)
	for _, file := range scenarios {
		v.scenario(ctx, file)
	}
	if bare := slices.DeleteFunc(manifests, v.isCovered); len(bare) > 0 {
		v.take(load.Manifests(ctx, bare, options.Settings))
	}
	v.verdict.Warnings = source.Distinct(v.verdict.Warnings)
	v.verdict.Problems = source.Distinct(v.verdict.Problems)
	return &v.verdict
}

type validator struct {
	ValidateOptions
	verdict reports.Validation
	// covered holds the files that scenarios name.
	covered map[string]bool
	// doubtful holds the folders of refused scenarios, which may name any manifest there.
	doubtful []string
}

// sortOut lists each file once, and passes over the saved results in a folder or glob.
func (v *validator) sortOut(ctx context.Context, paths []string) (scenarios, manifests []string) {
	listed := map[string]bool{}
	for _, path := range paths {
		found, err := source.Host.List(ctx, "", path)
		v.refuse(err)
		for _, file := range found {
			switch {
			case listed[absolute(file)] || len(found) > 1 && load.IsResult(ctx, file):
			case load.IsScenario(ctx, file):
				scenarios = append(scenarios, file)
			default:
				manifests = append(manifests, file)
			}
			listed[absolute(file)] = true
		}
	}
	return scenarios, manifests
}

func (v *validator) scenario(ctx context.Context, file string) {
	s, err := LoadContext(ctx, nil, file, v.Settings...)
	if err != nil {
		v.refuse(err)
		v.doubtful = append(v.doubtful, absolute(filepath.Dir(file))+string(filepath.Separator))
		return
	}
	v.verdict.Scenarios++
	v.take(s.loaded, nil)
	if len(s.objectives) > 0 {
		_, err := s.planDrill(DrillOptions{})
		v.refuse(err)
	}
	for _, variant := range s.loaded.Variants {
		varied, err := s.with(ctx, variant)
		v.refuse(err)
		if err == nil {
			v.cover(varied.loaded)
		}
	}
}

func (v *validator) take(loaded *load.Scenario, err error) {
	if err != nil {
		v.refuse(err)
		return
	}
	v.cover(loaded)
	v.verdict.Objects += len(loaded.World.Objects)
	for _, member := range loaded.World.Members {
		if member.Cluster.Document != nil {
			v.verdict.Objects++
		}
	}
	for _, warning := range loaded.Warnings {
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
