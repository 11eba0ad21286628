package render

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"gopkg.in/yaml.v3"
	"sigs.k8s.io/kustomize/api/types"
	jsonyaml "sigs.k8s.io/yaml"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

type fluxKustomization struct {
	overlay
	Path      string        `json:"path"`
	SourceRef *yaml.Node    `json:"sourceRef"`
	Prune     bool          `json:"prune"`
	Force     bool          `json:"force"`
	Images    []types.Image `json:"images"`
	PostBuild *struct {
		Substitute     map[string]string `json:"substitute"`
		SubstituteFrom []*yaml.Node      `json:"substituteFrom"`
	} `json:"postBuild"`
	Ignore []struct {
		Paths  []string   `json:"paths"`
		Target ignoreRule `json:"target"`
	} `json:"ignore"`
}

func (k *fluxKustomization) edit(b *build, folder string, edited *types.Kustomization) error {
	for _, image := range k.Images {
		setImage(edited, image)
	}
	return k.overlay.edit(b, folder, edited)
}

// encrypted marks an object whose values only SOPS can read.
const encrypted = "kustomize.toolkit.fluxcd.io/encrypted"

func (o *Object) dropEncryption() {
	if o.IsEncrypted() {
		o.Node = source.With(o.Node, nil, "sops")
		o.mark("annotations", map[string]string{encrypted: "sops"})
	}
}

func (f *flux) kustomization(j *job, common *fluxApp) (err error) {
	var k fluxKustomization
	if err := j.decode(&k, "spec"); err != nil {
		return err
	}
	if err := j.timeOption("interval", common.Interval); err != nil {
		return err
	}
	repository, err := f.artifact(j, j.app.definition, k.SourceRef, k.Path)
	if err != nil {
		return err
	}
	folder, err := j.resolve(filepath.Join(repository, k.Path))
	if err != nil {
		return err
	}
	j.app.Objects, err = j.kustomize(folder, func(b *build, edited *types.Kustomization) error {
		edited.Namespace = cmp.Or(common.TargetNamespace, edited.Namespace)
		return cmp.Or(generate(b, folder, edited), k.edit(b, folder, edited))
	})
	if err == nil && k.PostBuild != nil {
		err = f.substitute(j, k.PostBuild.SubstituteFrom, k.PostBuild.Substitute)
	}
	var rules []ignoreRule
	for _, ignore := range k.Ignore {
		rule := ignore.Target
		rule.Group = cmp.Or(rule.Group, "*")
		rule.Kind = cmp.Or(rule.Kind, "*")
		rule.JSONPointers = ignore.Paths
		rules = append(rules, rule)
	}
	j.identify("flux", j.app.definition.Ref().Namespace, j.app.definition.Name())
	j.switchOn("prune", k.Prune && len(j.app.gaps) == 0)
	j.switchOn("force", k.Force)
	j.switchOn("ignoreReplicas", j.ignoresReplicas(rules))
	return err
}

func (f *flux) substitute(j *job, references []*yaml.Node, stated map[string]string) error {
	variables := map[string]string{}
	var unread, unset []string
	for _, reference := range references {
		data, found := f.data(j, reference)
		maps.Copy(variables, data)
		if !found && f.needed(j, reference) {
			unread = append(unread, referenceName(reference))
		}
	}
	maps.Copy(variables, stated)
	maps.Copy(variables, j.spec.Substitute)
	if len(variables)+len(unread) == 0 {
		return nil
	}
	const key = "kustomize.toolkit.fluxcd.io/substitute"
	for i, o := range j.app.Objects {
		text := source.JSON(o.Node)
		if !strings.Contains(string(text), "$") || o.annotation(key) == "disabled" || source.Text(o.Node, "metadata", "labels", key) == "disabled" {
			continue
		}
		node, err := substituted(text, func(name string) string {
			if _, set := variables[name]; !set {
				unset = append(unset, name)
			}
			return strings.ReplaceAll(variables[name], "\n", "")
		})
		if err != nil {
			return source.Problem{Position: o.Position(), Cause: "postBuild fails: " + oneLine(err.Error()), Cure: "check the variables, and write $${ for a plain ${"}
		}
		j.app.Objects[i].Node = graft(node, o.Node, 0)
	}
	if unread != nil && unset != nil {
		j.warn(warn.SourceAssumed, fmt.Sprintf("%s is missing or encrypted, so these are empty or have their defaults: %s; add substitute: {%s: VALUE} to the source",
			FirstFew(unread), FirstFew(source.Distinct(unset)), unset[0]))
	}
	return nil
}

// substituted works on the object's YAML, so that a variable may give a number.
func substituted(object []byte, valueOf func(name string) string) (*yaml.Node, error) {
	text, err := jsonyaml.JSONToYAML(object)
	if err != nil {
		return nil, err
	}
	room := source.MaxDocumentBytes
	filled, err := envsubst.Eval(string(text), func(name string) (string, bool) {
		value := valueOf(name)
		room -= len(value)
		return value, room > 0
	})
	if err != nil {
		return nil, err
	}
	nodes, err := parseRendered([]byte(filled))
	if err == nil && len(nodes) != 1 {
		err = fmt.Errorf("it gives %d objects for one", len(nodes))
	}
	if err != nil {
		return nil, err
	}
	return nodes[0], nil
}
