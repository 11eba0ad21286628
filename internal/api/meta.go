// Package api holds what goes into the model: objects and settings, as plain data.
//
// Values are immutable once loaded, because every run of a scenario shares them.
// Types that mirror a Karmada schema carry its field names as JSON tags.
package api

import (
	"fmt"
	"strings"
	"time"
)

// Position is a place in a user's file.
type Position struct {
	File string
	Line int
}

// String reads file:line, or is the bare file if the line is not known.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Ref names a control-plane object. Namespace is empty for a cluster-scoped one.
type Ref struct {
	Kind, Namespace, Name string
}

// String reads Kind/namespace/name, or Kind/name.
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + "/" + r.Name
	}
	return r.Kind + "/" + r.Namespace + "/" + r.Name
}

// Document is the text that an object was read from. Only an Editor looks inside.
type Document interface {
	JSON() []byte
}

// Meta is what every object has.
type Meta struct {
	Ref
	APIVersion  string
	Labels      map[string]string
	Annotations map[string]string
	// Generated is set if Name only stands in for those that a generateName gives, which no selector can know.
	Generated bool
	// UID and Created are set for exported objects only. Other objects draw a UID from the seed.
	UID     string
	Created time.Time
	// Content is a hash of everything outside metadata and status, a template's replica count excepted.
	Content  uint64
	Position Position
	Document Document
}

// Group is the API group; empty for the core.
func (m *Meta) Group() string { return GroupOf(m.APIVersion) }

// GroupOf is Group for an apiVersion.
func GroupOf(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}

// IsCustom reports whether the kind is none of Kubernetes' own.
func (m *Meta) IsCustom() bool {
	group := m.Group()
	return strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
}

// Metadata makes every type that embeds Meta an Object.
func (m *Meta) Metadata() *Meta { return m }

// API returns the object's kind, with its group and version.
func (m *Meta) API() API { return API{APIVersion: m.APIVersion, Kind: m.Kind} }

// Object is a pointer to one of the types of this package that embed Meta.
type Object interface {
	Metadata() *Meta
}

// Editor changes objects at the level of their documents, which the model cannot read.
// Its results are defaulted and admitted. It is safe for concurrent runs and remembers
// its answers, so equal arguments give the same pointer.
type Editor interface {
	// Merge applies a JSON merge patch. For a Template it honours the Replicas field, and for
	// a Cluster, ResourceBinding or FederatedHPA the Spec field, over what the document says.
	Merge(live Object, patch []byte) (Object, error)
	// Admit gives the webhook's verdict on replacing old by updated.
	Admit(old, updated Object) error
	// Override returns the template as a member gets it: with that many replicas, then the overriders in order.
	Override(template *Template, replicas int32, overriders []*Overriders) (*Template, error)
}

// Differ is an Editor that can also tell two versions of a template apart.
type Differ interface {
	// Differences has an entry for each field: its path, a space, and a verb such as "is set". It gives no values.
	Differences(before, after *Template) []string
}
