// Package release knows what each Karmada release does: its behaviours, feature gates and flags.
// It is the only place where versions are compared.
package release

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Default is the release of a scenario that names none.
const Default = "v1.18"

// version is v1.minor.patch.
type version struct{ minor, patch int }

func (v version) line() string   { return fmt.Sprintf("v1.%d", v.minor) }
func (v version) String() string { return fmt.Sprintf("v1.%d.%d", v.minor, v.patch) }

// newest holds the last patch known of each line. v1.19 is the main branch just after v1.19.0-rc.0.
var newest = []version{{14, 10}, {15, 9}, {16, 8}, {17, 5}, {18, 2}, {19, 0}}

// Lines lists the minor releases, oldest first.
func Lines() []trace.Release {
	lines := make([]trace.Release, len(newest))
	for i, v := range newest {
		lines[i] = trace.Release{Name: v.line(), Newest: v.String(), Default: v.line() == Default}
	}
	return lines
}

// Versions lists every name that Resolve takes.
func Versions() []string {
	var names []string
	for _, last := range newest {
		names = append(names, last.line())
		for patch := range last.patch + 1 {
			names = append(names, version{last.minor, patch}.String())
		}
	}
	return names
}

func spelled(name string) string { return "v" + strings.TrimPrefix(name, "v") }

func parseVersion(name string) (version, error) {
	wanted := spelled(name)
	for _, last := range newest {
		line := last.line()
		if wanted == line {
			return last, nil
		}
		if !strings.HasPrefix(wanted, line+".") {
			continue
		}
		for patch := range last.patch + 1 {
			if v := (version{last.minor, patch}); wanted == v.String() {
				return v, nil
			}
		}
		return version{}, fmt.Errorf("unknown Karmada version %q; did you mean %q, the newest patch known of %s?", name, last, line)
	}
	first, last := newest[0], newest[len(newest)-1]
	closest := last
	var minor int
	if _, err := fmt.Sscanf(wanted, "v1.%d", &minor); err != nil {
		return version{}, fmt.Errorf("unknown Karmada version %q; write one of %s to %s, such as %q", name, first.line(), last.line(), Default)
	}
	if i := slices.IndexFunc(newest, func(v version) bool { return v.minor >= minor }); i >= 0 {
		closest = newest[i]
	}
	return version{}, fmt.Errorf("unknown Karmada version %q (known: %s to %s); did you mean %q?", name, first.line(), last.line(), closest.line())
}

// StandIn returns the newest patch known for a later one of the same line, with a warning. Any other name stays.
func StandIn(name string) (string, []trace.Warning) {
	for _, last := range newest {
		text, inLine := strings.CutPrefix(spelled(name), last.line()+".")
		if patch, err := strconv.Atoi(text); inLine && err == nil && patch > last.patch {
			return last.String(), []trace.Warning{warn.NotModelled.With(fmt.Sprintf(
				"Karmada %s is newer than the patches known, so %s stands in for it; look in its release notes for fixes", spelled(name), last))}
		}
	}
	return name, nil
}

// defaults remembers the answers of Resolve, which every variant of a comparison asks for.
var defaults sync.Map

// Resolve returns an installation of the release with every gate and flag at its real default.
// An empty name is the Default. Its maps are shared, so a flag replaces them and never changes them.
func Resolve(name string) (api.Karmada, error) {
	name = cmp.Or(name, Default)
	if known, ok := defaults.Load(name); ok {
		return known.(api.Karmada), nil
	}
	v, err := parseVersion(name)
	if err != nil {
		return api.Karmada{}, err
	}
	k := api.Karmada{Version: spelled(name), FixedIn: map[string]string{}}
	for i := range behaviours {
		b := &behaviours[i]
		fieldOf(&k.Behaviours, b.name).SetBool(b.in(v))
		if !b.in(v) {
			k.FixedIn[b.name] = b.nextAfter(v).String()
		}
	}
	for i := range gates {
		if g := &gates[i]; g.modelled() {
			fieldOf(&k.Gates, g.name).SetBool(g.defaultIn(v))
		}
	}
	for i := range flags {
		f := &flags[i]
		if f.effect != modelled || !f.in(v) {
			continue
		}
		for _, c := range components {
			if f.of&c.bit == 0 {
				continue
			}
			if err := f.set(&k, c.bit, f.standard); err != nil {
				return api.Karmada{}, fmt.Errorf("the default of flag %s: %w", f.name, err)
			}
		}
	}
	defaults.Store(name, k)
	return k, nil
}

func fieldOf[S api.Karmada | api.Behaviours | api.Gates](settings *S, name string) reflect.Value {
	return reflect.ValueOf(settings).Elem().FieldByName(name)
}

// span is the minor releases that have a gate or flag. A zero end is open.
type span struct{ from, through int }

func (s span) in(v version) bool {
	return v.minor >= s.from && (s.through == 0 || v.minor <= s.through)
}

// absence says why a release lacks something, and what to do.
func (s span) absence(v version) string {
	if v.minor < s.from {
		return fmt.Sprintf("it came with v1.%d; remove it or choose a later version", s.from)
	}
	return fmt.Sprintf("it was removed after v1.%d; remove it or choose an earlier version", s.through)
}
