package release

import (
	"fmt"
	"strings"
)

// Setting is what the reference says of a flag or a feature gate.
type Setting struct {
	Name, Components, Default, Releases string
	// Caveat is empty if the setting is modelled.
	Caveat string
}

// Settings lists the gates and the flags that could bear on a run.
func Settings() (gateRows, flagRows []Setting) {
	for _, g := range gates {
		row := Setting{Name: g.name, Default: "off", Releases: g.releases(), Caveat: g.missing}
		if g.onFrom > max(g.from, newest[0].minor) {
			row.Default = fmt.Sprintf("on from v1.%d", g.onFrom)
		} else if g.onFrom > 0 {
			row.Default = "on"
		}
		if g.modelled() || g.missing != "" {
			gateRows = append(gateRows, row)
		}
	}
	for _, f := range flags {
		if f.effect != harmless {
			flagRows = append(flagRows, Setting{f.name, strings.Join(f.of.names(), ", "), f.standard, f.releases(), f.note})
		}
	}
	return gateRows, flagRows
}

func (s span) releases() string {
	var bounds []string
	if s.from > 0 {
		bounds = append(bounds, fmt.Sprintf("from v1.%d", s.from))
	}
	if s.through > 0 {
		bounds = append(bounds, fmt.Sprintf("up to v1.%d", s.through))
	}
	return strings.Join(bounds, " ")
}
