package source

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/input"
)

// File is the text of one input: UTF-8, with Unix line ends.
type File struct {
	Name string
	text []byte
}

// Text returns the file's content, which the caller must not change.
func (f File) Text() []byte { return f.text }

var newline = []byte{'\n'}

// FromBytes takes what input.Text does, gzipped or not. Its error is a Problem.
func FromBytes(name string, data []byte) (File, error) {
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = readAll(unzipped)
		}
		if err != nil {
			return File{}, unreadable(name, err)
		}
	}
	if len(data) > MaxFileBytes {
		return File{}, unreadable(name, errTooLarge)
	}
	file := File{name, input.Text(data)}
	if isText(file.text) {
		return file, nil
	}
	at := api.Position{File: name}
	for line := range bytes.Lines(file.text) {
		if at.Line++; !isText(line) {
			break
		}
	}
	return File{}, Problem{at, "this is not UTF-8 or UTF-16 text", "save the file as UTF-8"}
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

func fromStream(name string, stream io.Reader) (File, error) {
	data, err := readAll(stream)
	if err != nil {
		return File{}, unreadable(name, err)
	}
	return FromBytes(name, data)
}

var errTooLarge = fmt.Errorf("the file is over the limit of %d MiB", MaxFileBytes>>20)

func readAll(stream io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(stream, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

func unreadable(path string, err error) Problem {
	at := api.Position{File: path}
	if detailed, ok := errors.AsType[*fs.PathError](err); ok {
		err = detailed.Err
	}
	switch {
	case errors.Is(err, errTooLarge):
		return Problem{at, err.Error(), "split it"}
	case errors.Is(err, fs.ErrNotExist):
		return Problem{at, "no such file or folder", "check the path"}
	case errors.Is(err, fs.ErrPermission):
		return Problem{at, "permission denied", "make it readable"}
	}
	return Problem{at, "cannot be read: " + err.Error(), "check that it is a whole YAML or JSON file"}
}
