package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const jsonPage = "docs/reference/json.md"

// TestFrozenFieldsAreKept requires each field of a frozen file in what its command writes today. Values may change with
// the model. Where the command reads frozen files, this also shows that no part of them is passed over. The manual must
// have each key at the top.
func TestFrozenFieldsAreKept(t *testing.T) {
	folder := filepath.Join(repository, "testdata", "formats", "v1", "fleet")
	manual := readPage(t, filepath.Join(repository, jsonPage))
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
		var top map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(today, &top))
		for key := range top {
			assert.True(t, strings.Contains(manual, "`"+key+"`"), "%s lacks %s, a key of %s", jsonPage, key, file)
		}
	}
}

func TestDocsNameOnlyKeysThatCodeSpells(t *testing.T) {
	spelt, quoted := map[string]bool{}, regexp.MustCompile(`"(\w+)[",\\]`)
	for _, file := range filesOf(t, "{reports,internal/report,internal/live,model/trace}/**/*.go") {
		for _, match := range quoted.FindAllStringSubmatch(readPage(t, file), -1) {
			spelt[match[1]] = spelt[match[1]] || !strings.HasSuffix(file, "_test.go")
		}
	}
	for _, match := range regexp.MustCompile("`([a-z]\\w*)`").FindAllStringSubmatch(readPage(t, filepath.Join(repository, jsonPage)), -1) {
		assert.True(t, spelt[match[1]], "%s has %s, which no report does", jsonPage, match[0])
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
