package manifest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/manifest"
)

const workloadWithPolicy = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[1]d
  namespace: shop
  labels:
    app: app-%[1]d
spec:
  replicas: 200
  selector:
    matchLabels:
      app: app-%[1]d
  template:
    metadata:
      labels:
        app: app-%[1]d
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: app-%[1]d
  namespace: shop
spec:
  resourceSelectors:
    - apiVersion: apps/v1
      kind: Deployment
      name: app-%[1]d
  placement:
    clusterAffinity:
      clusterNames: [member1, member2, member3]
    replicaScheduling:
      replicaSchedulingType: Divided
      weightPreference:
        dynamicWeight: AvailableReplicas
`

func BenchmarkFiles(b *testing.B) {
	for _, size := range []struct{ workloads, files int }{{1_000, 1}, {10_000, 1}, {10_000, 10_000}, {100_000, 1}} {
		b.Run(fmt.Sprintf("workloads=%d/files=%d", size.workloads, size.files), func(b *testing.B) {
			folder, perFile := b.TempDir(), size.workloads/size.files
			paths := make([]string, size.files)
			for i := range paths {
				var text strings.Builder
				for j := range perFile {
					fmt.Fprintf(&text, workloadWithPolicy, i*perFile+j)
				}
				paths[i] = filepath.Join(folder, fmt.Sprint(i, ".yaml"))
				require.NoError(b, os.WriteFile(paths[i], []byte(text.String()), 0o600))
			}
			reader := newReader(b, "v1.18", manifest.Options{})
			b.ReportAllocs()
			for b.Loop() {
				require.Len(b, readFiles(b, reader, paths...).Objects, 2*size.workloads)
			}
		})
	}
}
