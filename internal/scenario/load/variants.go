package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Variant is a list of changes to a scenario, which may have a name.
type Variant struct {
	Name     string
	Settings []Setting
	// origins says where each setting is asked for. It is nil for those of --set.
	origins []api.Position
	// generated settings are a command's own, and not to blame for the problems in the files that they name.
	generated bool
}

func (v *Variant) add(path, value string, origin api.Position) {
	v.Settings = append(slices.Clip(v.Settings), Setting{path, value})
	v.origins = append(slices.Clip(v.origins), origin)
}

func (v *Variant) origin(i int) api.Position {
	if v.origins == nil {
		return api.Position{File: "--set " + v.Settings[i].Path}
	}
	return v.origins[i]
}

// blame leads with the settings each problem that they have caused elsewhere, where the text shows nothing wrong.
func (v *Variant) blame(with, without error) error {
	var problems, before source.Problems
	problems.Include(api.Position{}, with)
	before.Include(api.Position{}, without)
	lead := v.origin(0)
	own := map[api.Position]bool{}
	for i := range v.Settings {
		own[v.origin(i)] = true
		if i > 0 && v.origins == nil {
			lead.File += " " + v.origin(i).File
		}
	}
	old := map[source.Problem]bool{}
	for _, p := range before {
		old[p] = true
	}
	for i, p := range problems {
		if !old[p] && !own[p.Position] {
			problems[i] = source.Problem{Position: lead, Cause: p.Position.String() + ": " + p.Cause, Cure: p.Cure}
		}
	}
	return problems
}

// CheckPaths refuses a variant that sets what all variants must share, which would have no effect.
func (v *Variant) CheckPaths() error {
	for i, setting := range v.Settings {
		if key, _, _ := strings.Cut(setting.Path, "."); key == "seed" || key == "seeds" || key == "variants" {
			return source.Problem{Position: v.origin(i), Cause: key + " cannot vary, as all variants share it", Cure: "choose the seeds with --seed and --seeds"}
		}
	}
	return nil
}

// variants checks paths, forms and the installation. The rest waits until a variant is played, as it costs a whole load.
func (c *compiler) variants(d editedTree) []Variant {
	var variants []Variant
	seen, base := map[string]bool{}, d.withoutVariants()
	for _, entry := range c.root.Get("variants").Items() {
		variant := Variant{Name: entry.Get("name").Text()}
		if seen[variant.Name] {
			c.refuse(entry, fmt.Sprintf("two variants are named %q", variant.Name), "rename one")
		}
		seen[variant.Name] = true
		for path, value := range source.Entries(entry.Get("set").Node()) {
			variant.add(path.Value, flowText(value), entry.Get("set").Get(path.Value).Position())
		}
		variants = append(variants, variant)
		// After a change a variant may no longer fit, which matters only if it is played.
		if len(d.settings) > 0 || len(variant.Settings) == 0 {
			continue
		}
		var trial compiler
		changed, err := base.with(variant)
		trial.problems.Include(entry.Position(), err)
		changed.tree.Root().Check("the scenario", trial.report)
		trial.karmada(changed.tree.Root().Get("karmada"))
		c.problems.Include(entry.Position(), variant.blame(trial.problems, c.problems))
	}
	return variants
}

func (d editedTree) withoutVariants() editedTree {
	d.tree = d.tree.Without("variants")
	return d
}

// flowText writes a value on one line, as it would be given to --set.
func flowText(node *yaml.Node) string {
	if node.Kind == yaml.ScalarNode && node.Style == 0 {
		return node.Value
	}
	return string(source.JSON(node))
}

// Grid gives every combination of the values of some axes, each written PATH=A,B,C. The last varies fastest.
func (s *Scenario) Grid(axes []string) ([]Variant, error) {
	variants := []Variant{{}}
	var paths []string
	for _, axis := range axes {
		path, list, found := strings.Cut(axis, "=")
		values := splitValues(list)
		refuse := func(cause, cure string) ([]Variant, error) {
			if found {
				axis = path + "=" + s.Shown(Setting{path, list})
			}
			return nil, source.Problem{Position: api.Position{File: "--vary " + source.Quote(axis)}, Cause: cause, Cure: cure}
		}
		switch {
		case !found || path == "":
			return refuse("this is not PATH=A,B,C", "write it as debounce=0s,2s")
		case slices.Contains(values, ""):
			return refuse("a value is empty", "write null to leave the path unset")
		case len(slices.Compact(slices.Sorted(slices.Values(values)))) < len(values):
			return refuse("a value is given twice", "give each once")
		case slices.Contains(paths, FullPath(path)):
			return refuse("the path is varied twice", "list all its values in one --vary")
		case len(variants)*len(values) > maxVariants:
			return refuse(fmt.Sprintf("the grid is past the limit of %d variants", maxVariants), "vary fewer values at a time")
		}
		paths = append(paths, FullPath(path))
		variants = s.cross(variants, path, values)
	}
	return variants, nil
}

func (s *Scenario) cross(variants []Variant, path string, values []string) []Variant {
	var crossed []Variant
	for _, variant := range variants {
		for i, value := range values {
			next, shown := variant, s.Shown(Setting{path, value})
			if shown != value {
				shown += "-" + strconv.Itoa(i+1)
			}
			next.Name = strings.TrimSpace(variant.Name + " " + path + "=" + shown)
			next.add(path, value, api.Position{File: "--vary " + path + "=" + shown})
			crossed = append(crossed, next)
		}
	}
	return crossed
}

// splitValues cuts at the commas that are outside brackets and quotes, so that a value can be any YAML on one line.
func splitValues(list string) []string {
	var values []string
	start, depth, quote := 0, 0, rune(0)
	for i, r := range list {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '[' || r == '{':
			depth++
		case r == ']' || r == '}':
			depth--
		case r == ',' && depth == 0:
			values = append(values, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return append(values, strings.TrimSpace(list[start:]))
}
