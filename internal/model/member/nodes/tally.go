package nodes

import "math"

// tally counts pods by domain. It is cleared in as many steps as it has had domains with pods.
type tally struct {
	counts []int32
	// touched lists the domains that have had pods; one that was emptied and filled again is there twice.
	touched []int32
	// size is the number of domains, and occupied that of those with pods.
	size, occupied int32
	// lowest is the least count, unless atLowest, the number of domains that have it, is 0.
	lowest, atLowest int32
}

func (t *tally) clear() {
	for _, domain := range t.touched {
		t.counts[domain] = 0
	}
	*t = tally{counts: t.counts, touched: t.touched[:0]}
}

func (t *tally) in(domain int32) int32 {
	if int(domain) < len(t.counts) {
		return t.counts[domain]
	}
	return 0
}

func (t *tally) add(domain, pods int32) {
	if missing := int(domain) + 1 - len(t.counts); missing > 0 {
		t.counts = append(t.counts, make([]int32, missing)...)
	}
	before, after := t.counts[domain], t.counts[domain]+pods
	t.counts[domain] = after
	switch {
	case before == 0:
		t.touched = append(t.touched, domain)
		t.occupied++
	case after == 0:
		t.occupied--
	}
	switch {
	case t.atLowest == 0:
	case after < t.lowest:
		t.lowest, t.atLowest = after, 1
	case after == t.lowest:
		t.atLowest++
	case before == t.lowest:
		t.atLowest--
	}
}

// least returns the number of pods in the domain that has fewest.
func (t *tally) least() int32 {
	if t.occupied < t.size {
		return 0
	}
	if t.atLowest == 0 {
		t.findLowest()
	}
	return t.lowest
}

func (t *tally) findLowest() {
	t.lowest = math.MaxInt32
	// Every domain has pods, so this walk is no longer than counting them was.
	for _, count := range t.counts {
		if count > 0 && count < t.lowest {
			t.lowest, t.atLowest = count, 0
		}
		if count == t.lowest {
			t.atLowest++
		}
	}
}
