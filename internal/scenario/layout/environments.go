package layout

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var (
	// environmentWords maps the usual names of environments to one spelling.
	environmentWords = map[string]string{
		"prod": "prod", "production": "prod", "prd": "prod", "preprod": "preprod", "staging": "staging", "stage": "staging", "stg": "staging",
		"dev": "dev", "development": "dev", "test": "test", "qa": "qa", "uat": "uat", "sandbox": "sandbox",
	}
	// environmentHolders are folders whose every subfolder is an environment, whatever its name.
	environmentHolders = []string{"overlays", "envs", "environments", "clusters"}
	valuesFile         = regexp.MustCompile(`^(values[^/]*|[^/]*values|(values|envs?|environments)/.*|[^/]*)\.ya?ml$`)
)

// environmentOf finds an environment's name in a path, or gives "".
func environmentOf(path string) string {
	segments := strings.Split(filepath.ToSlash(path), "/")
	for i, segment := range slices.Backward(segments) {
		isFile := filepath.Ext(segment) == ".yaml" || filepath.Ext(segment) == ".yml" || filepath.Ext(segment) == ".json"
		if i > 0 && !isFile && slices.Contains(environmentHolders, segments[i-1]) && segment != "base" && segment != "common" {
			return cmp.Or(environmentWords[segment], segment)
		}
		for word := range strings.FieldsFuncSeq(strings.ToLower(segment), func(c rune) bool { return c < 'a' || c > 'z' }) {
			// In a longer name, test is mostly about something else.
			if name := environmentWords[word]; name != "" && (word != "test" || segment == word || strings.HasPrefix(segment, "values")) {
				return name
			}
		}
	}
	return ""
}

func isProduction(name string) bool { return environmentOf(name) == "prod" }

// Environment is a set of parts that can be on one control plane together.
type Environment struct {
	// Name is that in the parts' paths, or else the path of a part that no earlier environment has.
	Name  string
	Parts []*Part

	label  string
	claims map[api.Ref]bool
}

// Environments groups the parts so that each is in at least one, with production first.
// Parts are kept apart by the names in their paths, and when they define the same workload or policy.
func (l *Layout) Environments() (environments []*Environment) {
	parts := slices.Clone(l.Parts)
	slices.SortStableFunc(parts, func(a, b *Part) int { return rank(a) - rank(b) })
	placed := map[*Part]bool{}
	for _, seed := range parts {
		if placed[seed] {
			continue
		}
		e := &Environment{Name: cmp.Or(seed.environment, seed.Name), label: seed.environment, claims: map[api.Ref]bool{}}
		if slices.ContainsFunc(environments, func(other *Environment) bool { return other.Name == e.Name }) {
			e.Name = seed.Name
		}
		// Those that have no place yet go first, so that few environments hold them all.
		members := map[*Part]bool{}
		for _, again := range []bool{false, true} {
			for _, part := range parts {
				if placed[part] == again && !members[part] && e.admit(part) {
					members[part] = true
				}
			}
		}
		for _, part := range l.Parts {
			if members[part] {
				e.Parts = append(e.Parts, part)
				placed[part] = true
			}
		}
		environments = append(environments, e)
	}
	return environments
}

// rank lets named environments go before the rest, and parts with policies before those without.
func rank(p *Part) int {
	switch {
	case isProduction(p.environment):
		return 0
	case p.environment != "":
		return 1
	case p.HasPolicies():
		return 2
	}
	return 3
}

func (e *Environment) admit(part *Part) bool {
	if part.environment != "" && part.environment != e.label || slices.ContainsFunc(part.claims, func(ref api.Ref) bool { return e.claims[ref] }) {
		return false
	}
	for _, ref := range part.claims {
		e.claims[ref] = true
	}
	return true
}

func (e *Environment) policies() (count int) {
	for _, part := range e.Parts {
		count += part.karmadas
	}
	return count
}

// Names lists some environments for a message.
func Names(environments []*Environment) []string {
	names := make([]string, len(environments))
	for i, e := range environments {
		names[i] = e.Name
	}
	return names
}

// Choose picks an environment by its name or by a part's path. With neither it takes production, or else the one with most policies.
func Choose(environments []*Environment, name string) (*Environment, error) {
	if name == "" {
		if isProduction(environments[0].label) && environments[0].policies() > 0 {
			return environments[0], nil
		}
		return slices.MaxFunc(environments, func(a, b *Environment) int { return a.policies() - b.policies() }), nil
	}
	isPart := func(part *Part) bool { return filepath.Clean(part.Name) == filepath.Clean(name) }
	for _, matches := range []func(*Environment) bool{
		func(e *Environment) bool { return e.Name == name || e.Name == environmentWords[name] },
		func(e *Environment) bool { return slices.ContainsFunc(e.Parts, isPart) },
	} {
		if i := slices.IndexFunc(environments, matches); i >= 0 {
			return environments[i], nil
		}
	}
	return nil, source.Problem{Cause: "there is no environment " + source.Quote(name), Cure: source.Suggest(name, Names(environments))}
}

// Sources lists an environment's sources, and its plain manifests in the order of kubectl apply --recursive.
func (e *Environment) Sources() (sources []render.Spec, files []string) {
	for _, part := range e.Parts {
		if part.Source != nil {
			sources = append(sources, *part.Source)
		} else {
			files = append(files, part.Files...)
		}
	}
	slices.SortFunc(files, func(a, b string) int {
		return slices.Compare(strings.Split(a, string(filepath.Separator)), strings.Split(b, string(filepath.Separator)))
	})
	return sources, files
}
