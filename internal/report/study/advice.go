package study

import (
	"encoding/json"

	"github.com/karmasim/karmasim/model/trace"
)

// Advice is the least change that meets a scenario's objectives or, if it is not OK, the one that comes nearest.
type Advice struct {
	FormatVersion int             `json:"formatVersion"`
	Scenario      string          `json:"scenario"`
	Karmada       string          `json:"karmada"`
	OK            bool            `json:"ok"`
	Changes       []AdvisedChange `json:"changes"`
	Levers        []AdvisedLever  `json:"levers"`
	// Costs are those of all the changes together; nil if there are none.
	Costs      *Costs             `json:"costs"`
	Objectives []AdvisedObjective `json:"objectives"`
	// Reasons say why nothing meets the objectives.
	Reasons []string `json:"reasons"`
	// Seed and Seeds are the drill's.
	Seed      uint64          `json:"seed"`
	Seeds     int             `json:"seeds"`
	Confirmed *Confirmation   `json:"confirmed"`
	Search    Effort          `json:"search"`
	Warnings  []trace.Warning `json:"warnings"`
	// Command drills the scenario with the changes.
	Command string `json:"command"`
	// File is the scenario's, unless this was read back from JSON.
	File string `json:"-"`
}

// AdvisedChange is one setting. Its Path is as for --set, and Old and New are JSON.
type AdvisedChange struct {
	Path   string          `json:"path"`
	Old    json.RawMessage `json:"old"`
	New    json.RawMessage `json:"new"`
	Family string          `json:"family"`
	Lever  string          `json:"lever"`
	// Subject, From and To say it in words.
	Subject string `json:"subject"`
	From    string `json:"from"`
	To      string `json:"to"`
	// These four are set for a change of a manifest.
	Object string `json:"object,omitempty"`
	Field  string `json:"field,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	// Without is what is missed with all the changes but this, and WithLess if it goes only as far as Less.
	Without  *Shortfall `json:"without"`
	Less     string     `json:"less,omitempty"`
	WithLess *Shortfall `json:"withLess,omitempty"`
}

// AdvisedLever is the changes that serve one end. What they gain and cost is measured with all the others made.
type AdvisedLever struct {
	Name    string     `json:"name"`
	Without *Shortfall `json:"without"`
	Costs   *Costs     `json:"costs"`
}

// AdvisedObjective has nil where it is met.
type AdvisedObjective struct {
	Name   string     `json:"name"`
	Expect []string   `json:"expect"`
	Before *Shortfall `json:"before"`
	After  *Shortfall `json:"after"`
	// Cause says why the worst case of Before is as it is.
	Cause string `json:"cause,omitempty"`
}

// Shortfall counts the Workloads that miss an objective, and has the worst case. Or else it says why the scenario is refused.
type Shortfall struct {
	Objective string `json:"objective,omitempty"`
	Workloads int    `json:"workloads,omitempty"`
	Workload  string `json:"workload,omitempty"`
	Loss      string `json:"loss,omitempty"`
	Seed      uint64 `json:"seed"`
	Actual    string `json:"actual,omitempty"`
	Refusal   string `json:"refusal,omitempty"`
}

// Confirmation has the seeds that the search never saw: Seeds of them under all Losses, and CloseSeeds under those that were ever missed.
type Confirmation struct {
	FirstSeed   uint64   `json:"firstSeed"`
	Seeds       int      `json:"seeds"`
	Losses      int      `json:"losses"`
	CloseSeeds  int      `json:"closeSeeds"`
	CloseLosses []string `json:"closeLosses"`
}

// Effort counts the plans that were tried, and their runs. If the budget is Spent, a smaller answer may exist.
type Effort struct {
	Tried  int  `json:"tried"`
	Runs   int  `json:"runs"`
	Budget int  `json:"budget"`
	Spent  bool `json:"budgetSpent"`
}

// Costs are measured in the drill's losses, under its first seed.
type Costs struct {
	Nodes int     `json:"nodes"`
	CPU   float64 `json:"cpu"`
	// Pods are those that are deployed before any loss.
	Pods Shift `json:"pods"`
	// Requests go to Karmada's API server in the dearest loss, and PeakRequests in its busiest second. Events and leases are left out.
	Requests     Shift `json:"requests"`
	PeakRequests Shift `json:"peakRequestsPerSecond"`
	// FalseFailovers count the workloads that move when the links to the clusters of Cut are cut for a time.
	Cut            string           `json:"cut"`
	FalseFailovers []FalseFailovers `json:"falseFailovers"`
	// Outside counts the workloads that no objective is about. Harmed has the worst off first.
	Outside int         `json:"outside"`
	Harmed  []Bystander `json:"harmed"`
	Helped  int         `json:"helped"`
	// Traded is as Harmed, for the workloads that an objective is about.
	Traded []Bystander `json:"traded"`
}

// Shift is a count without some changes and with them.
type Shift struct {
	Before int `json:"before"`
	After  int `json:"after"`
}

// FalseFailovers is the count for one length of a cut.
type FalseFailovers struct {
	CutSeconds float64 `json:"cutSeconds"`
	Shift
}

// Bystander is a workload that lacks pods for much longer.
type Bystander struct {
	Workload string `json:"workload"`
	Loss     string `json:"loss"`
	Before   string `json:"before"`
	After    string `json:"after"`
}
