package words

import (
	"regexp"
	"slices"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellEscapes keep a command on one line, where a report would print spaces for its tabs and line breaks.
var shellEscapes = strings.NewReplacer(`\`, `\\`, "'", `\'`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// Shell joins the words of a command, quoted where a POSIX shell needs it.
func Shell(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.ContainsAny(word, "\t\n\r") {
			quoted[i] = "$'" + shellEscapes.Replace(word) + "'"
		} else if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
