package scenarios

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/selection"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"gopkg.in/yaml.v3"
)

// change is one thing that differs between two fleets, with the way to undo it in the later one.
type change struct {
	text string
	// It is undone by a setting, by putting an object back as it was, or by an edit of the loaded world.
	setting *Setting
	was, is api.Object
	edit    func(*api.World)
}

// changesBetween lists what differs and could change what a loss does.
func changesBetween(earlier, later *Scenario) []change {
	return slices.Concat(
		objectChanges(earlier, later),
		keyChanges("", earlier.loaded.Written(), later.loaded.Written()),
		releaseChanges(earlier.loaded.World, &later.loaded.World.Karmada),
	)
}

func objectChanges(earlier, later *Scenario) (changes []change) {
	left := map[api.Ref]api.Object{}
	for _, object := range writtenObjects(earlier.loaded.World) {
		left[object.Metadata().Ref] = object
	}
	for _, is := range writtenObjects(later.loaded.World) {
		meta := is.Metadata()
		was := left[meta.Ref]
		delete(left, meta.Ref)
		if what := objectEdits(was, is); what != "" {
			changes = append(changes, change{text: fmt.Sprintf("%s (%s)%s", meta.Ref, meta.Position, what), was: was, is: is})
		}
	}
	for _, was := range writtenObjects(earlier.loaded.World) {
		if meta := was.Metadata(); left[meta.Ref] != nil {
			changes = append(changes, change{text: earlier.shown(fmt.Sprintf("%s (%s) is removed", meta.Ref, meta.Position)), was: was})
		}
	}
	return changes
}

// writtenObjects adds the Cluster objects that come from manifests.
func writtenObjects(world *api.World) []api.Object {
	objects := slices.Clone(world.Objects)
	for _, member := range world.Members {
		if member.Cluster.Document != nil {
			objects = append(objects, member.Cluster)
		}
	}
	return objects
}

// objectEdits is empty if the two were written alike.
func objectEdits(was, is api.Object) string {
	if was == nil {
		return " is added"
	}
	old, now := was.Metadata(), is.Metadata()
	if old.Document == nil || now.Document == nil {
		if api.SameText(old, now) {
			return ""
		}
		return " is changed"
	}
	oldText, newText := old.Document.JSON(), now.Document.JSON()
	if bytes.Equal(oldText, newText) {
		return ""
	}
	edits := source.Differences(source.FromJSON(oldText), source.FromJSON(newText), now.Kind != "Secret")
	if len(edits) == 0 {
		return ""
	}
	return ": " + words.List(edits, 3)
}

// keyChanges takes each flag, gate and proposal by itself, and any other key of the scenario whole.
// Manifests are compared as objects, and the release by its behaviours.
func keyChanges(path string, earlier, later *yaml.Node) (changes []change) {
	for _, key := range source.KeysOf(earlier, later) {
		full, was, is := path+key, source.Field(earlier, key), source.Field(later, key)
		switch full {
		case "manifests", "timeline", "karmada.version":
		case "karmada", "karmada.flags", "karmada.featureGates", "karmada.proposals":
			changes = append(changes, keyChanges(full+".", was, is)...)
		default:
			edits := source.Differences(source.With(source.Mapping(), was, full), source.With(source.Mapping(), is, full), true)
			if len(edits) > 0 && load.BearsOnDrill(full) {
				changes = append(changes, change{text: words.List(edits, 3), setting: &Setting{Path: full, Value: string(source.JSON(was))}})
			}
		}
	}
	return changes
}

// releaseChanges lists the behaviours and the defaults that differ.
func releaseChanges(old *api.World, later *api.Karmada) (changes []change) {
	earlier := &old.Karmada
	// Both versions have been loaded, so both are known.
	differences, _ := release.Differences(earlier.Version, later.Version)
	for _, difference := range differences {
		one := change{text: fmt.Sprintf("the %s %s of %s (%s; before: %s)", difference.Sort, difference.Name, later.Version, difference.To, difference.From)}
		table, isField := map[string]string{"behaviour": "Behaviours", "gate": "Gates"}[difference.Sort]
		field := func(k *api.Karmada) reflect.Value {
			return reflect.ValueOf(k).Elem().FieldByName(table).FieldByName(difference.Name)
		}
		switch {
		case !isField:
			one.setting = &Setting{Path: "karmada.flags." + difference.Name, Value: difference.From}
		case !field(earlier).IsValid() || field(earlier).Equal(field(later)):
			continue
		case difference.Name == "NoDefaultTolerations":
			one.edit = func(world *api.World) { readmitPolicies(world, old) }
		default:
			one.edit = func(world *api.World) { field(&world.Karmada).Set(field(earlier)) }
		}
		changes = append(changes, one)
	}
	return changes
}

// readmitPolicies undoes a behaviour of the webhook, which has acted by the time a fleet is loaded.
func readmitPolicies(world, old *api.World) {
	admitted := map[api.Ref]api.Object{}
	for _, o := range old.Objects {
		if policy, ok := o.(*api.PropagationPolicy); ok {
			admitted[policy.Ref] = policy
		}
	}
	for i, is := range world.Objects {
		if was := admitted[is.Metadata().Ref]; was != nil && objectEdits(was, is) == "" {
			world.Objects[i] = was
		}
	}
}

// undo returns the later fleet without some of its changes.
func undo(ctx context.Context, later *Scenario, changes []change) (*Scenario, error) {
	undone := later
	for _, change := range changes {
		// A setting that the later fleet refuses, such as a flag that its release lacks, is left as it is.
		if change.setting != nil {
			if set, err := undone.with(ctx, load.Variant{Settings: []Setting{*change.setting}}); err == nil {
				undone = set
			}
		}
	}
	scenario, loaded, world := *undone, *undone.loaded, *undone.loaded.World
	scenario.loaded, loaded.World = &loaded, &world
	world.Objects, world.Members = slices.Clone(world.Objects), slices.Clone(world.Members)
	for _, change := range changes {
		if change.edit != nil {
			change.edit(&world)
		} else if change.setting == nil {
			putBack(&world, change.was, change.is)
		}
	}
	return &scenario, ctx.Err()
}

func putBack(world *api.World, was, is api.Object) {
	ref := cmp.Or(was, is).Metadata().Ref
	if ref.Kind == "Cluster" && ref.Namespace == "" {
		if i := slices.IndexFunc(world.Members, func(m api.Member) bool { return m.Cluster.Ref == ref }); i >= 0 && was != nil {
			world.Members[i].Cluster = was.(*api.Cluster)
		}
		return
	}
	switch i := slices.IndexFunc(world.Objects, func(o api.Object) bool { return o.Metadata().Ref == ref }); {
	case i >= 0 && was != nil:
		world.Objects[i] = was
	case i >= 0:
		world.Objects = slices.Delete(world.Objects, i, i+1)
	case was != nil:
		world.Objects = append(world.Objects, was)
	}
}

// touchedBy holds the workloads that are among the changed objects, or that a changed policy selects.
func touchedBy(changes []change, world *api.World) map[string]bool {
	touched := map[string]bool{}
	var index selection.Index
	for i, o := range world.Objects {
		index.AddObject(int32(i), o.Metadata())
	}
	for _, change := range changes {
		for _, o := range []api.Object{change.was, change.is} {
			var selectors []api.ResourceSelector
			switch o := o.(type) {
			case *api.Template:
				touched[o.String()] = true
			case *api.PropagationPolicy:
				selectors = o.Spec.ResourceSelectors
			case *api.OverridePolicy:
				selectors = o.ResourceSelectors
			}
			for _, i := range index.Objects(selectors) {
				if meta := world.Objects[i].Metadata(); api.Selects(selectors, meta) != api.NoMatch {
					touched[meta.String()] = true
				}
			}
		}
	}
	return touched
}
