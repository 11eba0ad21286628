package nodes

// Span says where some pods are: dealt in turn to the Width nodes from First on, so that
// pod i is on node First + i mod Width. Width is at most Count, and 0 for pods without a node.
type Span struct {
	First, Width, Count int32
}

// Row is the span of one pod on each of count nodes.
func Row(first, count int32) Span { return Span{first, count, count} }

// End returns the number of the first node after the span.
func (s Span) End() int32 { return s.First + s.Width }

// Extend adds a row of pods if the span would have dealt its next pods to those nodes.
// Unless it may wrap, the span stays a row.
func (s *Span) Extend(row Span, mayWrap bool) bool {
	switch {
	case s.Count == s.Width && row.First == s.End():
		s.Width += row.Count
	case mayWrap && row.First == s.First+s.Count%s.Width && row.End() <= s.End():
	default:
		return false
	}
	s.Count += row.Count
	return true
}

// Cut takes the last pods off. They finish one round and then begin others, so they make two
// spans, of which either may be empty.
func (s *Span) Cut(count int32) [2]Span {
	s.Count -= count
	if s.Width == 0 {
		return [2]Span{{Count: count}}
	}
	var cut [2]Span
	if dealt := s.Count % s.Width; dealt > 0 {
		cut[0] = Row(s.First+dealt, min(count, s.Width-dealt))
	}
	rest := count - cut[0].Count
	cut[1] = Span{s.First, min(s.Width, rest), rest}
	s.Width = min(s.Width, s.Count)
	return cut
}

// On returns how many of the pods are on a node.
func (s Span) On(node int32) int32 {
	if node < s.First || node >= s.End() {
		return 0
	}
	return (s.Count - (node - s.First) + s.Width - 1) / s.Width
}

// After returns how many of the pods come after the last one on a node, which must have one.
func (s Span) After(node int32) int32 { return (s.Count - 1 - (node - s.First)) % s.Width }

// Below returns the pods that are on nodes with a number below the limit.
func (s Span) Below(limit int32) Span {
	if s.Width == 0 || s.End() <= limit {
		return s
	}
	width := max(limit-s.First, 0)
	return Span{s.First, width, s.Count/s.Width*width + min(s.Count%s.Width, width)}
}
