package model_test

import (
	"fmt"
	"strings"
)

// randomWorld is a scenario drawn from a seed. Every fault in it has healed by its last step.
type randomWorld struct {
	*sketch
	names     []string
	workloads []*randomWorkload
	now       int
	restarts  []string
}

// randomWorkload keeps what the properties need to know of a workload at the end.
type randomWorkload struct {
	kind, name string
	divided    bool
	// Application failover and a toleration that runs out can each loop for ever.
	failsOver, tolerates bool
	// unclaimed marks one whose template or policy is gone, so that nothing schedules it.
	unclaimed bool
	// ownCounts marks one whose copies need not have their shares: by an override, a retained count or a suspension.
	ownCounts, suspended bool
	// preserved marks one whose copies stay behind when it moves.
	preserved bool
}

func (w *randomWorkload) ref() string { return w.kind + "/default/" + w.name }

func (w *randomWorkload) scalable() bool { return w.kind == "Deployment" || w.kind == "StatefulSet" }

func drawWorld(seed uint64) *randomWorld {
	w := &randomWorld{sketch: newSketch(seed), restarts: []string{"controller-manager", "scheduler"}}
	w.drawKarmada()
	w.drawFleet()
	for i := range 1 + w.IntN(4) {
		w.drawWorkload(fmt.Sprint("w", i))
	}
	for range 1 + w.IntN(9) {
		w.now += []int{0, 20, 900, 8_000, 25_000, 45_000, 130_000, 700_000}[w.IntN(8)]
		if w.oneIn(2) {
			w.drawClusterStep()
		} else {
			w.drawObjectStep(w.workloads[w.IntN(len(w.workloads))])
		}
	}
	w.now += 1000 + w.IntN(200_000)
	w.step(`recover: "*"`)
	w.step(`reconnect: "*"`)
	for _, workload := range w.workloads {
		if workload.kind != "ConfigMap" {
			w.step(fmt.Sprintf(`heal: %s`, workload.ref()))
		}
	}
	w.step(`untaint: {cluster: "*", key: example.com/drain}`)
	w.step(`uncordon: "*"`)
	w.step(`nodes: {cluster: "*", count: 3}`)
	return w
}

func (w *randomWorld) cluster() string { return w.pick(w.names...) }

func (w *randomWorld) step(action string) {
	w.timeline = append(w.timeline, fmt.Sprintf("{at: %dms, %s}", w.now, action))
}

func (w *randomWorld) drawKarmada() {
	version := w.pick("v1.14.0", "v1.14", "v1.15", "v1.16.0", "v1.16", "v1.17", "v1.18", "v1.18", "v1.19", "v1.19")
	components := ""
	if w.oneIn(5) {
		components, w.restarts = "descheduler, scheduler-estimator", append(w.restarts, "descheduler")
	}
	w.karmada = fmt.Sprintf(`version: %s, components: [%s], featureGates: {Failover: %t, CustomizedClusterResourceModeling: %t}, `+
		`flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, no-execute-taint-eviction-purge-mode: %s, leader-elect: %t}`,
		version, components, !w.oneIn(5), w.oneIn(2), w.pick("Gracefully", "Gracefully", "Directly"), !w.oneIn(5))
	if !w.oneIn(4) {
		w.add("taint-while-down.yaml")
	}
}

func (w *randomWorld) drawFleet() {
	for i := range 2 + w.IntN(5) {
		name, mode := fmt.Sprint("c", i), w.pick("Push", "Push", "Pull")
		w.names = append(w.names, name)
		w.clusters = append(w.clusters, fmt.Sprintf(`{name: %s, syncMode: %s, region: %s, nodes: {count: %d}, podStartup: %s}`,
			name, mode, w.pick("east", "west"), 1+w.IntN(3), w.pick("5s", "0s", "40s", "{min: 1s, max: 20s}")))
		if mode == "Pull" {
			w.restarts = append(w.restarts, "agent, cluster: "+name)
		}
	}
}

func (w *randomWorld) drawWorkload(name string) {
	workload := &randomWorkload{name: name, kind: w.pick("Deployment", "Deployment", "Deployment", "StatefulSet", "Job", "DaemonSet", "Pod", "ConfigMap")}
	w.workloads = append(w.workloads, workload)
	pod := fmt.Sprintf(`{containers: [{name: app, image: "app:1", resources: {requests: {cpu: %s}}}]}`, w.pick("100m", "1", "2"))
	apiVersion, labels := "apps/v1", ""
	body := fmt.Sprintf("spec: {replicas: %d, template: {spec: %s}}", w.IntN(12), pod)
	switch workload.kind {
	case "Job":
		apiVersion, body = "batch/v1", fmt.Sprintf("spec: {parallelism: %d, completions: 20, template: {spec: %s}}", 1+w.IntN(8), pod)
	case "DaemonSet":
		body = "spec: {template: {spec: " + pod + "}}"
	case "Pod":
		apiVersion, body = "v1", "spec: "+pod
	case "ConfigMap":
		apiVersion, body = "v1", "data: {a: b}"
	case "Deployment":
		if workload.ownCounts = w.oneIn(10); workload.ownCounts {
			labels = `resourcetemplate.karmada.io/retain-replicas: "true"`
		}
	}
	selector := fmt.Sprintf("resourceSelectors: [{apiVersion: %s, kind: %s, name: %s}]", apiVersion, workload.kind, name)
	spec := selector + ", placement: {" + w.drawPlacement(workload) + "}"
	if workload.failsOver = w.oneIn(6); workload.failsOver {
		spec += fmt.Sprintf(", propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: %s}%s}}",
			w.pick("30", "120", "600"), w.pick("", "", ", purgeMode: Never"))
	}
	if workload.preserved = w.oneIn(12); workload.preserved {
		spec += ", preserveResourcesOnDeletion: true, conflictResolution: Overwrite"
	}
	objects := []string{
		fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, labels: {%s}}, %s}", apiVersion, workload.kind, name, labels, body),
		karmadaPolicy("PropagationPolicy", name, spec),
	}
	if workload.scalable() && w.oneIn(8) {
		workload.ownCounts = true
		const rule = "{targetCluster: {clusterNames: [%s]}, overriders: {plaintext: [{path: /spec/replicas, operator: replace, value: 2}]}}"
		objects = append(objects, karmadaPolicy("OverridePolicy", name, selector+", overrideRules: ["+fmt.Sprintf(rule, w.cluster())+"]"))
	}
	w.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
	w.add(objects...)
}

func (w *randomWorld) drawPlacement(workload *randomWorkload) string {
	strategy := w.pick(placeAggregated, placeEvenly, placeByRoom, "replicaScheduling: {replicaSchedulingType: Duplicated}")
	workload.divided = strings.Contains(strategy, "Divided")
	placement := strategy + w.pick("", "",
		fmt.Sprintf(", clusterAffinity: {exclude: [%s]}", w.cluster()),
		fmt.Sprintf(", clusterAffinities: [{affinityName: first, clusterNames: [%s]}, {affinityName: rest}]", w.cluster()),
		", spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 2}]",
	)
	if workload.tolerates = w.IntN(4) == 3; workload.tolerates {
		placement += ", clusterTolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 45}]"
	}
	return placement
}

func (w *randomWorld) drawClusterStep() {
	cluster := w.cluster()
	switch w.IntN(14) {
	case 0, 1, 2:
		w.step(fmt.Sprintf("fail: %s", cluster))
	case 3, 4, 5:
		w.step(fmt.Sprintf("disconnect: {cluster: %s, mode: %s}", cluster, w.pick("refuse", "drop")))
	case 6:
		w.step(fmt.Sprintf(`%s: "*"`, w.pick("recover", "reconnect")))
	case 7:
		w.step(fmt.Sprintf("taint: {cluster: %s, key: example.com/drain, effect: NoExecute}", cluster))
	case 8:
		w.step(fmt.Sprintf("cordon: %s", cluster))
	case 9:
		w.step(fmt.Sprintf("nodes: {cluster: %s, count: %d}", cluster, w.IntN(3)))
	case 10:
		w.step(fmt.Sprintf("restart: {component: %s, downtime: %s}", w.pick(w.restarts...), w.pick("1s", "1m")))
	case 11:
		w.step("controlPlaneOutage: 50s")
		w.now += 51_000
	case 12:
		w.step(fmt.Sprintf(`condition: {cluster: %s, type: Ready, status: "False"}`, cluster))
	case 13:
		w.step(fmt.Sprintf("unjoin: %s", cluster))
		w.now += 60_000
		w.step(fmt.Sprintf("join: %s", cluster))
	}
}

func (w *randomWorld) drawObjectStep(workload *randomWorkload) {
	if workload.unclaimed {
		return
	}
	ref, policy := workload.ref(), "PropagationPolicy/"+workload.name
	switch choice := w.IntN(12); {
	case choice < 3 && workload.scalable():
		w.step(fmt.Sprintf("scale: {workload: %s, replicas: %d}", ref, w.IntN(30)))
	case choice == 3 && workload.scalable():
		w.step(fmt.Sprintf(`patch: {object: %s, merge: {spec: {template: {metadata: {annotations: {release: "%d"}}}}}}`, ref, w.now))
	case choice == 4 && workload.scalable():
		w.step(fmt.Sprintf("editInMember: {cluster: %s, object: %s, merge: {spec: {replicas: 1}}}", w.cluster(), ref))
	case choice == 5:
		w.step(fmt.Sprintf("deleteInMember: {cluster: %s, object: %s}", w.cluster(), ref))
	case choice == 6 && workload.kind != "ConfigMap":
		w.step(fmt.Sprintf("crash: {workload: %s, cluster: %s}", ref, w.cluster()))
	case choice == 7 && workload.kind != "ConfigMap":
		w.step(fmt.Sprintf("rebalance: %s", ref))
	case choice == 8:
		workload.suspended = true
		w.step(fmt.Sprintf("patch: {object: %s, merge: {spec: {suspension: {dispatching: true}}}}", policy))
	case choice == 9:
		workload.unclaimed = true
		w.step(fmt.Sprintf("delete: %s", w.pick(ref, policy)))
	default:
		w.step(fmt.Sprintf("patch: {object: %s, merge: {spec: {placement: {clusterAffinities: null, clusterAffinity: {exclude: [%s]}}}}}", policy, w.cluster()))
	}
}
