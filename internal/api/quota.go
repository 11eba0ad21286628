package api

import (
	"slices"
	"strconv"
	"strings"
)

// FederatedResourceQuota limits what the workloads of one namespace request in all clusters together.
type FederatedResourceQuota struct {
	Meta
	Overall           ResourceList
	StaticAssignments []StaticAssignment
	// OverallUsed is the status of an exported one.
	OverallUsed ResourceList
}

// StaticAssignment is one cluster's share.
type StaticAssignment struct {
	Cluster string
	// Quota is the ResourceQuota that the cluster gets.
	Quota *Template
	// Used is what an export shows in use there.
	Used ResourceList
}

// ShareRef names the ResourceQuota that the static assignments of a FederatedResourceQuota become.
func ShareRef(federated Ref) Ref {
	return Ref{Kind: "ResourceQuota", Namespace: federated.Namespace, Name: federated.Name}
}

// ResourceQuota limits one namespace of one member.
type ResourceQuota struct {
	Hard ResourceList
	// Scopes holds scopes and scopeSelector alike, with the scope's name for a key.
	Scopes []Requirement
}

// LimitRange is the items of one that are about containers and pods. They are already defaulted.
type LimitRange struct {
	Containers, Pods []LimitRangeItem
}

// LimitRangeItem has the ratio in thousandths.
type LimitRangeItem struct {
	Min, Max, Default, DefaultRequest, MaxLimitRequestRatio ResourceList
}

// PodResources is what quotas and limit ranges read in a pod.
type PodResources struct {
	// Containers lists the init containers first.
	Containers []ContainerResources
	Overhead   ResourceList
	// The rest decides which scopes it is in. Terminating pods have an activeDeadlineSeconds.
	PriorityClassName                   string
	Terminating, CrossNamespaceAffinity bool
}

// ContainerResources has a limit in place of each missing request, as the API server stores a pod.
type ContainerResources struct {
	Name             string
	Init, Sidecar    bool
	Requests, Limits ResourceList
}

// Request returns what the pod as a whole requests of a resource.
func (p *PodResources) Request(name string) int64 {
	return p.total(name, func(c *ContainerResources) ResourceList { return c.Requests }) + p.Overhead.Amount(name)
}

// Limit returns the pod's limit for a resource; 0 if no container has one.
func (p *PodResources) Limit(name string) int64 {
	limit := p.total(name, func(c *ContainerResources) ResourceList { return c.Limits })
	if limit == 0 {
		return 0
	}
	return limit + p.Overhead.Amount(name)
}

// total is the most that is in use at once. An init container runs beside only the sidecars before it.
func (p *PodResources) total(name string, listOf func(*ContainerResources) ResourceList) int64 {
	var running, peak int64
	for i := range p.Containers {
		c := &p.Containers[i]
		beside := AddTimes(running, listOf(c).Amount(name), 1)
		peak = max(peak, beside)
		if !c.Init || c.Sidecar {
			running = beside
		}
	}
	return peak
}

// MostAmount is where sums of amounts stop, so that a few of them can still be added up.
const MostAmount = 1 << 60

// AddTimes returns sum + each*count, up to MostAmount. None may be negative.
func AddTimes(sum, each, count int64) int64 {
	if count > 0 && each > (MostAmount-sum)/count {
		return MostAmount
	}
	return sum + each*count
}

// ResourceList is sorted by name, and immutable. CPU is in millicores under each of its names.
type ResourceList []Quantity

// Find tells an amount of 0 from one that is not listed.
func (l ResourceList) Find(name string) (amount int64, listed bool) {
	for _, q := range l {
		if q.Name == name {
			return q.Value, true
		}
	}
	return 0, false
}

// Amount is 0 for what is not listed.
func (l ResourceList) Amount(name string) int64 {
	amount, _ := l.Find(name)
	return amount
}

// WithDefaults adds the defaults for the names that the list lacks.
func (l ResourceList) WithDefaults(defaults ResourceList) ResourceList {
	for _, q := range defaults {
		at, listed := slices.BinarySearchFunc(l, q.Name, func(q Quantity, name string) int { return strings.Compare(q.Name, name) })
		if !listed {
			l = slices.Insert(slices.Clip(l), at, q)
		}
	}
	return l
}

// QuotaResource splits a name in a quota, such as limits.cpu, into the resource and whether it is the limit that counts.
func QuotaResource(name string) (resource string, limits bool) {
	resource, limits = strings.CutPrefix(name, "limits.")
	return strings.TrimPrefix(resource, "requests."), limits
}

// Spell writes an amount as a manifest would.
func Spell(name string, amount int64) string {
	resource, _ := QuotaResource(name)
	switch {
	case resource == "cpu" && amount%1000 != 0:
		return strconv.FormatInt(amount, 10) + "m"
	case resource == "cpu":
		return strconv.FormatInt(amount/1000, 10)
	}
	unit := ""
	if resource == "memory" || resource == "ephemeral-storage" || strings.HasPrefix(resource, "hugepages-") {
		for _, larger := range [...]string{"Ki", "Mi", "Gi", "Ti"} {
			if amount == 0 || amount%1024 != 0 {
				break
			}
			amount, unit = amount/1024, larger
		}
	}
	return strconv.FormatInt(amount, 10) + unit
}
