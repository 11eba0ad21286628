package core

import (
	"cmp"
	"hash/fnv"
	"math/bits"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// party is a cluster in a division of replicas.
type party struct {
	weight         int64
	cluster, order int32
	// previous settles ties when rounding down; kept is added to the seats afterwards.
	previous, kept int32
	seats          int32
}

// InProportion divides a number among targets, given in order of name, with their replicas as weights.
// It lists the shares in the release's own order. Ties that old releases break at random go to the earlier name.
func InProportion(targets []object.TargetCluster, number int32, uid string, release *api.Behaviours) []object.TargetCluster {
	parties := make([]party, len(targets))
	for i, target := range targets {
		parties[i] = party{weight: int64(target.Replicas), cluster: target.Cluster, previous: -int32(i)}
	}
	if release.WebsterDivision {
		webster(parties, number, oddUID(uid), nil)
	} else {
		roundDown(parties, number, func() bool { return false })
	}
	shares := make([]object.TargetCluster, len(parties))
	for i, p := range parties {
		shares[i] = object.TargetCluster{Cluster: p.cluster, Replicas: p.seats}
	}
	return shares
}

// oddUID reports whether ties in Webster's method go to the last name for a template with this UID.
// Upstream: tieBreakerByUID
func oddUID(uid string) bool {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(uid))
	return uid != "" && hash.Sum32()&1 == 1
}

// roundDown gives each party its quota rounded down, and the rest to the heaviest. It leaves them in that order.
func roundDown(parties []party, replicas int32, coin func() bool) {
	var total uint64
	for i := range parties {
		total += min(uint64(max(parties[i].weight, 0)), ^total)
	}
	if total == 0 {
		return
	}
	// A coin in the comparison favours the earlier of equals, as upstream's does.
	slices.SortFunc(parties, func(a, b party) int {
		if order := cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.previous, a.previous)); order != 0 {
			return order
		}
		if coin() {
			return -1
		}
		return 1
	})
	left := replicas
	for i := range parties {
		high, low := bits.Mul64(uint64(max(parties[i].weight, 0)), uint64(replicas))
		quota, _ := bits.Div64(high, low, total)
		parties[i].seats = min(int32(quota), left)
		left -= parties[i].seats
	}
	for i := range min(int(left), len(parties)) {
		parties[i].seats++
	}
}

// claim is a party's claim to one seat. The one with the highest priority, then the lowest tie, is met first.
type claim struct {
	priority float64
	tie      int64
	party    int32
}

func (c *claim) before(other *claim) bool {
	return c.priority > other.priority || c.priority == other.priority && c.tie < other.tie
}

func priority(weight int64, seats int32) float64 { return float64(weight) / float64(2*int64(seats)+1) }

// webster divides by Sainte-Laguë among parties in name order, at a cost that does not grow with the replicas.
// Rounding each quota meets every claim above one threshold, which misses the total by at most half the number
// of parties. The difference is made up from the claims nearest to it. It returns its scratch space.
// Upstream: AllocateWebsterSeats
func webster(parties []party, replicas int32, lastNameFirst bool, claims []claim) []claim {
	var total float64
	for i := range parties {
		total += float64(max(parties[i].weight, 0))
	}
	if total == 0 || replicas == 0 {
		return claims
	}
	scale, threshold := float64(replicas)/total, total/(2*float64(replicas))
	missing := int64(replicas)
	for i := range parties {
		weight := max(parties[i].weight, 0)
		// The estimate may be one off; the loops make the seats depend on priorities alone.
		seats := int32(min(float64(weight)*scale+0.5, float64(replicas)))
		for seats > 0 && priority(weight, seats-1) <= threshold {
			seats--
		}
		for seats < replicas && priority(weight, seats) > threshold {
			seats++
		}
		parties[i].seats = seats
		missing -= int64(seats)
	}
	if missing == 0 {
		return claims
	}
	c := correction{parties: parties, lastNameFirst: lastNameFirst, step: int32(cmp.Compare(missing, 0)), claims: claims[:0]}
	c.apply(max(missing, -missing))
	return c.claims
}

// correction adds seats for the best unmet claims or, with a step of -1, takes them from the worst met ones.
type correction struct {
	parties       []party
	lastNameFirst bool
	step          int32
	// claims is a heap with the next to be settled on top.
	claims []claim
}

func (c *correction) apply(count int64) {
	for i := range c.parties {
		if c.step > 0 || c.parties[i].seats > 0 {
			c.claims = append(c.claims, c.next(int32(i)))
		}
	}
	for i := len(c.claims)/2 - 1; i >= 0; i-- {
		c.sink(i)
	}
	for range count {
		i := c.claims[0].party
		c.parties[i].seats += c.step
		if c.parties[i].seats > 0 {
			c.claims[0] = c.next(i)
		} else {
			last := len(c.claims) - 1
			c.claims[0], c.claims = c.claims[last], c.claims[:last]
		}
		c.sink(0)
	}
}

func (c *correction) next(i int32) claim {
	seats, name := c.parties[i].seats+min(c.step, 0), int64(i)
	if c.lastNameFirst {
		name = -name
	}
	return claim{float64(c.step) * priority(c.parties[i].weight, seats), int64(c.step) * (int64(seats)<<32 + name), i}
}

func (c *correction) sink(i int) {
	claims := c.claims
	for child := 2*i + 1; child < len(claims); i, child = child, 2*child+1 {
		if child+1 < len(claims) && claims[child+1].before(&claims[child]) {
			child++
		}
		if !claims[child].before(&claims[i]) {
			return
		}
		claims[i], claims[child] = claims[child], claims[i]
	}
}
