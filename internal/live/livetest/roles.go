package livetest

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// Request is one as RBAC sees it. One with no Resource asks for discovery or the version, as any user may.
type Request struct {
	At time.Duration
	// Cluster is the member that it is for, through the cluster proxy. Path is the one in that member.
	Cluster, Path                           string
	Verb, GroupVersion, Namespace, Resource string
	Query                                   url.Values
	// MetadataOnly is set if the client accepts nothing else.
	MetadataOnly bool
}

var (
	proxyPath    = regexp.MustCompile(`^/apis/cluster.karmada.io/v1alpha1/clusters/([^/]+)/proxy(/.*)$`)
	resourcePath = regexp.MustCompile(`^/(?:api/(v1)|apis/([^/]+/[^/]+))(?:/namespaces/([^/]+))?(?:/(.+))?$`)
)

// ParseRequest gives any method but GET as its verb.
func ParseRequest(request *http.Request) Request {
	r := Request{Path: request.URL.Path, Query: request.URL.Query(), Verb: "list"}
	if found := proxyPath.FindStringSubmatch(r.Path); found != nil {
		r.Cluster, r.Path = found[1], found[2]
	}
	if found := resourcePath.FindStringSubmatch(r.Path); found != nil {
		r.GroupVersion, r.Namespace, r.Resource = found[1]+found[2], found[3], found[4]
	}
	switch {
	case request.Method != http.MethodGet:
		r.Verb = request.Method
	case r.Query.Has("watch"):
		r.Verb = "watch"
	case r.Resource == "":
		r.Verb = "get"
	}
	r.MetadataOnly = !slices.ContainsFunc(strings.Split(request.Header.Get("Accept"), ","), func(accepted string) bool {
		return !strings.Contains(accepted, "as=PartialObjectMetadata")
	})
	return r
}

type rule struct{ APIGroups, Resources, Verbs []string }

// Roles are the rules for the control plane, and those for a member.
type Roles struct{ control, member []rule }

// ParseRoles takes the two ClusterRoles, in that order.
func ParseRoles(t *testing.T, text string) Roles {
	var rules [][]rule
	for document := range strings.SplitSeq(text, "\n---\n") {
		var role struct{ Rules []rule }
		require.NoError(t, yaml.Unmarshal([]byte(document), &role))
		for _, one := range role.Rules {
			require.Subset(t, []string{"get", "list", "watch"}, one.Verbs)
		}
		rules = append(rules, role.Rules)
	}
	require.Len(t, rules, 2)
	return Roles{rules[0], rules[1]}
}

func grants(rules []rule, verb, group, resource string) bool {
	return slices.ContainsFunc(rules, func(r rule) bool {
		return slices.Contains(r.Verbs, verb) && slices.Contains(r.APIGroups, group) &&
			(slices.Contains(r.Resources, resource) || slices.Contains(r.Resources, "*"))
	})
}

// Check refuses what the roles do not grant, a list that is not paged, and a request that could bring a Secret's data.
func (roles Roles) Check(r Request) error {
	rules, group := roles.control, ""
	if r.Cluster != "" {
		rules = roles.member
	}
	if before, _, found := strings.Cut(r.GroupVersion, "/"); found {
		group = before
	}
	switch {
	case r.Cluster != "" && !grants(roles.control, "get", "cluster.karmada.io", "clusters/proxy"),
		r.Verb != "get" && !grants(rules, r.Verb, group, r.Resource):
		return fmt.Errorf("the roles do not grant %+v", r)
	case r.Resource == "works", r.Resource == "secrets" && !r.MetadataOnly:
		return fmt.Errorf("%+v could bring the data of a Secret", r)
	case r.Verb == "list" && !r.Query.Has("limit"):
		return fmt.Errorf("%+v is not paged", r)
	}
	return nil
}
