package load

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
)

// latencyFields takes the keys under timing from the tags of api.Timing or api.MemberTiming.
func latencyFields[T api.Timing | api.MemberTiming]() (fields []g.Field) {
	for field := range reflect.TypeFor[T]().Fields() {
		fields = append(fields, g.Optional(field.Tag.Get("json"), distributionShape, field.Tag.Get("doc")))
	}
	return fields
}

func setLatencies[T api.Timing | api.MemberTiming](c *compiler, timing *T, v g.Value) {
	for field, latency := range reflect.ValueOf(timing).Elem().Fields() {
		if stated := v.Get(field.Tag.Get("json")); stated.Present() {
			latency.Set(reflect.ValueOf(c.distribution(stated)))
		}
	}
}

// widestSpread bounds p90 over median, past which the tail of a log-normal leaves the range of the clock.
const widestSpread = 100

func (c *compiler) distribution(v g.Value) api.Distribution {
	if !v.IsMapping() || !v.Valid() {
		return api.Constant(v.DurationOr(0))
	}
	d := api.Distribution{
		Min: v.Get("min").DurationOr(0), Max: v.Get("max").DurationOr(0), Mean: v.Get("mean").DurationOr(0),
		Median: v.Get("median").DurationOr(0), P90: v.Get("p90").DurationOr(0),
	}
	keys := slices.Sorted(maps.Keys(maps.Collect(v.Entries())))
	switch stated := strings.Join(keys, ", "); {
	case stated != "max, min" && stated != "median, p90" && stated != "mean":
		c.refuse(v, "{"+stated+"} is no distribution", "give {min, max}, {median, p90} or {mean}")
	case d.Max < d.Min:
		c.refuse(v, "max is below min", "swap them")
	case d.P90 < d.Median:
		c.refuse(v, "p90 is below the median", "raise p90")
	case d.P90/widestSpread > d.Median || d.Median == 0 && d.P90 > 0:
		c.refuse(v, "p90 is past the limit of 100 times the median", "raise the median, or give {min, max}")
	}
	return d
}
