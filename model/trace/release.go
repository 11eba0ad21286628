package trace

// Release is a minor release of Karmada that the model knows.
type Release struct {
	Name string `json:"name"`
	// Newest is the patch that the bare name stands for. Every earlier one is known too.
	Newest  string `json:"newest"`
	Default bool   `json:"default"`
}

// Difference is one thing that two releases do not share.
type Difference struct {
	// Sort is behaviour, gate or flag.
	Sort string `json:"sort"`
	Name string `json:"name"`
	// From and To say how it is in each of the two.
	From string `json:"from"`
	To   string `json:"to"`
	// Since names the releases that changed a behaviour, backports last.
	Since []string `json:"since,omitempty"`
	// PullRequests are the numbers of those that changed a behaviour, in karmada-io/karmada.
	PullRequests []int `json:"pullRequests,omitempty"`
}
