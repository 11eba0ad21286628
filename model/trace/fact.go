package trace

// Fact says in which of a few ways an event happened. Its Reason says which facts it can have.
// Programs branch on it, and leave Detail to people.
type Fact uint8

// The facts. Their numbers may change; their names, which files hold, do not.
const (
	NoFact Fact = iota

	// The purge mode of an eviction.
	PurgeGracefully
	PurgeDirectly
	PurgeNever

	// The health of a copy.
	Healthy
	Unhealthy
	HealthUnknown

	// Why an eviction task ended.
	TaskReplaced
	TaskTimedOut
	TaskReleased
	TaskErased
	TaskEndedByExtension

	// The reason of a Scheduled condition that is false.
	NoClusterFit
	Unschedulable
	SchedulerError

	// What an extension did to a queue.
	Held
	Ranked

	// A further reason of a Scheduled condition that is false.
	QuotaExceeded

	// Why the scheduler acted.
	PlacementChanged
)

var facts = [...]struct{ name, detail string }{
	PurgeGracefully:      {"PurgeGracefully", "Gracefully"},
	PurgeDirectly:        {"PurgeDirectly", "Directly"},
	PurgeNever:           {"PurgeNever", "Never"},
	Healthy:              {"Healthy", "Healthy"},
	Unhealthy:            {"Unhealthy", "Unhealthy"},
	HealthUnknown:        {"HealthUnknown", "Unknown"},
	TaskReplaced:         {"TaskReplaced", EndedHealthy},
	TaskTimedOut:         {"TaskTimedOut", EndedTimeout},
	TaskReleased:         {"TaskReleased", EndedByUser},
	TaskErased:           {"TaskErased", EndedErased},
	TaskEndedByExtension: {"TaskEndedByExtension", ""},
	NoClusterFit:         {"NoClusterFit", "NoClusterFit"},
	Unschedulable:        {"Unschedulable", "Unschedulable"},
	SchedulerError:       {"SchedulerError", "SchedulerError"},
	QuotaExceeded:        {"QuotaExceeded", "QuotaExceeded"},
	Held:                 {"Held", ""},
	Ranked:               {"Ranked", ""},
	PlacementChanged:     {"PlacementChanged", ""},
}

// String gives the name of the constant. It is empty for NoFact, and for a number that is no fact.
func (f Fact) String() string {
	if int(f) >= len(facts) {
		return ""
	}
	return facts[f].name
}

// Detail is what an event with this fact has in its Detail, unless it has more to say.
func (f Fact) Detail() string {
	if int(f) >= len(facts) {
		return ""
	}
	return facts[f].detail
}

// Subject is something that an event is about, besides its workload and its cluster.
type Subject struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// Extension is the Kind of a Subject that is an extension.
const Extension = "Extension"
