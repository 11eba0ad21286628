package core

import (
	"cmp"
	"fmt"
	"slices"
)

type region struct {
	name string
	// clusters are in rank order.
	clusters []candidate
	merit    int64
	// place is its position in the line from which sets of regions are made.
	place int
}

// regionBounds are the group counts of a spread by region.
type regionBounds struct {
	minRegions, maxRegions, minClusters, maxClusters int
}

func (b regionBounds) enough(regions, clusters int) bool {
	return regions >= b.minRegions && clusters >= b.minClusters
}

func (p *pass) selectBestClustersByRegion() ([]candidate, *failure) {
	bounds := regionBounds{minRegions: max(1, p.plan.byRegion.MinGroups), maxRegions: p.plan.byRegion.MaxGroups}
	if c := p.plan.byCluster; c != nil {
		bounds.minClusters, bounds.maxClusters = c.MinGroups, c.MaxGroups
	}
	if bounds.maxRegions <= 0 {
		return nil, selectionFailure("the spread constraint by region has no maxGroups, which the scheduler takes as 0")
	}
	line := p.lineUpRegions(bounds)
	kept := bounds.trim(bounds.best(line))
	if len(kept) == 0 {
		return nil, selectionFailure(fmt.Sprintf("no choice of %d to %d of the %d regions has at least %d clusters",
			bounds.minRegions, bounds.maxRegions, len(line), bounds.minClusters))
	}
	var selected, others []candidate
	for _, r := range kept {
		selected, others = append(selected, r.clusters[0]), append(others, r.clusters[1:]...)
	}
	slices.SortFunc(others, byRank)
	return append(selected, others[:min(len(others), max(0, bounds.maxClusters-len(selected)))]...), nil
}

// Upstream: generateRegionInfo
func (p *pass) lineUpRegions(bounds regionBounds) []region {
	var line []region
	for _, c := range p.candidates {
		name := p.clusters[c.cluster].object.Spec.Region
		if name == "" {
			continue
		}
		i := slices.IndexFunc(line, func(r region) bool { return r.name == name })
		if i < 0 {
			i, line = len(line), append(line, region{name: name})
		}
		line[i].clusters = append(line[i].clusters, c)
	}
	for i := range line {
		line[i].merit = p.calcGroupScore(line[i].clusters, bounds)
	}
	slices.SortFunc(line, func(a, b region) int { return cmp.Or(len(a.clusters)-len(b.clusters), byMerit(a, b)) })
	for i := range line {
		line[i].place = i
	}
	return line
}

func byMerit(a, b region) int {
	return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(a.name, b.name))
}

// calcGroupScore gives a region its merit. It puts room first;
// the average score, as long as it is under a thousand, only settles ties.
func (p *pass) calcGroupScore(clusters []candidate, bounds regionBounds) int64 {
	const unit = 1000
	replicas := int64(p.binding.Replicas)
	var count, scores, room int64
	if p.plan.strategy == duplicated {
		for _, c := range clusters {
			if c.room() >= replicas {
				count, scores = count+1, scores+int64(c.score)
			}
		}
		return unit*count + scores/max(count, 1)
	}
	share := (replicas + int64(bounds.minRegions) - 1) / int64(bounds.minRegions)
	for _, c := range clusters {
		count++
		scores += int64(c.score)
		room += c.room()
		if count >= int64(max(bounds.minClusters, bounds.minRegions)) && room >= share {
			break
		}
	}
	return unit*min(share, room) + scores/count
}

// choice is the best way to finish a set of regions.
type choice struct {
	merit    int64
	clusters int
	region   *region
	rest     *choice
}

// best returns the option of the highest merit, then of the most clusters, then the earliest in the line.
// An option is a set, taken in the order of the line, that ends as soon as it is enough.
// Upstream lists every option; remembering how each partial set is best finished keeps that polynomial.
// Upstream: selectGroups, findFeasiblePaths
func (b regionBounds) best(line []region) []region {
	type state struct{ next, regions, clusters int }
	known, finished := map[state]*choice{}, &choice{}
	var finish func(s state) *choice
	finish = func(s state) *choice {
		if b.enough(s.regions, s.clusters) {
			return finished
		}
		if s.next == len(line) || s.regions >= b.maxRegions || len(line)-s.next < b.minRegions-s.regions {
			return nil
		}
		if c, ok := known[s]; ok {
			return c
		}
		best, r := finish(state{s.next + 1, s.regions, s.clusters}), &line[s.next]
		if rest := finish(state{s.next + 1, s.regions + 1, min(s.clusters+len(r.clusters), b.minClusters)}); rest != nil {
			with := &choice{rest.merit + r.merit, rest.clusters + len(r.clusters), r, rest}
			if best == nil || cmp.Or(cmp.Compare(with.merit, best.merit), with.clusters-best.clusters) >= 0 {
				best = with
			}
		}
		known[s] = best
		return best
	}
	var regions []region
	for c := finish(state{}); c != nil && c != finished; c = c.rest {
		regions = append(regions, *c.region)
	}
	return regions
}

// trim sorts an option by merit and cuts it to its shortest leading part that is an option too.
// Upstream: prioritizePaths
func (b regionBounds) trim(option []region) []region {
	slices.SortFunc(option, byMerit)
	clusters, last := 0, 0
	for i, r := range option {
		clusters += len(r.clusters)
		if r.place > option[last].place {
			last = i
		}
		if b.enough(i+1, clusters) && !b.enough(i, clusters-len(option[last].clusters)) {
			return option[:i+1]
		}
	}
	return option
}
