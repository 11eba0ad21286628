package machinery

import (
	"testing"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/stretchr/testify/assert"
)

func TestExportedKeysWaitForTimeZeroUnlessAControllerRestores(t *testing.T) {
	for name, c := range map[string]struct {
		config        Config
		before, after []ID
	}{
		"by default":     {Config{}, []ID{1}, []ID{1, firstExported}},
		"if it restores": {Config{Restores: true}, []ID{firstExported, 1, firstExported}, []ID{firstExported, 1, firstExported}},
		"if it drops":    {Config{Resume: Drop}, []ID{1}, []ID{1}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, api.RateLimit{})
			r.Settle()
			var passes []ID
			worker := r.worker(c.config, func(_ *Pass, key ID) Result {
				passes = append(passes, key)
				return Result{}
			})
			for _, key := range []ID{firstExported, 1, firstExported} {
				worker.Add(key)
				r.RunUntil(r.Now() + time.Second)
			}
			assert.Equal(t, c.before, passes)
			r.Begin()
			r.RunUntil(time.Minute)
			assert.Equal(t, c.after, passes)
		})
	}
}
