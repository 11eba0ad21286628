package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/rewrite"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Patch makes some settings in the user's own files.
type Patch struct {
	// Diff is for git apply, in the folder Root.
	Diff []byte
	Root string
	// ByHand says what the diff leaves out, and why.
	ByHand []string
}

// fileEdit is a setting, and the object that it changes if it changes one.
type fileEdit struct {
	Setting
	object *api.Meta
	*objectEdit
}

func (e fileEdit) byHand(why string) string {
	if e.object == nil {
		return fmt.Sprintf("set %s to %s, as %s", e.Path, e.Value, why)
	}
	return fmt.Sprintf("in %s (%s), set %s to %s, as %s", e.object.Ref, e.object.Position, strings.Join(e.path, "."), e.Value, why)
}

// inSource points at the field, and at what overrules it, since an edit of a base or a template may then change nothing.
func (e fileEdit) inSource(rendered *render.Object) string {
	written, setter := rendered.Origin(e.path)
	e.object = &api.Meta{Ref: e.object.Ref, Position: written}
	if setter.File == "" {
		return e.byHand("it is rendered from a source")
	}
	return e.byHand("it is rendered from a source; its present value seems to come from " + setter.String())
}

// Patch writes settings as changes to the files of a scenario that was read from the host.
func (s *Scenario) Patch(ctx context.Context, settings []Setting) (*Patch, error) {
	patch, byFile := &Patch{Root: s.patchRoot()}, map[string][]fileEdit{}
	rendered := s.cache.lists[listKey{s.edited.tree.Root().Get("manifests").Node(), len(s.edited.edits) > 0}].rendered
	for _, setting := range settings {
		changed, err := s.edited.with(Variant{Settings: []Setting{setting}})
		if err != nil {
			return nil, err
		}
		if len(changed.edits) == len(s.edited.edits) {
			byFile[s.File] = append(byFile[s.File], fileEdit{Setting: setting})
			continue
		}
		edit := changed.edits[len(changed.edits)-1]
		for _, object := range s.World.Objects {
			switch one := (fileEdit{setting, object.Metadata(), edit}); {
			case !edit.object.matches(one.object.Ref):
			case rendered[one.object.Ref] != nil:
				patch.ByHand = append(patch.ByHand, one.inSource(rendered[one.object.Ref]))
			case slices.ContainsFunc(s.edited.edits, func(other *objectEdit) bool { return other.object.matches(one.object.Ref) }):
				patch.ByHand = append(patch.ByHand, one.byHand("set or --set changes it already"))
			default:
				byFile[one.object.Position.File] = append(byFile[one.object.Position.File], one)
			}
		}
	}
	for _, given := range s.Settings {
		if len(settings) > 0 && !slices.ContainsFunc(settings, func(other Setting) bool { return other.Path == given.Path }) {
			patch.ByHand = append(patch.ByHand, fileEdit{Setting: Setting{given.Path, s.Shown(given)}}.byHand("the advice counts on this --set"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		left, err := s.patchFile(ctx, patch, name, byFile[name])
		for _, edit := range left {
			patch.ByHand = append(patch.ByHand, edit.byHand(err.Error()))
		}
	}
	return patch, ctx.Err()
}

// patchRoot is the scenario's Git checkout, or else the working directory if the scenario is below it, or else the scenario's folder.
func (s *Scenario) patchRoot() string {
	if checkout := render.GitRoot(s.folder.base); checkout != "" {
		return relative(".", checkout)
	}
	if filepath.IsLocal(relative(".", s.folder.base)) {
		return "."
	}
	return s.folder.base
}

// patchFile adds one file to the diff, and returns the edits that it leaves out, with the reason.
func (s *Scenario) patchFile(ctx context.Context, patch *Patch, name string, edits []fileEdit) ([]fileEdit, error) {
	file := s.folder.scenario
	if name != s.File {
		file = s.folder.texts[name]
	}
	// The loader drops a byte order mark and the carriage returns, and Git compares bytes.
	stored, _ := os.ReadFile(name)
	body := bytes.TrimPrefix(stored, []byte("\ufeff"))
	asStored := func(text []byte) []byte {
		if bytes.Contains(body, []byte("\r\n")) {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
		return slices.Concat(stored[:len(stored)-len(body)], text)
	}
	path := relative(patch.Root, name)
	switch {
	case name == source.StdinName:
		return edits, errors.New("standard input is no file")
	case len(stored) == 0 || !bytes.Equal(asStored(file.Text()), stored):
		return edits, errors.New(name + " is no plain UTF-8 file with one sort of line end")
	case !filepath.IsLocal(path):
		return edits, errors.New(name + " is outside " + patch.Root)
	}
	made := map[string]bool{}
	text, err := rewrite.File(ctx, file, func(root *yaml.Node) *yaml.Node {
		if name != s.File {
			return withObjectEdits(root, edits, made)
		}
		edited := editedTree{tree: g.NewTree(name, source.With(root, withObjectEdits(source.Field(root, "manifests"), edits, made), "manifests"), Shape)}
		for _, edit := range edits {
			if edit.object == nil {
				made[edit.Path] = edited.apply(edit.Setting, api.Position{}) == nil
			}
		}
		return edited.tree.Root().Node()
	})
	if err != nil {
		return edits, err
	}
	old, changed := "a/"+filepath.ToSlash(path), "b/"+filepath.ToSlash(path)
	if _, hunks, differs := bytes.Cut(diff.Diff(old, stored, changed, asStored(text)), []byte("\n")); differs {
		patch.Diff = fmt.Appendf(patch.Diff, "diff --git %s %s\n%s", old, changed, hunks)
	}
	return slices.DeleteFunc(edits, func(edit fileEdit) bool { return made[edit.Path] }), errors.New("it is a copy, or stands in no file as such")
}

// withObjectEdits edits the objects that are in a node, or in its lists.
func withObjectEdits(node *yaml.Node, edits []fileEdit, made map[string]bool) *yaml.Node {
	inside := func(_ int, item *yaml.Node) *yaml.Node { return withObjectEdits(item, edits, made) }
	if items := source.Field(node, "items"); items != nil {
		return source.With(node, source.WithItems(items, inside), "items")
	}
	ref := document{node: node}.ref()
	for _, edit := range edits {
		if edit.object == nil || edit.object.Ref != ref {
			continue
		}
		if edited, err := g.SetFree(node, edit.path, edit.value); err == nil {
			node, made[edit.Path] = edited, true
		}
	}
	return source.WithItems(node, inside)
}
