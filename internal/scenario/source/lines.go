package source

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// keepUnfolded stores the lines of a > scalar as they were written, in a comment that nothing else reads.
func (f *flattener) keepUnfolded(node *yaml.Node) {
	if f.lines == nil {
		f.lines = strings.SplitAfter(string(f.text), "\n")
	}
	first := min(max(node.Line-f.line+1, 0), len(f.lines))
	end := first
	for left := ink(node.Value); left > 0 && end < len(f.lines); end++ {
		left -= ink(f.lines[end])
	}
	node.FootComment = strings.Join(f.lines[first:end], "")
}

// ink counts what folding leaves alone.
func ink(text string) int { return len(strings.Join(strings.Fields(text), "")) }

// LinesOf gives the file's line on which each line of a script begins; nil if it is not written as a | or > block.
func LinesOf(node *yaml.Node) (lines []int) {
	written := node.Value
	if node.Style&yaml.FoldedStyle != 0 {
		written = node.FootComment
	} else if node.Style&yaml.LiteralStyle == 0 {
		return nil
	}
	rest, at := strings.Split(written, "\n"), node.Line+1
	for line := range strings.Lines(node.Value) {
		left := ink(line)
		for left > 0 && len(rest) > 0 && ink(rest[0]) == 0 {
			rest, at = rest[1:], at+1
		}
		lines = append(lines, at)
		for left > 0 && len(rest) > 0 {
			left -= ink(rest[0])
			rest, at = rest[1:], at+1
		}
	}
	return lines
}
