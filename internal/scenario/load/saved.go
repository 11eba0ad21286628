package load

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"

	"gopkg.in/yaml.v3"

	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/rewrite"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Saved returns the scenario's text with its settings written in, to be kept at a path. It holds no Secret's data that a setting gave.
func (s *Scenario) Saved(ctx context.Context, path string) ([]byte, error) {
	root, err := onlyDocument(ctx, s.folder.scenario)
	if err != nil {
		return nil, err
	}
	settings := mapped(s.Settings, func(setting Setting) Setting { return Setting{setting.Path, s.Shown(setting)} })
	edited, err := editedTree{tree: g.NewTree(s.File, root, Shape)}.with(Variant{Settings: settings})
	if err != nil {
		return nil, err
	}
	wanted, edits := edited.tree.Root().Node(), edited.edits
	for _, setting := range settings {
		// Each was split when it was made. A path that is there already goes last, as later edits win.
		if parts, _ := g.SplitPath(setting.Path); namesObject(parts) {
			value := edits[0].value
			wanted, edits = source.With(source.With(wanted, nil, "set", setting.Path), value, "set", setting.Path), edits[1:]
		}
	}
	var folder *yaml.Node
	if way := relative(filepath.Dir(path), s.folder.base); way != "." {
		folder = source.String(filepath.ToSlash(way))
	}
	wanted = source.With(wanted, folder, "folder")
	text, err := rewrite.File(ctx, s.folder.scenario, func(*yaml.Node) *yaml.Node { return wanted })
	if errors.Is(err, rewrite.ErrEntangled) {
		text, err = rewrite.Block(wanted), nil
	}
	if err == nil && filepath.Ext(path) == ".json" && !json.Valid(text) {
		return append(rewrite.Indented(wanted), '\n'), nil
	}
	return text, err
}

// relative gives the way from one folder to a path, or else the whole path. It follows links, as .. would.
func relative(from, to string) string {
	to = source.RealPath(to)
	if way, err := filepath.Rel(source.RealPath(from), to); err == nil {
		return way
	}
	return to
}
