package live

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
)

// outage is a time for which a member was lost to Karmada. Nobody announces one, so all of it is inferred.
type outage struct {
	from, until time.Duration
	// dead is set if its pods stopped serving, and drops if calls timed out.
	dead, drops bool
	// evidence is that of its start, and evidenceOfEnd that of its end.
	evidence, evidenceOfEnd string
}

func (o outage) steps(cluster string) (steps []step) {
	lose, mend, value := "disconnect", "reconnect", flow(cluster)
	if o.dead {
		lose, mend = "fail", "recover"
	}
	if o.drops {
		value = "{cluster: " + value + ", mode: drop}"
	}
	// The model takes a cluster that is not Ready in the manifests to be dead already.
	if o.from > 0 {
		steps = append(steps, step{o.from, lose, value, o.evidence})
	}
	return append(steps, step{o.until, mend, flow(cluster), o.evidenceOfEnd})
}

// blindAround finds a time that overlaps the given one, in which the control plane itself was out of reach.
func (f *Fleet) blindAround(from, until time.Duration) *gap {
	for _, g := range f.gaps {
		if g.cluster == "" && g.series == "" && g.from-probeInterval <= until && from <= g.until {
			return g
		}
	}
	return nil
}

type period struct{ from, until time.Duration }

// notReady lists the times for which Karmada had given up on a member. It leaves out joining and leaving.
func (m *member) notReady() (periods []period) {
	for change := range m.fleet.control.clusters.changesOf(api.ClusterRef(m.name)) {
		was, is := valueOf(change.before).ready || change.at == 0, change.after
		switch last := len(periods) - 1; {
		case is != nil && was && !is.ready && !is.deleting:
			periods = append(periods, period{change.at, never})
		case is != nil && !was && is.ready && last >= 0 && periods[last].until == never:
			periods[last].until = change.at
		}
	}
	return periods
}

// outages goes by our own probes where Karmada's view bears them out, and otherwise counts back from that view.
func (m *member) outages() (outages []outage) {
	f := m.fleet
	toLose, toRegain := m.detectionTimes()
	periods := m.notReady()
	explained := make([]bool, len(periods))
	for _, l := range m.losses {
		state := f.control.clusters.at(api.ClusterRef(m.name), l.from+probeInterval)
		if state == nil || state.deleting || f.blindAround(l.from, l.from) != nil {
			continue
		}
		noticed := false
		for i, p := range periods {
			if l.from <= p.until && p.from-toLose <= l.back {
				noticed, explained[i] = true, true
			}
		}
		// If Karmada had time to notice and did not, only the proxy was at fault.
		if noticed || min(l.back, f.end)-l.from < 2*toLose {
			outages = append(outages, m.outageOf(l))
		}
	}
	for i, p := range periods {
		if explained[i] {
			continue
		}
		o := outage{
			from: max(p.from-toLose, min(p.from, time.Millisecond)), until: p.until, dead: p.from == 0 || m.readAt > p.from,
			evidence:      "Karmada found it not Ready at " + clock(p.from) + ", which takes about " + clock(toLose),
			evidenceOfEnd: "Karmada found it Ready at " + clock(min(p.until, f.end)) + ", which takes about " + clock(toRegain),
		}
		if p.until != never {
			o.until = max(p.until-toRegain, o.from)
		}
		if o.dead {
			o.evidence += "; if its pods went on serving, make this disconnect"
		}
		outages = append(outages, o)
	}
	slices.SortFunc(outages, func(a, b outage) int { return cmp.Compare(a.from, b.from) })
	return outages
}

// detectionTimes gives how long Karmada takes, on average, to see that a member is lost and that it is back.
func (m *member) detectionTimes() (toLose, toRegain time.Duration) {
	karmada := &m.fleet.installation.resolved
	if m.fleet.control.clusters[api.ClusterRef(m.name)][0].value.pull {
		return karmada.Manager.MonitorGracePeriod, karmada.Agent.StatusUpdateFrequency / 2
	}
	wait := karmada.Manager.StatusUpdateFrequency / 2
	return wait + karmada.Manager.FailureThreshold, wait + karmada.Manager.SuccessThreshold
}

// outageOf tells a dead member from one that was cut off by its pods, once it is back.
func (m *member) outageOf(l loss) outage {
	o := outage{
		from: l.from, until: l.back, dead: true, drops: l.timedOut,
		evidence: "it stopped answering through the cluster proxy", evidenceOfEnd: "it answered again",
	}
	if l.back == never {
		o.evidence += " and did not come back; if its pods went on serving, make this disconnect"
		return o
	}
	for ref := range m.pods {
		if before, after := m.pods.at(ref, l.from), valueOf(m.pods.at(ref, l.until)); before.serves() && after.ready && after.readySince == before.readySince {
			o.dead = false
			o.evidence += ", and its pods stayed Ready meanwhile"
			return o
		}
	}
	o.evidence += ", and none of its pods stayed Ready meanwhile"
	return o
}

// crashSteps has a crash wherever the last serving pod of a workload stopped being Ready without being deleted.
func (m *member) crashSteps(each map[api.Ref]startup, usual startup) (steps []step) {
	serving, crashed := map[api.Ref]int{}, map[api.Ref]time.Duration{}
	for _, change := range m.pods.changes() {
		workload, ours := m.fleet.control.workloadOf(cmp.Or(change.after, change.before))
		if !ours || change.before.serves() == change.after.serves() || !m.fleet.control.kindOf(workload).hasPods() {
			continue
		}
		value := "{workload: " + flow(workload.String()) + ", cluster: " + flow(m.name) + "}"
		if change.after.serves() {
			serving[workload]++
			if since, was := crashed[workload]; was {
				took := cmp.Or(each[workload].median, usual.median)
				steps = append(steps, step{max(change.at-took, since), "heal", value, "a pod was Ready again at " + clock(change.at) + ", which takes " + clock(took)})
				delete(crashed, workload)
			}
			continue
		}
		serving[workload]--
		// Pods that go down with their cluster are part of that outage, whose time is known only roughly.
		unseen := slices.ContainsFunc(m.losses, func(l loss) bool { return l.from-probeInterval <= change.at && change.at-probeInterval <= l.until })
		if serving[workload] == 0 && change.after != nil && !change.after.leaving && !unseen {
			steps = append(steps, step{change.at, "crash", value, "all its pods there stopped being Ready"})
			crashed[workload] = change.at
		}
	}
	return steps
}
