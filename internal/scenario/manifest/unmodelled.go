package manifest

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// omission is a kind or field that could change an outcome and that the model leaves out.
type omission struct {
	// group and kind are the object's; kind is anyPod for a field of every pod spec.
	group, kind string
	// field is a dotted path that passes through lists; empty for the whole kind.
	field string
	// effect finishes the sentence "... is not modelled, so".
	effect, cure string
}

const (
	anyPod        = "pod"
	describeKinds = "describe the kinds that it covers under kinds in the scenario"
	useTimeline   = "write what it would do as steps of the timeline"
	ignoreOrCheck = "silence this warning if that cannot happen here"
)

var omissions = []omission{
	{"config.karmada.io", "ResourceInterpreterWebhookConfiguration", "", "its webhook is never asked about replicas or health", describeKinds},
	{"remedy.karmada.io", "Remedy", "", "traffic is never turned away from a cluster", "read serving as Ready pods, not as reachable ones"},
	{"networking.karmada.io", "MultiClusterService", "", "its Service is not propagated by it", "select the Service with a policy"},
	{"networking.karmada.io", "MultiClusterIngress", "", "no traffic is routed", "read serving as Ready pods, not as reachable ones"},
	{"work.karmada.io", "Work", "", "nothing is applied from it", "give its template and policy instead"},
	{"multicluster.x-k8s.io", "ServiceImport", "", "no derived Service goes along with it", "read serving as Ready pods, not as reachable ones"},
	{"keda.sh", "ScaledObject", "", "it is placed but scales nothing", useTimeline},
	{"autoscaling.k8s.io", "VerticalPodAutoscaler", "", "requests stay as written", "write the requests that it settles on into the pod template"},
	{"admissionregistration.k8s.io", "MutatingWebhookConfiguration", "", "nothing is injected into pods or objects", "write what it adds into the manifests"},
	{"admissionregistration.k8s.io", "ValidatingWebhookConfiguration", "", "it refuses nothing", ignoreOrCheck},
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicy", "", "it refuses nothing", ignoreOrCheck},

	{"", anyPod, "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.matchFields", "only labels choose nodes", "select a node pool by its labels"},
	{"", anyPod, "nodeName", "pods run on any node with room", "select a node pool by its labels"},
	{"", anyPod, "schedulingGates", "pods are placed at once", "add the wait to the workload's start-up time"},
	{"", anyPod, "readinessGates", "pods are Ready after their start-up time", "add the wait to the workload's start-up time"},
	{"", anyPod, "resourceClaims", "pods need no device", "request an extended resource instead"},
	{"", anyPod, "resources", "only the containers' requests count", "write the requests into the containers"},
	{"", anyPod, "activeDeadlineSeconds", "pods are never stopped for their age", useTimeline},

	{"batch", "Job", "spec.activeDeadlineSeconds", "the Job never times out", useTimeline},
	{"batch", "Job", "spec.podFailurePolicy", "only backoffLimit fails the Job", ignoreOrCheck},
	{"batch", "Job", "spec.successPolicy", "only completions end the Job", ignoreOrCheck},
	{"batch", "Job", "spec.backoffLimitPerIndex", "only backoffLimit fails the Job", ignoreOrCheck},
	{"batch", "CronJob", "spec.jobTemplate.spec.activeDeadlineSeconds", "its Jobs never time out", ignoreOrCheck},
	{"batch", "CronJob", "spec.jobTemplate.spec.podFailurePolicy", "only backoffLimit fails its Jobs", ignoreOrCheck},
	{"batch", "CronJob", "spec.jobTemplate.spec.successPolicy", "only completions end its Jobs", ignoreOrCheck},
	{"batch", "CronJob", "spec.jobTemplate.spec.backoffLimitPerIndex", "only backoffLimit fails its Jobs", ignoreOrCheck},
	{"apps", "StatefulSet", "spec.ordinals.start", "pods are numbered from 0, and a change of it replaces none", ignoreOrCheck},
	{"autoscaling", "HorizontalPodAutoscaler", "spec.behavior.scaleUp.tolerance", "the usual tolerance of 10% holds", ignoreOrCheck},
	{"autoscaling", "HorizontalPodAutoscaler", "spec.behavior.scaleDown.tolerance", "the usual tolerance of 10% holds", ignoreOrCheck},
}

// name is how messages and the manual call an omission.
func (o *omission) name() string {
	switch {
	case o.field == "":
		return o.kind
	case o.kind == anyPod:
		return "a pod's " + o.field
	}
	return "a " + o.kind + "'s " + o.field
}

// Omissions gives the name, effect and cure of each, for the reference.
func Omissions() (rows [][]string) {
	for _, o := range omissions {
		rows = append(rows, []string{o.name(), o.effect, o.cure})
	}
	return rows
}

func (r *objectReader) warnOfUnmodelledKind() {
	group := r.meta.Group()
	for i := range omissions {
		if o := &omissions[i]; o.kind == r.meta.Kind && o.group == group {
			r.warnIfPresent(o, r.root)
		}
	}
}

func (r *objectReader) warnOfUnmodelledPodFields(spec *yaml.Node) {
	for i := range omissions {
		if o := &omissions[i]; o.kind == anyPod {
			r.warnIfPresent(o, spec)
		}
	}
}

func (r *objectReader) warnIfPresent(o *omission, root *yaml.Node) {
	if top, _, _ := strings.Cut(o.field, "."); top != "" && source.Field(root, top) == nil {
		return
	}
	var found *yaml.Node
	visit(root, slices.Collect(strings.FieldsFuncSeq(o.field, func(c rune) bool { return c == '.' })), func(node *yaml.Node) {
		if len(node.Content) > 0 || source.Text(node) != "" {
			found = cmp.Or(found, node)
		}
	})
	if found != nil {
		text := o.name() + " is not modelled, so " + o.effect + "; " + o.cure
		r.notes = append(r.notes, note{r.Position(found), r.meta.Ref, warn.NotModelled, text})
	}
}
