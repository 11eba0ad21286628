package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestFrozenFieldsAreKept requires each field of a frozen file in what its command writes today. Values may change with
// the model. Where the command reads frozen files, this also shows that no part of them is passed over.
func TestFrozenFieldsAreKept(t *testing.T) {
	folder := filepath.Join(repository, "testdata", "formats", "v1", "fleet")
	for file, command := range map[string]string{
		"result.json":      "report result.json",
		"drill.json":       "merge drill-shard-0.json drill-shard-1.json",
		"diff.json":        "merge diff-shard-0.json diff-shard-1.json",
		"check.json":       "merge check-shard-0.json",
		"explanation.json": "explain fleet.yaml --at 2m",
		"preview.json":     "preview fleet.yaml --apply apps --set manifests.Deployment/web.spec.replicas=1 --seeds 1",
		"advice.json":      "advise fleet.yaml",
		"validation.json":  "validate steps.yaml",
	} {
		frozen, err := os.ReadFile(filepath.Join(folder, file))
		require.NoError(t, err)
		sim := exec.CommandContext(t.Context(), "sim", strings.Fields(command+" -o json")...)
		sim.Dir = folder
		today, _ := sim.Output() // a broken objective gives status 1, and bad input no JSON
		assert.Subset(t, fieldsIn(t, today), fieldsIn(t, frozen), file)
	}
}

// fieldsIn lists the path and type of each value. All the items of a list have one path.
func fieldsIn(t *testing.T, text []byte) (fields []string) {
	var root any
	require.NoError(t, json.Unmarshal(text, &root))
	var walk func(path string, value any)
	walk = func(path string, value any) {
		fields = append(fields, fmt.Sprintf("%s %T", path, value))
		items, _ := value.([]any)
		for _, item := range items {
			walk(path+"[]", item)
		}
		entries, _ := value.(map[string]any)
		for key, entry := range entries {
			walk(path+"."+key, entry)
		}
	}
	walk("", root)
	slices.Sort(fields)
	return slices.Compact(fields)
}
