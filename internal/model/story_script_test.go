package model_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/load"
)

type story struct {
	scenario []byte
	// files holds the story's own manifests.
	files fstest.MapFS
	cases []storyCase
	// checks has each check once, though cases share those before the first of them.
	checks []*check
}

type storyCase struct {
	name      string
	additions []addition
	settings  []load.Setting
	// alternatives has a list for each line "each".
	alternatives  [][]load.Setting
	slowComponent string
	slowBy        time.Duration
	needsRequests bool
	lets          map[string]value
	checks        []*check
}

// addition is one more item for a list at the top of the scenario.
type addition struct{ key, item string }

var (
	commentPattern      = regexp.MustCompile(`(?m)^ *#.*$`)
	continuationPattern = regexp.MustCompile(`,\n *`)
)

func parseStory(text []byte) (*story, error) {
	archive := txtar.Parse(text)
	if len(bytes.TrimSpace(archive.Comment)) == 0 {
		return nil, errors.New("a story opens with its purpose")
	}
	s := &story{files: fstest.MapFS{}}
	var script string
	seen := map[string]bool{}
	for _, file := range archive.Files {
		if seen[file.Name] {
			return nil, fmt.Errorf("two files are named %s", file.Name)
		}
		seen[file.Name] = true
		switch file.Name {
		case scenarioFile:
			s.scenario = file.Data
		case "story":
			script = continuationPattern.ReplaceAllString(commentPattern.ReplaceAllString(string(file.Data), ""), ", ")
		default:
			s.files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
	}
	for name := range s.files {
		if !strings.Contains(string(s.scenario)+script, name) {
			return nil, fmt.Errorf("nothing uses the file %s", name)
		}
	}
	return s, s.parseScript(script)
}

func (s *story) parseScript(script string) error {
	common := storyCase{lets: map[string]value{}}
	current := &common
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		var err error
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "":
		case "case":
			if slices.ContainsFunc(s.cases, func(c storyCase) bool { return c.name == rest }) {
				err = errors.New("an earlier case has this name")
			}
			s.cases = append(s.cases, common.named(rest))
			current = &s.cases[len(s.cases)-1]
		case "let":
			err = current.let(rest, script)
		default:
			err = s.parseLine(current, line)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
		if current.slowComponent != "" || strings.Contains(line, "requests(") {
			current.needsRequests = true
		}
	}
	if s.cases == nil {
		s.cases = []storyCase{common}
	}
	return nil
}

// named returns a copy to which lines can be added without reaching the original.
func (c storyCase) named(name string) storyCase {
	c.name = name
	c.additions = slices.Clip(c.additions)
	c.settings = slices.Clip(c.settings)
	c.alternatives = slices.Clip(c.alternatives)
	c.checks = slices.Clip(c.checks)
	c.lets = maps.Clone(c.lets)
	return c
}

func (c *storyCase) let(definition, script string) (err error) {
	name, text, _ := strings.Cut(definition, " = ")
	if _, isMeasure := measures[name]; isMeasure || c.lets[name] != nil {
		return errors.New("the name is taken")
	}
	mentions := regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\b`).FindAllString(script, -1)
	if len(mentions) == strings.Count(script, "let "+name+" =") {
		return errors.New("nothing uses it")
	}
	c.lets[name], err = parseValue(splitWords(text))
	return err
}

func (s *story) parseLine(c *storyCase, line string) (err error) {
	verb, rest, _ := strings.Cut(line, " ")
	path, values, isSetting := strings.Cut(rest, "=")
	switch {
	case verb == "step":
		c.additions = append(c.additions, addition{"timeline", rest})
	case verb == "manifest":
		c.additions = append(c.additions, addition{"manifests", rest})
	case verb == "expect":
		c.additions = append(c.additions, addition{"expect", rest})
	case verb == "set" && isSetting && path != "expect":
		c.settings = append(c.settings, load.Setting{Path: path, Value: values})
	case verb == "each" && isSetting && path != "expect":
		c.alternatives = append(c.alternatives, mapped(strings.Split(values, " | "), func(value string) load.Setting {
			return load.Setting{Path: path, Value: value}
		}))
	case verb == "slow":
		component, delay, _ := strings.Cut(rest, " ")
		c.slowComponent = component
		c.slowBy, err = time.ParseDuration(delay)
	default:
		check, err := parseCheck(line)
		if err != nil {
			return err
		}
		c.checks = append(c.checks, check)
		s.checks = append(s.checks, check)
	}
	return err
}

// choices lists every way to take one value from each line "each".
func (c storyCase) choices() [][]load.Setting {
	choices := [][]load.Setting{nil}
	for _, alternatives := range c.alternatives {
		var longer [][]load.Setting
		for _, choice := range choices {
			for _, setting := range alternatives {
				longer = append(longer, append(slices.Clip(choice), setting))
			}
		}
		choices = longer
	}
	return choices
}

func withAdditions(scenario []byte, additions []addition) ([]byte, error) {
	if additions == nil {
		return scenario, nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal(scenario, &document); err != nil || len(document.Content) == 0 {
		return nil, errors.Join(errors.New("there is no scenario to play"), err)
	}
	for _, added := range additions {
		var item yaml.Node
		if err := yaml.Unmarshal([]byte(added.item), &item); err != nil || len(item.Content) == 0 {
			return nil, errors.Join(fmt.Errorf("%q is no item of %s", added.item, added.key), err)
		}
		list := listUnder(document.Content[0], added.key)
		if list.Kind != yaml.SequenceNode {
			return nil, fmt.Errorf("write the scenario's %s as a list", added.key)
		}
		list.Content = append(list.Content, item.Content[0])
	}
	return yaml.Marshal(&document)
}

// listUnder returns the value of a key, and adds an empty list if there is none.
func listUnder(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, list)
	return list
}
