package release

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/model/trace"
)

// Differences lists what changes in going from one release to another. Harmless flags and gates are left out.
func Differences(from, to string) ([]trace.Difference, error) {
	a, err := parseVersion(from)
	if err != nil {
		return nil, err
	}
	b, err := parseVersion(to)
	if err != nil {
		return nil, err
	}
	list := []trace.Difference{}
	note := func(sort, name string, describe func(version) string, since []string) {
		if describe(a) != describe(b) {
			list = append(list, trace.Difference{Sort: sort, Name: name, From: describe(a), To: describe(b), Since: since})
		}
	}
	for i := range behaviours {
		note("behaviour", behaviours[i].name, behaviours[i].describe, behaviours[i].since())
	}
	for i := range gates {
		if g := &gates[i]; g.field != nil || g.missing != "" {
			note("gate", g.name, g.describe, nil)
		}
	}
	for i := range flags {
		if f := &flags[i]; f.effect != harmless {
			note("flag", fmt.Sprintf("%s (%s)", f.name, strings.Join(f.of.names(), ", ")), f.describe, nil)
		}
	}
	return list, nil
}

const absent = "does not exist"

func (b *behaviour) describe(v version) string {
	if b.in(v) {
		return b.after
	}
	return b.before
}

func (b *behaviour) since() []string {
	releases := []string{version{minor: b.from}.line()}
	for _, backport := range b.backports {
		releases = append(releases, backport.String())
	}
	return releases
}

func (g *gate) describe(v version) string {
	switch {
	case !g.in(v):
		return absent
	case g.defaultIn(v):
		return "on by default"
	}
	return "off by default"
}

func (f *flag) describe(v version) string {
	switch {
	case !f.in(v):
		return absent
	case f.effect == obsolete:
		return "accepted, with no effect"
	}
	return "default " + cmp.Or(f.standard, "empty")
}
