package load

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// objectCache holds the objects of each list of manifests, for variants to share.
type objectCache struct {
	reader *manifest.Reader
	// inputs are the parts of the scenario that decide how an object is read. A Setting copies only
	// the nodes on its path, so a part that is the same node is unchanged.
	inputs []*yaml.Node
	// Of the gates and flags, only these do.
	gates   api.Gates
	webhook api.WebhookFlags
	edits   []*objectEdit
	lists   map[listKey]*objectList
	// kinds are those that the reader was made with.
	kinds []manifest.CustomKind
	// unedited maps a document's node to the Batch that the reader made of it, for the variants whose edits pass it by.
	unedited *sync.Map
}

// listKey tells apart the uses of one list that an alias has put in several places.
type listKey struct {
	node   *yaml.Node
	edited bool
}

type objectList struct {
	findings
	objects []api.Object
	files   []source.File
	// apps are the runs of objects that a tool applies as one, by a source's own word.
	apps []listedApp
	// rendered holds those that sources have made.
	rendered map[api.Ref]*render.Object
	// multiClusterServices are not among the objects.
	multiClusterServices []manifest.MultiClusterService
}

func (c *compiler) openCache(earlier *objectCache, edits []*objectEdit) {
	karmada := c.root.Get("karmada")
	c.cache = &objectCache{edits: edits, lists: map[listKey]*objectList{}, inputs: []*yaml.Node{
		karmada.Get("version").Node(), karmada.Get("proposals").Get("relatedApplications").Node(), c.root.Get("kinds").Node(), c.root.Get("workloads").Node(),
	}}
	c.cache.gates, c.cache.webhook = c.world.Karmada.Gates, c.world.Karmada.Webhook
	if earlier != nil && earlier.gates == c.cache.gates && earlier.webhook == c.cache.webhook &&
		slices.Equal(earlier.inputs, c.cache.inputs) {
		c.cache.reader, c.cache.kinds, c.cache.unedited = earlier.reader, earlier.kinds, earlier.unedited
		maps.Copy(c.cache.lists, earlier.lists)
		if !slices.Equal(earlier.edits, edits) {
			maps.DeleteFunc(c.cache.lists, func(key listKey, _ *objectList) bool { return key.edited })
		}
	} else {
		c.cache.unedited = &sync.Map{}
		c.cache.kinds = c.customKinds()
		c.cache.reader = c.newReader(c.cache.kinds)
	}
	c.isVariant = earlier != nil && len(earlier.lists) > 0
	c.world.Editor, c.world.Scripts = c.cache.reader, c.cache.reader
	c.world.APIServer = c.cache.reader
}

func (c *compiler) newReader(kinds []manifest.CustomKind) *manifest.Reader {
	// A reader is shared by variants, so it sees nothing in which they may differ.
	k := &c.world.Karmada
	seen := api.Karmada{
		Version: k.Version, Behaviours: k.Behaviours, FixedIn: k.FixedIn, Gates: k.Gates, Webhook: k.Webhook,
		Proposals: api.Proposals{RelatedApplications: k.Proposals.RelatedApplications},
	}
	return manifest.NewReader(&seen, manifest.Options{Kinds: kinds, Pods: c.podSettings()})
}

// initialObjects fills the world's objects, and returns the Clusters that were among them.
func (c *compiler) initialObjects(edits []*objectEdit) (clusters []*api.Cluster) {
	exported := false
	seen := map[api.Ref]*api.Meta{}
	c.initial = c.listOf(c.root.Get("manifests"), edits)
	for _, object := range c.initial.objects {
		meta := object.Metadata()
		if earlier := seen[meta.Ref]; earlier != nil && (earlier.Position != meta.Position || !sameDocument(earlier, meta)) {
			c.warn(meta.Position, warn.ObjectRepeated, fmt.Sprintf("%s is also at %s, and this one is applied over it; remove one", meta.Ref, earlier.Position))
		}
		seen[meta.Ref] = meta
		if cluster, ok := object.(*api.Cluster); ok {
			clusters = append(clusters, cluster)
			continue
		}
		_, isBinding := object.(*api.ResourceBinding)
		exported = exported || isBinding || meta.UID != ""
		c.world.Objects = append(c.world.Objects, object)
	}
	if exported {
		c.world.Objects = asExported(c.world.Objects)
		c.cache.reader.Learn(c.world.Objects)
	}
	c.world.Objects = customizationsFirst(c.world.Objects)
	return clusters
}

// sameDocument tells one file that is read twice from one that two overlays have made something else of.
func sameDocument(a, b *api.Meta) bool {
	return a.Document == nil || b.Document == nil || bytes.Equal(a.Document.JSON(), b.Document.JSON())
}

func (c *compiler) objectsOf(manifests g.Value) []api.Object {
	return c.listOf(manifests, nil).objects
}

// listOf reads a list of manifests. The result is shared and must not be changed.
func (c *compiler) listOf(manifests g.Value, edits []*objectEdit) *objectList {
	key := listKey{manifests.Node(), len(edits) > 0}
	list := c.cache.lists[key]
	if list == nil {
		r := listReader{compiler: c, list: &objectList{rendered: map[api.Ref]*render.Object{}}, edits: edits, editsOf: indexed(edits), made: map[*objectEdit]bool{}}
		r.read(manifests)
		list = r.list
		c.cache.lists[key] = list
	}
	c.include(list.findings)
	for _, file := range list.files {
		c.files[file.Name] = file
	}
	return list
}

// document is one object, not yet read.
type document struct {
	file string
	node *yaml.Node
	// rendered is set if a source made it.
	rendered *render.Object
	// lasting is set if later variants will meet the very same node.
	lasting bool
}

func (d document) ref() api.Ref {
	ref := api.Ref{Kind: source.Text(d.node, "kind"), Name: source.Text(d.node, "metadata", "name")}
	if !manifest.ClusterScoped(ref.Kind) {
		ref.Namespace = cmp.Or(source.Text(d.node, "metadata", "namespace"), defaultNamespace)
	}
	return ref
}

// listReader reads one list of manifests.
type listReader struct {
	*compiler
	list    *objectList
	edits   []*objectEdit
	editsOf func(api.Ref) []*objectEdit
	made    map[*objectEdit]bool
}

func (r *listReader) read(manifests g.Value) {
	var waiting []document
	flush := func() {
		r.readAll(len(waiting), len(waiting), func(i int) document { return waiting[i] })
		waiting = nil
	}
	for _, entry := range manifests.Items() {
		if isCopies(entry) {
			flush()
			r.readCopies(entry.As(copiesShape))
			continue
		}
		content := r.resolve(entry)
		if content.inline != nil || len(r.edits) > 0 {
			waiting = append(waiting, r.documents(entry, entryContent{files: content.files, inline: content.inline})...)
		} else {
			flush()
			r.readFiles(content.files)
		}
		for _, app := range content.apps {
			flush()
			r.readApp(app)
		}
	}
	flush()
	for _, edit := range r.edits {
		if !r.made[edit] && !r.unread.mayHold(edit.object) {
			names := shortNames(refsOf(r.list.objects))
			r.list.problems.Add(edit.origin, "the manifests have no "+edit.object.text, source.Suggest(edit.object.text, names))
		}
	}
}

func isCopies(entry g.Value) bool {
	return entry.Get("count").Present() || entry.Get("manifests").Present() && !entry.Get("kind").Present()
}

func (r *listReader) add(batch manifest.Batch) (ok bool) {
	r.list.objects = append(r.list.objects, batch.Objects...)
	r.list.multiClusterServices = append(r.list.multiClusterServices, batch.MultiClusterServices...)
	r.list.include(findings{batch.Problems, batch.Warnings})
	return len(batch.Problems) == 0
}

// readFiles lets the reader parse piece by piece, which takes far less memory than the files' trees.
func (r *listReader) readFiles(files []source.File) {
	if !r.add(r.cache.reader.Read(r.ctx, files...)) {
		for _, file := range files {
			r.unread.texts = append(r.unread.texts, file.Text())
		}
	}
}

// readAll edits and reads documents on all cores. Only the first few of them may warn, if the rest are their copies.
func (r *listReader) readAll(count, warning int, documentAt func(int) document) {
	type result struct {
		manifest.Batch
		name     string
		rendered *render.Object
		edits    []*objectEdit
	}
	results := make([]result, count)
	source.InParallel(r.ctx, count, func(i int) {
		d := documentAt(i)
		ref := d.ref()
		edits := r.editsOf(ref)
		results[i] = result{r.readOnce(d, edits), ref.Name, d.rendered, edits}
	})
	for i, read := range results {
		if i >= warning {
			read.Warnings = nil
		}
		if read.rendered != nil && len(read.Objects) > 0 {
			r.list.rendered[read.Objects[0].Metadata().Ref] = read.rendered
		}
		if !r.add(read.Batch) {
			r.unread.texts = append(r.unread.texts, []byte(read.name))
		}
		for _, edit := range read.edits {
			r.made[edit] = true
		}
	}
}

func (r *listReader) readOnce(d document, edits []*objectEdit) manifest.Batch {
	if len(edits) > 0 || !d.lasting || !r.isVariant {
		return r.readEdited(d, edits)
	}
	batch, known := r.cache.unedited.Load(d.node)
	if !known {
		batch, _ = r.cache.unedited.LoadOrStore(d.node, r.readEdited(d, nil))
	}
	return batch.(manifest.Batch)
}

func (r *listReader) readEdited(d document, edits []*objectEdit) manifest.Batch {
	for _, edit := range edits {
		edited, err := g.SetFree(d.node, edit.path, edit.value)
		if err != nil {
			return manifest.Batch{Problems: source.Problems{{Position: edit.origin, Cause: err.Error()}}}
		}
		if problems := r.problemsOfEdit(d, edited); len(problems) > 0 {
			return manifest.Batch{Problems: problems}
		}
		d.node = edited
	}
	batch := r.cache.reader.Node(d.file, d.node)
	if len(batch.Problems) > 0 && d.rendered != nil && d.rendered.Node == d.node {
		batch.Problems = d.rendered.Blame(func(node *yaml.Node) source.Problems { return r.cache.reader.Node(d.file, node).Problems })
	}
	return batch
}

// problemsOfEdit holds an edit of an exported object to the checks that the object itself is spared, so that a misspelt path is an error.
func (r *listReader) problemsOfEdit(d document, edited *yaml.Node) source.Problems {
	asNew := func(node *yaml.Node) *yaml.Node {
		return source.With(source.With(node, nil, "metadata", "uid"), nil, "metadata", "resourceVersion")
	}
	if asNew(d.node) == d.node {
		return nil
	}
	old := mapped(r.cache.reader.Node(d.file, asNew(d.node)).Problems, func(p source.Problem) string { return p.Cause })
	return slices.DeleteFunc(r.cache.reader.Node(d.file, asNew(edited)).Problems, func(p source.Problem) bool { return slices.Contains(old, p.Cause) })
}

// unread stands for the manifests that could not be read.
type unread struct {
	anything bool
	texts    [][]byte
}

func (u *unread) mayHold(p pattern) bool {
	return u.anything || slices.ContainsFunc(u.texts, func(text []byte) bool {
		return isGlob(p.name) || bytes.Contains(text, []byte(p.name))
	})
}
