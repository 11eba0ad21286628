package live

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmasim/karmasim/internal/api"
)

// What is kept of bindings, clusters, nodes and pods. Each function gives nil for an object that is gone.

type counts map[string]int32

type binding struct {
	scheduled counts
	evicting  []string
	// deployed and serving are as the members last reported them to Karmada.
	deployed, serving counts
	hasReplicas       bool
	suspended         bool
	own               api.Ref
}

// bindingOf also gives the template that is bound.
func bindingOf(o *object) (api.Ref, *binding) {
	doc := decode[struct {
		Spec struct {
			Resource struct{ Kind, Namespace, Name string }
			Replicas int32
			Clusters []struct {
				Name     string
				Replicas int32
			}
			Components            []struct{ Name string }
			GracefulEvictionTasks []struct{ FromCluster string }
			Suspension            struct{ Scheduling bool }
		}
		Status struct {
			AggregatedStatus []struct {
				ClusterName string
				Applied     bool
				Status      struct{ Replicas, ReadyReplicas int32 }
			}
		}
	}](o.json)
	spec := &doc.Spec
	b := &binding{
		scheduled: counts{}, deployed: counts{}, serving: counts{}, evicting: []string{},
		hasReplicas: spec.Replicas > 0 || len(spec.Components) > 0, suspended: spec.Suspension.Scheduling, own: o.ref,
	}
	for _, target := range spec.Clusters {
		b.scheduled[target.Name] = target.Replicas
	}
	for _, task := range spec.GracefulEvictionTasks {
		b.evicting = append(b.evicting, task.FromCluster)
	}
	slices.Sort(b.evicting)
	for _, item := range doc.Status.AggregatedStatus {
		if item.Applied {
			b.deployed[item.ClusterName], b.serving[item.ClusterName] = item.Status.Replicas, item.Status.ReadyReplicas
		}
	}
	return api.Ref{Kind: spec.Resource.Kind, Namespace: spec.Resource.Namespace, Name: spec.Resource.Name}, b
}

type taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

func (t taint) String() string { return t.Key + ":" + t.Effect }

type condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
	Reason string `json:"reason,omitempty"`
}

type cluster struct {
	ready, pull, deleting bool
	taints                []taint
	// conditions are those that Karmada does not write itself.
	conditions []condition
	// taintedByHand is set if the last to write the taints was no controller manager.
	taintedByHand bool
}

func clusterOf(o *object) *cluster {
	if o == nil {
		return nil
	}
	doc := decode[struct {
		Metadata struct {
			ManagedFields []struct {
				Manager  string
				FieldsV1 json.RawMessage
			}
		}
		Spec struct {
			SyncMode string
			Taints   []taint
		}
		Status struct{ Conditions []condition }
	}](o.json)
	c := &cluster{pull: doc.Spec.SyncMode == "Pull", deleting: o.deleting, taints: doc.Spec.Taints}
	for _, condition := range doc.Status.Conditions {
		if condition.Type == "Ready" {
			c.ready = condition.Status == "True"
		} else if condition.Type != "CompleteAPIEnablements" {
			c.conditions = append(c.conditions, condition)
		}
	}
	for _, entry := range doc.Metadata.ManagedFields {
		if bytes.Contains(entry.FieldsV1, []byte(`"f:taints"`)) && !strings.HasSuffix(entry.Manager, "controller-manager") {
			c.taintedByHand = true
		}
	}
	return c
}

// amounts has CPU in thousandths, and other resources in their own units.
type amounts map[string]int64

func (a amounts) add(quantities map[string]resource.Quantity) {
	for name, quantity := range quantities {
		if name == "cpu" {
			a[name] += quantity.MilliValue()
		} else {
			a[name] += quantity.Value()
		}
	}
}

type node struct {
	allocatable amounts
	labels      map[string]string
	taints      []taint
}

func nodeOf(o *object) *node {
	if o == nil {
		return nil
	}
	doc := decode[struct {
		Metadata struct{ Labels map[string]string }
		Spec     struct {
			Unschedulable bool
			Taints        []taint
		}
		Status struct{ Allocatable map[string]resource.Quantity }
	}](o.json)
	n := &node{amounts{}, doc.Metadata.Labels, doc.Spec.Taints}
	n.allocatable.add(doc.Status.Allocatable)
	if doc.Spec.Unschedulable {
		n.taints = append(n.taints, taint{Key: "node.kubernetes.io/unschedulable", Effect: "NoSchedule"})
	}
	slices.SortFunc(n.taints, func(a, b taint) int { return cmp.Compare(a.String(), b.String()) })
	n.taints = slices.Compact(n.taints)
	return n
}

type pod struct {
	// owner is the pod itself if it has no controller.
	owner    api.Ref
	node     string
	requests amounts
	// leaving is set once it has ended or is being deleted.
	ready, leaving bool
	readySince     int64
	// startup is 0 if it cannot be told.
	startup time.Duration
}

// longestStartup tells a slow start from a pod that was Ready, and lost that for a while.
const longestStartup = 30 * time.Minute

func podOf(o *object) *pod {
	if o == nil {
		return nil
	}
	type container struct {
		RestartPolicy string
		Resources     struct{ Requests map[string]resource.Quantity }
	}
	doc := decode[struct {
		Metadata struct{ OwnerReferences []metav1.OwnerReference }
		Spec     struct {
			NodeName                   string
			Containers, InitContainers []container
			Overhead                   map[string]resource.Quantity
		}
		Status struct {
			Phase      string
			StartTime  time.Time
			Conditions []struct {
				Type, Status       string
				LastTransitionTime time.Time
			}
			ContainerStatuses []struct{ RestartCount int }
		}
	}](o.json)
	ended := doc.Status.Phase == "Succeeded" || doc.Status.Phase == "Failed"
	p := &pod{owner: o.ref, requests: amounts{"pods": 1}, leaving: o.deleting || ended}
	if !ended {
		p.node = doc.Spec.NodeName
	}
	for _, owner := range doc.Metadata.OwnerReferences {
		if valueOf(owner.Controller) {
			p.owner.Kind, p.owner.Name = owner.Kind, owner.Name
		}
	}
	p.requests.add(doc.Spec.Overhead)
	sidecars := slices.DeleteFunc(doc.Spec.InitContainers, func(c container) bool { return c.RestartPolicy != "Always" })
	for _, c := range append(doc.Spec.Containers, sidecars...) {
		p.requests.add(c.Resources.Requests)
	}
	restarted := slices.ContainsFunc(doc.Status.ContainerStatuses, func(c struct{ RestartCount int }) bool { return c.RestartCount > 0 })
	for _, c := range doc.Status.Conditions {
		if c.Type != "Ready" || c.Status != "True" {
			continue
		}
		p.ready, p.readySince = true, c.LastTransitionTime.Unix()
		// Both times are in whole seconds.
		if took := c.LastTransitionTime.Sub(doc.Status.StartTime); took >= 0 && took <= longestStartup && !restarted {
			p.startup = max(took, time.Second/2)
		}
	}
	return p
}

func (p *pod) serves() bool { return p != nil && p.ready && !p.leaving }
