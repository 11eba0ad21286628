package render

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// preparing is the size of a folder whose bases are still being prepared.
const preparing = -1

// prepare checks a folder's kustomization and all below it, and rewrites each so that it names only local files.
func (b *build) prepare(folder string, change edit) (size int, err error) {
	switch size, seen := b.sizes[folder]; {
	case size == preparing:
		return 0, source.Problem{Cause: "the kustomization in " + b.name(folder) + " includes itself", Cure: "break the cycle"}
	case seen:
		return size, nil
	}
	b.sizes[folder] = preparing
	k, err := b.load(folder, change)
	if err != nil {
		return 0, err
	}
	file := b.written[folder]
	if err := b.inflateCharts(folder, k); err != nil {
		return 0, placed(err, mentionOf(file, "helmCharts"))
	}
	size = 1
	for _, list := range []*[]string{&k.Resources, &k.Components} {
		if *list, err = b.localResources(folder, *list, &size); err != nil {
			return 0, err
		}
	}
	for _, list := range []*[]string{&k.Generators, &k.Transformers, &k.Validators} {
		if *list, err = b.builtinPlugins(folder, *list); err != nil {
			return 0, err
		}
	}
	modernise(k)
	if err := b.preparePatches(folder, k); err != nil {
		return 0, err
	}
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	text, err := json.Marshal(k)
	if err != nil {
		return 0, err
	}
	b.served[filepath.Join(folder, konfig.DefaultKustomizationFileName())] = text
	b.sizes[folder] = size
	b.ownSchema = b.ownSchema || len(k.OpenAPI) > 0
	return size, refuseDownloads(file, source.FromJSON(text), false)
}

// localResources spells each entry as a path that cannot be taken for a URL, and adds to the size.
// An app goes on without a repository that is not mapped, as it may hold other apps.
func (b *build) localResources(folder string, entries []string, size *int) (local []string, err error) {
	for _, entry := range entries {
		path, count, err := b.prepareResource(folder, entry)
		*size += count
		if err == nil && *size > maxKustomized {
			err = source.Problem{Cause: fmt.Sprintf("the kustomization is past the limit of %d objects and bases", maxKustomized), Cure: "split it"}
		}
		_, isGap := errors.AsType[gap](err)
		switch {
		case err == nil:
			local = append(local, "./"+slashed(folder, path))
		case isGap && remoteBase.MatchString(entry) && path == "" && b.spec.Kustomize == "":
			b.fail(placed(err, mentionOf(b.written[folder], entry)))
			b.partial = true
		default:
			return nil, placed(err, mentionOf(b.written[folder], entry))
		}
	}
	return local, nil
}

func (b *build) load(folder string, change edit) (*types.Kustomization, error) {
	k := &types.Kustomization{}
	switch path := KustomizationIn(b.files, b.native(folder)); {
	case path != "":
		file, err := b.text(filepath.Join(folder, filepath.Base(path)))
		if err != nil {
			return nil, err
		}
		b.written[folder] = file
		if _, err := file.Documents(b.ctx); err != nil {
			return nil, err
		}
		if err := k.Unmarshal(file.Text()); err != nil {
			return nil, invalidKustomization(file, err)
		}
	case change == nil:
		return nil, source.Problem{Cause: b.name(folder) + " has no kustomization.yaml", Cure: "name the folder that has it"}
	}
	k.FixKustomization()
	if change == nil {
		return k, nil
	}
	return k, change(b, k)
}

var unknownField = regexp.MustCompile(`unknown field "(.*)"`)

func invalidKustomization(file source.File, err error) error {
	at := api.Position{File: file.Name}
	if match := unknownField.FindStringSubmatch(err.Error()); match != nil {
		at = mentionOf(file, match[1]+":")
	}
	return source.Problem{Position: at, Cause: oneLine(strings.Replace(err.Error(), "json: ", "", 1)), Cure: "check its keys and their types"}
}

var remoteBase = regexp.MustCompile(`(?i)^(git::|[a-z][a-z0-9+]*://|[a-z][a-z0-9-]*@[^/]*[:/]|github\.com[:/])`)

// locate finds a resource, base or component, which may be in a mapped repository.
func (b *build) locate(folder, entry string) (string, error) {
	if !remoteBase.MatchString(entry) {
		return b.resolve(b.from(folder, entry))
	}
	address, query, _ := strings.Cut(entry, "?")
	values, _ := url.ParseQuery(query) // what cannot be read names no revision
	if path, found := b.mapped(address, cmp.Or(values.Get("ref"), values.Get("version"))); found {
		return b.resolve(path)
	}
	if end := strings.LastIndex(address, "//"); end > strings.Index(address, "://")+1 {
		address = address[:end]
	}
	return "", unmapped(address)
}

func (b *build) prepareResource(folder, entry string) (path string, size int, err error) {
	if objects, rendered := b.originals[filepath.Join(folder, entry)]; rendered {
		return filepath.Join(folder, entry), len(objects), nil
	}
	if path, err = b.locate(folder, entry); err != nil {
		return "", 0, err
	}
	if b.isFolder(path) {
		size, err = b.prepare(path, nil)
		return path, size, err
	}
	file, err := b.text(path)
	if err != nil {
		return "", 0, err
	}
	objects, err := b.objectsIn(file)
	b.originals[path] = objects
	for _, o := range objects {
		if err == nil && o.Kind() == "" {
			err = problemIn(file.Name, o.Node.Line, "this is not a Kubernetes object, as it has no kind", "add one, or take the file out of the kustomization")
		}
	}
	return path, len(objects), err
}

// preparePatches parses every patch before the library does, which has no limit on aliases and gives no lines.
func (b *build) preparePatches(folder string, k *types.Kustomization) error {
	written := b.written[folder]
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		if isDownload(patch.Path) {
			continue
		}
		file, err := source.FromBytes("the patch", []byte(patch.Patch))
		if patch.Path != "" {
			if file, err = b.text(b.from(folder, patch.Path)); err != nil {
				return placed(err, mentionOf(written, patch.Path))
			}
			b.layers = append(b.layers, file)
		}
		if err == nil {
			_, err = file.Documents(b.ctx)
		}
		if err != nil && patch.Path == "" {
			var faults source.Problems
			faults.Include(api.Position{}, err)
			return source.Problem{Position: mentionOf(written, "patches"), Cause: faults[0].Position.String() + ": " + faults[0].Cause, Cure: faults[0].Cure}
		} else if err != nil {
			return err
		}
	}
	b.layers = append(b.layers, written)
	return nil
}

// modernise respells deprecated fields where that changes nothing, as the library complains of them on standard error.
func modernise(k *types.Kustomization) {
	if len(k.CommonLabels) > 0 {
		k.Labels = append(k.Labels, types.Label{Pairs: k.CommonLabels, IncludeSelectors: true})
	}
	k.CommonLabels = nil
	var first []types.Patch
	for _, patch := range k.PatchesStrategicMerge {
		if text := string(patch); strings.Contains(text, "kind") && strings.ContainsAny(text, "\n{") {
			first = append(first, types.Patch{Patch: text})
		} else {
			first = append(first, types.Patch{Path: text})
		}
	}
	k.Patches = append(first, k.Patches...)
	k.PatchesStrategicMerge = nil
}
