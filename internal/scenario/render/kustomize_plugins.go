package render

import (
	"net/url"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// builtinPlugins puts the settings of generators or transformers inline, once it has seen that they run and fetch nothing.
func (b *build) builtinPlugins(folder string, entries []string) (inline []string, err error) {
	for _, entry := range entries {
		at := mentionOf(b.written[folder], strings.SplitN(entry, "\n", 2)[0])
		plugins, err := b.pluginsOf(folder, entry)
		if err != nil {
			return nil, placed(err, at)
		}
		for _, plugin := range plugins {
			if plugin.Group() != konfig.BuiltinPluginApiVersion || plugin.Kind() == "HelmChartInflationGenerator" {
				return nil, placed(notFollowed("the Kustomize plug-in "+source.Quote(plugin.Kind())+" is never run, so nothing is built",
					"build it yourself, and name the output"), at)
			}
			if err := refuseDownloads(b.written[folder], plugin.Node, false); err != nil {
				return nil, err
			}
			inline = append(inline, string(source.JSON(plugin.Node)))
		}
	}
	return inline, nil
}

func (b *build) pluginsOf(folder, entry string) ([]Object, error) {
	if strings.ContainsAny(entry, "\n{") {
		return b.objectsIn(source.Raw(b.written[folder].Name, []byte(entry)))
	}
	path, _, err := b.prepareResource(folder, entry)
	if err != nil || !b.isFolder(path) {
		return b.originals[path], err
	}
	if b.originals[path] == nil {
		b.configuring = true
		b.originals[path], err = b.run(path)
		b.configuring = false
	}
	return b.originals[path], err
}

var (
	// pathKeys are all under which the library takes the name of a file. It reads keys in any case.
	pathKeys = strings.Fields("path paths targetFilePath files envs env crds configurations")
	// freeKeys hold the user's own keys.
	freeKeys = strings.Fields("annotations commonAnnotations")
)

func isDownload(path string) bool {
	address, err := url.Parse(path)
	return err == nil && (address.Scheme == "http" || address.Scheme == "https")
}

func refuseDownloads(file source.File, node *yaml.Node, isPath bool) error {
	// A generator's file may be written KEY=PATH.
	for _, path := range append(strings.Split(node.Value, "="), node.Value) {
		if isPath && isDownload(path) {
			return placed(notFollowed(shownURL(path)+" is never downloaded, so nothing is built", "save it in the repository, and name the file"), mentionOf(file, path))
		}
	}
	for _, item := range source.Items(node) {
		if err := refuseDownloads(file, item, isPath); err != nil {
			return err
		}
	}
	for key, value := range source.Entries(node) {
		isKey := func(name string) bool { return strings.EqualFold(name, key.Value) }
		if err := refuseDownloads(file, value, slices.ContainsFunc(pathKeys, isKey)); err != nil && !slices.ContainsFunc(freeKeys, isKey) {
			return err
		}
	}
	return nil
}
