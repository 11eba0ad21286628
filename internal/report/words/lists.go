package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// List joins names with commas and "and", giving only the number of those beyond the first few.
func List(names []string, most int) string {
	switch {
	case len(names) < 2:
		return strings.Join(names, "")
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// Placement says where replicas are: "member1 (2) and member2 (1)", or "no cluster".
func Placement(counts series.Counts, clusters []trace.Cluster) string {
	if len(counts) == 0 {
		return "no cluster"
	}
	names, counted := make([]string, len(counts)), counts.Total() > 0
	for i, entry := range counts {
		if names[i] = clusters[entry.Cluster].Name; counted {
			names[i] += fmt.Sprintf(" (%d)", entry.Count)
		}
	}
	return List(names, 4)
}

// Path gives the values that a count went through: "2 → 4 → 2". Of a long path it keeps the ends and the extremes.
func Path[N int32 | int64](values []N, most int) string {
	if len(values) == 0 {
		return ""
	}
	low, high := slices.Index(values, slices.Min(values)), slices.Index(values, slices.Max(values))
	text, skipped := fmt.Sprint(values[0]), false
	for i := 1; i < len(values); i++ {
		switch {
		case len(values) > most && i != low && i != high && i != len(values)-1:
			skipped = true
		case skipped:
			text, skipped = fmt.Sprint(text, " … ", values[i]), false
		default:
			text = fmt.Sprint(text, " → ", values[i])
		}
	}
	return text
}
