package starter

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// page is written by hand, as a YAML encoder has no place for keys that are commented out.
type page struct{ strings.Builder }

func (p *page) line(parts ...string) { p.WriteString(strings.Join(parts, "") + "\n") }

// comment wraps its text, and lets no character of a user's end the comment.
func (p *page) comment(lead, text string) {
	const width = 110
	line := lead
	for _, word := range strings.FieldsFunc(text, func(c rune) bool { return c == ' ' || !strconv.IsPrint(c) }) {
		if len(line)+len(word) >= width && len(line) > len(lead) {
			p.line(line)
			line = "#" + strings.Repeat(" ", len(lead)-1)
		}
		line += " " + word
	}
	p.line(line)
}

func (g *generator) write() []byte {
	p := &page{}
	p.line("# A scenario for sim. With no timeline, `sim run` shows where everything is. Then try:")
	p.line("#   sim drill FILE                    what if each cluster, zone or region is lost?")
	p.line("#   sim preview FILE --apply PATH     what will this change move, restart or delete?")
	p.line("#   sim explain FILE --workload NAME  why is it there?")
	p.line("#\n# These are guesses. Check them before you trust an answer:")
	for _, guess := range g.guesses {
		p.comment("#   -", guess)
	}
	g.installation.write(p)
	g.writeClusters(p)
	p.line("\n# Applied before time zero, in this order. A relative path starts at this file.\nmanifests:")
	for _, entry := range g.inputs.entries {
		p.line("  - ", entry)
	}
	p.line("arrival: oneByOne  # as in a fleet that grew; with burst, every workload is placed as if the clusters were empty")
	p.line("\ntiming:\n  podStartup: 5s  # from a pod's creation to Ready")
	first := slices.Concat(g.exported, slices.Sorted(maps.Keys(g.fleet.byName)))[0]
	p.line("\n# What happens, and what must hold. `sim run` exits with 1 if it does not.")
	p.line("# timeline:\n#   - {at: 20s, fail: ", scalar(first), "}\n#   - {at: 5m, recover: ", scalar(first), "}")
	p.line("# expect:\n#   - {downtimeSeconds: \"<= 60\"}")
	return []byte(p.String())
}

func (in *installation) write(p *page) {
	p.line("\nkarmada:\n  version: ", in.version)
	if len(in.gates) > 0 {
		p.line("  featureGates: ", flow(in.gates, strconv.FormatBool))
	}
	if len(in.flags) > 0 {
		p.line("  flags:")
	}
	for _, component := range release.Components() {
		if flags := in.flags[component]; len(flags) > 0 {
			p.line("    ", component, ":")
			for _, name := range slices.Sorted(maps.Keys(flags)) {
				p.line("      ", name, ": ", flagValue(flags[name]))
			}
		}
	}
	if len(in.installed) > 0 {
		p.line("  components: [", strings.Join(in.installed, ", "), "]")
	}
	if karmada := in.resolve(in.version); !karmada.Gates.Failover || !karmada.Manager.NoExecuteEviction {
		p.line("  # With these settings nothing fails over from a lost cluster. That takes a ClusterTaintPolicy with a NoExecute taint, and:")
		p.line("  # featureGates: {Failover: true}")
		p.line("  # flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}")
	}
}

func (g *generator) writeClusters(p *page) {
	if g.exported != nil {
		p.line("\n# The clusters are the Cluster objects among the manifests. An entry changes only the keys that it has:")
		p.line("# clusters:\n#   - {name: ", scalar(g.exported[0]), ", podStartup: 30s}")
		return
	}
	p.line("\nclusters:")
	for _, cluster := range g.fleet.clusters {
		p.line("  - name: ", scalar(cluster.Name))
		writeTraits(p, cluster)
		p.line("    nodes: ", g.fleet.nodes.flow())
	}
}

func writeTraits(p *page, cluster *api.Cluster) {
	for _, trait := range [][2]string{{"provider", cluster.Spec.Provider}, {"region", cluster.Spec.Region}, {"zone", strings.Join(cluster.Spec.Zones, "")}} {
		if trait[1] != "" {
			p.line("    ", trait[0], ": ", scalar(trait[1]))
		}
	}
	if len(cluster.Labels) > 0 {
		p.line("    labels: ", flow(cluster.Labels, scalar))
	}
}

func (n *nodes) flow() string {
	text := fmt.Sprintf("{count: %d, cpu: %d, memory: %dGi, pods: %d", n.count, n.cpu, n.memory, podsPerNode)
	if len(n.devices) > 0 {
		text += ", resources: " + flow(n.devices, func(count int64) string { return strconv.FormatInt(count, 10) })
	}
	if len(n.labels) > 0 {
		text += ", labels: " + flow(n.labels, scalar)
	}
	return text + "}"
}

func flow[V bool | int64 | string](entries map[string]V, spell func(V) string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		parts = append(parts, scalar(key)+": "+spell(entries[key]))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

var (
	plainText  = regexp.MustCompile(`^([A-Za-z/]|\.\./)[A-Za-z0-9_./-]*$`)
	yamlWord   = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	plainValue = regexp.MustCompile(`^(true|false|[1-9]\d*[a-z0-9]*)$`)
)

// scalar quotes the text that YAML could take for anything else.
func scalar(text string) string {
	if plainText.MatchString(text) && !yamlWord.MatchString(text) {
		return text
	}
	return string(source.JSON(source.String(text)))
}

func flagValue(text string) string {
	if plainValue.MatchString(text) {
		return text
	}
	return scalar(text)
}
