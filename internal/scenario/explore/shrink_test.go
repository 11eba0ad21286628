package explore

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

func TestMinimiseKeepsOnlyWhatIsNeeded(t *testing.T) {
	a, b, c := trace.Site{Object: "a"}, trace.Site{Object: "b"}, trace.Site{Object: "c"}
	shrunk := minimise([]Delay{{a, 5 * time.Second}, {b, 5 * time.Second}, {c, 5 * time.Second}}, func(delays []Delay) bool {
		length := lengths(delays)
		// b is needed only for as long as c is long, so one round is not enough.
		return length[a] >= 1234*time.Millisecond && length[c] > 0 && (length[c] < time.Second || length[b] > 0)
	})
	assert.Equal(t, []Delay{{a, 1234 * time.Millisecond}, {c, time.Millisecond}}, shrunk)
}
