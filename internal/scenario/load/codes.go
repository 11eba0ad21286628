package load

import (
	"slices"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// UnknownCodes warns of the codes to be silenced that no warning has. That is no error, as a later sim may have them.
func UnknownCodes(place string, silenced []string) (warnings []trace.Warning) {
	for _, code := range silenced {
		if !slices.Contains(warn.Names(), code) {
			cure := source.DidYouMean(code, warn.Names(), "the code of a warning is in brackets at its end")
			warnings = append(warnings, warn.UnknownCode.With(place+": no warning has the code "+source.Quote(code)+"; "+cure))
		}
	}
	return warnings
}
