package autoscaler

import (
	"errors"
	"math"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
)

// Why a metric gives no proposal.
var (
	errNoPods           = errors.New("the workload has no pods")
	errNoRequest        = errors.New("a container has no request to measure utilisation against")
	errNoUsableSample   = errors.New("no ready pod has a sample")
	errNoMatchingSample = errors.New("the only samples are of pods outside the target clusters")
)

// none stands for a request or a sample that is absent. 0 is a sample.
const none = -1

type readiness uint8

const (
	// unreported pods have no Ready condition, or have not started.
	unreported readiness = iota
	notReady
	// maybeReady is the status Unknown.
	maybeReady
	ready
)

// cohort is a number of listed pods that are alike. Requests and samples are per pod, in thousandths of a unit.
type cohort struct {
	count                 int64
	request, sample       int64
	started, readyChanged sim.Time
	readiness             readiness
	// delay is by how much its sample is older than sampledAt.
	delay time.Duration
	// gone pods are being deleted or have failed.
	gone, pending bool
	// A namesake shares its name, and so its sample, with a pod of another cluster that stands for both.
	namesake bool
}

// class is what the calculator makes of a pod. Of several pods with one name, the highest counts.
type class uint8

const (
	counted class = iota
	dropped
	unready
	missing
)

// metricInput is what one metric's calculation starts from.
type metricInput struct {
	pods []cohort
	// strays are the samples of pods that are not listed.
	strays, straySum int64
	now, sampledAt   sim.Time
	window           time.Duration

	current int32
	// calibration is the replicas of the members that answered, over current.
	calibration float64
}

// proposal is the count that one metric asks for, before any window or limit.
type proposal struct {
	replicas int32
	// measured is in the unit of the metric's target.
	measured int64
	// missing is the number of pods without a sample.
	missing int64
	working
}

// working is how a proposal came about: pods × usage/target / calibration, rounded up. Only words are made of it.
type working struct {
	// usage is what was measured or, if some of the pods have a presumed sample, the mean with those.
	pods, presumed, usage int64
	// unmoved is true if the usage was no ground for a change, and twice if the result was calibrated again.
	unmoved, twice bool
}

// calculator turns samples into a proposal. Its float arithmetic is in Karmada's order, which decides the edges.
type calculator struct {
	*api.AutoscalerFlags
}

// Upstream: groupPods
func (c calculator) classify(pod *cohort, metric *api.Metric, r *metricInput) class {
	switch {
	case pod.gone:
		return dropped
	case pod.pending:
		return unready
	case pod.sample == none:
		return missing
	case !isCPU(metric):
		return counted
	case pod.readiness == unreported:
		return unready
	}
	var starting bool
	if r.now-pod.started < c.CPUInitializationPeriod {
		starting = pod.readiness == notReady || r.sampledAt-pod.delay < pod.readyChanged+r.window
	} else {
		starting = pod.readiness == notReady && pod.readyChanged-pod.started < c.InitialReadinessDelay
	}
	if starting {
		return unready
	}
	return counted
}

// reclassedAt returns when the passing of time alone next puts a pod in another class; 0 for never.
func (c calculator) reclassedAt(pod *cohort, metric *api.Metric, r *metricInput) sim.Time {
	if !isCPU(metric) || pod.pending || pod.readiness == unreported || c.classify(pod, metric, r) != unready {
		return 0
	}
	initialised := pod.started + c.CPUInitializationPeriod
	switch {
	case pod.readiness != notReady:
		return min(initialised, pod.readyChanged+r.window+pod.delay)
	case pod.readyChanged-pod.started >= c.InitialReadinessDelay:
		return initialised
	}
	return 0
}

func isCPU(metric *api.Metric) bool { return metric.Name == "cpu" && isResource(metric) }

func isResource(metric *api.Metric) bool {
	return metric.Source == "Resource" || metric.Source == "ContainerResource"
}

func byUtilization(metric *api.Metric) bool { return metric.Type == "Utilization" }

// pool is a set of samples with the requests behind them.
type pool struct {
	size, used, requested int64
}

func (p *pool) add(count, sample, request int64) {
	p.size += count
	p.used += count * sample
	p.requested += count * request
}

func (p pool) with(other pool) pool {
	return pool{p.size + other.size, p.used + other.used, p.requested + other.requested}
}

// census sorts the listed pods. The missing ones carry the sample that is assumed for them on the way down.
type census struct {
	listed, countedPods       int64
	counted, unready, missing pool
	lacksRequest              bool
}

func (c calculator) takeCensus(metric *api.Metric, r *metricInput) (all census) {
	for i := range r.pods {
		pod := &r.pods[i]
		class := c.classify(pod, metric, r)
		all.listed += pod.count
		all.lacksRequest = all.lacksRequest || pod.request == none
		if class == counted {
			all.countedPods += pod.count
		}
		switch {
		case pod.namesake:
		case class == counted:
			all.counted.add(pod.count, pod.sample, pod.request)
		case class == unready:
			all.unready.add(pod.count, 0, pod.request)
		case class == missing && byUtilization(metric):
			all.missing.add(pod.count, pod.request*max(100, metric.Target)/100, pod.request)
		case class == missing:
			all.missing.add(pod.count, metric.Target, pod.request)
		}
	}
	return all
}

// measure gives a percentage of the requests, in which strays have no part, or a mean, in which they have.
// Upstream: GetResourceUtilizationRatio, GetMetricUsageRatio
func measure(samples pool, metric *api.Metric, r *metricInput) (value int64, ratio float64) {
	if byUtilization(metric) {
		value = samples.used * 100 / samples.requested
	} else {
		value = (samples.used + r.straySum) / (samples.size + r.strays)
	}
	return value, float64(value) / float64(metric.Target)
}

// perPod serves the metrics that have a sample for each pod.
// Upstream: GetResourceReplicas, calcPlainMetricReplicas
func (c calculator) perPod(metric *api.Metric, r *metricInput) (proposal, error) {
	pods := c.takeCensus(metric, r)
	switch {
	case pods.listed == 0:
		return proposal{}, errNoPods
	case byUtilization(metric) && pods.lacksRequest:
		return proposal{}, errNoRequest
	case pods.counted.size+r.strays == 0:
		return proposal{}, errNoUsableSample
	case byUtilization(metric) && pods.counted.requested == 0:
		return proposal{}, errNoMatchingSample
	}
	measured, ratio := measure(pods.counted, metric, r)
	answer := proposal{replicas: r.current, measured: measured, missing: pods.missing.size}
	answer.working = working{pods: pods.countedPods, usage: measured, unmoved: c.near(ratio)}
	if pods.missing.size == 0 && (pods.unready.size == 0 || ratio <= 1) {
		if !answer.unmoved {
			answer.replicas = roundUp(ratio * float64(pods.countedPods) / r.calibration)
		}
		return answer, nil
	}

	// The pods that it cannot see are assumed to pull against the move.
	cautious := pods.counted
	if ratio > 1 {
		pods.missing.used = 0
		cautious = cautious.with(pods.missing).with(pods.unready)
	} else if ratio < 1 {
		cautious = cautious.with(pods.missing)
	}
	usage, revised := measure(cautious, metric, r)
	replicas := roundUp(revised * float64(cautious.size+r.strays) / r.calibration)
	up := revised > 1 && ratio >= 1 && replicas > r.current
	down := revised < 1 && ratio <= 1 && replicas < r.current
	answer.working = working{
		pods: cautious.size + r.strays, presumed: cautious.size - pods.counted.size, usage: usage, unmoved: !up && !down || c.near(revised),
	}
	if !answer.unmoved {
		answer.replicas = replicas
	}
	return answer, nil
}

// perObject serves an Object metric, given its value and the members' status.replicas.
// Upstream: GetObjectMetricReplicas, GetObjectPerPodMetricReplicas, getUsageRatioReplicaCount
func (c calculator) perObject(metric *api.Metric, r *metricInput, value int64, statusReplicas int32) proposal {
	if metric.Type == "AverageValue" {
		wanted, mean := statusReplicas, value/int64(max(statusReplicas, 1))
		shown := working{pods: int64(statusReplicas), usage: metric.Target}
		if !c.near(float64(value) / (float64(metric.Target) * float64(statusReplicas))) {
			wanted = roundUp(float64(value) / float64(metric.Target) / r.calibration)
			shown = working{pods: int64(max(statusReplicas, 1)), usage: mean, twice: true}
		}
		// Karmada does calibrate twice here.
		return proposal{replicas: roundUp(float64(wanted) / r.calibration), measured: mean, working: shown}
	}
	ratio := float64(value) / float64(metric.Target)
	if c.near(ratio) {
		return proposal{replicas: r.current, measured: value, working: working{unmoved: true}}
	}
	var readyPods int64
	for i := range r.pods {
		if r.pods[i].readiness == ready {
			readyPods += r.pods[i].count
		}
	}
	return proposal{replicas: roundUp(ratio * float64(readyPods) / r.calibration), measured: value, working: working{pods: readyPods, usage: value}}
}

func (c calculator) near(ratio float64) bool { return math.Abs(1-ratio) <= c.Tolerance }

// roundUp keeps to the range of a count, since converting a float beyond it differs between processors.
func roundUp(x float64) int32 {
	if x > 0 {
		return int32(min(math.Ceil(x), math.MaxInt32))
	}
	return 0
}
