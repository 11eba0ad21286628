package source

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"
)

// objects returns each object of the text as JSON, with the line on which it starts.
func objects(text string) (values []string, lines []int, problems Problems) {
	file, err := FromBytes("in.yaml", []byte(text))
	problems.Include(piece{}.position(), err)
	type found struct {
		json string
		line int
	}
	for _, result := range Convert(context.Background(), []File{file}, func(_ string, n *yaml.Node) found { return found{string(JSON(n)), n.Line} }) {
		problems = append(problems, result.Problems...)
		for _, value := range result.Values {
			values, lines = append(values, value.json), append(lines, value.line)
		}
	}
	return values, lines, problems
}

func TestEveryWayOfSavingGivesTheSameObjects(t *testing.T) {
	const clean = "kind: A\nspec:\n  size: 2\n  path: a/é😀\n---\nkind: B\nspec:\n  size: 2\n  on: true\n"
	const a, b = `{"kind":"A","spec":{"path":"a/é😀","size":2}}`, `{"kind":"B","spec":{"on":true,"size":2}}`
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		require.NoError(t, err)
		return text
	}
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, err := writer.Write([]byte(clean))
	require.NoError(t, err)
	require.NoError(t, writer.Close())

	for name, text := range map[string]string{
		"clean":              clean,
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"no final newline":   strings.TrimSpace(clean),
		"BOM":                "\ufeff" + clean,
		"joined with BOMs":   "\ufeff" + strings.Replace(clean, "---", "\ufeff---", 1),
		"UTF-16LE":           utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":           utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 without BOM": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"gzip":               zipped.String(),
		"empty documents":    "%YAML 1.2\n---\n# nothing\n---\nnull\n--- # a\n" + clean + "...\n---\n\n",
		"beside the marker":  "--- " + a + "\n--- " + b,
		"List":               "kind: List\nitems:\n- " + a + "\n- {kind: List, items: [" + b + "]}\n- {kind: List, items: null}\n",
		"typed List":         "{kind: AList, items: [{spec: {size: 2, path: a/é😀}}, " + b + "]}",
		"JSON with escapes":  "{\n\t\"kind\": \"List\",\n\t\"items\": [" + strings.Replace(a, "/é😀", `\/\u00e9\ud83d\ude00`, 1) + ",\n\t" + b + "]\n}",
		"JSON in a row":      a + "\n" + b,
		"JSON array":         "[" + a + "," + b + "]",
		"other spellings":    "{kind: 'A', spec: {size: 0x2, path: \"a/é😀\"}}\n---\n{kind: B, spec: {size: 2.0, on: yes}}",
		"anchors and merges": "x: [&s {size: 2}, &o {size: 9, on: true}]\nkind: List\nitems:\n- {kind: A, spec: {<<: *s, path: a/é😀}}\n- {kind: B, spec: {<<: [*s, *o]}}",
		"own keys win":       "{<<: {kind: X}, kind: A, spec: {size: 2, <<: {size: 3, path: a/é😀}}}\n---\n" + b,
	} {
		t.Run(name, func(t *testing.T) {
			values, _, problems := objects(text)
			require.NoError(t, problems.Err())
			assert.Equal(t, []string{a, b}, values)
		})
	}
}

func TestFaultsHaveALineAndACure(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, c := range map[string]struct{ text, want string }{
		"tab":               {"a: 1\n---\nb:\n\tc: 1\n", "in.yaml:4: not valid YAML or JSON: found character that cannot start any token; indent with spaces"},
		"repeated key":      {"kind: A\nx: 1\nkind: B\n", `in.yaml:3: the key "kind" is already given on line 1; if a new object starts here`},
		"Helm value":        {"a: 1\nname: {{ .Values.name }}\n", "in.yaml:2: this is a template that has not been rendered; render it first"},
		"Helm condition":    {"a: 1\n{{- if .Values.b }}\nb: 2\n{{- end }}\n", "in.yaml:2: this is a template"},
		"Jinja":             {"a: 1\n{% for x in y %}\n", "in.yaml:2: this is a template"},
		"braces in text":    {"a: |\n  {{ .x }}\nb: `\n", "in.yaml:3: not valid YAML"},
		"anchor elsewhere":  {"a: &x 1\n---\nb: 1\nc: *x\n", "in.yaml:4: this alias has no anchor"},
		"alias of itself":   {"a: &x\n  b: *x\n", "in.yaml:2: this alias is inside the anchor"},
		"merge of a scalar": {"a: {<<: 1}", "in.yaml:1: << can merge only mappings"},
		"list as key":       {"[a]: 1", "in.yaml:1: a key must be a plain name"},
		"code fence":        {"a: 1\n```\n", "in.yaml:2: this is the fence"},
		"no-break space":    {"a: 1\nb:\u00a0x\nc: 1\n", "in.yaml:2: this line has a no-break space"},
		"Latin-1":           {"a: 1\nb: caf\xe9\n", "in.yaml:2: this is not UTF-8 or UTF-16 text; save the file as UTF-8"},
		"broken gzip":       {"\x1f\x8bxx", "in.yaml: cannot be read"},
		"alias bomb":        {laughs, "aliases expand the document past the limit"},
		"long alias":        {"a: &a " + strings.Repeat("x", 9000) + "\nb: [" + strings.Repeat("*a,", 500) + "]", "aliases expand the document past the limit"},
		"deep YAML":         {"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "nesting is over the limit of 200"},
		"deep JSON":         {strings.Repeat("[", 20000) + strings.Repeat("]", 20000), "nesting is over the limit of 200"},
		"deep by alias":     {"a: &a " + strings.Repeat("[", 150) + strings.Repeat("]", 150) + "\nb: " + strings.Repeat("[", 99) + "*a" + strings.Repeat("]", 99), "nesting is over"},
		"too many values":   {"a: [" + strings.Repeat("1,", MaxValues) + "]", "over the limit of 2000000 keys and values"},
		"too long":          {"a: " + strings.Repeat("x", MaxDocumentBytes), "over the limit of 32 MiB"},
		"too many docs":     {strings.Repeat("---\na\n", MaxDocuments+2), "over the limit of 1000000 documents"},
		"too many items":    {"kind: List\nitems:\n" + strings.Repeat("- a\n", MaxDocuments+2), "over the limit of 1000000 documents"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, problems := objects(c.text)
			require.Len(t, problems, 1)
			assert.Contains(t, problems[0].Error(), c.want)
			assert.NotEmpty(t, problems[0].Cure)
		})
	}
}

func TestAFaultDoesNotHideTheDocumentsAfterIt(t *testing.T) {
	values, lines, problems := objects("a: `\n---\nb: 1\n---\n\nc: 1\nc: 2\n---\nd: 1\n")
	assert.Equal(t, []string{`{"b":1}`, `{"d":1}`}, values)
	assert.Equal(t, []int{3, 9}, lines)
	require.Len(t, problems, 2)
	assert.Equal(t, []int{1, 7}, []int{problems[0].Position.Line, problems[1].Position.Line})
}

func TestALargeListIsCutIntoTheItemsThatParsingItWholeGives(t *testing.T) {
	const count = 1500
	padding := strings.Repeat("x", 200)
	repeat := func(format, separator string) string {
		items := make([]string, count)
		for i := range items {
			items[i] = fmt.Sprintf(format, i, padding)
		}
		return strings.Join(items, separator)
	}
	for name, c := range map[string]struct {
		text  string
		items int
	}{
		"kubectl YAML":  {"apiVersion: v1\nitems:\n" + repeat("- n: %d\n  list:\n  - a\n# note\n  text: |\n    - %s\n", "") + "kind: List\n", count},
		"indented":      {"kind: List\nitems: # all\n\n" + repeat("  -\n    n: %d\n    text: %s\n", ""), count},
		"kubectl JSON":  {"{\"x\": {\"items\": []},\n \"items\": [\n" + repeat(`{"n": %d, "text": "}\"%s"}`, ",\n") + "\n], \"kind\": \"List\"}", count},
		"JSON in a row": {repeat(`{"n": %d, "text": "%s"}`, "\n"), count},
		"shared anchor": {"kind: List\nitems:\n- &a {n: first}\n" + repeat("- {<<: *a, m: %d, text: %s}\n", ""), count + 1},
		"not a List":    {"kind: Basket\nitems:\n" + repeat("- {n: %d, text: %s}\n", ""), 0},
	} {
		t.Run(name, func(t *testing.T) {
			whole := piece{file: "in.yaml", text: []byte(c.text), line: 1}
			require.Greater(t, len(c.text), largePiece)
			assert.Len(t, whole.listItems(), c.items)

			roots, problems := whole.parse()
			require.Empty(t, problems)
			var wantValues []string
			var wantLines []int
			for _, object := range Objects(List(roots...)) {
				wantValues, wantLines = append(wantValues, string(JSON(object))), append(wantLines, object.Line)
			}
			values, lines, problems := objects(c.text)
			require.Empty(t, problems)
			assert.Equal(t, wantValues, values)
			assert.Equal(t, wantLines, lines)
		})
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestAStreamThatNeverEndsIsRefused(t *testing.T) {
	_, err := fromStream("<stdin>", endless{})
	assert.EqualError(t, err, "<stdin>: the file is over the limit of 256 MiB; split it")
}

func TestParseTakesOneValue(t *testing.T) {
	node, err := Parse("--set", nil)
	require.NoError(t, err)
	assert.True(t, IsNull(node))
	_, err = Parse("s.yaml", []byte("a: 1\n---\nb: 2"))
	assert.EqualError(t, err, "s.yaml:3: a second document starts here; keep only one")
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	const text = `{"a":{"b":1,"c":2},"d":[1,2]}`
	original := FromJSON([]byte(text))
	changed := With(With(original, nil, "a", "b"), String("true"), "e", "f")
	changed = With(changed, WithItems(Field(changed, "d"), func(i int, _ *yaml.Node) *yaml.Node { return Number(int64(i)) }), "d")
	assert.JSONEq(t, `{"a":{"c":2},"d":[0,1],"e":{"f":"true"}}`, string(JSON(changed)))
	assert.JSONEq(t, text, string(JSON(original)))
	assert.Same(t, original, With(original, nil, "x", "y"))
}

// FuzzConvert holds the documents that share a parser, and the items that are cut out of a List, to those read one by one.
func FuzzConvert(f *testing.F) {
	for _, seed := range []string{
		"a: 1\n---\n# none\n---\nb: |\n  text\n...\n--- {c: [1, 2]}\n",
		"a: &x 1\n---\nb: *x\n",
		"a: \"\u2028\"\n---\nb: 1\n---\n{\"c\": \"\\/\"}\n",
		"a: [\n---\nb: 1\nb: 2\n---\nc: 1\n",
		"kind: List\nitems:\n- a: 1\n- b: |\n    - text\nmetadata: {}\n",
		`{"kind": "List", "items": [{"a": "]"}, {"b": 1}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := FromBytes("in.yaml", []byte(text))
		if err != nil {
			return
		}
		var want []string
		var wantLines []int
		roots, err := file.Documents(t.Context())
		for _, object := range Objects(List(roots...)) {
			want, wantLines = append(want, string(JSON(object))), append(wantLines, object.Line)
		}
		values, lines, problems := objects(text)
		require.Equal(t, err, problems.Err())
		require.Equal(t, want, values)
		require.Equal(t, wantLines, lines)

		documents, _ := file.whole().split(0)
		if err != nil || len(documents) != 1 || documents[0].listItems() == nil {
			return
		}
		var inItems []string
		for _, item := range documents[0].listItems() {
			roots, problems := item.parse()
			if problems != nil {
				return
			}
			for _, object := range Objects(List(roots...)) {
				inItems = append(inItems, string(JSON(object)))
			}
		}
		require.Equal(t, want, inItems)
	})
}
