package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// build is one run of Kustomize, and the file system that it runs on. The library would clone and download whatever a
// kustomization names, and has no switch against that, so it is served only kustomizations that prepare has rewritten.
type build struct {
	// FileSystem is empty. It stands in for the methods that a build does not call.
	filesys.FileSystem
	*job
	// served holds the kustomizations, and the files that exist only here.
	served map[string][]byte
	// sizes counts the objects and bases of each prepared folder.
	sizes map[string]int
	// written is each prepared folder's kustomization as the user has it.
	written map[string]source.File
	// originals are the objects of each resource file.
	originals map[string][]Object
	layers    []source.File
	// configuring is set while the settings of transformers are built, which must not be dropped as local.
	configuring bool
	ownSchema   bool
	// partial is set once a base has been left out.
	partial bool
}

// edit is what Argo CD or Flux changes in a folder's kustomization. With one, the folder may have none.
type edit func(*build, *types.Kustomization) error

func (j *job) kustomize(folder string, change edit) ([]Object, error) {
	b := &build{
		FileSystem: filesys.MakeFsInMemory(), job: j,
		served: map[string][]byte{}, sizes: map[string]int{}, written: map[string]source.File{}, originals: map[string][]Object{},
	}
	if _, err := b.prepare(folder, change); err != nil {
		return nil, err
	}
	objects, err := b.run(folder)
	if err != nil && b.partial {
		return nil, notFollowed("it cannot be built without the bases that are not mapped, so nothing is read", "map them")
	}
	return withoutIdleHooks(objects), err
}

// serve makes a resource file of objects that were rendered, and returns its name in the folder.
func (b *build) serve(folder string, objects []Object) string {
	name := fmt.Sprintf(".rendered-%d.yaml", len(b.served))
	text := []byte{}
	for _, o := range objects {
		text = append(source.AppendJSON(append(text, "---\n"...), o.Node), '\n')
	}
	b.served[filepath.Join(folder, name)] = text
	b.originals[filepath.Join(folder, name)] = objects
	return name
}

func (b *build) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if _, prepared := b.sizes[path]; !prepared {
		return "", "", fs.ErrNotExist
	}
	return filesys.ConfirmedDir(path), "", nil
}

func (b *build) ReadFile(path string) ([]byte, error) {
	if text, served := b.served[path]; served {
		return text, b.ctx.Err()
	}
	if slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) {
		return nil, fs.ErrNotExist
	}
	file, err := b.read(path)
	text := file.Text()
	if isYAML(path) || slices.Contains([]string{".json", ".env"}, filepath.Ext(path)) {
		text = input.Text(text)
	}
	if b.configuring {
		text = bytes.ReplaceAll(text, []byte(konfig.IgnoredByKustomizeAnnotation), []byte("kept"))
	}
	return text, err
}

// kustomizing guards the library's global schema.
var kustomizing sync.Mutex

func (b *build) resources(folder string) (built resmap.ResMap, err error) {
	kustomizing.Lock()
	defer kustomizing.Unlock()
	if b.ownSchema {
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	defer func() {
		// The library panics on some malformed objects.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	// The fence takes the place of the library's rule, as in Flux.
	options.LoadRestrictions = types.LoadRestrictionsNone
	return krusty.MakeKustomizer(options).Run(b, folder)
}

func (b *build) run(folder string) (objects []Object, err error) {
	built, err := b.resources(folder)
	if err != nil {
		return nil, b.explain(folder, err)
	}
	for _, one := range built.Resources() {
		object, err := b.objectOf(folder, one)
		if err != nil {
			return nil, b.explain(folder, err)
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func (b *build) objectOf(folder string, built *resource.Resource) (Object, error) {
	origin, _ := built.GetOrigin() // without one, the kustomization is named
	origin = cmp.Or(origin, &resource.Origin{})
	if err := built.SetOrigin(nil); err != nil {
		return Object{}, err
	}
	text, err := built.MarshalJSON()
	if err != nil {
		return Object{}, err
	}
	node := source.FromJSON(text)
	if original := originalOf(node, b.originals[filepath.Join(folder, origin.Path)]); original.Node != nil {
		return Object{File: original.File, Node: graft(node, original.Node, 0), layers: slices.Concat(original.layers, b.layers)}, nil
	}
	generator := b.written[filepath.Join(folder, filepath.Dir(origin.ConfiguredIn))]
	line := 0
	for _, match := range generatorName.FindAllSubmatchIndex(generator.Text(), -1) {
		if line == 0 && strings.Contains(built.GetName(), string(generator.Text()[match[2]:match[3]])) {
			line = lineAt(generator.Text(), match[0])
		}
	}
	return Object{File: cmp.Or(generator.Name, b.name(folder)), Node: graft(node, nil, line), layers: b.layers}, nil
}

var (
	generatorName   = regexp.MustCompile(`\bname: ["']?([\w.-]+)`)
	innermostFolder = regexp.MustCompile(`(?s)^.*recursed (?:accumulation of|merging from) path '([^']*)': `)
	dumpedSettings  = regexp.MustCompile("(?s)trouble configuring builtin \\w+ with config: `.*`: ")
)

// explain keeps the innermost part of an error, which the library wraps once for every base on the way.
func (b *build) explain(folder string, err error) error {
	text := err.Error()
	if match := innermostFolder.FindStringSubmatch(text); match != nil {
		folder, text = match[1], text[len(match[0]):]
	}
	at := api.Position{File: b.written[folder].Name}
	if problem, ours := errors.AsType[source.Problem](err); ours {
		return placed(problem, at)
	}
	text = strings.ReplaceAll(dumpedSettings.ReplaceAllString(text, ""), b.top+string(filepath.Separator), "")
	return source.Problem{Position: at, Cause: "Kustomize fails: " + oneLine(text), Cure: "mend it until `kubectl kustomize` takes it"}
}

// oneLine makes a tool's message fit ours.
func oneLine(text string) string {
	const longest = 400
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}
