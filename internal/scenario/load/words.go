package load

import (
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const namesSpelledOut = 3

// workloadWords names workloads without their kinds, which the rest of a timeline makes plain.
func workloadWords(refs []api.Ref) string {
	return words.List(mapped(refs, func(ref api.Ref) string { return strings.TrimPrefix(shortName(ref), ref.Kind+"/") }), namesSpelledOut)
}

func objectWords(refs ...api.Ref) string { return words.List(shortNames(refs), namesSpelledOut) }

func plural(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

func isOrAre(count int) string { return plural(count, " is ", " are ") }

func noSuch(noun, name string) string {
	if isGlob(name) {
		return "no " + noun + " matches " + source.Quote(name)
	}
	return "no " + noun + " is named " + source.Quote(name)
}
