package load

import (
	"gopkg.in/yaml.v3"

	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// entryContent is what an entry of manifests stands for: files of YAML or JSON, what sources render, or an object written in its place.
type entryContent struct {
	files  []source.File
	apps   []*render.App
	inline *yaml.Node
}

// resolve is the one place that knows where manifests come from. Copies, --set, steps and digests all start from its result.
func (r *listReader) resolve(entry g.Value) (content entryContent) {
	switch keyed, isSource := entry.Keyed(); {
	case isSource && keyed.Valid():
		content.apps = r.render(entry, specOf(keyed))
	case isSource:
		r.unread.anything = true
	case entry.IsMapping():
		content.inline = entry.Node()
	case !entry.IsList(): // which the shape refuses
		content = r.contentAt(entry)
	}
	r.list.files = append(r.list.files, content.files...)
	return content
}

// contentAt reads a file, folder or glob. In a folder, kustomizations and charts are rendered.
func (r *listReader) contentAt(entry g.Value) (content entryContent) {
	paths, leftOut, err := r.folder.list(r.ctx, entry.Text())
	r.noteUnreadable(entry, err)
	for _, path := range leftOut {
		r.list.warn(entry.Position(), warn.IgnoredObject, path+" is left out, as is any linked folder or gzipped file in a folder; to have it read, list it by name")
	}
	roots, err := r.folder.roots(r.ctx, entry.Text(), paths)
	r.noteUnreadable(entry, err)
	if roots != nil {
		paths = roots.Plain
		for _, spec := range roots.Sources {
			content.apps = append(content.apps, r.render(entry, spec)...)
		}
	}
	for _, path := range paths {
		file, err := r.folder.read(r.ctx, path)
		r.noteUnreadable(entry, err)
		if err == nil {
			content.files = append(content.files, file)
		}
	}
	return content
}

// documents returns the objects of an entry as nodes, those in Lists included.
func (r *listReader) documents(entry g.Value, content entryContent) (documents []document) {
	add := func(file string, roots ...*yaml.Node) {
		for _, object := range source.Objects(source.List(roots...)) {
			documents = append(documents, document{file: file, node: object, lasting: true})
		}
	}
	if content.inline != nil {
		add(entry.Position().File, content.inline)
	}
	for _, file := range content.files {
		roots, err := r.folder.objects(r.ctx, file, r.isVariant)
		r.noteUnreadable(entry, err)
		add(file.Name, roots...)
	}
	for _, app := range content.apps {
		documents = append(documents, documentsOf(app)...)
	}
	return documents
}

func (r *listReader) noteUnreadable(entry g.Value, err error) {
	r.list.problems.Include(entry.Position(), err)
	r.unread.anything = r.unread.anything || err != nil
}
