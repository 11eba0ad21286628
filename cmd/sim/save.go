package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/karmasim/karmasim/internal/input"
)

var errInterrupted = errors.New("interrupted")

// checkWritable finds out, before any work is done, whether saveFile will be able to write a path.
// It refuses a file that has been read, and the inputs, which are yet to be.
func checkWritable(path string, inputs ...string) error {
	if existing, err := os.Stat(path); err == nil {
		switch {
		case existing.IsDir():
			return fmt.Errorf("cannot write %s: it is a folder; name a file", path)
		case !existing.Mode().IsRegular(), ownStream(existing) != nil && !isInput(existing, inputs):
			return nil
		}
		if isInput(existing, inputs) {
			return fmt.Errorf("cannot write %s: it is also an input; name another file", path)
		}
		// A rename would replace even a file that its owner has made read-only.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(path, err)
	}
	temporary, err := createTemporary(resolved(path))
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(temporary.Close(), os.Remove(temporary.Name()))
}

func isInput(file fs.FileInfo, inputs []string) bool {
	return input.WasRead(file) || isBehind(os.Stdin, file) || slices.ContainsFunc(inputs, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(file, other)
	})
}

func isBehind(stream *os.File, file fs.FileInfo) bool {
	other, err := stream.Stat()
	return err == nil && os.SameFile(file, other)
}

// ownStream is standard output or error if that goes to the file. Such a file may be a log, which must not be replaced.
func ownStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if isBehind(stream, file) {
			return stream
		}
	}
	return nil
}

// saveFile replaces a file in one step: after an error or an interrupt it is as it was.
// It never replaces one that is read-only or has been read.
func saveFile(path string, write func(io.Writer) error) error {
	if err := checkWritable(path); err != nil {
		return err
	}
	existing, err := os.Stat(path)
	if stream := ownStream(existing); stream != nil {
		return write(stream)
	} else if err == nil && !existing.Mode().IsRegular() {
		return writeThrough(path, write)
	}
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	target := resolved(path)
	temporary, err := createTemporary(target)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer func() {
		_ = temporary.Close()
		_ = os.Remove(temporary.Name())
	}()
	if existing != nil {
		if err := temporary.Chmod(existing.Mode().Perm()); err != nil {
			return cannotWrite(path, err)
		}
	}
	if err := write(interruptibleWriter{temporary, path, interrupt.Done()}); err != nil {
		return err
	}
	if err := errors.Join(temporary.Sync(), temporary.Close()); err != nil {
		return cannotWrite(path, err)
	}
	if interrupt.Err() != nil {
		return errInterrupted
	}
	return cannotWrite(path, os.Rename(temporary.Name(), target))
}

// writeThrough serves devices and named pipes, which must not be replaced.
func writeThrough(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(write(file), file.Close())
}

// resolved follows symbolic links, so that a link stays one.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// createTemporary does not use os.CreateTemp, whose files only their owner can read.
func createTemporary(target string) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(target), ".sim-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// interruptibleWriter stops at an interrupt, and names the user's file in errors.
type interruptibleWriter struct {
	file      *os.File
	path      string
	interrupt <-chan struct{}
}

func (w interruptibleWriter) Write(data []byte) (int, error) {
	select {
	case <-w.interrupt:
		return 0, errInterrupted
	default:
		n, err := w.file.Write(data)
		return n, cannotWrite(w.path, err)
	}
}

func cannotWrite(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: the folder %s does not exist; create it first", path, filepath.Dir(path))
	}
	return fmt.Errorf("cannot write %s: %w; choose another place", path, withoutPath(err))
}

// withoutPath strips what os adds to an error, for a message that names the file itself.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// holdsManifests reports whether a file exists and is YAML, or JSON for Kubernetes. No report is either, and a command
// may be reading it through a folder or a scenario.
func holdsManifests(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 1024)) // what cannot be read is no input
	head = input.Text(head)
	isJSON := bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
	ending := strings.ToLower(filepath.Ext(path))
	return bytes.Contains(head, []byte(`"apiVersion"`)) || (ending == ".yaml" || ending == ".yml") && (!isJSON || bytes.Contains(head, []byte("apiVersion")))
}

func saveBytes(path string, content []byte) error {
	return saveFile(path, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// createFile saves a file that must not exist yet.
func createFile(path string, text []byte) error {
	// Claiming the name first keeps a file that has appeared meanwhile.
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return exists(path)
	} else if err != nil {
		return cannotWrite(path, err)
	}
	if err := errors.Join(claim.Close(), saveBytes(path, text)); err != nil {
		_ = os.Remove(path)
		return err
	}
	return nil
}
