package manifest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// These tests hold the reader against what real API servers answered.
const roundTrips = "../../../testdata/roundtrips/"

func objectsIn(t *testing.T, reader *manifest.Reader, name string) map[api.Ref]api.Object {
	t.Helper()
	batch := readFiles(t, reader, roundTrips+name)
	require.NoError(t, batch.Problems.Err())
	objects := map[api.Ref]api.Object{}
	for _, o := range batch.Objects {
		objects[o.Metadata().Ref] = o
	}
	require.NotEmpty(t, objects)
	return objects
}

func rowsIn[Row any](t *testing.T, name string) (rows []Row) {
	t.Helper()
	file, err := source.Host.Read(t.Context(), roundTrips+name)
	require.NoError(t, err)
	for line := range bytes.Lines(file.Text()) {
		var row Row
		require.NoError(t, json.Unmarshal(line, &row))
		rows = append(rows, row)
	}
	require.NotEmpty(t, rows)
	return rows
}

func only(t *testing.T, reader *manifest.Reader, text json.RawMessage) api.Object {
	t.Helper()
	batch := reader.Node("", source.FromJSON(text))
	require.NoError(t, batch.Problems.Err(), "%s", text)
	return batch.Objects[0]
}

func TestUnchangedManifestsChangeNothingInTheirExport(t *testing.T) {
	for _, kinds := range []string{"kubernetes", "karmada"} {
		for _, tool := range []string{"kubectl", "flux", "helm"} {
			t.Run(kinds+"/"+tool, func(t *testing.T) {
				reader := at(t, "v1.18")
				manifests, exported := objectsIn(t, reader, kinds+".yaml"), objectsIn(t, reader, kinds+"."+tool+".yaml.gz")
				require.Len(t, exported, len(manifests))
				for ref, wanted := range manifests {
					live := exported[ref]
					applied, err := reader.Apply(live, live, wanted, (&api.Apply{Tool: tool}).Writer(live, wanted))
					if assert.NoError(t, err, ref) {
						assert.True(t, applied.Object == live, "%s\nis %s\nwas %s", ref, applied.Metadata().Document.JSON(), live.Metadata().Document.JSON())
						// Only the defaults of a custom kind can leave a doubt.
						assert.Equal(t, ref.Kind == "Gadget" && tool != "kubectl", applied.Unowned != "", "%s %s", ref, applied.Unowned)
					}
				}
			})
		}
	}
}

// Without that, an apply that replaces, or one of a later step, would count as a change.
func TestAManifestAndItsExportHaveTheSameContent(t *testing.T) {
	reader := at(t, "v1.18")
	for _, kinds := range []string{"kubernetes", "karmada"} {
		exported := objectsIn(t, reader, kinds+".kubectl.yaml.gz")
		for ref, wanted := range objectsIn(t, reader, kinds+".yaml") {
			applied, err := reader.Apply(exported[ref], nil, wanted, api.Writer{Tool: "argocd", Replace: true})
			require.NoError(t, err, ref)
			assert.Equal(t, ref.Kind != "Gadget", applied.Object == exported[ref], "%s\nis %s\nwas %s", ref, applied.Metadata().Document.JSON(), exported[ref].Metadata().Document.JSON())
		}
	}
}

// withoutMadeUp drops what a server makes up for each object.
func withoutMadeUp(node *yaml.Node) string {
	text := string(source.JSON(source.With(source.With(node, nil, "status"), nil, "metadata")))
	if uid := source.Text(node, "metadata", "uid"); uid != "" {
		text = strings.ReplaceAll(text, uid, "uid")
	}
	return text
}

// An override's path must exist in the model exactly if it does on a server.
func TestDefaultsAndZeroValuesAreStoredAsAServerStoresThem(t *testing.T) {
	for _, row := range rowsIn[struct{ Manifest, Stored json.RawMessage }](t, "zeros.jsonl.gz") {
		written, want := source.FromJSON(row.Manifest), source.FromJSON(row.Stored)
		kind := source.Text(written, "kind")
		if kind == "Service" || kind == "Secret" {
			// The first has allocated fields, and the second is rewritten by the reader.
			reader := at(t, "v1.18")
			live := only(t, reader, row.Stored)
			applied, err := reader.Apply(live, nil, only(t, reader, row.Manifest), api.Writer{Replace: true})
			require.NoError(t, err)
			assert.True(t, applied.Object == live, "%s\n%s", row.Manifest, row.Stored)
			continue
		}
		got := schema.Of(source.Text(written, "apiVersion"), kind).Stored("", written, nil)
		assert.JSONEq(t, withoutMadeUp(withoutNull(want)), withoutMadeUp(got), "%s", row.Manifest)
	}
}

func withoutNull(node *yaml.Node) *yaml.Node {
	node = source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return withoutNull(item) })
	for key, value := range source.Entries(node) {
		if source.IsNull(value) {
			node = source.With(node, nil, key.Value)
		} else {
			node = source.With(node, withoutNull(value), key.Value)
		}
	}
	return node
}

func stored(o api.Object) []byte {
	m := o.Metadata()
	return source.JSON(schema.Of(m.APIVersion, m.Kind).Stored("", source.FromJSON(m.Document.JSON()), nil))
}

func TestAnApplyLeavesWhatAServerLeft(t *testing.T) {
	reader := at(t, "v1.18")
	for i, row := range rowsIn[struct {
		ServerSide               bool
		Export, Manifest, Stored json.RawMessage
	}](t, "applies.jsonl.gz") {
		live, want := only(t, reader, row.Export), only(t, reader, row.Stored)
		applied, err := reader.Apply(live, live, only(t, reader, row.Manifest), api.Writer{Tool: "argocd", ServerSide: row.ServerSide})
		got := applied.Object
		if err != nil {
			// The server refused it too, if the export stayed as it was.
			got = live
		}
		assert.True(t, api.Same(want, got), "row %d: %v\nlive %s\napplied %s\ngot  %s\nwant %s", i, err,
			stored(live), row.Manifest, stored(got), stored(want))
	}
}

func TestAMemberRefusesWhatAServerRefused(t *testing.T) {
	reader := at(t, "v1.18")
	templates := map[string]*api.Template{}
	for ref, o := range objectsIn(t, reader, "kubernetes.yaml") {
		templates[ref.Kind+"/"+ref.Name] = o.(*api.Template)
	}
	refused, caught := 0, 0
	for _, row := range rowsIn[struct {
		Object, Refusal string
		Edit            json.RawMessage
	}](t, "updates.jsonl.gz") {
		old := templates[row.Object]
		updated, err := reader.Override(old, old.Replicas, []*api.Overriders{{JSON: fmt.Appendf(nil, `{"plaintext":[%s]}`, row.Edit)}})
		switch {
		case err != nil:
		case updated.Verdict != nil && updated.Verdict.Refusal != "":
			err = fmt.Errorf("%s", updated.Verdict.Refusal)
		default:
			err = reader.AdmitCopy(old, updated)
			// The model checks the completions of a copy itself, as they are shared out.
			if err == nil && updated.Job.Completions != old.Job.Completions {
				err = reader.Admit(old, updated)
			}
		}
		if row.Refusal == "" {
			assert.NoError(t, err, "%s %s", row.Object, row.Edit)
			continue
		}
		refused++
		if err != nil {
			caught++
		}
	}
	// docs/fidelity.md quotes these.
	assert.Equal(t, [2]int{594, 680}, [2]int{caught, refused})
}
