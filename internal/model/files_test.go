package model_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"testing/fstest"

	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const scenarioFile = "scenario.yaml"

// commonFiles are the manifests that any test's scenario can name: those of testdata, and a real export under export/.
var commonFiles = sync.OnceValues(func() (fstest.MapFS, error) {
	files := fstest.MapFS{}
	for prefix, folder := range map[string]string{"": "testdata", "export/": "../../testdata/export"} {
		paths, err := filepath.Glob(folder + "/*.yaml")
		for _, path := range paths {
			data, readErr := os.ReadFile(path)
			err = errors.Join(err, readErr)
			files[prefix+filepath.Base(path)] = &fstest.MapFile{Data: data}
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
})

// loadScenario reads a scenario that lies beside the common files and some of its own.
func loadScenario(text []byte, own fstest.MapFS, settings []load.Setting) (*load.Scenario, error) {
	common, err := commonFiles()
	if err != nil {
		return nil, err
	}
	files := maps.Clone(common)
	maps.Copy(files, own)
	files[scenarioFile] = &fstest.MapFile{Data: text}
	return load.File(context.Background(), source.NewFS(files), scenarioFile, settings)
}
