package source

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
)

var (
	yamlError     = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?((?s).*)$`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	codeFence     = regexp.MustCompile("(?m)^```")
	hardSpace     = regexp.MustCompile(`(?m)^[ \w./-]*:?\x{a0}`)
	templateMark  = regexp.MustCompile(`(?m)^[^#"'\n]*(\{\{|\{%)`)
)

// explain never quotes the input, which may be a Secret.
func (p piece) explain(err error) Problem {
	parts := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	line = max(line, 1)
	cause, cure := parts[2], "check the indentation, quotes and brackets at and after this line"
	if mark := templateMark.FindIndex(p.text); mark != nil && !inBlockText(p.text, mark[0]) {
		return unrendered(p.at(mark[0]))
	}
	if anchor := unknownAnchor.FindStringSubmatch(cause); anchor != nil {
		return Problem{
			p.at(max(0, bytes.Index(p.text, []byte("*"+anchor[1])))), "this alias has no anchor before it in its document",
			"define the anchor there, or quote a value that starts with *",
		}
	}
	if fence := codeFence.FindIndex(p.text); fence != nil {
		return Problem{p.at(fence[0]), "this is the fence of a Markdown code block", "remove the line"}
	}
	if space := hardSpace.FindIndex(p.text); space != nil {
		return Problem{p.at(space[0]), "this line has a no-break space, as text copied from a web page may", "replace it with an ordinary space"}
	}
	switch tab := bytes.Index(p.text, []byte("\n\t")); {
	case strings.Contains(cause, "exceeded max depth"):
		return tooDeep(p.position())
	case strings.Contains(cause, "tab character"), tab >= 0 && strings.Contains(cause, "cannot start any token"):
		cure = "indent with spaces, not tabs"
	case strings.Contains(cause, "cannot start any token"):
		cure = "remove the stray character, or quote the value"
	case strings.Contains(cause, "mapping values are not allowed"):
		cure = `check the indentation, and quote a value that holds ": "`
	}
	return Problem{api.Position{File: p.file, Line: p.line + line - 1}, "not valid YAML or JSON: " + cause, cure}
}

var blockTextStart = regexp.MustCompile(`[:-] +[|>][-+0-9]* *(#.*)?$`)

// inBlockText reports whether the line at offset belongs to a | or > scalar, where braces are only text.
func inBlockText(text []byte, offset int) bool {
	depth := indent(text[offset:])
	for rest := text[:offset]; len(rest) > 0 && depth > 0; {
		rest = rest[:len(rest)-1]
		start := bytes.LastIndexByte(rest, '\n') + 1
		line := rest[start:]
		rest = rest[:start]
		if isContent(line) && indent(line) < depth {
			if blockTextStart.Match(line) {
				return true
			}
			depth = indent(line)
		}
	}
	return false
}

func indent(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }

func (p piece) at(offset int) api.Position {
	return api.Position{File: p.file, Line: p.line + bytes.Count(p.text[:offset], newline)}
}

// RenderFirst is the cure for a template.
const RenderFirst = "render it first, as in `helm template CHART | sim validate -`"

func unrendered(at api.Position) Problem {
	return Problem{at, "this is a template that has not been rendered", RenderFirst}
}
