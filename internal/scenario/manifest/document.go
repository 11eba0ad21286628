package manifest

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// document is an object as it was written, in compact JSON, without its status and what a server or Karmada added to its metadata.
type document struct {
	text []byte
	// exported is also set for what an edit has made of an export.
	exported bool
	// fixed is a hash of the parts that an update may not change; 0 for none.
	fixed uint64
	// lastApplied is kubectl's annotation and owners the managedFields, as JSON. Only an export has them.
	lastApplied, owners []byte
	// newer lists what an export has beyond the schema.
	newer []schema.Fault
	// unpatched is the object as it was before the patches that made this one.
	unpatched api.Object
}

func (d *document) JSON() []byte { return d.text }

var noDocument document

// documentOf is empty for an object that was not read from a manifest.
func documentOf(m *api.Meta) *document {
	if doc, ok := m.Document.(*document); ok {
		return doc
	}
	return &noDocument
}

func (r *objectReader) document() *document {
	metadata := metadataNode(&r.meta)
	// A Job without labels gets its template's, which must not pass for its manifest's.
	if source.Field(r.written, "metadata", "labels") == nil {
		metadata = source.With(metadata, nil, "labels")
	}
	root := source.With(source.With(r.written, metadata, "metadata"), nil, "status")
	if nodes := source.Field(r.root, "status", "nodeSummary"); nodes != nil && r.meta.APIVersion == clusterAPI {
		root = source.With(root, nodes, "status", "nodeSummary")
	}
	doc := &document{text: compact(root), exported: r.exported, unpatched: r.unpatched}
	if r.exported {
		doc.newer, doc.lastApplied = r.newer, r.lastApplied()
		if owners := source.Field(r.written, "metadata", "managedFields"); len(source.Items(owners)) > 0 {
			doc.owners = compact(owners)
		}
	}
	return doc
}

func compact(node *yaml.Node) []byte {
	return slices.Clone(source.AppendJSON(make([]byte, 0, 2048), node))
}

// lastApplied returns nil if the annotation is missing or holds no object.
func (r *objectReader) lastApplied() []byte {
	root := source.FromJSON([]byte(source.Text(r.written, "metadata", "annotations", lastAppliedKey)))
	if root == nil || root.Kind != yaml.MappingNode {
		return nil
	}
	return compact(r.newObjectReader("", root).inPreferredForm(root))
}
