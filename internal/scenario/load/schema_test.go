package load

import (
	"bytes"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func compiledSchema(t *testing.T) *jsonschema.Schema {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("scenario.json", document))
	schema, err := compiler.Compile("scenario.json")
	require.NoError(t, err)
	return schema
}

func validate(t *testing.T, schema *jsonschema.Schema, node *yaml.Node) error {
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(source.JSON(node)))
	require.NoError(t, err)
	return schema.Validate(instance)
}

func reference(t testing.TB) string {
	page, err := os.ReadFile("../../../docs/scenarios.md")
	require.NoError(t, err)
	kinds, err := os.ReadFile("../../../docs/studies/custom-kinds.md")
	require.NoError(t, err)
	return string(page) + string(kinds)
}

func blocksOf(page, language string) []string {
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// documentedScenarios lays each example of the reference over its first.
func documentedScenarios(t testing.TB) []string {
	blocks := blocksOf(reference(t), "yaml")
	require.NotEmpty(t, blocks)
	var scenarios []string
	for _, block := range blocks {
		keys := map[string]yaml.Node{}
		require.NoError(t, yaml.Unmarshal([]byte(blocks[0]), &keys))
		require.NoError(t, yaml.Unmarshal([]byte(block), &keys))
		text, err := yaml.Marshal(keys)
		require.NoError(t, err)
		scenarios = append(scenarios, string(text))
	}
	return scenarios
}

func TestTheReferencesExamplesLoad(t *testing.T) {
	for _, text := range documentedScenarios(t) {
		files := filesWith(text)
		files["day.csv"] = &fstest.MapFile{Data: []byte(blocksOf(reference(t), "csv")[0])}
		s, err := fromFS(files, "s.yaml", nil)
		require.NoError(t, err, text)
		for _, variant := range s.Variants {
			_, err := s.With(t.Context(), variant)
			assert.NoError(t, err)
		}
	}
}

// The schema and the loader must give one verdict on the form of every example, and of every way to spoil one node of it.
func TestTheSchemaAgreesWithTheLoader(t *testing.T) {
	schema := compiledSchema(t)
	spoilers := []yaml.Node{{Kind: yaml.ScalarNode, Tag: "!!str", Value: "junk"}, {Kind: yaml.MappingNode, Tag: "!!map"}, {Kind: yaml.SequenceNode, Tag: "!!seq"}}
	verdicts := map[bool]int{}
	sources, err := os.ReadFile("../../../docs/manifests.md")
	require.NoError(t, err)
	for _, block := range blocksOf(reference(t)+string(sources), "yaml") {
		root, err := source.Parse("example", []byte(block))
		require.NoError(t, err)
		require.NoError(t, validate(t, schema, root), block)
		var spoil func(parent *yaml.Node)
		spoil = func(parent *yaml.Node) {
			for i, node := range parent.Content {
				for _, spoiler := range spoilers {
					parent.Content[i] = &spoiler
					valid := grammar.NewTree("example", root, Shape).Root().Valid()
					assert.Equal(t, valid, validate(t, schema, root) == nil, "%s", source.JSON(root))
					verdicts[valid]++
					if isKey := parent.Kind == yaml.MappingNode && i%2 == 0; isKey {
						break
					}
				}
				parent.Content[i] = node
				spoil(node)
			}
		}
		spoil(root)
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 100)
}

func TestEveryLatencyHasHelpAndCanBeSet(t *testing.T) {
	for _, field := range slices.Concat(latencyFields[api.Timing](), latencyFields[api.MemberTiming]()) {
		assert.NotEmpty(t, field.Doc, field.Key)
		world := mustLoad(t, "timing: {"+field.Key+": 77s}"+fleet).World
		var set []string
		for _, timing := range []any{world.Timing, world.Members[0].Timing} {
			for declared, latency := range reflect.ValueOf(timing).Fields() {
				if latency.Interface() == api.Constant(77*time.Second) {
					set = append(set, declared.Tag.Get("json"))
				}
			}
		}
		assert.Equal(t, []string{field.Key}, set)
	}
}
