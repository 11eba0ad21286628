package source

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/karmasim/karmasim/internal/api"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is the text of one input: UTF-8, with Unix line ends.
type File struct {
	Name string
	text []byte
}

// A scenario may be loaded more than once in a process, but standard input can be read only once.
var readStdin = sync.OnceValues(func() (File, error) { return Read("<stdin>", os.Stdin) })

// ReadFile reads a file or, for "-", standard input. Its error is a Problem.
func ReadFile(path string) (File, error) {
	if path == Stdin {
		return readStdin()
	}
	file, err := os.Open(path)
	if err != nil {
		return File{}, unreadable(path, err)
	}
	defer func() { _ = file.Close() }()
	size := int64(0)
	if info, err := file.Stat(); err == nil {
		if size = info.Size(); info.IsDir() {
			return File{}, Problem{api.Position{File: path}, "this is a folder", "name a file"}
		}
	}
	data, err := readBounded(path, file, size)
	if err != nil {
		return File{}, err
	}
	return FromBytes(path, data)
}

// Read reads a stream to its end.
func Read(name string, stream io.Reader) (File, error) {
	data, err := readBounded(name, stream, 0)
	if err != nil {
		return File{}, err
	}
	return FromBytes(name, data)
}

// FromBytes takes UTF-8 or UTF-16, with or without a byte order mark, and gzipped or not.
func FromBytes(name string, data []byte) (File, error) {
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return File{}, unreadable(name, err)
		}
		if data, err = readBounded(name, unzipped, 0); err != nil {
			return File{}, err
		}
	}
	if len(data) > MaxFileBytes {
		return File{}, tooLarge(name)
	}
	data, err := toUTF8(data)
	if err != nil {
		return File{}, unreadable(name, err)
	}
	// Files joined with cat keep a mark at the start of each part.
	const mark = "\ufeff"
	data = bytes.TrimPrefix(data, []byte(mark))
	for _, change := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\n" + mark, "\n"}} {
		if bytes.Contains(data, []byte(change[0])) {
			data = bytes.ReplaceAll(data, []byte(change[0]), []byte(change[1]))
		}
	}
	if bad := firstNonText(data); bad >= 0 {
		at := api.Position{File: name, Line: 1 + bytes.Count(data[:bad], newline)}
		return File{}, Problem{at, "this is not UTF-8 or UTF-16 text", "save the file as UTF-8"}
	}
	return File{name, data}, nil
}

// Text returns the file's content, which the caller must not change.
func (f File) Text() []byte { return f.text }

var newline = []byte{'\n'}

func toUTF8(data []byte) ([]byte, error) {
	if len(data) < 2 {
		return data, nil
	}
	var order unicode.Endianness
	switch first, second := data[0], data[1]; {
	case first == 0xff && second == 0xfe, first != 0 && second == 0:
		order = unicode.LittleEndian
	case first == 0xfe && second == 0xff, first == 0 && second != 0:
		order = unicode.BigEndian
	default:
		return data, nil
	}
	return unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
}

// firstNonText returns the offset of the first byte that no text file holds, or -1.
func firstNonText(data []byte) int {
	if utf8.Valid(data) {
		return bytes.IndexByte(data, 0)
	}
	offset := 0
	for {
		r, size := utf8.DecodeRune(data[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

func readBounded(name string, stream io.Reader, expected int64) ([]byte, error) {
	if expected > MaxFileBytes {
		return nil, tooLarge(name)
	}
	// Blocks, because a buffer that doubles would hold three times the limit on its way there.
	var blocks [][]byte
	for total, size := 0, max(int(expected)+1, 512); ; size = min(2*size, 4<<20) {
		block := make([]byte, size)
		filled := 0
		var err error
		for filled < size && err == nil {
			var n int
			n, err = stream.Read(block[filled:])
			filled += n
		}
		blocks = append(blocks, block[:filled])
		switch total += filled; {
		case total > MaxFileBytes:
			return nil, tooLarge(name)
		case errors.Is(err, io.EOF) && len(blocks) == 1:
			return blocks[0], nil
		case errors.Is(err, io.EOF):
			return bytes.Join(blocks, nil), nil
		case err != nil:
			return nil, unreadable(name, err)
		}
	}
}

func tooLarge(name string) Problem {
	return Problem{api.Position{File: name}, fmt.Sprintf("the file is over the limit of %d MiB", MaxFileBytes>>20), "split it"}
}

func unreadable(path string, err error) Problem {
	at := api.Position{File: path}
	var detailed *fs.PathError
	if errors.As(err, &detailed) {
		err = detailed.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Problem{at, "no such file or folder", suggestPath(path)}
	case errors.Is(err, fs.ErrPermission):
		return Problem{at, "permission denied", "make it readable"}
	}
	return Problem{at, "cannot be read: " + err.Error(), "check that it is a whole YAML or JSON file"}
}
