package schema

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheTableIsOfTheVersionInGoMod(t *testing.T) {
	module, err := os.ReadFile("../../../go.mod")
	require.NoError(t, err)
	version := regexp.MustCompile(`k8s.io/apimachinery (v0\.(\d+)\.\d+)`).FindSubmatch(module)
	require.NotNil(t, version)
	assert.Contains(t, typesText[:80], "k8s.io/api "+string(version[1])+".", "run go generate")
	assert.Equal(t, "1."+string(version[2]), Kubernetes)
}

func TestEveryRuleIsOfAKnownType(t *testing.T) {
	for name := range validators {
		assert.NotNil(t, Named(name), name)
	}
}
