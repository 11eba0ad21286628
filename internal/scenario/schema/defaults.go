package schema

import (
	"cmp"
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

//go:embed defaults.yaml
var constantDefaults string

// literal reads YAML that is part of this package.
func literal(text string) *yaml.Node {
	node, err := source.Parse("a default", []byte(text))
	if err != nil {
		panic(err)
	}
	// A message about a default must not point into the user's file.
	return source.OnLine(node, 0)
}

func (c *catalogue) addDefaults() {
	for name, finish := range dependentDefaults {
		c.types[name].finish = finish
	}
	for name, defaults := range source.Entries(literal(constantDefaults)) {
		for key, value := range source.Entries(defaults) {
			c.types[name.Value].fields[key.Value].whenAbsent = value
		}
	}
	done := map[*Type]bool{}
	for _, kind := range c.kinds {
		kind.listFilled(done)
	}
}

// listFilled works from the inside out, as what an absent struct shows holds the defaults of its own fields.
func (t *Type) listFilled(done map[*Type]bool) {
	if t == nil || done[t] {
		return
	}
	done[t] = true
	t.element.listFilled(done)
	for _, key := range slices.Sorted(maps.Keys(t.fields)) {
		f := t.fields[key]
		f.listFilled(done)
		switch {
		case f.whenAbsent != nil:
			f.whenAbsent = f.Stored("", f.whenAbsent, nil)
		case f.pointer, f.form == list, f.form == dictionary, f.form == timestamp, f.form == anything:
			continue
		case f.always, f.form == structure, f.form == quantity, f.form == intOrString:
			f.whenAbsent = f.zero()
		default:
			continue
		}
		t.filled = append(t.filled, f)
	}
}

// dependentDefaults get a value whose fields have their own defaults already.
var dependentDefaults = map[string]func(*yaml.Node) *yaml.Node{
	"core.Container": func(c *yaml.Node) *yaml.Node {
		return orElse(c, pullPolicy(source.Text(c, "image")), "imagePullPolicy")
	},
	"core.EphemeralContainer": func(c *yaml.Node) *yaml.Node {
		return orElse(c, pullPolicy(source.Text(c, "image")), "imagePullPolicy")
	},
	"core.ImageVolumeSource":     func(v *yaml.Node) *yaml.Node { return orElse(v, pullPolicy(source.Text(v, "reference")), "pullPolicy") },
	"core.PodSpec":               defaultServiceAccount,
	"core.Volume":                defaultVolume,
	"core.Pod":                   defaultPod,
	"core.ServiceSpec":           defaultService,
	"core.ServicePort":           defaultTargetPort,
	"core.Namespace":             defaultNamespace,
	"core.LimitRangeItem":        defaultLimits,
	"core.PersistentVolumeClaim": defaultDataSource,
	"core.ReplicationController": defaultReplicationController,

	"apps.DeploymentStrategy":        rollingBy(literal("{maxSurge: 25%, maxUnavailable: 25%}")),
	"apps.DaemonSetUpdateStrategy":   rollingBy(literal("{maxSurge: 0, maxUnavailable: 1}")),
	"apps.StatefulSetUpdateStrategy": defaultStatefulSetStrategy,
	"apps.StatefulSetSpec":           defaultClaimTemplates,
	"batch.Job":                      defaultJob,

	"autoscaling.HorizontalPodAutoscalerBehavior": defaultBehavior,
	"networking.NetworkPolicySpec":                defaultPolicyTypes,
	"rbac.Subject":                                defaultSubject,
	"resource.ExactDeviceRequest":                 defaultDeviceCount,
	"resource.DeviceSubRequest":                   defaultDeviceCount,
}

// orElse gives the keys a value unless they have one.
func orElse(node, value *yaml.Node, keys ...string) *yaml.Node {
	if source.Field(node, keys...) != nil {
		return node
	}
	return source.With(node, value, keys...)
}

// orElseAll does that for each entry of a mapping.
func orElseAll(node, defaults *yaml.Node, keys ...string) *yaml.Node {
	for key, value := range source.Entries(defaults) {
		node = orElse(node, value, append(slices.Clip(keys), key.Value)...)
	}
	return node
}

// keysBeside lists a mapping's keys but for those given.
func keysBeside(node *yaml.Node, others ...string) (keys []string) {
	for key := range source.Entries(node) {
		if !slices.Contains(others, key.Value) {
			keys = append(keys, key.Value)
		}
	}
	return keys
}

func withEach(node *yaml.Node, key string, change func(*yaml.Node) *yaml.Node) *yaml.Node {
	return source.With(node, source.WithItems(source.Field(node, key), func(_ int, item *yaml.Node) *yaml.Node { return change(item) }), key)
}

var (
	pullAlways, pullIfNotPresent = source.String("Always"), source.String("IfNotPresent")
	repositoryName               = regexp.MustCompile(`^([^/]*[.:][^/]*/)?[a-z0-9]([a-z0-9._/-]*[a-z0-9])?$`)
)

// pullPolicy is Always for the tag latest, which an image with neither tag nor digest has too. A name that cannot be parsed has no tag.
func pullPolicy(image string) *yaml.Node {
	name, _, hasDigest := strings.Cut(image, "@")
	name, isLatest := strings.CutSuffix(name, ":latest")
	hasTag := strings.Contains(name[strings.LastIndex(name, "/")+1:], ":")
	if (isLatest || !hasTag && !hasDigest) && repositoryName.MatchString(name) {
		return pullAlways
	}
	return pullIfNotPresent
}

// defaultServiceAccount keeps the two names of one field equal.
func defaultServiceAccount(spec *yaml.Node) *yaml.Node {
	account := cmp.Or(source.Field(spec, "serviceAccountName"), source.Field(spec, "serviceAccount"))
	return source.With(source.With(spec, account, "serviceAccountName"), account, "serviceAccount")
}

func defaultVolume(volume *yaml.Node) *yaml.Node {
	if len(keysBeside(volume, "name")) > 0 {
		return volume
	}
	return source.With(volume, source.Mapping(), "emptyDir")
}

var (
	podDefaults      = literal("{enableServiceLinks: true}")
	withoutPriority  = literal("{priority: 0, preemptionPolicy: PreemptLowerPriority}")
	nodeTroubleTaint = []string{"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}
	briefToleration  = literal("{operator: Exists, effect: NoExecute, tolerationSeconds: 300}")
)

// defaultPod has what only a Pod gets and no template, with the admission plugins that Karmada's API server leaves on.
func defaultPod(pod *yaml.Node) *yaml.Node {
	spec := orElseAll(source.Field(pod, "spec"), podDefaults)
	if source.Field(spec, "priorityClassName") == nil {
		spec = orElseAll(spec, withoutPriority)
	}
	container := func(c *yaml.Node) *yaml.Node {
		c = orElseAll(c, source.Field(c, "resources", "limits"), "resources", "requests")
		if source.Field(spec, "hostNetwork") == nil {
			return c
		}
		return withEach(c, "ports", func(port *yaml.Node) *yaml.Node { return orElse(port, source.Field(port, "containerPort"), "hostPort") })
	}
	spec = withEach(withEach(spec, "containers", container), "initContainers", container)
	tolerations := slices.Clip(source.Items(spec, "tolerations"))
	for _, taint := range nodeTroubleTaint {
		if !slices.ContainsFunc(tolerations, func(t *yaml.Node) bool {
			return cmp.Or(source.Text(t, "key"), taint) == taint && cmp.Or(source.Text(t, "effect"), "NoExecute") == "NoExecute"
		}) {
			tolerations = append(tolerations, source.With(briefToleration, source.String(taint), "key"))
		}
	}
	return source.With(pod, source.With(spec, source.List(tolerations...), "tolerations"), "spec")
}

var serviceDefaults = literal(`
ClusterIP: {internalTrafficPolicy: Cluster, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}
NodePort: {internalTrafficPolicy: Cluster, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, externalTrafficPolicy: Cluster}
LoadBalancer: {internalTrafficPolicy: Cluster, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true}
`)

// defaultService leaves out what the server allocates, and takes the cluster for an IPv4 one.
func defaultService(spec *yaml.Node) *yaml.Node {
	const threeHours = 10800
	if source.Text(spec, "sessionAffinity") == "ClientIP" {
		spec = orElse(spec, source.Number(threeHours), "sessionAffinityConfig", "clientIP", "timeoutSeconds")
	} else {
		spec = source.With(spec, nil, "sessionAffinityConfig")
	}
	if address := source.Field(spec, "clusterIP"); address != nil {
		spec = orElse(spec, source.List(address), "clusterIPs")
	}
	if source.Field(spec, "externalIPs") != nil && source.Text(spec, "type") == "ClusterIP" {
		spec = orElse(spec, source.String("Cluster"), "externalTrafficPolicy")
	}
	return orElseAll(spec, source.Field(serviceDefaults, source.Text(spec, "type")))
}

func defaultTargetPort(port *yaml.Node) *yaml.Node {
	if source.Text(port, "targetPort") != "0" {
		return port
	}
	return source.With(port, source.Field(port, "port"), "targetPort")
}

func defaultNamespace(namespace *yaml.Node) *yaml.Node {
	return source.With(namespace, source.Field(namespace, "metadata", "name"), "metadata", "labels", "kubernetes.io/metadata.name")
}

func defaultLimits(limits *yaml.Node) *yaml.Node {
	if source.Text(limits, "type") != "Container" {
		return limits
	}
	limits = orElseAll(limits, source.Field(limits, "max"), "default")
	limits = orElseAll(limits, source.Field(limits, "default"), "defaultRequest")
	return orElseAll(limits, source.Field(limits, "min"), "defaultRequest")
}

// defaultDataSource spares a StatefulSet's claim templates, as far as they state no apiVersion.
func defaultDataSource(claim *yaml.Node) *yaml.Node {
	if source.Field(claim, "apiVersion") == nil || source.Field(claim, "spec", "dataSourceRef", "namespace") != nil {
		return claim
	}
	claim = orElse(claim, source.Field(claim, "spec", "dataSource"), "spec", "dataSourceRef")
	return orElse(claim, source.Field(claim, "spec", "dataSourceRef"), "spec", "dataSource")
}

func defaultReplicationController(controller *yaml.Node) *yaml.Node {
	labels := source.Field(controller, "spec", "template", "metadata", "labels")
	return orElse(orElse(controller, labels, "spec", "selector"), labels, "metadata", "labels")
}

var noLimits = literal("{maxSurge: 0, maxUnavailable: 0}")

func rollingBy(limits *yaml.Node) func(*yaml.Node) *yaml.Node {
	return func(strategy *yaml.Node) *yaml.Node {
		switch {
		case source.Text(strategy, "type") == "RollingUpdate":
			return orElseAll(strategy, limits, "rollingUpdate")
		case source.Field(strategy, "rollingUpdate") != nil:
			return orElseAll(strategy, noLimits, "rollingUpdate")
		}
		return strategy
	}
}

var statefulSetStrategy = literal("{type: RollingUpdate, rollingUpdate: {partition: 0}}")

// defaultStatefulSetStrategy gives no partition to a strategy that states its type.
func defaultStatefulSetStrategy(strategy *yaml.Node) *yaml.Node {
	if source.Field(strategy, "type") != nil {
		return strategy
	}
	return orElseAll(strategy, statefulSetStrategy)
}

var claimTemplate = literal("{apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Pending}}")

func defaultClaimTemplates(spec *yaml.Node) *yaml.Node {
	return withEach(spec, "volumeClaimTemplates", func(claim *yaml.Node) *yaml.Node {
		for key, value := range source.Entries(claimTemplate) {
			claim = source.With(claim, value, key.Value)
		}
		return claim
	})
}

var (
	jobDefaults = literal("{parallelism: 1, backoffLimit: 6, completionMode: NonIndexed, manualSelector: false, suspend: false, podReplacementPolicy: TerminatingOrFailed}")
	// anyUID stands for every Job's UID, so that a Job equals its export.
	anyUID    = source.String("uid")
	jobLabels = []string{"batch.kubernetes.io/controller-uid", "controller-uid", "batch.kubernetes.io/job-name", "job-name"}
)

func defaultJob(job *yaml.Node) *yaml.Node {
	const noLimit = 1<<31 - 1
	spec := source.Field(job, "spec")
	if source.Field(spec, "parallelism") == nil {
		spec = orElse(spec, source.Number(1), "completions")
	}
	if source.Field(spec, "backoffLimitPerIndex") != nil {
		spec = orElse(spec, source.Number(noLimit), "backoffLimit")
	}
	if source.Field(spec, "podFailurePolicy") != nil {
		spec = orElse(spec, source.String("Failed"), "podReplacementPolicy")
	}
	job = source.With(job, orElseAll(spec, jobDefaults), "spec")
	if manual, _ := source.Bool(source.Field(spec, "manualSelector")); !manual {
		job = withGeneratedSelector(job)
	}
	return orElse(job, source.Field(job, "spec", "template", "metadata", "labels"), "metadata", "labels")
}

// withGeneratedSelector takes a Job whose own labels are all generated for one that has none.
func withGeneratedSelector(job *yaml.Node) *yaml.Node {
	name := cmp.Or(source.Field(job, "metadata", "name"), anyUID)
	own := source.Field(job, "metadata", "labels")
	for _, key := range jobLabels {
		value := name
		if strings.HasSuffix(key, "uid") {
			value = anyUID
		}
		job = source.With(job, value, "spec", "template", "metadata", "labels", key)
		if source.Field(own, key) != nil {
			job = source.With(job, value, "metadata", "labels", key)
		}
	}
	if keysBeside(own, jobLabels...) == nil {
		job = source.With(job, nil, "metadata", "labels")
	}
	return source.With(job, source.With(nil, anyUID, "matchLabels", jobLabels[0]), "spec", "selector")
}

var behaviorDefaults = literal(`
scaleUp: {stabilizationWindowSeconds: 0, policies: [{type: Pods, value: 4, periodSeconds: 15}, {type: Percent, value: 100, periodSeconds: 15}]}
scaleDown: {policies: [{type: Percent, value: 100, periodSeconds: 15}]}
`)

func defaultBehavior(behavior *yaml.Node) *yaml.Node {
	for direction, rules := range source.Entries(behaviorDefaults) {
		behavior = orElseAll(behavior, rules, direction.Value)
	}
	return behavior
}

func defaultPolicyTypes(spec *yaml.Node) *yaml.Node {
	types := source.List(source.String("Ingress"))
	if source.Field(spec, "egress") != nil {
		types.Content = append(types.Content, source.String("Egress"))
	}
	return orElse(spec, types, "policyTypes")
}

func defaultSubject(subject *yaml.Node) *yaml.Node {
	if source.Text(subject, "kind") == "ServiceAccount" {
		return subject
	}
	return orElse(subject, source.String("rbac.authorization.k8s.io"), "apiGroup")
}

func defaultDeviceCount(request *yaml.Node) *yaml.Node {
	if source.Text(request, "allocationMode") != "ExactCount" {
		return request
	}
	return orElse(request, source.Number(1), "count")
}
