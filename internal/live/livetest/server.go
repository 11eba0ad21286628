// Package livetest serves the tape of a real Karmada as its API servers did, and holds each request to the ClusterRoles.
package livetest

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"sort"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmasim/karmasim/internal/series"
)

// Event is a line of a tape. Its Server is a member's name, or empty for the control plane.
// Its Type is that of a watch event, DISCOVERY, or DOWN and UP for a member's link.
type Event struct {
	T      float64
	Server string
	Type   string
	Object json.RawMessage
	object unstructured.Unstructured
	kind   string
}

// ReadTape opens one.
func ReadTape(t *testing.T, path string) (tape []Event) {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	require.NoError(t, err)
	for lines := json.NewDecoder(unzipped); lines.More(); {
		var event Event
		require.NoError(t, lines.Decode(&event))
		tape = append(tape, event)
	}
	return tape
}

// Server plays a tape from the time of its making. An event's place on the tape is its resourceVersion.
type Server struct {
	// Refuse may answer a request with an error's status in place of the tape. 0 lets it pass.
	// It is also asked each second of a watch, which any status ends.
	Refuse func(Request) int
	// PageSize, if set, is the most that a page holds.
	PageSize int

	t     *testing.T
	tape  []Event
	start time.Time
	roles Roles
	// discovery has the list of each version's kinds, and under "" that of the groups. kinds is by version and resource.
	discovery map[string]json.RawMessage
	kinds     map[string]string

	mutex    sync.Mutex
	requests []Request
}

// NewServer fails the test at any request that the ClusterRoles do not grant.
func NewServer(t *testing.T, tape []Event, clusterRoles string) *Server {
	tape = slices.Clone(tape)
	slices.SortStableFunc(tape, func(a, b Event) int { return cmp.Compare(a.T, b.T) })
	s := &Server{
		t: t, tape: tape, start: time.Now(), roles: ParseRoles(t, clusterRoles), Refuse: func(Request) int { return 0 },
		discovery: map[string]json.RawMessage{}, kinds: map[string]string{},
	}
	for i := range tape {
		if event := &tape[i]; event.Type == "DISCOVERY" {
			var list metav1.APIResourceList
			require.NoError(t, json.Unmarshal(event.Object, &list))
			s.discovery[list.GroupVersion] = event.Object
			for _, resource := range list.APIResources {
				s.kinds[list.GroupVersion+"/"+resource.Name] = resource.Kind
			}
		} else if event.Object != nil {
			require.NoError(t, event.object.UnmarshalJSON(event.Object))
			event.kind = event.object.GetKind()
			event.object.SetResourceVersion(strconv.Itoa(i + 1))
		}
	}
	return s
}

// Requests lists those made so far.
func (s *Server) Requests() []Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

// played counts the events that have happened.
func (s *Server) played() int {
	now := time.Since(s.start).Seconds()
	return sort.Search(len(s.tape), func(i int) bool { return s.tape[i].T > now })
}

func (s *Server) refusal(r Request) int {
	r.At = time.Since(s.start)
	for _, event := range slices.Backward(s.tape[:s.played()]) {
		if event.Server == r.Cluster && event.Type == "DOWN" {
			return http.StatusInternalServerError
		} else if event.Server == r.Cluster && event.Type == "UP" {
			break
		}
	}
	return s.Refuse(r)
}

// RoundTrip needs no socket, so that it can run on a test's virtual clock.
func (s *Server) RoundTrip(request *http.Request) (*http.Response, error) {
	r := ParseRequest(request)
	r.At = time.Since(s.start)
	assert.NoError(s.t, s.roles.Check(r))
	s.mutex.Lock()
	s.requests = append(s.requests, r)
	s.mutex.Unlock()
	status, body := s.refusal(r), []byte("{}")
	switch {
	case status == http.StatusRequestTimeout:
		<-request.Context().Done()
		return nil, request.Context().Err()
	case status == http.StatusGone && r.Verb == "watch":
		status, body = http.StatusOK, encode(watchEvent{"ERROR", failure(status)})
	case status != 0:
		body = failure(status)
	case r.Verb == "watch":
		reader, writer := io.Pipe()
		go func() { _ = writer.CloseWithError(s.watch(request.Context(), r, writer)) }()
		return respond(http.StatusOK, reader), nil
	case r.Path == "/version":
		status = http.StatusOK
	default:
		status, body = s.read(r)
	}
	return respond(status, io.NopCloser(bytes.NewReader(body))), nil
}

// ServeHTTP is for another process.
func (s *Server) ServeHTTP(out http.ResponseWriter, request *http.Request) {
	response, err := s.RoundTrip(request)
	if err != nil {
		return
	}
	defer func() { _ = response.Body.Close() }()
	maps.Copy(out.Header(), response.Header)
	out.WriteHeader(response.StatusCode)
	_, _ = io.Copy(flushing{out}, response.Body)
}

// flushing sends each event of a watch when it happens.
type flushing struct{ out http.ResponseWriter }

func (f flushing) Write(data []byte) (int, error) {
	n, err := f.out.Write(data)
	return n, cmp.Or(err, http.NewResponseController(f.out).Flush())
}

func respond(status int, body io.ReadCloser) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}
}

func encode[T any](value T) []byte {
	text, _ := json.Marshal(value) // all that is encoded came from JSON
	return text
}

func failure(status int) []byte {
	reasons := map[int]metav1.StatusReason{http.StatusForbidden: "Forbidden", http.StatusGone: "Expired", http.StatusNotFound: "NotFound"}
	return encode(metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   "Failure", Code: int32(status), Reason: reasons[status], Message: http.StatusText(status),
	})
}

func (s *Server) kindOf(r Request) string { return s.kinds[r.GroupVersion+"/"+r.Resource] }

func (e *Event) concerns(r Request, kind string) bool {
	return e.Server == r.Cluster && e.kind == kind && (r.Namespace == "" || e.object.GetNamespace() == r.Namespace)
}

func (e *Event) answer(r Request) json.RawMessage {
	if !r.MetadataOnly {
		return encode(&e.object)
	}
	return fmt.Appendf(nil, `{"apiVersion":"meta.k8s.io/v1","kind":"PartialObjectMetadata","metadata":%s}`, encode(e.object.Object["metadata"]))
}

func (s *Server) read(r Request) (status int, body []byte) {
	kind := s.kindOf(r)
	if text := s.discovery[r.GroupVersion]; r.Resource == "" && text != nil {
		return http.StatusOK, text
	} else if kind == "" {
		return http.StatusNotFound, failure(http.StatusNotFound)
	}
	version, first := s.played(), 0
	_, _ = fmt.Sscanf(r.Query.Get("continue"), "%d/%d", &version, &first) // the first page has no token
	present := map[string]*Event{}
	for i := range s.tape[:version] {
		if event := &s.tape[i]; event.concerns(r, kind) {
			key := event.object.GetNamespace() + "/" + event.object.GetName()
			if present[key] = event; event.Type == "DELETED" {
				delete(present, key)
			}
		}
	}
	keys := slices.Sorted(maps.Keys(present))[first:]
	meta := metav1.ListMeta{ResourceVersion: strconv.Itoa(version)}
	if s.PageSize > 0 && len(keys) > s.PageSize {
		keys, meta.Continue = keys[:s.PageSize], fmt.Sprintf("%d/%d", version, first+s.PageSize)
	}
	items := []json.RawMessage{}
	for _, key := range keys {
		items = append(items, present[key].answer(r))
	}
	apiVersion := r.GroupVersion
	if r.MetadataOnly {
		apiVersion, kind = "meta.k8s.io/v1", "PartialObjectMetadata"
	}
	return http.StatusOK, fmt.Appendf(nil, `{"apiVersion":%q,"kind":"%sList","metadata":%s,"items":%s}`, apiVersion, kind, encode(meta), encode(items))
}

type watchEvent struct {
	Type   string          `json:"type"`
	Object json.RawMessage `json:"object"`
}

func (s *Server) watch(ctx context.Context, r Request, out io.Writer) error {
	next, err := strconv.Atoi(r.Query.Get("resourceVersion"))
	for kind := s.kindOf(r); err == nil; {
		if s.refusal(r) != 0 {
			return io.ErrUnexpectedEOF
		}
		for played := s.played(); next < played && err == nil; next++ {
			if event := &s.tape[next]; event.concerns(r, kind) {
				_, err = out.Write(encode(watchEvent{event.Type, event.answer(r)}))
			}
		}
		wait := time.Second
		if coming := slices.IndexFunc(s.tape[next:], func(e Event) bool { return e.concerns(r, kind) }); coming >= 0 {
			wait = min(wait, series.Duration(s.tape[next+coming].T)-time.Since(s.start)+time.Microsecond)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
	return err
}
