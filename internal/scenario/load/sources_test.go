package load

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASourceIsRenderedOnceAndItsFilesCount(t *testing.T) {
	files := fstest.MapFS{
		"sim/s.yaml":              {Data: []byte("clusters: [{name: a}]\nmanifests: [{kustomize: ../prod}]")},
		"prod/kustomization.yaml": {Data: []byte("resources: [../settings.yaml]\nnamePrefix: prod-")},
		"settings.yaml":           {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}")},
	}
	s, err := fromFS(files, "sim/s.yaml", nil)
	require.NoError(t, err)
	require.Len(t, s.Files(), 2)
	assert.Equal(t, "settings.yaml", s.Files()[1].Name)

	// Another version has the objects read anew, but not rendered anew.
	files["settings.yaml"] = &fstest.MapFile{Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: second}}")}
	varied, err := s.With(t.Context(), Variant{Settings: []Setting{{"karmada.version", "v1.15"}}})
	require.NoError(t, err)
	assert.Equal(t, "prod-first", varied.World.Objects[0].Metadata().Name)

	again, err := fromFS(files, "sim/s.yaml", nil)
	require.NoError(t, err)
	assert.Equal(t, "prod-second", again.World.Objects[0].Metadata().Name)
	assert.NotEqual(t, s.WorldDigest(), again.WorldDigest())
}
