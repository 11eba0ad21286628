package main

import (
	"fmt"
	"path/filepath"
)

// sideFile is a flag that names a file to be written beside the report.
type sideFile struct {
	out        *output
	flag, path string
}

func addSideFile(out *output, flag, usage string) *sideFile {
	f := &sideFile{out: out, flag: flag}
	out.cmd.Flags().StringVar(&f.path, flag, "", usage)
	return f
}

func (f *sideFile) check(inputs ...string) error {
	switch {
	case !f.out.cmd.Flags().Changed(f.flag):
		return nil
	case f.path == "" || f.path == "-":
		return fmt.Errorf("--%s needs the name of a file", f.flag)
	case filepath.Clean(f.path) == filepath.Clean(f.out.path):
		return fmt.Errorf("--%s and --out name the same file; give each its own", f.flag)
	}
	return checkWritable(f.path, inputs...)
}
