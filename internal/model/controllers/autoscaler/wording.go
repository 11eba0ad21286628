package autoscaler

import (
	"fmt"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
)

// why puts a decision into words, with every number that a reader needs to work it out again.
func (l *loop) why(s *observation, d *decision) string {
	if d.metric == nil {
		return string(d.restraint)
	}
	text := fmt.Sprintf("%s is at %s against a target of %s", d.metric.Name, amount(d.metric, d.measured), amount(d.metric, d.metric.Target))
	if s.unseen > 0 {
		text += fmt.Sprintf(" with %d of %d replicas out of sight", s.unseen, s.assigned)
	}
	if s.delay > 0 {
		text += fmt.Sprintf(" (samples are up to %s old)", s.delay.Round(time.Second))
	}
	if d.presumed > 0 {
		state := "idle"
		if d.measured < d.metric.Target {
			state = "busy"
		}
		text += fmt.Sprintf(", or at %s if it counts %s without a usable sample as %s", amount(d.metric, d.usage), podCount(d.presumed), state)
	}
	switch {
	case d.unmoved && d.restraint != unrestrained:
		text += fmt.Sprintf(", which is no ground to leave %d", d.proposal.replicas)
	case !d.unmoved && (d.pods != int64(s.current) || s.replicas != s.current):
		text += fmt.Sprintf(", so %s asks for %d", d.sum(s), d.proposal.replicas)
	case d.restraint != unrestrained:
		text += fmt.Sprintf(", which asks for %d", d.proposal.replicas)
	}
	if d.restraint != unrestrained {
		text += ", but " + l.restraints(d)
	}
	return text
}

// sum writes out the working. Its last factor makes up for the replicas that the members did not show.
func (d *decision) sum(s *observation) string {
	text := fmt.Sprintf("%s × %s/%s", podCount(d.pods), amount(d.metric, d.usage), amount(d.metric, d.metric.Target))
	if s.replicas == s.current {
		return text
	}
	factor := fmt.Sprintf(" × %d wanted/%d seen", s.current, s.replicas)
	if d.twice {
		return text + factor + ", rounded up," + factor
	}
	return text + factor
}

// restraints names the earlier proposal, and any limit that kept the count below even that.
func (l *loop) restraints(d *decision) string {
	if d.earlier == 0 {
		return string(d.restraint)
	}
	text := strings.Replace(string(d.restraint), "a higher proposal", fmt.Sprint("an earlier proposal of ", d.earlier), 1)
	switch d.verdict.replicas {
	case d.earlier:
		return text
	case l.spec.MaxReplicas:
		return text + ", and " + string(byMaximum)
	}
	return text + ", and " + string(byDoubling)
}

func podCount(count int64) string {
	if count == 1 {
		return "1 pod"
	}
	return fmt.Sprint(count, " pods")
}

// amount words a value in the unit of a metric's target.
func amount(metric *api.Metric, value int64) string {
	const mebibyte = 1000 << 20
	switch {
	case byUtilization(metric):
		return fmt.Sprintf("%d%%", value)
	case metric.Name == "memory" && value >= mebibyte:
		return fmt.Sprintf("%dMi", value/mebibyte)
	case value%1000 == 0:
		return fmt.Sprint(value / 1000)
	}
	return fmt.Sprintf("%dm", value)
}
