package schema

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"
	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Validate lists what a server refuses in a Stored value. It has the rules that an edit of a workload,
// a Service or a ConfigMap is likely to break, and not all of the server's.
func (t *Type) Validate(stored *yaml.Node) (faults []Fault) {
	w := walk{judge: func(fault Fault) bool {
		faults = append(faults, fault)
		return true
	}}
	w.validate(t, stored)
	return faults
}

func (w *walk) validate(t *Type, node *yaml.Node) {
	if check := validators[t.name]; check != nil {
		check(subject{w, node})
	}
	for i, item := range source.Items(node) {
		if t.form == list {
			w.enter(source.Step{Index: i})
			w.validate(t.element, item)
			w.leave()
		}
	}
	for key, value := range source.Entries(node) {
		w.enter(source.Step{Key: key.Value})
		w.validate(t.member(key.Value).Type, value)
		w.leave()
	}
}

// subject is a struct under validation. Its methods take dotted paths from there.
type subject struct {
	walk *walk
	node *yaml.Node
}

func (s subject) at(path string) *yaml.Node { return source.Field(s.node, strings.Split(path, ".")...) }
func (s subject) text(path string) string   { return source.Text(s.at(path)) }

func (s subject) number(path string) int64 {
	value, _ := source.Int(s.at(path))
	return value
}

func (s subject) report(flaw Flaw, path, cause, cure string) {
	s.walk.enter(source.Step{Key: path})
	s.walk.keeps(s.node, Fault{Problem: source.Problem{Cause: cause, Cure: cure}, Flaw: flaw})
	s.walk.leave()
}

func (s subject) refuseIf(broken bool, path, cause, cure string) {
	if broken {
		s.report(Invalid, path, cause, cure)
	}
}

func (s subject) require(paths ...string) {
	for _, path := range paths {
		if value := s.at(path); value == nil || value.Value == "" && len(value.Content) == 0 {
			s.report(Missing, path, "is required", "add it")
		}
	}
}

func (s subject) within(least, most int64, paths ...string) {
	for _, path := range paths {
		value, isNumber := source.Int(s.at(path))
		s.refuseIf(isNumber && (value < least || value > most), path, fmt.Sprintf("%d is out of range", value), fmt.Sprintf("use %d to %d", least, most))
	}
}

func (s subject) notNegative(paths ...string) { s.within(0, math.MaxInt32, paths...) }

func (s subject) port(paths ...string) {
	s.within(1, math.MaxUint16, paths...)
	for _, path := range paths {
		if !source.IsNumber(s.at(path)) {
			s.spelt(path, s.text(path), "port name", validation.IsValidPortName)
		}
	}
}

func (s subject) spelt(path, value, noun string, objections func(string) []string) {
	s.refuseIf(value != "" && objections(value) != nil, path, source.Quote(value)+" is not a valid "+noun, "keep to the characters and length that Kubernetes allows there")
}

func (s subject) labels(path string) {
	for key, value := range source.Entries(s.at(path)) {
		s.spelt(path, key.Value, "label key", validation.IsQualifiedName)
		s.spelt(path, value.Value, "label value", validation.IsValidLabelValue)
	}
}

// distinct checks the key of the items of some lists, taken together.
func (s subject) distinct(key string, paths ...string) (seen map[string]bool) {
	seen = map[string]bool{}
	for _, path := range paths {
		for _, item := range source.Items(s.at(path)) {
			value := source.Text(item, key)
			s.refuseIf(value != "" && seen[value], path, "has the "+key+" "+source.Quote(value)+" twice", "keep one of the two")
			seen[value] = true
		}
	}
	return seen
}

func (s subject) exactlyOne(choices ...string) {
	given := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return s.at(choice) == nil })
	if len(given) == 0 {
		s.report(Missing, strings.Join(choices, " or "), "is required", "add one")
	}
	s.refuseIf(len(given) > 1, strings.Join(given, " and "), "cannot go together", "keep one")
}

var validators = map[string]func(subject){
	"meta.ObjectMeta":               validateMetadata,
	"meta.LabelSelector":            func(s subject) { s.labels("matchLabels") },
	"meta.LabelSelectorRequirement": validateRequirement,
	"core.NodeSelectorRequirement":  validateRequirement,
	"core.NodeSelector":             func(s subject) { s.require("nodeSelectorTerms") },
	"core.PreferredSchedulingTerm":  func(s subject) { s.within(1, 100, "weight") },
	"core.WeightedPodAffinityTerm":  func(s subject) { s.within(1, 100, "weight") },
	"core.PodAffinityTerm":          func(s subject) { s.require("topologyKey") },
	"core.TopologySpreadConstraint": validateSpread,
	"core.Toleration":               validateToleration,
	"core.PodSpec":                  validatePodSpec,
	"core.Container":                validateContainer,
	"core.ContainerPort":            validateContainerPort,
	"core.ResourceRequirements":     validateResources,
	"core.EnvVar":                   validateVariable,
	"core.EnvFromSource":            func(s subject) { s.exactlyOne("configMapRef", "secretRef") },
	"core.ConfigMapKeySelector":     validateKeySelector,
	"core.SecretKeySelector":        validateKeySelector,
	"core.EnvVarSource": func(s subject) {
		s.exactlyOne("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef")
	},
	"core.LifecycleHandler":      func(s subject) { s.exactlyOne("exec", "httpGet", "tcpSocket", "sleep") },
	"core.GRPCAction":            func(s subject) { s.port("port") },
	"core.Probe":                 validateProbe,
	"core.HTTPGetAction":         func(s subject) { s.port("port") },
	"core.TCPSocketAction":       func(s subject) { s.port("port") },
	"core.SecurityContext":       func(s subject) { s.notNegative("runAsUser", "runAsGroup") },
	"core.PodSecurityContext":    func(s subject) { s.notNegative("runAsUser", "runAsGroup", "fsGroup") },
	"core.Volume":                validateVolume,
	"core.VolumeMount":           func(s subject) { s.require("name", "mountPath") },
	"core.ConfigMapVolumeSource": func(s subject) { s.require("name") },
	"core.SecretVolumeSource":    func(s subject) { s.require("secretName") },
	"core.HostPathVolumeSource":  func(s subject) { s.require("path") },

	"core.PersistentVolumeClaimVolumeSource": func(s subject) { s.require("claimName") },
	"core.PersistentVolumeClaimSpec":         func(s subject) { s.require("accessModes", "resources.requests.storage") },
	"core.ServiceSpec":                       validateService,
	"core.ServicePort":                       validateServicePort,
	"core.ConfigMap":                         validateData,
	"core.Secret":                            validateData,

	"apps.DeploymentSpec":            validateDeployment,
	"apps.ReplicaSetSpec":            validateWorkload,
	"apps.StatefulSetSpec":           validateWorkload,
	"apps.DaemonSetSpec":             validateWorkload,
	"apps.DeploymentStrategy":        validateStrategy,
	"apps.StatefulSetUpdateStrategy": validateStrategy,
	"apps.RollingUpdateDaemonSet":    validateDaemonRollout,
	"batch.JobSpec":                  validateJob,
	"batch.CronJobSpec":              validateCronJob,
}

func validateMetadata(s subject) {
	s.labels("labels")
	for key := range source.Entries(s.at("annotations")) {
		s.spelt("annotations", strings.ToLower(key.Value), "annotation key", validation.IsQualifiedName)
	}
}

func validateRequirement(s subject) {
	s.require("key", "operator")
	s.spelt("key", s.text("key"), "label key", validation.IsQualifiedName)
	takesNone := s.text("operator") == "Exists" || s.text("operator") == "DoesNotExist"
	s.refuseIf(takesNone != (s.at("values") == nil), "values", "do not suit the operator", "give values unless it is Exists or DoesNotExist")
}

func validateSpread(s subject) {
	s.require("topologyKey", "whenUnsatisfiable")
	s.within(1, math.MaxInt32, "maxSkew", "minDomains")
}

func validateToleration(s subject) {
	exists := s.text("operator") == "Exists"
	s.spelt("key", s.text("key"), "label key", validation.IsQualifiedName)
	s.refuseIf(exists && s.at("value") != nil, "value", "cannot go with the operator Exists", "remove it")
	s.refuseIf(!exists && s.at("key") == nil, "operator", "must be Exists where there is no key", "add a key")
	s.refuseIf(s.at("tolerationSeconds") != nil && s.text("effect") != "NoExecute", "tolerationSeconds", "goes only with the effect NoExecute", "remove it")
}

func validatePodSpec(s subject) {
	s.require("containers")
	s.labels("nodeSelector")
	s.distinct("name", "containers", "initContainers")
	for _, key := range []string{"serviceAccountName", "priorityClassName", "runtimeClassName", "nodeName"} {
		s.spelt(key, s.text(key), "name", validation.IsDNS1123Subdomain)
	}
	if s.text("dnsPolicy") == "None" {
		s.require("dnsConfig.nameservers")
	}
	volumes := s.distinct("name", "volumes")
	for _, container := range slices.Concat(source.Items(s.at("containers")), source.Items(s.at("initContainers"))) {
		for _, mount := range source.Items(container, "volumeMounts") {
			name := source.Text(mount, "name")
			s.refuseIf(!volumes[name], "volumes", "lacks "+source.Quote(name)+", which a container mounts", "add the volume")
		}
	}
}

func validateContainer(s subject) {
	s.require("name", "image")
	s.spelt("name", s.text("name"), "name", validation.IsDNS1123Label)
	s.distinct("name", "ports")
	s.distinct("mountPath", "volumeMounts")
	s.within(1, 1, "livenessProbe.successThreshold", "startupProbe.successThreshold")
}

func validateContainerPort(s subject) { s.port("containerPort", "hostPort", "name") }

func validateResources(s subject) {
	for name, request := range source.Entries(s.at("requests")) {
		isDevice := strings.Contains(name.Value, "/") && !strings.Contains(name.Value, "kubernetes.io/")
		s.refuseIf(isDevice && !Equal(request, source.Field(s.at("limits"), name.Value)), "requests."+name.Value, "must equal its limit", "state both alike")
	}
}

func validateVariable(s subject) {
	s.require("name")
	s.refuseIf(strings.Contains(s.text("name"), "="), "name", "has an =", "remove it")
	s.refuseIf(s.at("value") != nil && s.at("valueFrom") != nil, "value and valueFrom", "cannot go together", "keep one")
}

func validateKeySelector(s subject) {
	s.require("name", "key")
	s.spelt("name", s.text("name"), "name", validation.IsDNS1123Subdomain)
	s.spelt("key", s.text("key"), "key", validation.IsConfigMapKey)
}

func validateProbe(s subject) {
	s.exactlyOne("exec", "httpGet", "tcpSocket", "grpc")
	s.notNegative("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
}

func validateVolume(s subject) {
	s.require("name")
	s.spelt("name", s.text("name"), "name", validation.IsDNS1123Label)
	s.exactlyOne(keysBeside(s.node, "name")...)
}

func validateService(s subject) {
	s.labels("selector")
	s.distinct("name", "ports")
	ports := source.Items(s.at("ports"))
	switch {
	case s.text("type") == "ExternalName":
		s.require("externalName")
	case s.text("clusterIP") != "None":
		s.require("ports")
	}
	unnamed := slices.ContainsFunc(ports, func(port *yaml.Node) bool { return source.Field(port, "name") == nil })
	s.refuseIf(unnamed && len(ports) > 1, "ports", "need names where there are several", "name each")
}

func validateServicePort(s subject) {
	s.port("port", "targetPort")
	s.spelt("name", s.text("name"), "name", validation.IsDNS1123Label)
}

func validateData(s subject) {
	for key := range source.Entries(s.at("data")) {
		s.spelt("data", key.Value, "key", validation.IsConfigMapKey)
	}
}

func validateWorkload(s subject) {
	s.require("selector")
	s.refuseIf(s.text("template.spec.restartPolicy") != "Always", "template.spec.restartPolicy", "must be Always", "remove it")
	s.refuseIf(s.at("template.spec.activeDeadlineSeconds") != nil, "template.spec.activeDeadlineSeconds", "is only for Jobs and Pods", "remove it")
	s.refuseIf(!selects(s.at("selector"), s.at("template.metadata.labels")), "template.metadata.labels", "do not match the selector", "keep the labels that it asks for")
}

var operators = map[string]selection.Operator{"In": selection.In, "NotIn": selection.NotIn, "Exists": selection.Exists, "DoesNotExist": selection.DoesNotExist}

func selects(selector, given *yaml.Node) bool {
	set := labels.Set{}
	for key, value := range source.Entries(given) {
		set[key.Value] = value.Value
	}
	for key, value := range source.Entries(source.Field(selector, "matchLabels")) {
		if own, ok := set[key.Value]; !ok || own != value.Value {
			return false
		}
	}
	return !slices.ContainsFunc(source.Items(selector, "matchExpressions"), func(e *yaml.Node) bool {
		var values []string
		for _, value := range source.Items(e, "values") {
			values = append(values, value.Value)
		}
		requirement, err := labels.NewRequirement(source.Text(e, "key"), operators[source.Text(e, "operator")], values)
		return err != nil || !requirement.Matches(set)
	})
}

func validateDeployment(s subject) {
	validateWorkload(s)
	s.notNegative("revisionHistoryLimit")
	s.refuseIf(s.number("progressDeadlineSeconds") <= s.number("minReadySeconds"), "progressDeadlineSeconds", "must be above minReadySeconds", "raise it")
}

func validateStrategy(s subject) {
	s.refuseIf(s.text("type") != "RollingUpdate" && s.at("rollingUpdate") != nil,
		"rollingUpdate", "cannot go with the type "+s.text("type")+", and the server has filled it in if nobody stated it", "remove it too, in a patch with null")
}

func validateDaemonRollout(s subject) {
	isSet := func(path string) bool { return strings.Trim(s.text(path), "0%") != "" }
	s.refuseIf(isSet("maxSurge") && isSet("maxUnavailable"), "maxSurge", "cannot go with a maxUnavailable above 0", "set that to 0")
}

func validateCronJob(s subject) {
	// The library panics on a time zone with nothing after it.
	if schedule := s.text("schedule"); !strings.Contains(schedule, "TZ=") {
		_, err := cron.ParseStandard(schedule)
		s.refuseIf(err != nil, "schedule", "is not a cron expression", "write minute, hour, day, month and weekday")
	}
	s.notNegative("startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit")
}

func validateJob(s subject) {
	s.notNegative("parallelism", "completions", "backoffLimit", "activeDeadlineSeconds", "ttlSecondsAfterFinished")
	if s.text("template.spec.restartPolicy") == "Always" {
		s.report(Missing, "template.spec.restartPolicy", "must be Never or OnFailure", "set one of the two")
	}
	if s.text("completionMode") == "Indexed" {
		s.require("completions")
	}
}
