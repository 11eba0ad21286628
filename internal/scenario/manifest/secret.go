package manifest

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// withheld leads the digest that stands for a Secret's value. No value under data starts so, as it is not base64.
const withheld = "withheld-"

// withoutSecrets keeps a Secret's keys, which overrides may name, and of its values only enough to notice a change.
// As on the server, stringData goes into data.
func (r *objectReader) withoutSecrets(root *yaml.Node) *yaml.Node {
	data, places := source.Mapping(), map[string]int{}
	for _, section := range []string{"data", "stringData"} {
		entries := source.Field(root, section)
		if !source.IsNull(entries) && entries.Kind != yaml.MappingNode {
			r.fail(section, "expected a mapping", "write it as key: value pairs, and check the indentation")
		}
		for key, value := range source.Entries(entries) {
			digest := source.String(r.digest(section, key.Value, source.Text(value)))
			if place, repeated := places[key.Value]; repeated {
				data.Content[place] = digest
			} else {
				places[key.Value] = len(data.Content) + 1
				data.Content = append(data.Content, key, digest)
			}
		}
	}
	// The key sops never reaches a server: it says how the values are encrypted in Git.
	root = source.With(source.With(root, nil, "stringData"), nil, "sops")
	return source.With(root, data, "data")
}

// digest takes what is not base64 for a placeholder of a tool's, except where an override has put it there.
func (r *objectReader) digest(section, key, value string) string {
	if section == "data" && strings.HasPrefix(value, withheld) || value == "" {
		return value
	}
	if section == "data" {
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
			value = string(decoded)
		} else if r.inMember {
			r.fail("data."+key, "is not base64", "encode it")
		}
	}
	return withheld + strconv.FormatUint(xxhash.Sum64String(value), 16)
}
