package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/karmasim/karmasim/internal/api"
)

// probePath is open to every user of a member.
const probePath = "/version"

// member is what has been seen of one cluster, through the cluster proxy.
type member struct {
	fleet  *Fleet
	name   string
	server *server
	feeds  []*feed
	// readAt is when it was first read, or never. Until then, and whenever it is out of reach, unseen is open.
	readAt    time.Duration
	unseen    *gap
	forbidden bool

	nodes  history[node]
	pods   history[pod]
	copies history[int32]
	// quotas are the ResourceQuotas and LimitRanges that are its own.
	quotas history[intent]
	losses []loss
}

// loss is a time in which a member did not answer.
type loss struct {
	// back is when it answered again, and its gap ends when all had been listed anew.
	*gap
	back     time.Duration
	timedOut bool
}

// addMember needs the mutex, while servers are read.
func (f *Fleet) addMember(name string) *member {
	// The proxy's address differs only in its path from one that has been accepted.
	server, _ := f.control.server.proxyTo(name)
	m := &member{
		fleet: f, name: name, server: server, readAt: never, unseen: &gap{cluster: name, until: never},
		nodes: history[node]{}, pods: history[pod]{}, copies: history[int32]{}, quotas: history[intent]{},
	}
	m.feeds = []*feed{
		f.newFeed(server, nodeKind, name, func(now time.Duration, ref api.Ref, o *object) { m.nodes.note(now, ref, nodeOf(o)) }),
		f.newFeed(server, podKind, name, func(now time.Duration, ref api.Ref, o *object) { m.pods.note(now, ref, podOf(o)) }, "serving"),
	}
	for _, k := range quotaKinds {
		m.feeds = append(m.feeds, f.newFeed(server, k, name, func(now time.Duration, ref api.Ref, o *object) { m.quotas.note(now, ref, ownQuota(o)) }))
	}
	for _, k := range f.control.counted {
		m.feeds = append(m.feeds, f.newFeed(server, k, name, func(now time.Duration, ref api.Ref, o *object) { m.copies.note(now, ref, countOf(o)) }, "deployed"))
	}
	f.members[name] = m
	f.gaps = append(f.gaps, m.unseen)
	return m
}

func ownQuota(o *object) *intent {
	if o == nil || decode[struct {
		Metadata struct{ Labels map[string]string }
	}](o.json).Metadata.Labels["karmada.io/managed"] == "true" {
		return nil
	}
	return intentOf(o)
}

func countOf(o *object) *int32 {
	switch {
	case o == nil:
		return nil
	case o.kind.name == "DaemonSet":
		return new(decode[struct {
			Status struct{ DesiredNumberScheduled int32 }
		}](o.json).Status.DesiredNumberScheduled)
	}
	return new(valueOf(replicasOf(o.kind, o.json)))
}

func (m *member) readFirst(ctx context.Context) {
	err := m.server.probe(ctx, probePath)
	if err == nil {
		err = m.read(ctx)
	}
	if err != nil && ctx.Err() == nil {
		m.fleet.locked(func(time.Duration) {
			m.forbidden = apierrors.IsForbidden(err)
			m.fleet.warn(fmt.Sprintf("the cluster %s is not read, as %s; its nodes are taken to be equal", m.name, causeOf(err)))
		})
	}
}

// read lists all anew. A kind that is forbidden is named and dropped, and one that the member lacks is dropped.
func (m *member) read(ctx context.Context) error {
	for _, one := range slices.Clone(m.feeds) {
		switch err := one.list(ctx); {
		case err == nil:
			continue
		case apierrors.IsForbidden(err):
			m.fleet.giveUp(one, m.name, err)
		case !apierrors.IsNotFound(err) || one.kind == nodeKind:
			return err
		}
		m.feeds = slices.DeleteFunc(m.feeds, func(other *feed) bool { return other == one })
	}
	m.fleet.locked(func(now time.Duration) { m.readAt, m.unseen.until = min(m.readAt, now), now })
	return nil
}

// follow probes, because a watch over a link that loses packets only falls silent.
func (m *member) follow(ctx context.Context) {
	f := m.fleet
	for !m.forbidden && (m.unseen.until != never || m.awaitReturn(ctx)) {
		watching, stop := context.WithCancel(ctx)
		followed := make(chan []*feed)
		go func() { followed <- f.follow(watching, m.name, m.feeds) }()
		lost, err := f.await(ctx, m.server, probePath, false)
		stop()
		if m.feeds = <-followed; lost == never {
			return
		}
		f.locked(func(time.Duration) {
			m.unseen = &gap{cluster: m.name, from: lost, until: never}
			f.gaps = append(f.gaps, m.unseen)
			m.losses = append(m.losses, loss{m.unseen, never, errors.Is(err, context.DeadlineExceeded)})
			f.warn(fmt.Sprintf("the cluster %s is out of reach from %s on, as %s", m.name, clock(lost), causeOf(err)))
		})
	}
}

// awaitReturn reports whether the member was read again before the context ended.
func (m *member) awaitReturn(ctx context.Context) bool {
	for {
		back, _ := m.fleet.await(ctx, m.server, probePath, true)
		if back == never {
			return false
		}
		if m.read(ctx) == nil {
			if len(m.losses) > 0 {
				m.losses[len(m.losses)-1].back = back
			}
			return true
		}
		pause(ctx, probeInterval)
	}
}

// workloadOf finds the template that a pod runs for. It is false for the pods of others.
func (c *controlPlane) workloadOf(p *pod) (api.Ref, bool) {
	candidates := []api.Ref{p.owner}
	if dash := strings.LastIndexByte(p.owner.Name, '-'); p.owner.Kind == "ReplicaSet" && dash > 0 {
		// These name a ReplicaSet after themselves and a hash.
		for _, kind := range []string{"Deployment", "Rollout"} {
			candidates = append(candidates, api.Ref{Kind: kind, Namespace: p.owner.Namespace, Name: p.owner.Name[:dash]})
		}
	}
	for _, ref := range candidates {
		if c.bindings[ref] != nil && c.intents[ref] != nil {
			return ref, true
		}
	}
	return api.Ref{}, false
}

// countsReplicas is true of Kubernetes' workloads, and of a custom kind that has replicas where a Deployment does.
func (c *controlPlane) countsReplicas(k kind) bool {
	if k.hasPods() || k.isKarmadas() {
		return k.hasPods()
	}
	for ref, seen := range c.bindings {
		if template := c.intents.at(ref, 0); ref.Kind == k.name && template != nil && seen[0].at == 0 && seen[0].value.hasReplicas {
			return replicasOf(k, []byte(template.json)) != nil
		}
	}
	return false
}
