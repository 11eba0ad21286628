// Package input is the one way in which files are opened, and in which their bytes become text.
package input

import (
	"io/fs"
	"os"
)

// Host is the machine's file system. Unlike os.DirFS it takes every path that the system does, absolute or with "..".
var Host fs.FS = host{}

type host struct{}

func (host) Open(path string) (fs.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	note(path, file)
	return file, nil
}

// Stat spares fs.Stat from opening the file, which would use up a named pipe.
func (host) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }
