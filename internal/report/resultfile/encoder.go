package resultfile

import (
	"bytes"
	"cmp"
	"io"
	"strconv"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
)

const flushAbove = 64 << 10

// encoder appends JSON by hand: a large fleet has millions of points, and reflection
// over a map for each would take longer than the run. The first error sticks.
type encoder struct {
	out    io.Writer
	buffer []byte
	err    error
}

// raw returns the encoder, so that a value can follow its key on one line.
func (e *encoder) raw(text string) *encoder {
	e.buffer = append(e.buffer, text...)
	return e
}

func (e *encoder) integer(n int64) { e.buffer = strconv.AppendInt(e.buffer, n, 10) }

func (e *encoder) boolean(b bool) { e.buffer = strconv.AppendBool(e.buffer, b) }

func (e *encoder) number(value float64) {
	if figure.Never(value) {
		e.raw("null")
		return
	}
	e.buffer = strconv.AppendFloat(e.buffer, value, 'f', -1, 64)
}

func (e *encoder) seconds(d time.Duration) { e.fixed(int64(d), 1e9) }

func (e *encoder) text(s string) {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			marshal(e, s)
			return
		}
	}
	e.raw(`"`).raw(s).raw(`"`)
}

func (e *encoder) texts(list []string) {
	e.raw("[")
	for i, s := range list {
		e.comma(i).text(s)
	}
	e.raw("]")
}

func (e *encoder) comma(index int) *encoder {
	if index > 0 {
		e.raw(", ")
	}
	return e
}

// lines writes a top-level field that holds a list, with each item on a new line.
func (e *encoder) lines(key string, count int, item func(i int)) {
	e.raw(",\n  \"" + key + "\": [")
	for i := 0; i < count && e.err == nil; i++ {
		if i > 0 {
			e.raw(",")
		}
		e.raw("\n    ")
		item(i)
		e.flushIfFull()
	}
	if count > 0 {
		e.raw("\n  ")
	}
	e.raw("]")
}

func (e *encoder) flushIfFull() {
	if len(e.buffer) > flushAbove {
		e.flush()
	}
}

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.out.Write(e.buffer)
	}
	e.buffer = e.buffer[:0]
}

// marshal hands the rare and irregular values to encoding/json.
func marshal[V comparable](e *encoder, value V) {
	var encoded bytes.Buffer
	e.err = cmp.Or(e.err, document.NewJSON(&encoded).Encode(value))
	e.buffer = append(e.buffer, bytes.TrimSpace(encoded.Bytes())...)
}

// fixed writes n/scale exactly, so that a result read back has the very same times.
func (e *encoder) fixed(n, scale int64) {
	if n < 0 {
		e.raw("-")
		n = -n
	}
	e.integer(n / scale)
	if fraction := n % scale; fraction != 0 {
		// Adding the scale supplies the leading zeros; its own digit becomes the point.
		point := len(e.buffer)
		e.integer(scale + fraction)
		e.buffer[point] = '.'
		e.buffer = bytes.TrimRight(e.buffer, "0")
	}
}
