package source

import "bytes"

// listItems cuts a List into its items by text alone, since the tree of a whole fleet's export would not
// fit in memory. It returns nil for any other document, and gives up once it has more than MaxDocuments.
func (p piece) listItems() []piece {
	cut := p.yamlItems
	if bytes.HasPrefix(bytes.TrimLeft(p.text, " \t\n"), []byte("{")) {
		cut = p.jsonItems
	}
	starts, ends := cut()
	if len(starts) == 0 {
		return nil
	}
	frame := piece{text: append(bytes.Clone(p.text[:starts[0]]), p.text[ends[len(ends)-1]:]...), line: 1}
	if len(starts) <= MaxDocuments && !frame.isEmptyList() {
		return nil
	}
	items := make([]piece, len(starts))
	line, counted := p.line, 0
	for i, start := range starts {
		line += bytes.Count(p.text[counted:start], newline)
		counted = start
		items[i] = piece{file: p.file, text: p.text[start:ends[i]], line: line}
	}
	return items
}

// isEmptyList also holds for no text at all, which is what surrounds JSON objects in a row.
func (p piece) isEmptyList() bool {
	if len(p.text) >= largePiece {
		return false
	}
	roots, problems := p.parse()
	return len(problems) == 0 && (len(roots) == 0 || len(roots) == 1 && Text(roots[0], "kind") == "List" && len(Objects(roots[0])) == 0)
}

// yamlItems finds the dashes under a top-level "items:". Each stretch parses as a list of one item.
func (p piece) yamlItems() (starts, ends []int) {
	offset, depth, inside := 0, -1, false
	for line := range bytes.Lines(p.text) {
		if !inside {
			inside = bytes.HasPrefix(line, []byte("items:")) && !isContent(line[len("items:"):])
		} else if own := indent(line); isContent(line) && (depth < 0 || own <= depth) {
			if depth < 0 {
				depth = own
			}
			if own < depth || line[own] != '-' || own+1 < len(line) && line[own+1] > ' ' || len(starts) > MaxDocuments {
				break
			}
			starts = append(starts, offset)
		}
		offset += len(line)
	}
	if len(starts) == 0 {
		return nil, nil
	}
	return starts, append(starts[1:len(starts):len(starts)], offset)
}

// jsonItems finds objects in a row, or else those in the top-level key "items".
func (p piece) jsonItems() (starts, ends []int) {
	if starts, ends = jsonObjects(p.text, 0, ""); len(starts) > 1 {
		return starts, ends
	}
	scanner := jsonScanner{text: p.text, offset: bytes.IndexByte(p.text, '{') + 1}
	for scanner.offset < len(p.text) {
		switch rest := p.text[scanner.offset:]; rest[0] {
		case '{', '[':
			scanner.offset += jsonValueEnd(rest)
		case '"':
			key := rest[:jsonStringEnd(rest)]
			scanner.offset += len(key)
			scanner.skip(" \t\n:")
			if string(key) == `"items"` && bytes.HasPrefix(p.text[scanner.offset:], []byte("[")) {
				return jsonObjects(p.text, scanner.offset+1, ",")
			}
		default:
			scanner.offset++
		}
	}
	return nil, nil
}

func jsonObjects(text []byte, offset int, separator string) (starts, ends []int) {
	scanner := jsonScanner{text: text, offset: offset}
	for scanner.skipSpace(); scanner.offset < len(text) && text[scanner.offset] == '{' && len(starts) <= MaxDocuments; scanner.skip(" \t\n" + separator) {
		starts = append(starts, scanner.offset)
		scanner.offset += jsonValueEnd(text[scanner.offset:])
		ends = append(ends, scanner.offset)
	}
	return starts, ends
}
