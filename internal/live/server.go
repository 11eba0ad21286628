package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

const (
	clusterAPI      = "/apis/cluster.karmada.io/v1alpha1"
	defaultPatience = time.Minute
	probeInterval   = 2 * time.Second
	probePatience   = 5 * time.Second
)

// server is an API server: the control plane, the host cluster, or a member behind the cluster proxy.
type server struct {
	config   *rest.Config
	http     *http.Client
	raw      *rest.RESTClient
	objects  dynamic.Interface
	metadata metadata.Interface
	// patience bounds each request but a watch.
	patience time.Duration
}

func connect(config *rest.Config) (*server, error) {
	config = rest.CopyConfig(config)
	patience := cmp.Or(config.Timeout, defaultPatience)
	// Each list waits for its last page before it asks for the next, which is limit enough.
	config.Timeout, config.QPS = 0, -1
	config.UserAgent, config.WarningHandler = "karmasim", rest.NoWarnings{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return readOnly{next} })
	address, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	config.Host = strings.TrimSuffix(address.String(), "/")
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	return newServer(config, client, patience)
}

func newServer(config *rest.Config, client *http.Client, patience time.Duration) (*server, error) {
	raw, rawErr := rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(config), client)
	objects, objectsErr := dynamic.NewForConfigAndClient(config, client)
	partial, partialErr := metadata.NewForConfigAndClient(config, client)
	return &server{config, client, raw, objects, partial, patience}, errors.Join(rawErr, objectsErr, partialErr)
}

func (s *server) proxyTo(cluster string) (*server, error) {
	config := rest.CopyConfig(s.config)
	config.Host += clusterAPI + "/clusters/" + cluster + "/proxy"
	return newServer(config, s.http, s.patience)
}

func (s *server) get(ctx context.Context, path string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	result := s.raw.Get().AbsPath(path).Do(ctx)
	body, _ := result.Raw() // Error has the server's own words
	return body, result.Error()
}

// probe asks once, and does not wait long.
func (s *server) probe(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	return s.raw.Get().AbsPath(path).MaxRetries(0).Do(ctx).Error()
}

// readOnly keeps the two promises, whatever a client library would do.
type readOnly struct{ next http.RoundTripper }

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return nil, fmt.Errorf("sim only reads, and does not send %s", request.Method)
	}
	if path.Base(request.URL.Path) == "secrets" {
		// The metadata client would also accept whole objects, from a server that cannot cut them down.
		kind := "PartialObjectMetadataList"
		if request.URL.Query().Has("watch") {
			kind = "PartialObjectMetadata"
		}
		request = request.Clone(request.Context())
		request.Header.Set("Accept", "application/json;as="+kind+";g=meta.k8s.io;v=v1")
	}
	return r.next.RoundTrip(request)
}

// causeOf words a server's refusal, with its cure.
func causeOf(err error) string {
	if apierrors.IsForbidden(err) {
		return "it is forbidden (`sim snapshot --role` prints the ClusterRoles)"
	}
	return err.Error()
}

// pause reports whether the context has outlasted it.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
