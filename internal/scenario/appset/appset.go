// Package appset expands an Argo CD ApplicationSet into its Applications. It follows applicationset/generators of Argo CD 3.6.
package appset

import (
	"errors"
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// MaxApplications bounds what one generator may give.
const MaxApplications = 5000

// Repository is what a Git generator sees. Its paths are sorted, and have slashes.
type Repository struct {
	Folders, Files []string
	Read           func(path string) (source.File, error)
}

// Open finds a repository in which a generator will look for a pattern.
type Open func(url, revision, pattern string) (*Repository, error)

// NotFollowed is the error for a generator that needs more than files.
type NotFollowed struct{ source.Problem }

type expansion struct {
	file string
	open Open
	templating
}

// Expand returns the Applications of all the generators that work, and an error for each of the others.
func Expand(file string, set *yaml.Node, open Open) (applications []*yaml.Node, failures []error) {
	spec := source.Field(set, "spec")
	e := &expansion{file: file, open: open}
	if err := e.configure(spec); err != nil {
		return nil, []error{e.fault(source.Field(spec, "goTemplateOptions"), err)}
	}
	generators := source.Items(spec, "generators")
	if len(generators) == 0 || source.Field(spec, "template") == nil {
		return nil, []error{e.problem(set, "it lacks spec.generators or spec.template", "add both")}
	}
	for _, generator := range generators {
		made, err := e.applications(set, generator)
		if err != nil {
			failures = append(failures, err)
		}
		applications = append(applications, made...)
		if len(applications) > MaxApplications {
			return nil, []error{e.tooMany(generator)}
		}
	}
	return applications, failures
}

func (e *expansion) applications(set, generator *yaml.Node) (applications []*yaml.Node, err error) {
	sets, err := e.generate(generator)
	if err != nil {
		return nil, err
	}
	_, settings := kindOf(generator)
	template := source.Merged(source.Field(set, "spec", "template"), withoutBlanks(source.Field(settings, "template")))
	for _, params := range sets {
		application, err := e.filled(template, params)
		if err != nil {
			return nil, err
		}
		application, err = e.patched(application, source.Field(set, "spec", "templatePatch"), params)
		if err != nil {
			return nil, err
		}
		application = source.With(application, source.Field(set, "apiVersion"), "apiVersion")
		application = source.With(application, source.String("Application"), "kind")
		applications = append(applications, source.With(application, source.Field(set, "metadata", "namespace"), "metadata", "namespace"))
	}
	return applications, nil
}

// withoutBlanks drops the empty values that the schema forces on a generator's template, which override nothing.
func withoutBlanks(node *yaml.Node) *yaml.Node {
	if source.IsNull(node) || node.Kind == yaml.ScalarNode && node.Value == "" {
		return nil
	}
	for key, value := range source.Entries(node) {
		node = source.With(node, withoutBlanks(value), key.Value)
	}
	return node
}

func (e *expansion) patched(application, patch *yaml.Node, params parameters) (*yaml.Node, error) {
	if source.IsNull(patch) {
		return application, nil
	}
	text, err := e.fill(patch.Value, params)
	if err != nil {
		return nil, e.fault(patch, err)
	}
	parsed, err := source.Parse("templatePatch", []byte(text))
	if err != nil {
		return nil, e.fault(patch, err)
	}
	if source.IsNull(parsed) {
		return application, nil
	}
	return source.Merged(application, source.OnLine(parsed, patch.Line)), nil
}

// filled returns a copy of a tree with the parameters put into every key and text.
func (e *expansion) filled(node *yaml.Node, params parameters) (*yaml.Node, error) {
	text, err := e.fill(node.Value, params)
	if err != nil {
		return nil, e.fault(node, err)
	}
	if text != node.Value {
		return source.OnLine(source.String(text), node.Line), nil
	}
	copied := *node
	copied.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		if copied.Content[i], err = e.filled(child, params); err != nil {
			return nil, err
		}
	}
	return &copied, nil
}

func (e *expansion) problem(at *yaml.Node, cause, cure string) source.Problem {
	return source.Problem{Position: api.Position{File: e.file, Line: at.Line}, Cause: cause, Cure: cure}
}

func (e *expansion) fault(at *yaml.Node, err error) error {
	if errors.Is(err, errTooMuch) {
		return e.problem(at, errTooMuch.Error(), "make its loops and values smaller")
	}
	return e.problem(at, "the template fails: "+err.Error(), "check it against the generators' parameters")
}

func (e *expansion) tooMany(at *yaml.Node) error {
	return e.problem(at, fmt.Sprintf("the generators give more than the limit of %d Applications", MaxApplications), "narrow them")
}
