package input

import (
	"io/fs"
	"os"
	"sync"
)

// opened holds the regular files that this process has opened, by path, so that no output replaces one.
var opened = struct {
	sync.Mutex
	files map[string]openedFile
}{files: map[string]openedFile{}}

type openedFile struct {
	info  fs.FileInfo
	times int
}

func note(path string, file *os.File) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		opened.Lock()
		defer opened.Unlock()
		opened.files[path] = openedFile{info, opened.files[path].times + 1}
	}
}

// Release takes back one opening of a path, which proved to be an earlier output and may be replaced.
func Release(path string) {
	opened.Lock()
	defer opened.Unlock()
	if file := opened.files[path]; file.times > 1 {
		opened.files[path] = openedFile{file.info, file.times - 1}
	} else {
		delete(opened.files, path)
	}
}

// WasRead reports whether Host has opened a file, under any of its names.
func WasRead(file fs.FileInfo) bool {
	opened.Lock()
	defer opened.Unlock()
	for path, read := range opened.files {
		if !os.SameFile(file, read.info) {
			continue
		}
		// A new file may have taken the identity of one that is gone.
		if now, err := os.Stat(path); err == nil && os.SameFile(file, now) {
			return true
		}
	}
	return false
}
