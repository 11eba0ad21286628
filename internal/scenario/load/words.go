package load

import (
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const namesSpelledOut = 3

// listed joins a few names, and counts the rest.
func listed(names []string, conjunction string) string {
	last := len(names) - 1
	switch {
	case len(names) > namesSpelledOut:
		return fmt.Sprintf("%s %s %d more", strings.Join(names[:namesSpelledOut-1], ", "), conjunction, len(names)-namesSpelledOut+1)
	case last > 0:
		return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
	}
	return strings.Join(names, "")
}

// workloadWords names workloads without their kinds, which the rest of a timeline makes plain.
func workloadWords(refs []api.Ref) string {
	return listed(mapped(refs, func(ref api.Ref) string { return strings.TrimPrefix(shortName(ref), ref.Kind+"/") }), "and")
}

func objectWords(refs ...api.Ref) string { return listed(shortNames(refs), "and") }

func plural(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

func isOrAre(count int) string { return plural(count, " is ", " are ") }

func counted(count int, noun string) string {
	return fmt.Sprintf("%d %s", count, plural(count, noun, noun+"s"))
}

func noSuch(noun, name string) string {
	if isGlob(name) {
		return "no " + noun + " matches " + source.Quote(name)
	}
	return "no " + noun + " is named " + source.Quote(name)
}
