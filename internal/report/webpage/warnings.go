package webpage

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// pointToWarnings goes under the verdict of a page that ends with them.
func (p *page) pointToWarnings(warnings []trace.Warning) {
	if len(warnings) == 0 {
		return
	}
	p.Open("p", "class", "note")
	p.Element("a", words.Count(len(warnings), "warning"), "href", "#warnings")
	p.Text(" may bear on this answer.")
	p.Close("p")
}

// warnings takes the scenario's file, or "" if that is not known.
func (p *page) warnings(warnings []trace.Warning, scenarioFile string) {
	if len(warnings) == 0 {
		return
	}
	var list document.List
	for _, warning := range withRelativePaths(warnings, scenarioFile) {
		list = append(list, document.Item{Text: warning.Code, Tone: document.Caution, Detail: warning.Message})
	}
	p.Open("section", "id", "warnings")
	p.blocks(document.Heading{Level: 2, Text: "Warnings"}, list)
	p.Close("section")
}

const root = `(?:/|[A-Za-z]:\\)`

// position matches an absolute path that starts a message or has a line number. Others may be paths in a container, or JSON pointers.
var position = regexp.MustCompile(`^(` + root + `[^:]*):|[\s("](` + root + `[^\s:]*):\d`)

// withRelativePaths gives absolute paths from the scenario's folder, since the sender's folders are nothing to a reader.
// A saved result or shard does not hold that folder, so the highest that a warning names stands in.
func withRelativePaths(warnings []trace.Warning, scenarioFile string) []trace.Warning {
	var folder string
	named := map[string]bool{}
	for _, warning := range warnings {
		for _, match := range position.FindAllStringSubmatch(warning.Message, -1) {
			dir := filepath.Dir(match[1] + match[2])
			if named[dir] = true; folder == "" || len(dir) < len(folder) {
				folder = dir
			}
		}
	}
	if file, err := filepath.Abs(scenarioFile); err == nil && scenarioFile != "" {
		folder = filepath.Dir(file)
	}
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		named[dir] = true
	}
	// The longest folder that fits is the one replaced.
	var pairs []string
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(named))) {
		relative, err := filepath.Rel(folder, dir)
		if err != nil || !filepath.IsAbs(dir) {
			continue
		}
		const slash = string(filepath.Separator)
		for _, before := range []string{" ", "(", `"`} {
			pairs = append(pairs, before+dir+slash, before+strings.TrimPrefix(relative+slash, "."+slash))
		}
	}
	replacer, changed := strings.NewReplacer(pairs...), slices.Clone(warnings)
	for i := range changed {
		changed[i].Message = replacer.Replace(" " + changed[i].Message)[1:]
	}
	return changed
}
