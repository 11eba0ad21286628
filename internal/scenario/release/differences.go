package release

import (
	"cmp"
	"fmt"
	"slices"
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
	note := func(difference trace.Difference, describe func(version) string) {
		difference.From, difference.To = describe(a), describe(b)
		if difference.From != difference.To {
			list = append(list, difference)
		}
	}
	for i := range behaviours {
		row := &behaviours[i]
		note(trace.Difference{Sort: "behaviour", Name: row.name, Since: row.since(), PullRequests: slices.Clone(row.pullRequests)}, row.describe)
	}
	for i := range gates {
		if g := &gates[i]; g.modelled() || g.missing != "" {
			note(trace.Difference{Sort: "gate", Name: g.name}, g.describe)
		}
	}
	for i := range flags {
		if f := &flags[i]; f.effect != harmless {
			name := fmt.Sprintf("%s (%s)", f.name, strings.Join(f.of.names(), ", "))
			note(trace.Difference{Sort: "flag", Name: name}, f.describe)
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
