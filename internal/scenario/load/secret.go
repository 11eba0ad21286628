package load

import (
	"regexp"
	"strings"
)

// withheld stands for a value that is not written out. It is valid base64, so a printed command still runs.
const withheld = "WITHHELD"

var (
	// An entry that is picked by its index may be a Secret as well.
	secretPath = regexp.MustCompile(`(?i)^(manifests\.(secret/|\d+\.)|timeline\.)(.*\.)?(data|stringData)(\.|$)|^manifests\.secret/.*last-applied`)
	secretKind = regexp.MustCompile(`\bSecret\b`)
	dataKey    = regexp.MustCompile(`\b(data|stringData)["']?\s*:`)
)

// Shown is the value as it may be printed or saved: without what could be a Secret's data.
func Shown(setting Setting) string {
	holdsData := dataKey.MatchString(setting.Value) && (secretKind.MatchString(setting.Value) || strings.HasSuffix(setting.Path, ".merge"))
	if holdsData || secretPath.MatchString(setting.Path) && setting.Value != "null" {
		return withheld
	}
	return setting.Value
}
