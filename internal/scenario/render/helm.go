package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// release is one call of `helm template`.
type release struct {
	chart           *chart
	name, namespace string
	// values are in rising order of precedence. Those that no file holds have no name.
	values []source.File
	// sets are flags of the family --set, each followed by its argument.
	sets        []string
	setFiles    map[string]source.File
	kubeVersion string
	apiVersions []string

	skipCRDs, skipHooks, skipSchema bool
}

// helmSource renders {helm: ...}.
func (j *job) helmSource(paths []string) (objects []Object, err error) {
	spec := &j.spec
	r := release{namespace: cmp.Or(spec.Namespace, "default"), kubeVersion: spec.KubeVersion, apiVersions: spec.APIVersions}
	switch repository, name := path.Split(spec.Helm); {
	case spec.Repo != "":
		r.chart, err = j.chartFrom(spec.Repo, spec.Helm, spec.Version)
	case spec.remoteChart():
		r.chart, err = j.chartFrom(strings.TrimSuffix(repository, "/"), name, spec.Version)
	default:
		r.chart, err = j.chartAt(paths[0])
	}
	if err != nil {
		return nil, err
	}
	r.name = cmp.Or(spec.Release, source.Text(r.chart.document(chartFile), "name"))
	for _, written := range spec.Values {
		place, err := j.admit(written)
		if err != nil {
			return nil, err
		}
		if err := j.addValues(&r, place); err != nil {
			return nil, err
		}
	}
	for key, value := range source.Entries(source.FromJSON(spec.Set)) {
		r.set(key.Value, value)
	}
	j.identify("helm", r.namespace, r.name)
	objects, err = j.template(&r)
	return inNamespace(objects, r.namespace), err
}

func (j *job) addValues(r *release, path string) error {
	file, err := j.text(path)
	r.values = append(r.values, file)
	return err
}

var (
	valueEscaper = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `{`, `\{`)
	keyEscaper   = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `.`, `\.`, `=`, `\=`, `[`, `\[`)
)

// set passes a value with the type that it has in YAML.
func (r *release) set(key string, value *yaml.Node) {
	_, isInteger := source.Int(value)
	switch text := string(source.JSON(value)); {
	case value.Kind == yaml.MappingNode && len(value.Content) > 0:
		for inner, innerValue := range source.Entries(value) {
			r.set(key+"."+keyEscaper.Replace(inner.Value), innerValue)
		}
	case strings.HasPrefix(text, `"`):
		r.sets = append(r.sets, "--set-string", key+"="+valueEscaper.Replace(value.Value))
	case isInteger || value.Kind == yaml.ScalarNode && !source.IsNumber(value):
		r.sets = append(r.sets, "--set", key+"="+text)
	default:
		r.sets = append(r.sets, "--set-json", key+"="+text)
	}
}

// command gives the arguments, which are Argo CD's (util/helm/cmd.go), and the files that they name.
func (r *release) command() (arguments []string, files map[string]source.File) {
	files = map[string]source.File{}
	for name, file := range r.chart.files {
		files["chart/"+name] = file
	}
	arguments = []string{"template", "./chart", "--name-template", r.name}
	option := func(wanted bool, words ...string) {
		if wanted {
			arguments = append(arguments, words...)
		}
	}
	option(r.namespace != "", "--namespace", r.namespace)
	option(r.kubeVersion != "", "--kube-version", r.kubeVersion)
	option(true, r.sets...)
	for i, key := range slices.Sorted(maps.Keys(r.setFiles)) {
		name := "file-" + strconv.Itoa(i+1)
		files[name] = r.setFiles[key]
		option(true, "--set-file", key+"="+name)
	}
	for i, values := range r.values {
		name := "values-" + strconv.Itoa(i+1) + ".yaml"
		files[name] = values
		option(true, "--values", name)
	}
	// A chart may leave its policies out unless the cluster serves them.
	for _, version := range slices.Concat(manifest.KarmadaAPIs(), r.apiVersions) {
		option(true, "--api-versions", version)
	}
	room := maxChartBytes
	option(!r.skipCRDs, "--include-crds")
	option(r.skipHooks, "--no-hooks")
	option(r.skipSchema || r.chart.schemaReachesOut(&room), "--skip-schema-validation")
	return arguments, files
}

func (j *job) template(r *release) ([]Object, error) {
	// Helm runs the name as a template that may read the environment, and takes more files from a key with these signs.
	if strings.Contains(r.name, "{{") {
		return nil, source.Problem{Cause: "the release name " + source.Quote(r.name) + " is a template", Cure: "write the name itself"}
	}
	for key := range r.setFiles {
		if strings.ContainsAny(key, "=,") {
			return nil, source.Problem{Cause: source.Quote(key) + " is no name for a value", Cure: "leave out = and commas"}
		}
	}
	arguments, files := r.command()
	var output []byte
	err := inScratchFolder(func(folder string) (err error) {
		for name, file := range files {
			place := filepath.Join(folder, name)
			if !strings.HasSuffix(name, "/") {
				err = cmp.Or(err, os.MkdirAll(filepath.Dir(place), 0o700), os.WriteFile(place, file.Text(), 0o600))
			}
		}
		if err == nil {
			output, err = runHelm(j.ctx, folder, false, arguments)
		}
		return err
	})
	if failure, failed := errors.AsType[helmFailure](err); failed {
		for name, file := range files {
			if strings.HasPrefix(name, "values-") {
				failure = helmFailure(strings.ReplaceAll(string(failure), name, cmp.Or(file.Name, "the inline values")))
			}
		}
		return nil, r.chart.explain(failure, "mend the chart or its values")
	} else if err != nil {
		return nil, err
	}
	return r.objectsIn(output)
}

var (
	documentMark  = regexp.MustCompile(`(?m)^---\s*$`)
	sourceComment = regexp.MustCompile(`(?m)^# Source: (?:[^/\n]*/)?((?:charts|templates|crds)/.*)$`)
	failedAt      = regexp.MustCompile(`[\w.-]+/((?:charts/[^/\s]+/)*templates/[^\s:)"]+)(?::(\d+))?`)
	helmsAdvice   = regexp.MustCompile(`(?s)^.*?Error: |Use --debug flag.*`)
)

func (r *release) objectsIn(output []byte) (objects []Object, err error) {
	layers := slices.DeleteFunc(append([]source.File{r.chart.files[valuesFile]}, r.values...), func(file source.File) bool { return file.Name == "" })
	template, outline := source.Raw(r.chart.name, nil), []Object(nil)
	for _, document := range documentMark.Split(string(output), -1) {
		if match := sourceComment.FindStringSubmatch(document); match != nil && r.chart.file(match[1]).Name != template.Name {
			template = r.chart.file(match[1])
			outline = outlineOf(template)
		}
		nodes, err := parseRendered([]byte(document))
		if err != nil {
			return nil, problemIn(template.Name, 0, "what this renders is not valid YAML: "+oneLine(err.Error()), "look at the output of `helm template`")
		}
		for _, node := range nodes {
			objects = append(objects, Object{File: template.Name, Node: graft(node, originalOf(node, outline).Node, 0), layers: layers})
		}
	}
	return withoutIdleHooks(objects), nil
}

// file makes up a name for what lies in a packed or renamed dependency.
func (c *chart) file(path string) source.File {
	if file, known := c.files[path]; known {
		return file
	}
	return source.Raw(filepath.Join(c.name, path), nil)
}

var (
	templateAction = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	onlyActions    = regexp.MustCompile(`(?m)^[ \t]*(\x00[ \t]*)+$`)
)

// outlineOf parses a template with its actions blanked out, for the lines of its keys. It gives what it can.
func outlineOf(template source.File) (outline []Object) {
	text := templateAction.ReplaceAllFunc(input.Text(template.Text()), func(action []byte) []byte {
		return append([]byte{0}, bytes.Repeat([]byte("\n"), bytes.Count(action, []byte("\n")))...)
	})
	text = bytes.ReplaceAll(onlyActions.ReplaceAll(text, nil), []byte{0}, []byte("_"))
	defer func() { _ = recover() }() // the library panics on a few malformed inputs
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return outline
		}
		outline = append(outline, Object{Node: document.Content[0]})
	}
}

// explain puts a failure of Helm's at the last template that it names.
func (c *chart) explain(err error, cure string) error {
	failure, failed := errors.AsType[helmFailure](err)
	if !failed {
		return err
	}
	at := api.Position{File: c.name}
	for _, match := range failedAt.FindAllStringSubmatch(string(failure), -1) {
		at.File = c.file(match[1]).Name
		at.Line, _ = strconv.Atoi(match[2]) // without one, the file alone is named
	}
	if strings.Contains(string(failure), "unknown flag") {
		cure = "install Helm 3.16 or later"
	}
	return source.Problem{Position: at, Cause: fmt.Sprintf("Helm fails: %s", oneLine(helmsAdvice.ReplaceAllString(string(failure), ""))), Cure: cure}
}
