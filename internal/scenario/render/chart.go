package render

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

const (
	valuesFile = "values.yaml"
	subcharts  = "charts/"
)

// chart is a chart in memory, so that Helm sees nothing but what was read inside the fence.
type chart struct {
	// name is its folder or archive, for messages.
	name string
	// files are by their path in the chart.
	files map[string]source.File
	bytes int
}

func (c *chart) add(path string, file source.File) error {
	c.files[path] = file
	c.bytes += len(file.Text())
	if len(c.files) > maxChartFiles || c.bytes > maxChartBytes || strings.Count(path, "/") > 3*maxNesting {
		cause := fmt.Sprintf("the chart is past the limit of %d files or %d MiB, or its links lead in a circle", maxChartFiles, maxChartBytes>>20)
		return problemIn(c.name, 0, cause, "move out what is not part of it")
	}
	return nil
}

// document is empty if the file is missing or broken, which Helm will then say.
func (c *chart) document(path string) *yaml.Node {
	root, _ := source.Parse(path, c.files[path].Text())
	return root
}

// chartAt reads a chart's folder or archive, and adds the dependencies that it lacks.
func (j *job) chartAt(place string) (*chart, error) { return j.chartWithin(place, nil) }

func (j *job) chartWithin(place string, dependents []string) (*chart, error) {
	place, err := j.resolve(place)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(dependents, place) || len(dependents) > maxNesting:
		return nil, source.Problem{Cause: "the chart " + j.name(place) + " depends on itself, or lies too deep", Cure: "break the cycle"}
	case !j.isFolder(place):
		archive, err := j.read(place)
		if err != nil {
			return nil, err
		}
		return unpack(archive, maxChartBytes)
	case !j.hasChart(place):
		return nil, source.Problem{Cause: j.name(place) + " has no Chart.yaml", Cure: "name the chart's own folder"}
	}
	c := &chart{name: j.name(place), files: map[string]source.File{}}
	if err := j.collect(c, place, "", isChartsOwn); err != nil {
		return nil, err
	}
	if err := j.addDependencies(c, place, append(slices.Clip(dependents), place)); err != nil {
		return nil, err
	}
	// A chart may be a whole repository. Its other files matter only to a template that can ask for them.
	for _, file := range c.files {
		if isArchive(file.Name) || bytes.Contains(file.Text(), []byte(".Files")) {
			return c, j.collect(c, place, "", func(name string) bool { return !isChartsOwn(name) })
		}
	}
	return c, nil
}

func isChartsOwn(name string) bool {
	return slices.Contains(strings.Fields(`Chart.yaml Chart.lock requirements.yaml requirements.lock
		values.yaml values.schema.json .helmignore templates charts crds`), name)
}

func isArchive(name string) bool { return strings.HasSuffix(name, ".tgz") }

// collect follows links to folders, as Helm does.
func (j *job) collect(c *chart, folder, prefix string, wanted func(name string) bool) error {
	entries, err := j.entries(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		inner := filepath.Join(folder, entry.Name())
		switch {
		case prefix == "" && !wanted(entry.Name()):
		case j.isFolder(inner):
			// The folder counts as a file, so that links to empty folders meet the limits too.
			if err = c.add(prefix+entry.Name()+"/", source.File{}); err == nil {
				err = j.collect(c, inner, prefix+entry.Name()+"/", wanted)
			}
		default:
			var file source.File
			if file, err = j.read(inner); err == nil {
				err = c.add(prefix+entry.Name(), file)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addDependencies does what `helm dependency build` would, without writing to the user's folder.
func (j *job) addDependencies(c *chart, folder string, dependents []string) error {
	present := map[string]bool{}
	for name, file := range c.files {
		if isSubchart, _ := path.Match(subcharts+"*/"+chartFile, name); isSubchart {
			present[source.Text(c.document(name), "name")] = true
		} else if path.Dir(name)+"/" == subcharts && isArchive(name) {
			packed, err := unpack(file, maxChartBytes)
			if err != nil {
				return err
			}
			present[source.Text(packed.document(chartFile), "name")] = true
		}
	}
	for _, list := range [][2]string{{chartFile, "Chart.lock"}, {"requirements.yaml", "requirements.lock"}} {
		for _, dependency := range source.Items(c.document(list[0]), "dependencies") {
			name := source.Text(dependency, "name")
			if present[name] || !filepath.IsLocal(name) {
				continue
			}
			present[name] = true
			locked := cmp.Or(counterpartOf(dependency, maxChartFiles, source.Items(c.document(list[1]), "dependencies")), dependency)
			if err := j.addDependency(c, folder, dependents, locked); err != nil {
				return placed(err, Object{File: c.files[list[0]].Name, Node: dependency}.Position())
			}
		}
	}
	return nil
}

func (j *job) addDependency(c *chart, folder string, dependents []string, dependency *yaml.Node) (err error) {
	name, repository := source.Text(dependency, "name"), source.Text(dependency, "repository")
	var subchart *chart
	switch local, isLocal := strings.CutPrefix(repository, "file://"); {
	case isLocal:
		subchart, err = j.chartWithin(j.from(folder, local), dependents)
	case repository == "":
		err = source.Problem{Cause: "the dependency " + source.Quote(name) + " is not under charts/", Cure: "put it there, or give its repository"}
	default:
		subchart, err = j.chartFrom(repository, name, source.Text(dependency, "version"), dependents...)
	}
	if err != nil {
		return err
	}
	for inner, file := range subchart.files {
		if err := c.add(subcharts+name+"/"+inner, file); err != nil {
			return err
		}
	}
	return nil
}

// chartFrom finds a chart of a Helm or OCI repository in a mapped folder, or else pulls it if that is allowed.
func (j *job) chartFrom(repository, name, version string, dependents ...string) (*chart, error) {
	place, found := j.mapped(repository+"/"+name, "")
	if !found {
		return j.pull(repository, name, version)
	}
	wanted, err := semver.NewConstraint(cmp.Or(version, ">=0.0.0-0"))
	suits := func(version string) bool {
		parsed, invalid := semver.NewVersion(version)
		return err == nil && invalid == nil && wanted.Check(parsed)
	}
	c, failure := j.chartWithin(j.chartIn(place, suits), dependents)
	if failure != nil {
		return nil, failure
	}
	if has := source.Text(c.document(chartFile), "version"); version != "" && !suits(has) {
		j.warn(warn.SourceAssumed, fmt.Sprintf("version %s of the chart %s is asked for, but %s has %s, which is used; map a folder that has it", version, name, c.name, has))
	}
	return c, nil
}

// chartIn takes the path that a chart's name has in a mapped folder. That folder may hold the chart's archives or
// its sources, have them under charts/, or be the chart itself.
func (j *job) chartIn(place string, suits func(version string) bool) string {
	folder, name := filepath.Split(place)
	entries, _ := j.entries(filepath.Clean(folder)) // the chart itself may be all that is mapped
	var newest *semver.Version
	for _, entry := range entries {
		version, named := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".tgz"), name+"-")
		if named && isArchive(entry.Name()) && suits(version) && (newest == nil || semver.MustParse(version).GreaterThan(newest)) {
			newest = semver.MustParse(version)
		}
	}
	if newest != nil {
		return filepath.Join(folder, name+"-"+newest.Original()+".tgz")
	}
	for _, candidate := range []string{place, filepath.Join(folder, subcharts, name), filepath.Clean(folder)} {
		if j.hasChart(candidate) {
			return candidate
		}
	}
	return place
}

func unpack(archive source.File, limit int) (*chart, error) {
	c := &chart{name: archive.Name, files: map[string]source.File{}}
	broken := func(err error) (*chart, error) {
		cause := fmt.Sprintf("this is not a chart's archive of at most %d MiB: %v", maxChartBytes>>20, err)
		return nil, problemIn(archive.Name, 0, cause, "name a chart's folder, or what `helm package` wrote")
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive.Text()))
	if err != nil {
		return broken(err)
	}
	entries := tar.NewReader(io.LimitReader(unzipped, int64(limit)))
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return c, nil
		} else if err != nil {
			return broken(err)
		}
		if header.FileInfo().IsDir() || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		_, name, _ := strings.Cut(strings.ReplaceAll(header.Name, `\`, "/"), "/")
		if !filepath.IsLocal(name) {
			return broken(errors.New(source.Quote(header.Name) + " lies outside it"))
		}
		data, err := io.ReadAll(io.LimitReader(entries, int64(limit)))
		if err != nil {
			return broken(err)
		}
		if err := c.add(path.Clean(name), source.Raw(archive.Name+"/"+name, data)); err != nil {
			return nil, err
		}
	}
}

// schemaReachesOut reports whether a schema in the chart names another, which Helm would read from any file or URL.
// The room that is left to unpack archives in shrinks as it goes.
func (c *chart) schemaReachesOut(room *int) bool {
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		text := c.files[name].Text()
		if isArchive(name) {
			inner, err := unpack(c.files[name], *room)
			if err != nil {
				return true
			}
			*room -= inner.bytes + 1<<10
			if *room < 0 || inner.schemaReachesOut(room) {
				return true
			}
		} else if path.Base(name) == "values.schema.json" && len(text) > 0 && (!json.Valid(text) || namesSchema(source.FromJSON(bytes.ReplaceAll(text, []byte("\r"), nil)))) {
			return true
		}
	}
	return false
}

// builtinSchema matches the drafts that Helm has built in.
var builtinSchema = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[467]/|draft/20(19-09|20-12)/)?schema#?$`)

func namesSchema(node *yaml.Node) bool {
	for key, value := range source.Entries(node) {
		refers := slices.Contains([]string{"$ref", "$dynamicRef", "$recursiveRef", "$schema"}, key.Value) && value.Kind == yaml.ScalarNode
		if refers && !strings.HasPrefix(value.Value, "#") && !builtinSchema.MatchString(value.Value) {
			return true
		}
	}
	return node != nil && slices.ContainsFunc(node.Content, namesSchema)
}
