// Package revision writes out a Git revision, with the user's own git. It changes neither the working tree nor the index.
package revision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Export is a revision of the repository that holds a file, in a temporary folder.
type Export struct {
	// Root stands for the repository's, and Path is where the file is below it, if the revision has it.
	Root, Path string
}

// Of exports a revision. The caller must Remove it.
func Of(ctx context.Context, revision, file string) (*Export, error) {
	git := gitIn(ctx, filepath.Dir(file))
	found, err := git("rev-parse", "--show-prefix", "--show-toplevel")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("--base needs git, which is not on the PATH; install it, or name two files")
	} else if err != nil {
		return nil, fmt.Errorf("%s: it is in no Git repository (%w); name two files in place of --base", file, err)
	}
	prefix, top, _ := strings.Cut(strings.TrimSuffix(found, "\n"), "\n")
	tree, err := git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("--base %s: Git has no such revision; check its name, and in CI fetch it first, as a shallow clone lacks it", revision)
	}
	root, err := os.MkdirTemp("", "sim-base-")
	if err != nil {
		return nil, err
	}
	e := &Export{Root: root, Path: filepath.Join(root, prefix, filepath.Base(file))}
	// The folder .git marks the root for sources, and holds an index that is ours.
	marker := filepath.Join(root, ".git")
	git = gitIn(ctx, top, "GIT_INDEX_FILE="+filepath.Join(marker, "index"))
	if err = os.Mkdir(marker, 0o700); err == nil {
		_, err = git("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "read-tree", strings.TrimSpace(tree))
	}
	if err == nil {
		_, err = git("checkout-index", "--all", "--prefix="+root+string(filepath.Separator))
	}
	if err != nil {
		e.Remove()
		return nil, fmt.Errorf("--base %s: it could not be written out: %w", revision, err)
	}
	return e, nil
}

// Remove deletes the export. What cannot be deleted is left to the system, as it is in the temporary folder.
func (e *Export) Remove() { _ = os.RemoveAll(e.Root) }

func gitIn(ctx context.Context, folder string, environment ...string) func(arguments ...string) (string, error) {
	return func(arguments ...string) (string, error) {
		command := exec.CommandContext(ctx, "git", arguments...)
		command.Dir, command.Env = folder, append(os.Environ(), environment...)
		out, err := command.Output()
		if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
			err = errors.New(strings.TrimSpace(string(failed.Stderr)))
		}
		return string(out), err
	}
}
