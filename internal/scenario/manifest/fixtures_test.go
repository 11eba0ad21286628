package manifest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func newReader(t testing.TB, version string, options manifest.Options, changes ...func(*api.Karmada)) *manifest.Reader {
	t.Helper()
	karmada, err := release.Resolve(version)
	require.NoError(t, err)
	for _, change := range changes {
		change(&karmada)
	}
	return manifest.NewReader(&karmada, options)
}

func at(t testing.TB, version string, changes ...func(*api.Karmada)) *manifest.Reader {
	t.Helper()
	return newReader(t, version, manifest.Options{}, changes...)
}

func read(t testing.TB, reader *manifest.Reader, text string) manifest.Batch {
	t.Helper()
	file, err := source.FromBytes("in.yaml", []byte(text))
	require.NoError(t, err)
	return reader.Read(context.Background(), file)
}

func one[T any](t testing.TB, reader *manifest.Reader, text string) *T {
	t.Helper()
	batch := read(t, reader, text)
	require.NoError(t, batch.Problems.Err())
	require.Len(t, batch.Objects, 1)
	require.IsType(t, new(T), batch.Objects[0])
	return any(batch.Objects[0]).(*T)
}

// refusal returns the only problem of the text.
func refusal(t testing.TB, reader *manifest.Reader, text string) string {
	t.Helper()
	batch := read(t, reader, text)
	require.Len(t, batch.Problems, 1, "%v", batch.Problems)
	require.Empty(t, batch.Objects)
	require.NotEmpty(t, batch.Problems[0].Cure)
	require.Positive(t, batch.Problems[0].Position.Line)
	return batch.Problems[0].Error()
}

// warning returns the only warning of the text, led by its code.
func warning(t testing.TB, reader *manifest.Reader, text string) string {
	t.Helper()
	batch := read(t, reader, text)
	require.NoError(t, batch.Problems.Err())
	require.Len(t, batch.Warnings, 1)
	return batch.Warnings[0].Code + " " + batch.Warnings[0].Message
}

func object(apiVersion, kind, spec string) string {
	return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: web}, spec: {" + spec + "}}"
}

func policyKind(kind, spec string) string { return object("policy.karmada.io/v1alpha1", kind, spec) }

func policy(spec string) string {
	return policyKind("PropagationPolicy", "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}], "+spec)
}

func deployment(spec string) string { return object("apps/v1", "Deployment", spec) }

const smallPod = "template: {spec: {containers: [{name: app, image: 'shop/app:1', resources: {requests: {cpu: 500m}}}]}}"

func readFiles(t testing.TB, reader *manifest.Reader, paths ...string) manifest.Batch {
	var files []source.File
	for _, path := range paths {
		file, err := source.Host.Read(t.Context(), path)
		require.NoError(t, err)
		files = append(files, file)
	}
	return reader.Read(t.Context(), files...)
}
