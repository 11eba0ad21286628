// Package discover finds the scenarios among files and folders.
package discover

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// TracePath returns where a scenario's saved trace is kept.
func TracePath(scenario string) string {
	scenario = strings.TrimSuffix(scenario, ".gz")
	return strings.TrimSuffix(scenario, filepath.Ext(scenario)) + ".trace"
}

// Scenarios lists each scenario once. A file that is named is taken for one, while a folder or glob
// may hold other files too, but must hold a scenario.
func Scenarios(paths []string) ([]string, error) {
	var all []string
	var problems source.Problems
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := source.Expand("", path)
		if problems.Include(api.Position{}, err); err != nil {
			continue
		}
		if info, err := os.Stat(path); path != source.Stdin && (err != nil || info.IsDir()) {
			found = slices.DeleteFunc(found, func(file string) bool { return !IsScenario(file) })
		}
		if len(found) == 0 {
			problems.Add(api.Position{File: path}, "there is no scenario here", "name a file or folder with one; a scenario has keys such as clusters, manifests and timeline")
		}
		for _, file := range found {
			if absolute, _ := filepath.Abs(file); !seen[absolute] {
				seen[absolute], all = true, append(all, file)
			}
		}
	}
	return all, problems.Err()
}

var (
	scenarioKeys = []string{"clusters", "manifests", "timeline", "expect"}
	// foreignKeys mark manifests and kubeconfigs, and results and recordings, which have clusters too.
	foreignKeys  = []string{"apiVersion", "kind", "durationSeconds"}
	scenarioLine = keyLine(scenarioKeys)
	foreignLine  = keyLine(foreignKeys)
)

func keyLine(keys []string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(` + strings.Join(keys, "|") + `):`)
}

// IsResult reports whether a file is a recording, or JSON that a command has written.
func IsResult(path string) bool {
	if filepath.Ext(path) != ".json" {
		return false
	}
	file, err := source.ReadFile(path)
	has := func(key string) bool { return bytes.Contains(file.Text(), []byte(`"`+key+`"`)) }
	return err == nil && (has("durationSeconds") || has("formatVersion")) && !has("apiVersion") && !has("manifests")
}

// IsScenario errs towards yes, since a scenario that is skipped would read as a pass.
func IsScenario(path string) bool {
	if _, err := os.Stat(TracePath(path)); err == nil && filepath.Ext(path) != ".json" {
		return true
	}
	file, err := source.ReadFile(path)
	if err != nil {
		return true
	}
	if foreignLine.Match(file.Text()) && !scenarioLine.Match(file.Text()) {
		return false // spares parsing a large export
	}
	roots, err := file.Documents()
	if err != nil {
		// It may be a broken scenario, or just as well a Helm template.
		return scenarioLine.Match(file.Text()) && !foreignLine.Match(file.Text())
	}
	has := func(key string) bool { return len(roots) > 0 && source.Field(roots[0], key) != nil }
	return slices.ContainsFunc(scenarioKeys, has) && !slices.ContainsFunc(foreignKeys, has)
}
