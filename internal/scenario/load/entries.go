package load

import (
	"gopkg.in/yaml.v3"

	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// entryContent is what an entry of manifests stands for: files of YAML or JSON, or an object that is written in its place.
type entryContent struct {
	files  []source.File
	inline *yaml.Node
}

// resolve is the one place that knows where manifests come from. Copies, --set, steps and digests all start from its result.
func (r *listReader) resolve(entry g.Value) (content entryContent) {
	switch {
	case entry.IsMapping():
		content.inline = entry.Node()
	case !entry.IsList(): // which the shape refuses
		content.files = r.filesAt(entry)
	}
	r.list.files = append(r.list.files, content.files...)
	return content
}

// filesAt reads a file, folder or glob.
func (r *listReader) filesAt(entry g.Value) (files []source.File) {
	paths, err := r.folder.list(r.ctx, entry.Text())
	r.noteUnreadable(entry, err)
	for _, path := range paths {
		file, err := r.folder.read(r.ctx, path)
		r.noteUnreadable(entry, err)
		if err == nil {
			files = append(files, file)
		}
	}
	return files
}

// documents returns the objects of an entry as nodes, those in Lists included.
func (r *listReader) documents(entry g.Value, content entryContent) (documents []document) {
	add := func(file string, roots ...*yaml.Node) {
		for _, object := range source.Objects(source.List(roots...)) {
			documents = append(documents, document{file, object})
		}
	}
	if content.inline != nil {
		add(entry.Position().File, content.inline)
	}
	for _, file := range content.files {
		roots, err := file.Documents(r.ctx)
		r.noteUnreadable(entry, err)
		add(file.Name, roots...)
	}
	return documents
}

func (r *listReader) noteUnreadable(entry g.Value, err error) {
	r.list.problems.Include(entry.Position(), err)
	r.unread.anything = r.unread.anything || err != nil
}
