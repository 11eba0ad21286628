package render

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

const chartFile = "Chart.yaml"

// KustomizationIn returns the path of a folder's kustomization, or "".
func KustomizationIn(files source.FS, folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if info, err := files.Stat(filepath.Join(folder, name)); err == nil && !info.IsDir() {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// ChartIn returns the path of a folder's Chart.yaml, or "".
func ChartIn(files source.FS, folder string) string {
	if _, err := files.Stat(filepath.Join(folder, chartFile)); err != nil {
		return ""
	}
	return filepath.Join(folder, chartFile)
}

func (s *session) hasKustomization(folder string) bool {
	return KustomizationIn(s.files, s.native(folder)) != ""
}

func (s *session) hasChart(folder string) bool { return ChartIn(s.files, s.native(folder)) != "" }

func isYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path))
}

func isHidden(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }

// manifestsAt reads the objects of a file that was found in a folder. One that is plainly something else has none.
func (j *job) manifestsAt(path string) ([]Object, error) {
	file, err := j.read(path)
	if err != nil {
		return nil, err
	}
	text, err := source.FromBytes(file.Name, file.Text())
	mentions := func(word string) bool { return bytes.Contains(text.Text(), []byte(word)) }
	if err == nil && (!mentions("apiVersion") || !mentions("kind") || !mentions("metadata") || mentions("+argocd:skip-file-rendering")) {
		delete(j.app.inputs, file.Name)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	objects, err := j.objectsIn(text)
	objects = slices.DeleteFunc(objects, func(o Object) bool { return o.Kind() == "" && o.Group() == "" })
	if err == nil && len(objects) == 0 {
		delete(j.app.inputs, file.Name)
	}
	return objects, err
}
