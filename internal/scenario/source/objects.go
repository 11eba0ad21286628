package source

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
)

// Objects returns the objects that a node stands for: itself, or the items of a List or a bare list.
func Objects(node *yaml.Node) []*yaml.Node {
	items, kind := Field(node, "items"), Text(node, "kind")
	switch {
	case IsNull(node):
		return nil
	case len(node.Content) == 4 && Field(node, "Pulled") != nil && Field(node, "Digest") != nil:
		return nil // what Helm prints above a chart from a registry
	case node.Kind == yaml.SequenceNode:
		items = node
	case items == nil || !strings.HasSuffix(kind, "List") || items.Kind != yaml.SequenceNode && !IsNull(items):
		return []*yaml.Node{node}
	}
	var objects []*yaml.Node
	for _, item := range Items(items) {
		// An API server leaves the type out of the items of, say, a DeploymentList.
		if itemKind := strings.TrimSuffix(kind, "List"); itemKind != "" && item.Kind == yaml.MappingNode && Field(item, "kind") == nil {
			item = With(With(item, String(itemKind), "kind"), Field(node, "apiVersion"), "apiVersion")
		}
		objects = append(objects, Objects(item)...)
	}
	return objects
}

// Converted is what became of one stretch of a file: its objects, or why it could not be parsed.
type Converted[T any] struct {
	Values   []T
	Problems Problems
}

// Convert parses files on all cores and hands each object to convert, which must be safe for that.
// Results are in the order of the input. Only a few trees are alive at a time. Cancelled, it gives only some.
func Convert[T any](ctx context.Context, files []File, convert func(file string, object *yaml.Node) T) []Converted[T] {
	var pieces []piece
	var unsplit Converted[T]
	for _, file := range files {
		parts, err := file.whole().split(sharedParser)
		pieces = append(pieces, parts...)
		unsplit.Problems.Include(api.Position{File: file.Name}, err)
	}
	results := make([][]Converted[T], len(pieces))
	c := converter[T]{convert: convert}
	InParallel(ctx, len(pieces), func(i int) { results[i] = c.documents(ctx, pieces[i]) })
	return append(slices.Concat(results...), unsplit)
}

type converter[T any] struct {
	convert func(file string, object *yaml.Node) T
	// large admits one large tree at a time, so that the bound on memory does not grow with the cores.
	large sync.Mutex
}

const (
	// sharedParser is about how much text one parser gets, as to make one for each document adds a quarter to its work.
	sharedParser = 16 << 10
	largePiece   = 256 << 10
)

// needsOwnParser is what would carry over to the next document, or be read differently among others:
// an anchor, a directive, JSON, and the line breaks that only the library counts.
var needsOwnParser = []string{"&", "\n%", "\n{", "\n[", "\u0085", "\u2028", "\u2029"}

// documents reads some neighbours together if that changes nothing, and otherwise one by one.
func (c *converter[T]) documents(ctx context.Context, p piece) (all []Converted[T]) {
	has := func(text string) bool { return bytes.Contains(p.text, []byte(text)) }
	if len(p.text) < largePiece && !slices.ContainsFunc(needsOwnParser, has) {
		if roots, problems := p.parse(); problems == nil {
			return []Converted[T]{c.objects(p, roots, nil)}
		}
	}
	documents, _ := p.split(0) // they were counted with the file's
	for _, document := range documents {
		all = append(all, c.document(ctx, document))
	}
	return all
}

func (c *converter[T]) document(ctx context.Context, p piece) Converted[T] {
	if len(p.text) < largePiece {
		return c.whole(p)
	}
	items := p.listItems()
	if len(items) > MaxDocuments {
		return Converted[T]{Problems: Problems{tooManyDocuments(p.position())}}
	}
	parts := make([]Converted[T], len(items))
	InParallel(ctx, len(items), func(i int) { parts[i] = c.whole(items[i]) })
	var all Converted[T]
	for _, part := range parts {
		all.Values = append(all.Values, part.Values...)
		all.Problems = append(all.Problems, part.Problems...)
	}
	// The items may be sound together though not apart, as when they share an anchor.
	if len(items) == 0 || len(all.Problems) > 0 && len(p.text) <= MaxDocumentBytes && mostValues(p.text) <= MaxValues {
		return c.whole(p)
	}
	return all
}

func (c *converter[T]) whole(p piece) Converted[T] {
	if len(p.text) >= largePiece {
		c.large.Lock()
		defer c.large.Unlock()
	}
	roots, problems := p.parse()
	return c.objects(p, roots, problems)
}

func (c *converter[T]) objects(p piece, roots []*yaml.Node, problems Problems) Converted[T] {
	result := Converted[T]{Values: make([]T, 0, len(roots)), Problems: problems}
	for _, root := range roots {
		objects := Objects(root)
		if len(result.Values)+len(objects) > MaxDocuments {
			return Converted[T]{Problems: Problems{tooManyDocuments(p.position())}}
		}
		for _, object := range objects {
			result.Values = append(result.Values, c.convert(p.file, object))
		}
	}
	return result
}

// InParallel calls work once for each index below count, on all cores, or until it is cancelled.
func InParallel(ctx context.Context, count int, work func(index int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= count {
					return
				}
				work(i)
			}
		})
	}
	workers.Wait()
}
