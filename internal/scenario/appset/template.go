package appset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"gopkg.in/yaml.v3"
	jsonyaml "sigs.k8s.io/yaml"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// templating puts parameters into text, in either of an ApplicationSet's two styles.
type templating struct {
	budget
	goTemplate bool
	base       *template.Template
	parsed     map[string]*template.Template
	// outer holds a matrix's first parameters until the Git generator that comes second takes them.
	outer parameters
}

func (t *templating) configure(spec *yaml.Node) error {
	t.goTemplate, _ = source.Bool(source.Field(spec, "goTemplate"))
	if !t.goTemplate {
		return nil
	}
	t.base = template.New("").Funcs(t.metered(functions()))
	t.parsed = map[string]*template.Template{}
	for _, option := range source.Items(spec, "goTemplateOptions") {
		if !slices.Contains([]string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}, option.Value) {
			return errors.New("there is no option " + source.Quote(option.Value))
		}
		t.base.Option(option.Value)
	}
	return nil
}

var placeholder = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

func (t *templating) fill(text string, params parameters) (string, error) {
	if err := t.spend(nodeWeight); err != nil || !strings.Contains(text, "{{") {
		return text, err
	}
	if t.goTemplate {
		return t.execute(text, params)
	}
	filled := placeholder.ReplaceAllStringFunc(text, func(tag string) string {
		if value, known := params[strings.TrimSpace(tag[2:len(tag)-2])].(string); known && t.spend(len(value)) == nil {
			return value
		}
		return tag
	})
	return filled, t.spend(len(filled))
}

func (t *templating) execute(text string, params parameters) (string, error) {
	if t.parsed[text] == nil {
		fresh, _ := t.base.Clone() // a text template's never fails
		parsed, err := fresh.Parse(text)
		if err != nil {
			return "", err
		}
		meterLoops(parsed)
		t.parsed[text] = parsed
	}
	out := meteredWriter{budget: &t.budget}
	err := t.parsed[text].Execute(&out, params)
	return out.text.String(), err
}

// functions are Argo CD's, less those that depend on the time, on chance or on the machine, and the costly ones for keys.
func functions() template.FuncMap {
	all := sprig.HermeticTxtFuncMap()
	for name := range all {
		if strings.HasPrefix(name, "gen") || strings.HasPrefix(name, "rand") {
			delete(all, name)
		}
	}
	for _, name := range []string{"ago", "bcrypt", "derivePassword", "encryptAES", "htpasswd", "shuffle"} {
		delete(all, name)
	}
	all["normalize"] = normalize
	all["slugify"] = slugify
	all["toYaml"] = func(value any) (string, error) {
		text, err := jsonyaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	all["fromYaml"] = fromYAML[parameters]
	all["fromYamlArray"] = fromYAML[[]any]
	// The built-in functions that make text are named again, so that they are metered too.
	all["print"] = fmt.Sprint
	all["println"] = fmt.Sprintln
	all["printf"] = printf
	all["html"] = template.HTMLEscaper
	all["js"] = template.JSEscaper
	all["urlquery"] = template.URLQueryEscaper
	return all
}

var wideVerb = regexp.MustCompile(`%[^a-zA-Z%]*(\d{3}|\*)`)

func printf(format string, arguments ...any) (string, error) {
	if wideVerb.MatchString(format) {
		return "", errTooMuch
	}
	return fmt.Sprintf(format, arguments...), nil
}

func fromYAML[T any](text string) (value T, err error) {
	err = jsonyaml.Unmarshal([]byte(text), &value)
	return value, err
}

var (
	notInName = regexp.MustCompile(`[^a-z0-9.-]`)
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
)

func normalize(name string) string {
	const longestName = 253
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), longestName)], "-.")
}

// slugify takes a length, whether to cut between words, and a name. Only the name is needed.
func slugify(arguments ...any) string {
	length, wholeWords := 50, true
	slug := ""
	for _, argument := range arguments {
		switch argument := argument.(type) {
		case int:
			length = argument
		case bool:
			wholeWords = argument
		case string:
			slug = notInSlug.ReplaceAllString(normalize(argument), "-")
		}
	}
	if length <= 0 || len(slug) <= length {
		return slug
	}
	if end := strings.LastIndex(slug[:length+1], "-"); wholeWords && end > 0 {
		length = end
	}
	return strings.Trim(slug[:length], "-")
}
