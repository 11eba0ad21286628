package control

import (
	"errors"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
)

// Installation is what lies around the processes: the API server, the members and the links.
type Installation struct {
	*Context
	World *api.World
	// Members is indexed by cluster ID, and Fleet is what goes on inside them.
	Members []Member
	Fleet   *member.Fleet
	// Link leads from users and their tools to the control plane. It refuses during an outage of that.
	Link machinery.Link
	// Server takes objects of any kind. Its calls take no time, so each follows a Request.
	Server Server
	// Recorder is for what has a series of its own.
	Recorder *recorder.Recorder
	// Stores has one for each kind.
	Stores []Store
	// Elected lists the processes that a restart can stop.
	Elected []*Process
	// Restoring picks the copies that are being put where an export shows them, whatever would stop their dispatch now.
	Restoring func(copyID object.ID) bool
}

// Store is a machinery.Store or machinery.Cache of any kind.
type Store interface{ Kind() string }

// Server is the API server as a dynamic client meets it.
type Server interface {
	// Live returns an object as the server has it now, in the form that an Editor takes; nil if there is none.
	Live(api.Ref) api.Object
	Put(api.Object) error
	Remove(api.Ref) error
}

// ErrProtected refuses the deletion of an object that is labelled against it.
var ErrProtected = errors.New("it has the label " + ProtectionLabel + ": Always")

// ProtectionLabel is that label.
const ProtectionLabel = "resourcetemplate.karmada.io/deletion-protected"

// Member is one member cluster as Karmada meets it.
type Member struct {
	*api.Member
	ID     object.ID
	Name   string
	Inside *member.Cluster
	// Link lies between the control plane and the member. It is down while the member is dead.
	Link machinery.Link
	// Client is the controller manager's, across Link.
	Client machinery.Client
	// Cut is what the network itself does to Link, and Death what the member's being dead does.
	Cut, Death machinery.LinkState
	Dead       bool
	// OnDeath, if set, is called after the member has died or come back.
	OnDeath func()
	// Undiscovered is what its discovery fails to list now.
	Undiscovered *api.Undiscovered
	// OnImpairment has what is called after a change of that, or of its credentials. ImpairmentCause is the event behind it.
	OnImpairment    []func(object.ID)
	ImpairmentCause int32
}

// Mentions reports whether any object of the world, now or in a later step, passes the test.
// A controller that has nothing to work on need not be started.
func (i *Installation) Mentions(test func(api.Object) bool) (found bool) {
	EachObject(i.World, func(o api.Object) { found = found || test(o) })
	return found
}

// Is reports whether an object is of a type. It is a test for Mentions.
func Is[T api.Object](o api.Object) bool {
	_, ok := o.(T)
	return ok
}

// EachObject visits the objects of a world, those of its steps included.
func EachObject(world *api.World, visit func(api.Object)) {
	for _, o := range world.Objects {
		visit(o)
	}
	for i := range world.Steps {
		switch action := world.Steps[i].Action.(type) {
		case api.Apply:
			for _, o := range action.Objects {
				visit(o)
			}
		case api.EditInMember:
			if action.Create != nil {
				visit(action.Create)
			}
		case api.Lose, api.Recover, api.Reconnect, api.Impair, api.AddTaint, api.RemoveTaint, api.SetCondition, api.Join, api.Resize,
			api.Patch, api.Delete, api.Scale, api.Rebalance, api.Crash, api.Load, api.MetricsOutage, api.Restart:
		}
	}
}
