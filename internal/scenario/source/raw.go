package source

import "io/fs"

// OnHost reports whether paths are the machine's own.
func (f FS) OnHost() bool { return f.host }

// Files returns the file system itself, to list folders and follow links in.
func (f FS) Files() fs.FS { return f.files }

func (s subFS) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(s.files, s.join(name)) }

func (s subFS) ReadLink(name string) (string, error) { return fs.ReadLink(s.files, s.join(name)) }

// Raw is a file whose bytes need not be text, such as a chart's archive.
func Raw(name string, data []byte) File { return File{name, data} }

// ReadRaw reads a file's bytes as they are. Its error is a Problem, in which the file has the given name.
func (f FS) ReadRaw(path, name string) (File, error) {
	stream, err := f.files.Open(path)
	if err != nil {
		return File{}, unreadable(name, err)
	}
	defer func() { _ = stream.Close() }()
	data, err := readAll(stream)
	if err != nil {
		return File{}, unreadable(name, err)
	}
	return Raw(name, data), nil
}
