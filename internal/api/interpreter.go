package api

import (
	"fmt"
	"time"
)

// Operation is one of the things that Karmada asks an interpreter.
type Operation uint8

// The operations.
const (
	InterpretReplica Operation = iota
	InterpretComponent
	ReviseReplica
	Retain
	InterpretStatus
	InterpretHealth
	AggregateStatus
	InterpretDependency
	operations
)

// Function is the name that a script gives it.
func (o Operation) Function() string {
	return [operations]string{
		"GetReplicas", "GetComponents", "ReviseReplica", "Retain", "ReflectStatus", "InterpretHealth", "AggregateStatus", "GetDependencies",
	}[o]
}

// ResourceInterpreterCustomization holds a user's scripts for one kind.
type ResourceInterpreterCustomization struct {
	Meta
	Target API
	// Scripts has nil for the operations that it leaves alone.
	Scripts [operations]*Script
}

// ConflictWith is the webhook's verdict on two customizations. Only dependencies may have several scripts.
// Upstream: validateCustomizationRule
func (c *ResourceInterpreterCustomization) ConflictWith(other *ResourceInterpreterCustomization) error {
	for operation := range InterpretDependency {
		if c.Name != other.Name && c.Target == other.Target && c.Scripts[operation] != nil && other.Scripts[operation] != nil {
			return fmt.Errorf("%s already has a script for %s of %s", other.Ref, operation.Function(), c.Target.Kind)
		}
	}
	return nil
}

// Script is the Lua for one operation.
type Script struct {
	Operation Operation
	Text      string
	Position  Position
	// Lines has the file's line for each of its own. It is nil if the file does not hold it line by line.
	Lines []int
}

// ScriptError is why an operation failed.
type ScriptError struct {
	Script *Script
	// Line counts from the script's first.
	Line    int
	Message string
	// Stopped is set if it ran into a limit on time or memory.
	Stopped bool
}

// Where gives the place in the user's file.
func (e *ScriptError) Where() string {
	if lines := e.Script.Lines; lines != nil {
		return Position{e.Script.Position.File, lines[min(max(e.Line, 1), len(lines))-1]}.String()
	}
	return fmt.Sprintf("%s (line %d of the script)", e.Script.Position, e.Line)
}

func (e *ScriptError) Error() string {
	return fmt.Sprintf("%s fails at %s: %s", e.Script.Operation.Function(), e.Where(), e.Message)
}

// ScriptRunner runs scripts on documents, which the model cannot read.
// It is safe for concurrent runs and remembers its answers, so equal arguments give the same pointer.
type ScriptRunner interface {
	Run(*Script, Question) *Answer
	// Gist is a hash of those fields of the arguments whose names occur in the script.
	Gist(*Script, Question) uint64
	// ReflectStatus is what Karmada keeps of a copy's status without a script; nil for nothing.
	ReflectStatus(Subject) *Status
	// Find evaluates a JSONPath template.
	Find(status *Status, jsonPath string) (string, error)
}

// Question holds a script's arguments.
type Question struct {
	Object Subject
	// Share is ReviseReplica's.
	Share int32
	// Observed is Retain's, and Sent what Karmada last wrote there; nil if nothing.
	Observed Subject
	Sent     *Template
	// Items are AggregateStatus's.
	Items []StatusItem
	Now   time.Time
}

// Subject is a template, or what is sent to or found in a member. Its counts overrule those of Template.
type Subject struct {
	Template              *Template
	Replicas, Completions int32
	Generation            int32
	// TemplateGeneration is 0 on the control plane. State holds preserved labels, as key=value with commas between.
	TemplateGeneration int32
	State              string
	// Progress is set for a copy, and Aggregated may be for a template.
	IsCopy     bool
	Progress   Progress
	Aggregated *Status
}

// Progress is what a member knows of a copy, from which its status is made.
type Progress struct {
	ObservedGeneration                           int32
	Desired, Replicas, Updated, Ready, Available int32
	Crashed, Finished, Up                        bool
}

// StatusItem is one item of a binding's aggregatedStatus.
type StatusItem struct {
	Cluster, Health string
	Applied         bool
	Status          *Status
}

// Answer is what a script gave. Only the fields of its operation are set, and none of them with Failure.
type Answer struct {
	// Replicas is what GetReplicas read, or the count of Template.
	Replicas     int32
	Requirements *Requirements
	Components   []Component
	// Template is the argument's own if nothing differs but the count.
	Template     *Template
	Status       *Status
	Healthy      bool
	Dependencies []ResourceSelector

	Failure *ScriptError
	// Missed is a field that the script looked for in a status whose Fidelity is not Whole.
	Missed   string
	Fidelity Fidelity
}

// Status is a status as a Work or a template holds it. Equal ones are the same pointer.
type Status struct {
	JSON     string
	Fidelity Fidelity
	// These are read from the fields that a Deployment's status has.
	Generation, ObservedGeneration, TemplateGeneration int32
	Replicas, Updated, Ready, Available                int32
}

// Fidelity says how much of a real status the model's has.
type Fidelity uint8

// The degrees.
const (
	// Whole statuses lack nothing, being Kubernetes' own or described in the scenario.
	Whole Fidelity = iota
	// Borrowed ones are those of the kind that the scenario likens theirs to.
	Borrowed
	// Partial ones are the model's guess.
	Partial
)
