package load

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const defaultNamespace = "default"

func isGlob(text string) bool { return strings.ContainsAny(text, "*?[") }

func matches(glob, name string) bool {
	matched, _ := path.Match(glob, name) // a malformed glob matches nothing, which is an error wherever one is used
	return matched
}

// pattern is Kind/namespace/name, Kind/name or a bare name. Each part may be a glob.
type pattern struct {
	text, kind, namespace, name string
}

func parsePattern(text string) (pattern, error) {
	parts := strings.Split(text, "/")
	if len(parts) > 3 || slices.Contains(parts, "") {
		return pattern{}, errors.New(source.Quote(text) + " is not the name of an object; write Kind/namespace/name, Kind/name or a bare name")
	}
	p := pattern{text: text, name: parts[len(parts)-1]}
	if len(parts) > 1 {
		p.kind = parts[0]
	}
	if len(parts) > 2 {
		p.namespace = parts[1]
	}
	return p, nil
}

func (p pattern) matches(ref api.Ref) bool {
	switch {
	case !matches(p.name, ref.Name):
		return false
	case p.kind == "":
		return true
	case p.namespace == "":
		return matches(p.kind, ref.Kind) && (ref.Namespace == "" || ref.Namespace == defaultNamespace)
	}
	return matches(p.kind, ref.Kind) && matches(p.namespace, ref.Namespace)
}

// shortName is the shortest name of an object that has its kind.
func shortName(ref api.Ref) string {
	if ref.Namespace == defaultNamespace {
		ref.Namespace = ""
	}
	return ref.String()
}

// catalog holds every object that a step can name, as it first appears.
type catalog struct {
	objects []api.Object
	byName  map[string][]api.Object
	byRef   map[api.Ref]api.Object
	// recustomized holds the later versions of customizations, which may bring other scripts.
	recustomized []api.Object
	// metrics lists what a load can be about: cpu, memory and whatever an autoscaler reads.
	metrics []string
}

func (n *catalog) add(object api.Object) {
	for _, metric := range metricsOf(object) {
		if !slices.Contains(n.metrics, metric.Name) {
			n.metrics = append(n.metrics, metric.Name)
		}
	}
	if ref := object.Metadata().Ref; n.byRef[ref] == nil {
		n.byRef[ref] = object
		n.byName[ref.Name] = append(n.byName[ref.Name], object)
		n.objects = append(n.objects, object)
	} else if _, ok := object.(*api.ResourceInterpreterCustomization); ok {
		n.recustomized = append(n.recustomized, object)
	}
}

func metricsOf(object api.Object) []api.Metric {
	if autoscaler, ok := object.(*api.FederatedHPA); ok {
		return autoscaler.Spec.Metrics
	}
	if template, ok := object.(*api.Template); ok && template.Autoscaler != nil {
		return template.Autoscaler.Metrics
	}
	return nil
}

// catalogObjects takes in what the steps create too, so that a step can name an object that comes later.
func (c *compiler) catalogObjects() {
	c.names = catalog{
		byName: make(map[string][]api.Object, len(c.world.Objects)), byRef: make(map[api.Ref]api.Object, len(c.world.Objects)),
		metrics: []string{"cpu", "memory"},
	}
	for _, member := range c.world.Members {
		c.names.add(member.Cluster)
	}
	for _, object := range c.world.Objects {
		c.names.add(object)
	}
	c.entries = c.timelineEntries()
	for _, step := range c.entries {
		for _, action := range step.Entries() {
			if !action.Declares("manifests") {
				continue
			}
			for _, object := range c.objectsOf(action.Get("manifests")) {
				c.names.add(object)
			}
		}
	}
}

// bindings stands in for the bindings that the detector will make, which no manifest has.
func (n *catalog) bindings() []api.Object {
	var bindings []api.Object
	for _, object := range n.objects {
		if template, ok := object.(*api.Template); ok {
			name := strings.ToLower(strings.ReplaceAll(template.Name, ":", ".") + "-" + template.Kind)
			ref := api.Ref{Kind: "ResourceBinding", Namespace: template.Namespace, Name: name}
			if ref.Namespace == "" {
				ref.Kind = "ClusterResourceBinding"
			}
			bindings = append(bindings, &api.ResourceBinding{Meta: api.Meta{Ref: ref}})
		}
	}
	return bindings
}

// category is the objects that a key accepts.
type category struct {
	noun    string
	accepts func(api.Object) bool
	// otherwise is tried for a name that no accepted object has.
	otherwise *category
}

var (
	anyObjects = category{noun: "object", accepts: func(api.Object) bool { return true }}
	templates  = category{noun: "object", accepts: func(object api.Object) bool {
		_, ok := object.(*api.Template)
		return ok
	}}
	workloadsWithPods = category{noun: "workload", accepts: HasPods}
	// workloads lets a Service be named without making the Deployment of the same name ambiguous.
	workloads          = category{noun: "workload", accepts: HasPods, otherwise: &templates}
	workloadsThatStart = category{noun: "workload", accepts: HasPods, otherwise: &category{noun: "workload", accepts: func(object api.Object) bool {
		template, ok := object.(*api.Template)
		return ok && template.Provisioning != nil
	}}}
	scalableWorkloads = category{noun: "workload with a replica count", accepts: func(object api.Object) bool {
		template, ok := object.(*api.Template)
		return ok && HasPods(object) && template.Class != api.DaemonSet && template.Class != api.Pod && template.Class != api.CronJob && (template.Class != api.Operated || template.Revised)
	}}
)

// HasPods reports whether the object is a template that runs pods in a member.
func HasPods(object api.Object) bool {
	template, ok := object.(*api.Template)
	return ok && template.Class != api.Plain
}

func (n *catalog) find(p pattern, wanted category) []api.Ref {
	candidates := n.byName[p.name]
	if strings.HasSuffix(p.kind, "ResourceBinding") {
		candidates = n.bindings()
	} else if isGlob(p.name) {
		candidates = n.objects
	}
	var refs []api.Ref
	for _, object := range candidates {
		if ref := object.Metadata().Ref; wanted.accepts(object) && p.matches(ref) {
			refs = append(refs, ref)
		}
	}
	if refs == nil && wanted.otherwise != nil {
		return n.find(p, *wanted.otherwise)
	}
	return refs
}

// pickObjects resolves a name, a glob or a list of them.
func (c *compiler) pickObjects(v g.Value, wanted category) []api.Ref {
	if v.IsList() && len(v.Items()) == 0 {
		c.refuse(v, "the list names no "+wanted.noun, "name one")
	}
	var refs []api.Ref
	for _, item := range v.Items() {
		p, err := parsePattern(item.Text())
		if err != nil {
			c.problems.Include(item.Position(), err)
			continue
		}
		switch found := c.names.find(p, wanted); {
		case len(found) == 0 && len(c.problems) < enoughProblems && !c.unread.mayHold(p):
			c.refuseName(item, p, wanted)
		case len(found) > 1 && !isGlob(p.text):
			c.refuse(item, fmt.Sprintf("%q names %d objects", p.text, len(found)), "write one of "+words.Either(shortNames(found), namesSpelledOut))
		default:
			refs = append(refs, found...)
		}
	}
	c.named += len(refs)
	return source.Distinct(refs)
}

func (c *compiler) refuseName(at g.Value, p pattern, wanted category) {
	cause := noSuch(wanted.noun, p.text)
	if others := c.names.find(p, anyObjects); len(others) > 0 && !isGlob(p.text) {
		c.refuse(at, fmt.Sprintf("%s is no %s", shortName(others[0]), wanted.noun), "name one that is; a custom kind must be described under kinds")
		return
	}
	if namesakes := c.names.find(pattern{name: p.name}, wanted); len(namesakes) > 0 {
		nearest := cmp.Or(source.Nearest(p.text, shortNames(namesakes)), shortName(namesakes[0]))
		c.refuse(at, cause, fmt.Sprintf("did you mean %q?", nearest))
		return
	}
	valid := mapped(c.names.find(pattern{name: "*"}, wanted), func(ref api.Ref) string {
		switch {
		case p.kind == "":
			return ref.Name
		case p.namespace == "":
			return shortName(ref)
		}
		return ref.String()
	})
	c.refuse(at, cause, source.Suggest(p.text, source.Distinct(valid)))
}

func shortNames(refs []api.Ref) []string { return mapped(refs, shortName) }

func refsOf(objects []api.Object) []api.Ref {
	return mapped(objects, func(object api.Object) api.Ref { return object.Metadata().Ref })
}
