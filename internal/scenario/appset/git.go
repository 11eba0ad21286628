package appset

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

type gitGenerator struct {
	RepoURL         string            `json:"repoURL"`
	Revision        string            `json:"revision"`
	Directories     []pathRule        `json:"directories"`
	Files           []pathRule        `json:"files"`
	PathParamPrefix string            `json:"pathParamPrefix"`
	Values          map[string]string `json:"values"`
}

type pathRule struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

func (e *expansion) git(settings *yaml.Node) (sets []parameters, err error) {
	outer := e.outer
	e.outer = nil
	var g gitGenerator
	decoder := source.Decoder{File: e.file, Lenient: true, Wary: true}
	if !decoder.DecodeAs("git", settings, &g) {
		return nil, decoder.Problems
	}
	switch {
	case len(g.Directories) > 0:
		sets, err = e.gitDirectories(&g)
	case len(g.Files) > 0:
		sets, err = e.gitFiles(&g)
	default:
		err = e.problem(settings, "the generator git has neither directories nor files", "add one of them")
	}
	if err != nil || len(g.Values) == 0 {
		return sets, err
	}
	for i, params := range sets {
		values := parameters{}
		for name, text := range g.Values {
			if values[name], err = e.fill(text, overlaid(params, outer)); err != nil {
				return nil, e.fault(source.Field(settings, "values"), err)
			}
		}
		sets[i] = overlaid(params, e.inStyle(parameters{"values": values}))
	}
	return sets, nil
}

func (e *expansion) gitDirectories(g *gitGenerator) (sets []parameters, err error) {
	repository, err := e.open(g.RepoURL, g.Revision, g.Directories[0].Path)
	if err != nil {
		return nil, err
	}
	matches := func(pattern, name string) bool {
		matched, _ := path.Match(pattern, name) // a broken pattern matches nothing in Argo CD either
		return matched
	}
	for _, folder := range repository.Folders {
		if chosen(g.Directories, folder, matches) {
			sets = append(sets, e.pathParameters(g.PathParamPrefix, folder, ""))
		}
	}
	return sets, nil
}

func (e *expansion) gitFiles(g *gitGenerator) (sets []parameters, err error) {
	repository, err := e.open(g.RepoURL, g.Revision, g.Files[0].Path)
	if err != nil {
		return nil, err
	}
	for _, name := range repository.Files {
		if !chosen(g.Files, name, Matches) {
			continue
		}
		file, err := repository.Read(name)
		if err != nil {
			return nil, err
		}
		root, err := source.Parse(file.Name, file.Text())
		if err != nil {
			return nil, err
		}
		if root.Kind != yaml.SequenceNode {
			root = source.List(root)
		}
		var contents []parameters
		if json.Unmarshal(source.JSON(root), &contents) != nil {
			return nil, source.Problem{Position: api.Position{File: file.Name}, Cause: "this holds no parameters", Cure: "write a mapping, or a list of them"}
		}
		for _, content := range contents {
			sets = append(sets, overlaid(e.inStyle(content), e.pathParameters(g.PathParamPrefix, path.Dir(name), path.Base(name))))
		}
	}
	return sets, nil
}

func chosen(rules []pathRule, name string, matches func(pattern, name string) bool) (included bool) {
	for _, rule := range rules {
		if matches(rule.Path, name) {
			if rule.Exclude {
				return false
			}
			included = true
		}
	}
	return included
}

// Matches is the globbing of Git's pathspecs, where * matches slashes too.
func Matches(pattern, name string) bool {
	hide := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	matched, _ := path.Match(hide(strings.TrimPrefix(pattern, "./")), hide(name))
	return matched
}

func (e *expansion) pathParameters(prefix, folder, file string) parameters {
	parts := parameters{"basename": path.Base(folder), "basenameNormalized": normalize(path.Base(folder))}
	if file != "" {
		parts["filename"] = file
		parts["filenameNormalized"] = normalize(file)
	}
	segments := strings.Split(folder, "/")
	if e.goTemplate {
		parts["path"] = folder
		parts["segments"] = segments
		if prefix == "" {
			return parameters{"path": parts}
		}
		return parameters{prefix: parameters{"path": parts}}
	}
	name := strings.TrimPrefix(prefix+".path", ".")
	params := e.inStyle(parameters{name: parts})
	params[name] = folder
	for i, segment := range segments {
		params[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
	return params
}
