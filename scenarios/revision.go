package scenarios

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/karmasim/karmasim/internal/scenario/revision"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// LoadRevision is Load for the file, and all that it names, as a revision of its Git repository has them.
// If the revision lacks the file itself, that is taken from the working tree. It needs git, and changes nothing.
func LoadRevision(ctx context.Context, gitRevision, path string, settings ...Setting) (*Scenario, error) {
	if path == source.Stdin {
		return nil, errors.New("standard input has no revisions; name the scenario's file")
	}
	export, err := revision.Of(ctx, gitRevision, path)
	if err != nil {
		return nil, err
	}
	defer export.Remove()
	if _, err := os.Lstat(export.Path); err != nil {
		text, err := os.ReadFile(path)
		if err := cmp.Or(err, os.MkdirAll(filepath.Dir(export.Path), 0o700), os.WriteFile(export.Path, text, 0o600)); err != nil {
			return nil, err
		}
	}
	root := export.Root + string(filepath.Separator)
	s, err := LoadContext(ctx, nil, export.Path, settings...)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), errors.New(strings.ReplaceAll(err.Error(), root, gitRevision+":")))
	}
	s.revision, s.export = gitRevision, root
	return s, nil
}

// shown names the files of a revision in some text as Git does.
func (s *Scenario) shown(text string) string {
	if s.export == "" {
		return text
	}
	return strings.ReplaceAll(text, s.export, s.revision+":")
}
