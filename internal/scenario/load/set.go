package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Setting changes one value of a scenario. The tags are a replay file's.
type Setting struct {
	// Path names any value, set or not, such as karmada.version or clusters.member1.podStartup.
	Path string `json:"path"`
	// Value is YAML. Null takes the value away.
	Value string `json:"value"`
}

// FullPath spells out a path that has a short name.
func FullPath(path string) string {
	if path == "debounce" {
		return "karmada.proposals.bindingUpdateDebounce"
	}
	return path
}

// editedTree is a scenario's text with the changes made so far.
type editedTree struct {
	tree *g.Tree
	// edits are the changes to objects picked by name, which wait until the manifests are read.
	edits    []*objectEdit
	settings []Setting
	piped    string
}

type objectEdit struct {
	object pattern
	path   []string
	value  *yaml.Node
	origin api.Position
}

// indexed returns a search for the edits of an object, in their order.
func indexed(edits []*objectEdit) func(api.Ref) []*objectEdit {
	byName, anyGlob := map[string][]*objectEdit{}, false
	for _, edit := range edits {
		byName[edit.object.name] = append(byName[edit.object.name], edit)
		anyGlob = anyGlob || isGlob(edit.object.name)
	}
	return func(ref api.Ref) []*objectEdit {
		candidates := byName[ref.Name]
		if anyGlob {
			candidates = edits
		}
		return slices.DeleteFunc(slices.Clone(candidates), func(edit *objectEdit) bool { return !edit.object.matches(ref) })
	}
}

func (d editedTree) with(variant Variant) (editedTree, error) {
	var problems source.Problems
	d.edits = slices.Clone(d.edits)
	d.settings = slices.Concat(d.settings, variant.Settings)
	for i, setting := range variant.Settings {
		problems.Include(variant.origin(i), d.apply(setting, variant.origin(i)))
	}
	return d, problems.Err()
}

func (d *editedTree) apply(setting Setting, origin api.Position) error {
	path, err := g.SplitPath(FullPath(setting.Path))
	if err != nil {
		return err
	}
	value, err := source.Parse(origin.File, []byte(setting.Value))
	if err != nil {
		return errors.New("the value is not valid YAML; close its brackets, or put it in quotes")
	}
	if namesObject(path) {
		object, err := parsePattern(path[1])
		if err != nil || object.kind == "" || len(path) == 2 {
			return errors.New("this path names no field of an object; write it as manifests.Deployment/web.spec.replicas or manifests.0.spec.replicas")
		}
		d.edits = append(d.edits, &objectEdit{object, path[2:], value, origin})
		return nil
	}
	if path[0] == "set" || path[0] == "folder" {
		return fmt.Errorf("%s is read before any value is changed; write it in the scenario", path[0])
	}
	tree, err := d.tree.Set(path, value, origin)
	switch {
	case err == nil:
		d.tree = tree
	case len(path) == 1 && source.Nearest(path[0], []string{"debounce"}) != "":
		return fmt.Errorf(`the scenario has no key %q; did you mean "debounce"?`, path[0])
	case path[0] == "manifests":
		return fmt.Errorf("%w; name an object in a file as in manifests.Deployment/web.spec.replicas", err)
	}
	return err
}

func namesObject(path []string) bool {
	return path[0] == "manifests" && len(path) > 1 && path[1] != g.NewItem && strings.Trim(path[1], "0123456789") != ""
}

// withOwnEdits makes the changes that the scenario lists under set. They are no settings, as a command need not repeat them.
func (d editedTree) withOwnEdits() (editedTree, error) {
	var problems source.Problems
	listed := d.tree.Root().Get("set")
	for key, value := range source.Entries(listed.Node()) {
		at := listed.Get(key.Value).Position()
		if path, err := g.SplitPath(key.Value); err == nil && !namesObject(path) {
			problems.Add(at, source.Quote(key.Value)+" is no field of a named object", "write it as manifests.Deployment/web.spec.replicas, or in its place in the scenario")
			continue
		}
		problems.Include(at, d.apply(Setting{key.Value, flowText(value)}, at))
	}
	return d, problems.Err()
}
