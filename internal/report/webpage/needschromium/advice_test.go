package needschromium

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/scenarios"
)

func TestAdvice(t *testing.T) {
	objectives := scenarios.Setting{Path: "objectives", Value: `[{name: "<b>quick", workload: web, lose: [{cluster: primary}], downtimeSeconds: "<= 45"}]`}
	advice, err := example(t, "failback", objectives).Advise(t.Context(), scenarios.AdviseOptions{Only: []string{"flags", "tolerations"}})
	require.NoError(t, err)
	tab := open(t, advice)
	assert.Regexp(t, `With \d changes? the fleet would meet the objective <b>quick`, tab.text("h1"))
	assert.Regexp(t, `1 workload misses.*Gain.*False failovers.*Confirmed under`, tab.text("main"))
	tab.assertFitsPhoneAndGoesDark()
}
