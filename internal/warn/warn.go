// Package warn is the one table of warning codes. Codes are promised: add, and never rename.
package warn

import (
	"slices"

	"github.com/karmasim/karmasim/model/trace"
)

// Code is a row of the table. No other package can make one up.
type Code struct{ name string }

// Topic heads the codes that belong together in the reference.
type Topic string

// Entry is what the reference says of a code.
type Entry struct {
	Topic             Topic
	Name, Means, Cure string
}

// All lists the codes in the order of codes.go.
var All []Entry

func (t Topic) register(name, means, cure string) Code {
	All = append(All, Entry{t, name, means, cure})
	return Code{name}
}

// Names lists every code, sorted.
func Names() (names []string) {
	for _, entry := range All {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return names
}

func (c Code) String() string { return c.name }

// With makes a warning.
func (c Code) With(message string) trace.Warning {
	return trace.Warning{Code: c.name, Message: message}
}
