// Package sealed lets package scenarios fill the reports of package reports, which so exports no constructors.
package sealed

import "github.com/karmasim/karmasim/internal/report/tally"

// Box holds the state of a report. A report embeds it under an unexported name, which shows nothing to users.
type Box[S any] struct {
	state *S
	shard tally.ShardHeader
}

// Report is whatever embeds a Box.
type Report[S any] interface{ self() *Box[S] }

func (b *Box[S]) self() *Box[S] { return b }

// New makes a report of a state, as in New[reports.Preview](state).
func New[R, S any, P interface {
	*R
	Report[S]
}](state *S) *R {
	report := new(R)
	P(report).self().state = state
	return report
}

// AsShard marks a report as a slice of its study, unless the header is zero.
func AsShard[R Report[S], S any](report R, shard tally.ShardHeader) R {
	report.self().shard = shard
	return report
}

// State returns what a report holds, which for a zero report is the zero state.
func State[S any](report Report[S]) *S {
	if state := report.self().state; state != nil {
		return state
	}
	return new(S)
}

// Shard returns what AsShard was given.
func Shard[S any](report Report[S]) tally.ShardHeader { return report.self().shard }
