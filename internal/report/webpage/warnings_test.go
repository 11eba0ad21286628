//go:build unix

package webpage

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

func TestPathsAreRelativeToTheScenario(t *testing.T) {
	const scenario = "/home/ann/my fleet/fleet.yaml"
	for _, c := range []struct{ file, message, want string }{
		{scenario, "/home/ann/my fleet/fleet.yaml:3: a trap", "fleet.yaml:3: a trap"},
		{scenario, "/home/ann/my fleet/apps/web.yaml:3: again (first at /home/ann/base/web.yaml:9)", "apps/web.yaml:3: again (first at ../base/web.yaml:9)"},
		{scenario, `the folder "/home/ann/my fleet/empty" is left out`, `the folder "empty" is left out`},
		{scenario, "/mnt/web.yaml:1: a trap", "../../../mnt/web.yaml:1: a trap"},
		{scenario, "web.yaml:1: /spec/replicas and /etc/app.yaml, at https://a/home/ann/b", "web.yaml:1: /spec/replicas and /etc/app.yaml, at https://a/home/ann/b"},
		{"", "/home/ann/apps/web.yaml:3: see /home/ann/fleet.yaml:1", "apps/web.yaml:3: see fleet.yaml:1"},
		{"", "no path", "no path"},
	} {
		given := []trace.Warning{{Message: c.message}}
		assert.Equal(t, c.want, withRelativePaths(given, c.file)[0].Message)
		assert.Equal(t, c.message, given[0].Message, "other formats keep the path")
	}
}
