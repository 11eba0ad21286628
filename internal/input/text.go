package input

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns UTF-8 or UTF-16, with any line ends, into UTF-8 with Unix line ends and no byte order mark.
// Other bytes pass as they are, for the caller's parser to refuse at their line.
func Text(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unmarked(data)), data) // none of the decoders fails
	// Files joined with cat keep a mark at the start of each part.
	for _, lineEnd := range []string{"\r\n", "\r", "\n\ufeff"} {
		if bytes.Contains(text, []byte(lineEnd)) {
			text = bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n"))
		}
	}
	return text
}

// unmarked knows UTF-16 by a first character that is half zero. That is promised, and is the only guess.
func unmarked(data []byte) transform.Transformer {
	switch {
	case len(data) < 2 || (data[0] == 0) == (data[1] == 0):
		return transform.Nop
	case data[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
}
