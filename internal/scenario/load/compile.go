package load

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/scenario/trap"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// findings is what loading has to tell the user.
type findings struct {
	problems source.Problems
	warnings []trace.Warning
}

func (f *findings) refuse(at g.Value, cause, cure string) {
	f.problems.Add(at.Position(), cause, cure)
}

func (f *findings) report(at api.Position, message string) {
	f.problems.Add(at, message, "")
}

func (f *findings) warn(at api.Position, code warn.Code, message string) {
	f.warnings = append(f.warnings, code.With(at.String()+": "+message))
}

func (f *findings) include(other findings) {
	f.problems = append(f.problems, other.problems...)
	f.warnings = append(f.warnings, other.warnings...)
}

// compiler builds one world. It goes on past a problem, so that the user sees them all at once.
type compiler struct {
	findings
	ctx    context.Context
	root   g.Value
	world  *api.World
	folder *folder
	cache  *objectCache
	// isVariant says that more loads are likely to follow, so that trees are worth their memory.
	isVariant bool
	// initial is the list of the manifests of time zero.
	initial *objectList
	members map[string]int
	// appended holds the entries of clusters that settings have added and that are yet to be read. Their nulls undo earlier entries.
	appended []g.Value
	names    catalog
	entries  []timelineEntry
	// unread holds the manifests that had problems, whose objects it is no news to miss.
	unread unread
	// files holds the manifests and traces in use, by name.
	files map[string]source.File
	// copied and named count towards limits.
	copied, named int
}

func compile(ctx context.Context, file string, d editedTree, folder *folder, earlier *objectCache) (*Scenario, error) {
	root := d.tree.Root()
	c := &compiler{ctx: ctx, root: root, folder: folder, files: map[string]source.File{}, world: &api.World{
		Name:        root.Get("name").TextOr(withoutEnding(filepath.Base(file))),
		Description: root.Get("description").Text(),
		Duration:    root.Get("duration").DurationOr(0),
		OneByOne:    root.Get("arrival").Text() == "oneByOne",
	}}
	root.Check("the scenario", c.report)
	if duration := root.Get("duration"); duration.DurationOr(1) == 0 {
		c.refuse(duration, "the duration is 0", "leave it out to run until all has settled")
	}
	c.world.Karmada = c.karmada(root.Get("karmada"))
	c.openCache(earlier, d.edits)
	exported := c.initialObjects(d.edits)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.world.Start = c.start(exported)
	c.world.Timing = api.MeasuredTiming()
	setLatencies(c, &c.world.Timing, root.Get("timing"))
	c.clusters(exported)
	c.catalogObjects()
	if better := c.cacheWithInferredKinds(); better != nil && (earlier == nil || c.isVariant) {
		return compile(ctx, file, d, folder, better)
	}
	c.checkCustomizations()
	c.faults()
	plan := c.timeline()
	written := c.dryRun(plan)
	if len(c.problems) == 0 {
		c.checkNodes()
		c.checkFirings(plan, written)
	}
	c.checkPodSettings()
	c.checkDrift()
	c.offerEphemeralStorage()

	s := &Scenario{
		File: file, World: c.world, Settings: d.settings, edited: d, folder: folder, cache: c.cache,
		Seed:       uint64(root.Get("seed").IntOr(1)),
		Seeds:      int(root.Get("seeds").IntOr(0)),
		Variants:   c.variants(d),
		Silenced:   root.Get("silence").Texts(),
		Expect:     root.Get("expect").Node(),
		Waivers:    c.waivers(root.Get("waivers")),
		Objectives: root.Get("objectives").Node(),
		Explore:    c.bounds(root.Get("explore")),
		traffic:    c.traffic(root.Get("traffic").Items()),
		NoTrace:    !root.Get("trace").BoolOr(true),
		Tolerance:  root.Get("tolerance").DurationOr(time.Second),
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(c.problems) > 0 {
		return nil, inReadingOrder(c.problems, file)
	}
	exposed := mapped(c.initial.multiClusterServices, func(m manifest.MultiClusterService) api.Ref { return m.Service })
	s.Analysis = trap.Analyze(c.world, written, trap.Beside{Exported: exposed, LosesAny: s.Objectives != nil})
	if policy := s.Analysis.CopiesPast(maxMemberCopies); policy != nil {
		return nil, source.Problems{{
			Position: policy.Position, Cure: "use fewer objects or clusters, or give it a clusterAffinity",
			Cause: fmt.Sprintf("with %s the members get more than the limit of %d copies", policy.Ref, maxMemberCopies),
		}}
	}
	s.Warnings = s.Unsilenced(slices.Concat(c.warnings, s.Analysis.Warnings(), UnknownCodes(root.Get("silence").Position().String(), s.Silenced)))
	s.files = mapped(slices.Sorted(maps.Keys(c.files)), func(name string) source.File { return c.files[name] })
	return s, nil
}

// inReadingOrder puts the scenario's own problems first, by line, and drops repeats.
func inReadingOrder(problems source.Problems, file string) source.Problems {
	rank := func(p source.Problem) int {
		if p.Position.File != file {
			return math.MaxInt
		}
		return p.Position.Line
	}
	slices.SortStableFunc(problems, func(a, b source.Problem) int { return cmp.Compare(rank(a), rank(b)) })
	return source.Distinct(problems)
}
