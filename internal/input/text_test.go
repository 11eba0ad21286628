package input

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestText(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8":               "a\n\u00e9",
		"UTF-8 with a mark":   "\ufeffa\r\n\u00e9",
		"joined with cat":     "\ufeffa\r\ufeff\u00e9",
		"PowerShell":          "\xff\xfea\x00\r\x00\n\x00\xe9\x00",
		"big end with a mark": "\xfe\xff\x00a\x00\n\x00\xe9",
		"little end, no mark": "a\x00\n\x00\xe9\x00",
		"big end, no mark":    "\x00a\x00\n\x00\xe9",
	} {
		assert.Equal(t, "a\n\u00e9", string(Text([]byte(saved))), name)
	}
	assert.Equal(t, "caf\xe9", string(Text([]byte("\ufeffcaf\xe9"))), "bad bytes stay, to be refused")
	assert.Empty(t, Text(nil))
}
