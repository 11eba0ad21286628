package load

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// TracePath returns where a scenario's saved trace is kept.
func TracePath(scenario string) string { return withoutEnding(scenario) + ".trace" }

func withoutEnding(path string) string {
	path = strings.TrimSuffix(path, ".gz")
	return strings.TrimSuffix(path, filepath.Ext(path))
}

var (
	scenarioKeys = []string{"clusters", "manifests", "timeline", "expect"}
	// foreignKeys mark manifests and kubeconfigs, and results and recordings, which have clusters too.
	foreignKeys   = []string{"apiVersion", "kind", "durationSeconds"}
	scenarioLine  = keyLine(scenarioKeys)
	foreignLine   = keyLine(foreignKeys)
	manifestsLine = keyLine([]string{"manifests"})
)

func keyLine(keys []string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(` + strings.Join(keys, "|") + `):`)
}

// IsResult reports whether a file is a recording, or JSON that a command has written.
func IsResult(ctx context.Context, path string) bool {
	if filepath.Ext(path) != ".json" {
		return false
	}
	file, err := source.Host.Read(ctx, path)
	return err == nil && passOver(source.Host, file)
}

var (
	resultKey = regexp.MustCompile(`"(durationSeconds|formatVersion|traceEvents)"\s*:`)
	inputKey  = regexp.MustCompile(`"(apiVersion|manifests)"\s*:`)
)

// passOver is IsResult for a file that has just been read. A result then does not count as an input, so that
// the command that wrote it can be repeated.
func passOver(files source.FS, file source.File) bool {
	if filepath.Ext(file.Name) != ".json" || inputKey.Match(file.Text()) || !resultKey.Match(file.Text()) {
		return false
	}
	files.Release(file.Name)
	return true
}

// IsMostlyScenario is IsScenario for a repository, where values and settings of all sorts may have a key such as clusters.
func IsMostlyScenario(ctx context.Context, path string) bool {
	if !IsScenario(ctx, path) || strings.HasPrefix(filepath.Base(path), "values") {
		return false
	}
	file, _ := source.Host.Read(ctx, path) // one that cannot be read is refused as a scenario
	roots, err := file.Documents(ctx)
	if err != nil || len(roots) == 0 {
		return true
	}
	balance := 0
	for key := range source.Entries(roots[0]) {
		switch {
		case key.Value == "clusters" || strings.HasPrefix(key.Value, "x-"):
		case source.Nearest(key.Value, Shape.Keys()) != "":
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

// IsScenario errs towards yes, since a scenario that is skipped would read as a pass.
func IsScenario(ctx context.Context, path string) bool {
	if _, err := source.Host.Stat(TracePath(path)); err == nil && filepath.Ext(path) != ".json" {
		return true
	}
	file, err := source.Host.Read(ctx, path)
	if err != nil {
		return true
	}
	if foreignLine.Match(file.Text()) && !scenarioLine.Match(file.Text()) {
		return false // spares parsing a large export
	}
	roots, err := file.Documents(ctx)
	if err != nil {
		// It may be a broken scenario, or just as well a Helm template.
		return scenarioLine.Match(file.Text()) && !foreignLine.Match(file.Text())
	}
	has := func(key string) bool { return len(roots) > 0 && source.Field(roots[0], key) != nil }
	if slices.ContainsFunc(scenarioKeys, has) && !slices.ContainsFunc(foreignKeys, has) {
		return true
	}
	passOver(source.Host, file)
	return false
}
