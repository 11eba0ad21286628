package live

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/live/livetest"
)

// realServers are an etcd and a kube-apiserver on loopback. The user "reader" has the ClusterRoles and nothing else.
type realServers struct {
	t            *testing.T
	etcd, server string
	client       *http.Client
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, 5*time.Minute, 200*time.Millisecond, what)
}

func startServers(t *testing.T) *realServers {
	if os.Getenv("KARMASIM_REAL_SERVERS") == "" {
		t.Skip("set KARMASIM_REAL_SERVERS=1, with etcd and kube-apiserver on the PATH")
	}
	dir, address := t.TempDir(), freeAddress(t)
	s := &realServers{t: t, etcd: "http://" + freeAddress(t), server: "https://" + address}
	// The server makes its own certificate.
	s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, MaxIdleConnsPerHost: 100}}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	encoded, err := x509.MarshalECPrivateKey(key)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "key"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "tokens"), []byte("admin,admin,1,system:masters\nreader,reader,2\n"), 0o600))
	start := func(line string) {
		words := strings.Fields(line)
		var log bytes.Buffer
		command := exec.CommandContext(t.Context(), words[0], words[1:]...)
		command.Dir, command.Stderr = dir, &log
		require.NoError(t, command.Start())
		t.Cleanup(func() {
			if _ = command.Wait(); t.Failed() {
				t.Logf("%s: ...%s", words[0], log.Bytes()[max(log.Len()-2000, 0):])
			}
		})
	}
	start(fmt.Sprintf("etcd --unsafe-no-fsync --listen-client-urls %[1]s --advertise-client-urls %[1]s --listen-peer-urls http://%s", s.etcd, freeAddress(t)))
	_, port, _ := net.SplitHostPort(address)
	// Without its cache, the server forgets what etcd does.
	start("kube-apiserver --watch-cache=false --etcd-servers " + s.etcd + " --secure-port " + port + ` --cert-dir .
		--bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none --service-cluster-ip-range 10.96.0.0/24
		--authorization-mode RBAC --token-auth-file tokens
		--service-account-issuer test --service-account-key-file key --service-account-signing-key-file key`)
	eventually(t, "the server starts", func() bool { return s.call("GET", "/readyz", "") == nil })
	for i, role := range strings.Split(ClusterRoles, "\n---\n") {
		name := []string{"karmasim-control-plane", "karmasim-member"}[i]
		require.NoError(t, s.call("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", role))
		require.NoError(t, s.call("POST", "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
			"{metadata: {name: "+name+"}, roleRef: {kind: ClusterRole, name: "+name+"}, subjects: [{kind: User, name: reader}]}"))
	}
	return s
}

func (s *realServers) call(method, path, body string) error {
	request, err := http.NewRequest(method, s.server+path, strings.NewReader("# YAML\n"+body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer admin"}, "Content-Type": {"application/yaml"}}
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode >= 300 {
		return fmt.Errorf("%s %s: %s", method, path, answer)
	}
	return nil
}

// define gives the server a kind of Karmada's, with no schema, and one object of it.
func (s *realServers) define(group, kind, plural, object string) {
	require.NoError(s.t, s.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", fmt.Sprintf(`{
		metadata: {name: %[3]s.%[1]s}, spec: {group: %[1]s, scope: Cluster, names: {kind: %[2]s, plural: %[3]s}, versions: [
		{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, group, kind, plural)))
	eventually(s.t, kind+" is served", func() bool {
		return s.call("POST", "/apis/"+group+"/v1alpha1/"+plural, fmt.Sprintf("{apiVersion: %s/v1alpha1, kind: %s, %s}", group, kind, object)) == nil
	})
}

func (s *realServers) deploy(name string) error {
	return s.call("POST", "/apis/apps/v1/namespaces/default/deployments", "{metadata: {name: "+name+`}, spec: {
		selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}}}`)
}

// compact makes etcd forget all but the present.
func (s *realServers) compact() {
	post := func(path, body string) []byte {
		response, err := s.client.Post(s.etcd+"/v3/kv/"+path, "application/json", strings.NewReader(body))
		require.NoError(s.t, err)
		defer func() { _ = response.Body.Close() }()
		answer, err := io.ReadAll(response.Body)
		require.NoError(s.t, err)
		require.Equal(s.t, http.StatusOK, response.StatusCode, "%s", answer)
		return answer
	}
	revision := decode[struct{ Header struct{ Revision string } }](post("range", `{"key":"AA=="}`)).Header.Revision
	post("compaction", `{"revision":`+revision+`,"physical":true}`)
}

func TestAgainstRealServers(t *testing.T) {
	const workloads, writers = 10_000, 8
	s := startServers(t)
	s.define("cluster.karmada.io", "Cluster", "clusters", "metadata: {name: gone}, spec: {syncMode: Push}")
	s.define("policy.karmada.io", "ClusterPropagationPolicy", "clusterpropagationpolicies", `metadata: {name: all}, spec: {
		propagateDeps: true, resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: Endpoints}]}`)
	require.NoError(t, s.call("POST", "/api/v1/namespaces/default/secrets",
		"{metadata: {name: password, annotations: {"+lastApplied+": canary}}, stringData: {key: canary}}"))
	var writing sync.WaitGroup
	for writer := range writers {
		writing.Go(func() {
			for i := writer; i < workloads && assert.NoError(t, s.deploy(fmt.Sprint("web-", i))); {
				i += writers
			}
		})
	}
	writing.Wait()

	// The link sees every request, and can be cut.
	var cut atomic.Bool
	var pages atomic.Int32
	target, err := url.Parse(s.server)
	require.NoError(t, err)
	roles, proxy := livetest.ParseRoles(t, ClusterRoles), httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.FlushInterval, proxy.ErrorLog = s.client.Transport, -1, log.New(io.Discard, "", 0)
	link := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		r := livetest.ParseRequest(request)
		if r.Resource != "endpoints" {
			assert.NoError(t, roles.Check(r))
		}
		if cut.Load() {
			panic(http.ErrAbortHandler)
		}
		if r.Resource == "deployments" && r.Verb == "list" {
			pages.Add(1)
		}
		proxy.ServeHTTP(out, request)
	}))
	defer link.Close()

	var warnings []string
	fleet, err := Snapshot(t.Context(), Options{
		Control: &rest.Config{Host: link.URL, BearerToken: "reader"}, ToRecord: true,
		Progress: func(string) {}, Warn: func(text string) { warnings = append(warnings, text) },
	})
	require.NoError(t, err)
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0], "the kind Endpoints is not read in the control plane, as it is forbidden")
	assert.Contains(t, warnings[1], "the cluster gone is not read")
	assert.EqualValues(t, workloads/pageSize, pages.Load())

	ctx, interrupt := context.WithCancel(t.Context())
	var recording sync.WaitGroup
	recording.Go(func() { fleet.Record(ctx, time.Hour) })
	defer recording.Wait()
	defer interrupt()
	awaitSighting := func(name string, there bool) {
		eventually(t, name+" is seen", func() (seen bool) {
			fleet.locked(func(time.Duration) {
				seen = (fleet.control.intents.at(api.Ref{Kind: "Deployment", Namespace: "default", Name: name}, never) != nil) == there
			})
			return seen
		})
	}
	whileCut := func(do func()) {
		cut.Store(true)
		link.CloseClientConnections()
		do()
		cut.Store(false)
	}
	require.NoError(t, s.deploy("watched"))
	awaitSighting("watched", true)

	whileCut(func() { require.NoError(t, s.deploy("resumed")) })
	awaitSighting("resumed", true)
	assert.EqualValues(t, workloads/pageSize, pages.Load(), "a watch goes on from where it was")

	whileCut(func() {
		require.NoError(t, s.call("DELETE", "/apis/apps/v1/namespaces/default/deployments/web-0", "{}"))
		require.NoError(t, s.deploy("relisted"))
		s.compact()
	})
	awaitSighting("web-0", false)
	assert.Greater(t, int(pages.Load()), 2*workloads/pageSize, "a 410 takes a new list")
	interrupt()
	recording.Wait()

	var got taken
	got.files, got.scenario = filesOf(t, fleet)
	assert.Len(t, got.timeline("apply"), 3)
	assert.Len(t, got.timeline("delete"), 1)
	assert.Len(t, got.recording(t).Workloads, workloads+3)
	assert.Contains(t, string(got.files["manifests/secret.yaml"].Data), "name: password")
	assert.NotContains(t, string(got.files["manifests/secret.yaml"].Data), "canary")
	got.load(t)
}
