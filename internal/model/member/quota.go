package member

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// namespace is one of a member's, if the world has a ResourceQuota or a LimitRange for it anywhere.
type namespace struct {
	quotas []*Quota
	ranges []*api.Template
	copies map[object.ID]bool
}

// Quota is a ResourceQuota with its status.
type Quota struct {
	*api.Template
	// Used has an entry for each of Hard.
	Used []int64

	// charged is each copy's part in that, and others that of pods which only an export's status shows.
	charged map[object.ID][]int64
	others  api.ResourceList
}

// guardNamespaces finds those that can ever have a quota or a limit range. No other pays for them.
func (f *Fleet) guardNamespaces() {
	for id := range f.names.Templates.Len() {
		if ref := f.names.Templates.Ref(id); ref.Kind == "ResourceQuota" || ref.Kind == "LimitRange" {
			if f.guarded == nil {
				f.guarded = map[string]bool{}
			}
			f.guarded[ref.Namespace] = true
		}
	}
	if f.guarded != nil {
		f.store.Admit = f.admitObject
		f.store.Observe(f.trackQuotas)
	}
}

// namespace is nil for one that is not guarded.
func (v *copyState) namespace() *namespace {
	if v.guarded == nil {
		return nil
	}
	name := v.names.Templates.Ref(v.names.Pair(v.id).Template).Namespace
	if v.namespaces[name] == nil && v.guarded[name] {
		if v.namespaces == nil {
			v.namespaces = map[string]*namespace{}
		}
		v.namespaces[name] = &namespace{copies: map[object.ID]bool{}}
	}
	return v.namespaces[name]
}

// Quotas lists those of a namespace.
func (c *Cluster) Quotas(name string) []*Quota {
	if n := c.namespaces[name]; n != nil {
		return n.quotas
	}
	return nil
}

// GuardedNamespaces lists, in order, those that may have quotas.
func (c *Cluster) GuardedNamespaces() []string { return slices.Sorted(maps.Keys(c.namespaces)) }

// trackQuotas is the quota controller. A change of a quota wakes no controller whose pods it refused.
func (f *Fleet) trackQuotas(old, updated *object.Copy) {
	if old != nil && updated != nil && old.Spec == updated.Spec {
		return
	}
	v := f.open(machinery.IDOf(old, updated))
	n := v.namespace()
	if n == nil {
		return
	}
	n.copies[v.id] = true
	var others api.ResourceList
	if old != nil {
		n.ranges = slices.DeleteFunc(n.ranges, func(t *api.Template) bool { return t == old.Spec })
		if i := slices.IndexFunc(n.quotas, func(q *Quota) bool { return q.Template == old.Spec }); i >= 0 {
			others = n.quotas[i].others
			n.quotas = slices.Delete(n.quotas, i, i+1)
		}
	}
	if v.spec.LimitRange != nil {
		n.ranges = append(n.ranges, v.spec)
	}
	if v.spec.Quota != nil {
		q := &Quota{Template: v.spec, Used: make([]int64, len(v.spec.Quota.Hard)), charged: map[object.ID][]int64{}}
		q.addOthers(others)
		for id := range n.copies {
			neighbour := f.open(id)
			q.charge(&neighbour, true)
		}
		n.quotas = append(n.quotas, q)
	}
	v.chargeQuotas(true)
}

func (q *Quota) addOthers(others api.ResourceList) {
	q.others = others
	for i, hard := range q.Quota.Hard {
		q.Used[i] += others.Amount(hard.Name)
	}
}

// chargeQuotas brings the copy's part in its namespace's quotas up to date. Without release it only grows:
// a pod is charged as it is admitted, and given back only when the quota controller has seen it go.
func (v *copyState) chargeQuotas(release bool) {
	if n := v.namespace(); n != nil {
		for _, q := range n.quotas {
			q.charge(v, release)
		}
	}
}

func (q *Quota) charge(v *copyState, release bool) {
	charged := q.charged[v.id]
	if charged == nil {
		charged = make([]int64, len(q.Used))
		q.charged[v.id] = charged
	}
	for i, hard := range q.Quota.Hard {
		var amount int64
		if v.copy != nil && q.counts(hard.Name, v.spec) {
			amount++
		}
		for k := range v.pods {
			if pod := &v.pods[k].template.Resources; q.covers(pod) {
				amount = api.AddTimes(amount, usage(pod, hard.Name), int64(v.pods[k].Count))
			}
		}
		if release || amount > charged[i] {
			q.Used[i] += amount - charged[i]
			charged[i] = amount
		}
	}
}

// usage is what a pod takes of one entry of a quota.
// Upstream: PodUsageFunc, podComputeUsageHelper
func usage(pod *api.PodResources, name string) int64 {
	resource, limits := api.QuotaResource(name)
	switch extended := strings.Contains(resource, "/"); {
	case name == "pods" || name == "count/pods":
		return 1
	case extended && (limits || name == resource):
		// An extended resource counts only as requests.NAME.
		return 0
	case limits:
		return pod.Limit(resource)
	}
	return pod.Request(resource)
}

// covers reports whether the pod is in all of the quota's scopes.
// Upstream: podMatchesScopeFunc
func (q *Quota) covers(pod *api.PodResources) bool {
	for i := range q.Quota.Scopes {
		var within bool
		switch scope := &q.Quota.Scopes[i]; scope.Key {
		case "Terminating", "NotTerminating":
			within = pod.Terminating == (scope.Key == "Terminating")
		case "BestEffort", "NotBestEffort":
			within = isBestEffort(pod) == (scope.Key == "BestEffort")
		case "PriorityClass":
			within = scope.Matches(pod.PriorityClassName, pod.PriorityClassName != "")
		case "CrossNamespacePodAffinity":
			within = pod.CrossNamespaceAffinity
		}
		if !within {
			return false
		}
	}
	return true
}

func isBestEffort(pod *api.PodResources) bool {
	return !slices.ContainsFunc(pod.Containers, func(c api.ContainerResources) bool {
		return max(c.Requests.Amount("cpu"), c.Requests.Amount("memory"), c.Limits.Amount("cpu"), c.Limits.Amount("memory")) > 0
	})
}

// room returns how many more such pods the quota admits, up to those wanted, and why not all.
// Upstream: CheckRequest, enforcePodContainerConstraints
func (q *Quota) room(pod *api.PodResources, wanted int32) (room int32, why string) {
	room = wanted
	if !q.covers(pod) {
		return room, ""
	}
	for i, hard := range q.Quota.Hard {
		if silent := silentContainer(pod, hard.Name); silent != "" {
			return 0, fmt.Sprintf("%s limits %s, which the container %s does not state", q.Ref, hard.Name, silent)
		}
		each, left := usage(pod, hard.Name), max(hard.Value-q.Used[i], 0)
		if each > 0 && left/each < int64(room) {
			room = int32(left / each)
			why = q.exceeded(hard, q.Used[i]+int64(room)*each, each)
		}
	}
	return room, why
}

func (q *Quota) exceeded(hard api.Quantity, used, each int64) string {
	return fmt.Sprintf("%s allows %s %s, %s is used, and one more takes %s",
		q.Ref, hard.Name, api.Spell(hard.Name, hard.Value), api.Spell(hard.Name, used), api.Spell(hard.Name, each))
}

// silentContainer names one that does not state the CPU or memory that a quota limits.
func silentContainer(pod *api.PodResources, name string) string {
	resource, limits := api.QuotaResource(name)
	if resource != "cpu" && resource != "memory" {
		return ""
	}
	for _, c := range pod.Containers {
		list := c.Requests
		if limits {
			list = c.Limits
		}
		if _, stated := list.Find(resource); !stated {
			return c.Name
		}
	}
	return ""
}

// counts reports whether an entry, such as services or count/deployments.apps, is the number of such objects.
func (q *Quota) counts(name string, spec *api.Template) bool {
	resource, group, _ := strings.Cut(strings.TrimPrefix(name, "count/"), ".")
	return group == spec.Group() && len(q.Quota.Scopes) == 0 && spec.Class != api.Pod && resource == plural(spec.Kind)
}

func plural(kind string) string {
	switch kind = strings.ToLower(kind); {
	case strings.HasSuffix(kind, "s"):
		return kind + "es"
	case strings.HasSuffix(kind, "y") && !strings.HasSuffix(kind, "ay"):
		return strings.TrimSuffix(kind, "y") + "ies"
	}
	return kind + "s"
}

// admitObject refuses the creation of one object too many, and of a bare Pod that does not pass.
func (f *Fleet) admitObject(old, created *object.Copy) error {
	if old != nil {
		return nil
	}
	v := f.open(created.ID)
	n := v.namespace()
	if n == nil || v.copy != nil || v.shown() != nil {
		return nil
	}
	for _, q := range n.quotas {
		for i, hard := range q.Quota.Hard {
			used := q.Used[i]
			if strings.HasSuffix(hard.Name, "configmaps") {
				used++ // kube-root-ca.crt, which every namespace has
			}
			if used >= hard.Value && q.counts(hard.Name, created.Spec) {
				return errors.New(q.exceeded(hard, used, 1))
			}
		}
	}
	if created.Spec.Class == api.Pod {
		if _, admitted, why := n.admit(orEmpty(created.Spec.Pod), 1); admitted == 0 {
			return errors.New(why)
		}
	}
	return nil
}

// admit is the two admission plugins. It returns the pods' template, how many may be created, and why not all.
func (n *namespace) admit(template *api.PodTemplate, wanted int32) (_ *api.PodTemplate, admitted int32, why string) {
	template = withDefaults(template, n.ranges)
	if why := outOfRange(&template.Resources, n.ranges); why != "" {
		return template, 0, why
	}
	admitted = wanted
	for _, q := range n.quotas {
		if room, lack := q.room(&template.Resources, admitted); room < admitted {
			admitted, why = room, lack
		}
	}
	return template, admitted, why
}

// AdoptQuota takes what an export shows in use, beyond what the pods here account for, to be held by other pods.
func (c *Cluster) AdoptQuota(ref api.Ref, shown api.ResourceList) {
	for _, q := range c.Quotas(ref.Namespace) {
		if q.Ref != ref {
			continue
		}
		var others api.ResourceList
		for i, hard := range q.Quota.Hard {
			others = append(others, api.Quantity{Name: hard.Name, Value: max(shown.Amount(hard.Name)-q.Used[i], 0)})
		}
		q.addOthers(others)
	}
}

// warnOfLateQuotas is for time zero. A quota removes no pod, so one that is exceeded came after them.
func (c *Cluster) warnOfLateQuotas() {
	var late []string
	for _, n := range c.namespaces {
		for _, q := range n.quotas {
			for i, hard := range q.Quota.Hard {
				if q.Used[i] > hard.Value {
					late = append(late, fmt.Sprintf("%s: %s allows %s %s in %s, and %s is used at time zero, "+
						"since it arrived after the pods; to have it hold them back, list it and its policy before the workloads",
						q.Position, q.Ref, hard.Name, api.Spell(hard.Name, hard.Value), c.member.Cluster.Name, api.Spell(hard.Name, q.Used[i])))
					break
				}
			}
		}
	}
	slices.Sort(late)
	for _, message := range late {
		c.series.Warn(warn.QuotaExceededAtStart, message)
	}
}
