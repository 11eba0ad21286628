package appset

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// The generators are tested with the Applications that they deploy, in render/testdata.

func nameFrom(t *testing.T, generator, template string) (string, error) {
	text := fmt.Sprintf("spec: {goTemplate: true, generators: [%s], template: {metadata: {name: %q}}}", generator, template)
	set, err := source.Parse("set.yaml", []byte(text))
	require.NoError(t, err)
	applications, failures := Expand("set.yaml", set, nil)
	if len(failures) > 0 {
		return "", errors.Join(failures...)
	}
	return source.Text(applications[0], "metadata", "name"), nil
}

const one = "{list: {elements: [{name: Feature/Login_Page, sizes: [1, 2]}]}}"

func TestTemplatesHaveArgoCDsFunctions(t *testing.T) {
	for template, want := range map[string]string{
		`{{ .name | normalize }}`:                         "feature-login-page",
		`{{ .name | slugify 15 }}`:                        "feature-login",
		`{{ .name | slugify 15 false }}`:                  "feature-login-p",
		`{{ .missing | default "none" | upper }}`:         "NONE",
		`{{ toYaml .sizes }}`:                             "- 1\n- 2",
		`{{ (fromYaml "a: b").a }}`:                       "b",
		`{{ range until 3 }}{{ printf "%02d" . }}{{end}}`: "000102",
	} {
		name, err := nameFrom(t, one, template)
		require.NoError(t, err, template)
		assert.Equal(t, want, name, template)
	}
}

func TestTemplatesCannotSeeTheMachine(t *testing.T) {
	for _, function := range []string{"env", "expandenv", "getHostByName"} {
		_, err := nameFrom(t, one, "{{ "+function+` "localhost" }}`)
		assert.ErrorContains(t, err, `function "`+function+`" not defined`)
	}
}

func TestEndlessTemplatesAreRefused(t *testing.T) {
	for _, template := range []string{
		`{{ range 1000000000000 }}{{ end }}`,
		`{{ until 2000000000 }}`,
		`{{ repeat 100000 (repeat 100000 "a") }}`,
		`{{ $a := "a" }}{{ range 64 }}{{ $a = print $a $a }}{{ end }}`,
		`{{ $a := list }}{{ range 64 }}{{ $a = list $a $a }}{{ end }}{{ $a }}`,
		`{{ $a := dict }}{{ set $a "self" $a }}`,
		`{{ printf "%999999d" 1 }}`,
	} {
		_, err := nameFrom(t, one, template)
		assert.ErrorContains(t, err, "set.yaml:1: the template does more work than the limit allows", template)
	}
}

func TestAnExplodingMatrixIsRefused(t *testing.T) {
	generator := "{list: {elements: [" + strings.Repeat("{a: b}, ", 99) + "{a: b}]}}"
	for range 3 {
		generator = "{matrix: {generators: [" + generator + ", " + generator + "]}}"
	}
	_, err := nameFrom(t, generator, "a")
	assert.ErrorContains(t, err, "more than the limit of 5000 Applications")
}

func FuzzExpand(f *testing.F) {
	const git = `{git: {repoURL: r, files: [{path: "*.json"}], pathParamPrefix: p, values: {v: "{{ .name }}"}}, selector: {matchLabels: {a: b}}}`
	for _, generator := range []string{
		one, git, `{git: {repoURL: r, directories: [{path: "apps/*"}, {path: apps/b, exclude: true}]}}`, `{list: {elementsYaml: "[{name: a}]"}}`,
		"{matrix: {generators: [" + one + ", " + git + "]}}", "{merge: {mergeKeys: [name], generators: [" + one + ", " + one + "]}}",
	} {
		for _, name := range []string{"{{name}}-{{path[0]}}", "{{ range until 3 }}{{ $.name | slugify 9 | repeat 2 }}{{ end }}", `{{ (fromYaml "a: b").a | printf "%s" }}`} {
			f.Add(fmt.Sprintf("spec: {goTemplate: %t, generators: [%s], template: {metadata: {name: %q}}, templatePatch: 'spec: {project: a}'}", name[2] == ' ', generator, name))
		}
	}
	repository := &Repository{Folders: []string{"apps/a", "apps/b"}, Files: []string{"apps/a/c.json"}, Read: func(path string) (source.File, error) {
		return source.FromBytes(path, []byte(`{"a": "b", "sizes": [1, {"c": null}]}`))
	}}
	f.Fuzz(func(t *testing.T, text string) {
		set, err := source.Parse("set.yaml", []byte(text))
		if err != nil {
			return
		}
		applications, failures := Expand("set.yaml", set, func(_, _, _ string) (*Repository, error) { return repository, nil })
		for _, failure := range failures {
			require.Regexp(t, `^set\.yaml`, failure.Error())
		}
		for _, application := range applications {
			require.Equal(t, "Application", source.Text(application, "kind"))
		}
	})
}
