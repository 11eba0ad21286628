package load

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// placeholder stands for the number of a copy, from 1.
const placeholder = "{i}"

// clusters makes the members: first those among the manifests, then the scenario's own.
func (c *compiler) clusters(exported []*api.Cluster) {
	c.members = map[string]int{}
	timing := api.MeasuredMemberTiming()
	setLatencies(c, &timing, c.root.Get("timing"))
	for _, cluster := range exported {
		c.addMember(c.exportedMember(cluster, timing))
	}
	listed := map[string]api.Position{}
	entries := c.root.Get("clusters").Items()
	c.appended = slices.DeleteFunc(slices.Clone(entries), func(entry g.Value) bool { return !entry.Appended() })
	for _, entry := range entries {
		if entry.Appended() {
			c.appended = c.appended[1:]
		}
		name := entry.Get("name")
		_, known := c.members[name.Text()]
		first, repeated := listed[name.Text()]
		switch {
		case !name.Present():
		case entry.Get("count").Present():
			c.countedClusters(entry, timing)
		case repeated && !entry.Appended():
			c.refuse(name, fmt.Sprintf("cluster %s is already listed at %s", name.Text(), first), "rename one")
		case known || isGlob(name.Text()) || entry.Appended():
			c.refineAll(entry, c.clustersNamed(name))
		case len(c.members) >= maxClusters:
			c.refuse(name, fmt.Sprintf("this takes the fleet past the limit of %d clusters", maxClusters), "remove some")
		default:
			c.newMember(name, name.Text(), timing)
			c.refineAll(entry, []string{name.Text()})
		}
		listed[name.Text()] = name.Position()
	}
	for i := range c.world.Members {
		c.checkExportedSize(&c.world.Members[i])
	}
	if len(c.members) == 0 && len(c.problems) == 0 && c.folder.scenario.Name != "" {
		c.refuse(c.root.Get("clusters"), "the scenario has no cluster", "list some under clusters, or put exported Cluster objects among the manifests")
	}
}

func (c *compiler) countedClusters(entry g.Value, timing api.MemberTiming) {
	count := int(entry.Get("count").IntOr(1))
	if len(c.members)+count > maxClusters {
		c.refuse(entry.Get("count"), fmt.Sprintf("this takes the fleet past the limit of %d clusters", maxClusters), "lower the count")
		return
	}
	before := len(c.problems)
	var names []string
	for i := 1; i <= count && len(c.problems) == before; i++ {
		name := numbered(entry.Get("name").Text(), i)
		if _, taken := c.members[name]; taken {
			c.refuse(entry, "there is already a cluster "+name, "rename one, or refine it in an entry after this one")
		}
		c.newMember(entry.Get("name"), name, timing)
		names = append(names, name)
	}
	c.refineAll(entry, names)
}

func numbered(name string, i int) string {
	if !strings.Contains(name, placeholder) {
		name += "-" + placeholder
	}
	return strings.ReplaceAll(name, placeholder, strconv.Itoa(i))
}

func (c *compiler) newMember(at g.Value, name string, timing api.MemberTiming) {
	if !manifest.IsClusterName(name) {
		c.refuse(at, "Karmada refuses the cluster name "+source.Quote(name),
			fmt.Sprintf("use at most %d lower-case letters, digits and inner dashes", manifest.LongestClusterName))
	}
	cluster := &api.Cluster{Meta: api.Meta{
		Ref: api.ClusterRef(name), APIVersion: "cluster.karmada.io/v1alpha1", Position: at.Position(),
	}}
	if c.world.Karmada.Gates.CustomizedClusterResourceModeling {
		cluster.Spec.ResourceModels = manifest.DefaultResourceModels()
	}
	c.addMember(api.Member{Cluster: cluster, Timing: timing, Pools: []api.NodePool{defaultPool(defaultPoolName)}})
}

func (c *compiler) addMember(member api.Member) {
	if i, known := c.members[member.Cluster.Name]; known {
		c.world.Members[i] = member
		return
	}
	c.members[member.Cluster.Name] = len(c.world.Members)
	c.world.Members = append(c.world.Members, member)
}

func (c *compiler) member(name string) *api.Member { return &c.world.Members[c.members[name]] }

func (c *compiler) memberNames() []string {
	return mapped(c.world.Members, func(member api.Member) string { return member.Cluster.Name })
}

func (c *compiler) refineAll(entry g.Value, names []string) {
	if entry.Get("zone").Present() && entry.Get("zones").Present() {
		c.refuse(entry.Get("zone"), "the cluster has both zone and zones", "keep one")
	}
	if entry.Get("podStartup").Present() && entry.Get("timing").Get("podStartup").Present() &&
		entry.Get("podStartup").Added() == entry.Get("timing").Get("podStartup").Added() {
		c.refuse(entry.Get("podStartup"), "podStartup is given under timing too", "keep one")
	}
	for _, key := range []string{"provider", "region", "zone"} {
		if len(entry.Get(key).Items()) > 1 && !entry.Get("count").Present() && !isGlob(entry.Get("name").Text()) {
			c.refuse(entry.Get(key), "one cluster has only one "+key, "add a count to deal the list out; a cluster that spans zones lists them under zones")
		}
	}
	for turn, name := range names {
		own := entry
		for _, later := range c.appended {
			if matches(later.Get("name").Text(), name) {
				own = own.Cleared(later)
			}
		}
		c.refine(c.member(name), own, turn)
	}
}

// refine lays an entry over a member, which is the turn-th of those that the entry names.
func (c *compiler) refine(member *api.Member, entry g.Value, turn int) {
	cluster := *member.Cluster
	member.Cluster = &cluster
	number := strings.NewReplacer(placeholder, strconv.Itoa(turn+1))
	inTurn := func(key, absent string) string {
		if options := entry.Get(key).Texts(); len(options) > 0 {
			return number.Replace(options[turn%len(options)])
		}
		return absent
	}
	spec := &cluster.Spec
	spec.Provider, spec.Region = inTurn("provider", spec.Provider), inTurn("region", spec.Region)
	if zone := inTurn("zone", ""); zone != "" {
		spec.Zones = []string{zone}
	} else if zones := entry.Get("zones"); zones.Present() {
		spec.Zones = mapped(zones.Texts(), number.Replace)
	}
	if mode := entry.Get("syncMode"); mode.Present() {
		spec.Pull = mode.Text() == "Pull"
	}
	if taints := entry.Get("taints"); taints.Present() {
		spec.Taints = mapped(taints.Items(), taintOf)
		for i := range spec.Taints {
			spec.Taints[i].TimeAdded = c.world.Start
		}
	}
	if labels := entry.Get("labels"); labels.Present() {
		// The document would bring the old labels back at the next patch.
		cluster.Document = nil
		cluster.Labels = c.labels(cluster.Labels, labels, number)
	}
	member.Unjoined = !entry.Get("joined").BoolOr(!member.Unjoined)
	setLatencies(c, &member.Timing, entry.Get("timing"))
	if startup := entry.Get("podStartup"); startup.Present() && !entry.Get("timing").Get("podStartup").Added() {
		member.Timing.PodStartup = c.distribution(startup)
	}
	c.refinePools(member, entry)
}

// labels returns the earlier labels with the stated ones added.
func (c *compiler) labels(earlier map[string]string, stated g.Value, number *strings.Replacer) map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, earlier)
	for key, value := range stated.Entries() {
		labels[key] = number.Replace(value.Text())
		if faults := slices.Concat(validation.IsQualifiedName(key), validation.IsValidLabelValue(labels[key])); len(faults) > 0 {
			c.refuse(value, fmt.Sprintf("the label %.80s: %s is not valid", key, source.Quote(value.Text())), faults[0])
		}
	}
	return labels
}

func taintOf(v g.Value) api.Taint {
	return api.Taint{Key: v.Get("key").Text(), Value: v.Get("value").Text(), Effect: v.Get("effect").Text()}
}
