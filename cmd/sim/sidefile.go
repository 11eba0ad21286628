package main

import (
	"fmt"
	"path/filepath"
	"slices"
)

// sideFile is a flag that names a file to be written beside the report.
type sideFile struct {
	out        *output
	flag, path string
}

func addSideFile(out *output, flag, usage string) *sideFile {
	f := &sideFile{out: out, flag: flag}
	out.sides = append(out.sides, f)
	out.cmd.Flags().StringVar(&f.path, flag, "", usage)
	return f
}

func (f *sideFile) check(inputs []string) error {
	switch {
	case !f.out.cmd.Flags().Changed(f.flag):
		return nil
	case f.path == "" || f.path == "-":
		return fmt.Errorf("--%s needs the name of a file", f.flag)
	case f.out.toFile() && placeOf(f.path) == placeOf(f.out.path):
		return fmt.Errorf("--%s and --out name the same file; give each its own", f.flag)
	}
	for _, later := range f.out.sides[slices.Index(f.out.sides, f)+1:] {
		if later.path != "" && placeOf(later.path) == placeOf(f.path) {
			return fmt.Errorf("--%s and --%s name the same file; give each its own", f.flag, later.flag)
		}
	}
	return checkWritable(f.path, inputs...)
}

// placeOf is equal for all the paths of a file, even of one that does not exist yet.
func placeOf(path string) string {
	full, _ := filepath.Abs(path) // without a working folder nothing can be written
	return resolved(filepath.Join(resolved(filepath.Dir(full)), filepath.Base(full)))
}
