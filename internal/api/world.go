package api

import "time"

// World is everything that a run needs.
type World struct {
	Name, Description string
	// Duration is 0 for a run that lasts until it has settled after the last step.
	Duration time.Duration
	// Start is the wall-clock time of time zero, for cron rules and the timestamps of exported objects.
	Start   time.Time
	Karmada Karmada
	Timing  Timing
	Members []Member
	// Objects are applied in order before time zero. A ResourceBinding among them is taken as it stands.
	Objects []Object
	// OneByOne has each workload among them placed in the room that those before it have left, and not all in one burst.
	OneByOne bool
	Steps    []Step
	Faults   []Fault
	Editor   Editor
	// Scripts may be nil in a world without customizations or statePreservation.
	Scripts ScriptRunner
	// APIServer may be nil in a world whose objects have no documents.
	APIServer APIServer
}

// Step is one entry of the timeline.
type Step struct {
	// At is when the step is armed. With Follows it is armed once the step before it has first been played.
	At      time.Duration
	Follows bool
	// When makes an armed step wait until every test holds, and After that much longer.
	When  []StateTest
	After time.Duration
	// Times, if above 1, plays the step again at intervals of Every.
	Every time.Duration
	Times int

	Action Action
	// Text says in a few words what the step does, such as "member1 fails".
	Text string
	// Turn names the cluster whose turn in a runbook begins with this step.
	Turn     string
	Position Position
}

// StateTest tests the present value of one series of a workload or, if Workload is zero, of a cluster.
type StateTest struct {
	Workload Ref
	Cluster  string
	// Series is one of the names in package series, such as serving or ready.
	Series string
	// With an Operator (==, !=, <, <=, >, >=) the series' total, or its value in Cluster, is
	// compared with Number. A list's total is its length, and ready is 1 or 0.
	Operator string
	Number   int32
	// Without one, the series must equal Counts or Names.
	Counts map[string]int32
	Names  []string
}

// Outage is a way in which a cluster is lost.
type Outage uint8

// The outages.
const (
	// Dead clusters refuse connections and their pods stop serving.
	Dead Outage = iota
	// Refusing links reset and refuse connections, while pods serve on.
	Refusing
	// Dropping links lose packets, so that calls time out.
	Dropping
	// DeadDropping clusters are dead, and nothing is left to refuse a connection, so that calls time out.
	DeadDropping
	// NoCredentials is the loss of the Secret from which the control plane makes its clients for a member.
	NoCredentials
	// NoDiscovery is a member that is healthy but cannot list its APIs.
	NoDiscovery
	// NoMetrics is a member whose metrics server does not answer.
	NoMetrics
)

// Kills reports whether the cluster's pods stop serving.
func (o Outage) Kills() bool { return o == Dead || o == DeadDropping }

// Fault asks for outages at random. Each cluster draws its own, unless Together.
type Fault struct {
	Clusters []string
	Together bool
	Kinds    []Outage
	// Between is from one repair to the next failure.
	Between, Repair Distribution
}
