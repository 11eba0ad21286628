package live

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karmasim/karmasim/internal/api"
)

// controlPlane is what has been seen of Karmada's own API server.
type controlPlane struct {
	fleet  *Fleet
	server *server
	feeds  []*feed
	// counted are the kinds whose copies are followed in the members.
	counted []kind
	// tried holds the kinds that have been asked for, and named those that Karmada's objects name.
	tried map[schema.GroupKind]bool
	named []api.API
	// objects are those of the snapshot, and newest is their latest timestamp.
	objects map[api.Ref]*object
	newest  time.Time

	intents  history[intent]
	clusters history[cluster]
	// bindings are by their templates, which templateOf finds from a binding's own name.
	bindings   history[binding]
	templateOf map[api.Ref]api.Ref
	joined     func(cluster string)
}

func (f *Fleet) readControlPlane(ctx context.Context) (*controlPlane, error) {
	server, err := connect(f.options.Control)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the control plane: %w; check the kubeconfig", err)
	}
	c := &controlPlane{
		fleet: f, server: server, tried: map[schema.GroupKind]bool{}, named: slices.Clone(usualKinds), objects: map[api.Ref]*object{},
		intents: history[intent]{}, clusters: history[cluster]{}, bindings: history[binding]{}, templateOf: map[api.Ref]api.Ref{},
	}
	versions, err := server.karmadaVersions(ctx)
	if err != nil {
		return nil, err
	}
	for _, version := range versions {
		c.read(ctx, version, func(kind) bool { return true })
	}
	if len(c.clusters) == 0 && ctx.Err() == nil {
		return nil, fmt.Errorf("%s shows no Cluster, so there is no fleet to take; join one, or get leave to list them", server.config.Host)
	}
	for _, wanted := range slices.Clone(c.named) {
		if c.tried[groupKindOf(wanted)] {
			continue
		}
		if c.read(ctx, wanted.APIVersion, func(k kind) bool { return k.name == wanted.Kind }) && !c.tried[groupKindOf(wanted)] {
			f.warn(fmt.Sprintf("a policy or binding names the kind %s of %s, which the control plane does not serve", wanted.Kind, wanted.APIVersion))
		}
	}
	c.standInForSecrets()
	for _, one := range c.feeds {
		if f.options.ToRecord && c.countsReplicas(one.kind) {
			c.counted = append(c.counted, one.kind)
		}
	}
	return c, ctx.Err()
}

// read lists some kinds of one version, and reports whether the server said which it has.
func (c *controlPlane) read(ctx context.Context, version string, wants func(kind) bool) bool {
	kinds, err := c.server.kindsOf(ctx, version)
	if err != nil && !apierrors.IsNotFound(err) {
		if ctx.Err() == nil {
			c.fleet.warn(fmt.Sprintf("the kinds of %s are not read, as %s", version, causeOf(err)))
		}
		return false
	}
	for _, k := range kinds {
		if !wants(k) || c.tried[k.groupKind()] {
			continue
		}
		c.tried[k.groupKind()] = true
		feed := c.fleet.newFeed(c.server, k, "the control plane", func(now time.Duration, ref api.Ref, o *object) { c.see(now, k, ref, o) }, seriesFrom(k)...)
		if err := feed.list(ctx); err == nil {
			c.feeds = append(c.feeds, feed)
		} else if ctx.Err() == nil {
			c.fleet.giveUp(feed, "", err)
		}
	}
	return true
}

func seriesFrom(k kind) []string {
	switch {
	case k.isBinding() && k.name == "ResourceBinding":
		return []string{"scheduled", "evicting"}
	case k.isCluster():
		return []string{"ready", "taints"}
	case k.hasPods():
		return []string{"replicas"}
	}
	return nil
}

func (c *controlPlane) see(now time.Duration, k kind, ref api.Ref, o *object) {
	if o != nil && o.isKarmadasOwn() {
		return
	}
	if now == 0 && o == nil {
		delete(c.objects, ref)
	} else if now == 0 {
		c.objects[ref] = o
	}
	if o != nil && k.isKarmadas() {
		c.noteKinds(now, o)
	}
	switch {
	case k.isBinding() && o == nil:
		c.bindings.note(now, c.templateOf[ref], nil)
		return
	case k.isBinding():
		template, b := bindingOf(o)
		c.templateOf[ref] = template
		c.bindings.note(now, template, b)
		return
	case k.isCluster():
		if now > 0 && o != nil && c.clusters[ref] == nil {
			c.joined(ref.Name)
		}
		c.clusters.note(now, ref, clusterOf(o))
	}
	c.intents.note(now, ref, intentOf(o))
}

func (c *controlPlane) noteKinds(now time.Duration, o *object) {
	for _, named := range kindsNamedBy(o) {
		if slices.Contains(c.named, named) {
			continue
		}
		c.named = append(c.named, named)
		if now > 0 && !c.tried[groupKindOf(named)] {
			c.fleet.warn(fmt.Sprintf("%s names the kind %s, which nothing did at the start, so its objects are not recorded", o.ref, named.Kind))
		}
	}
}

// standInForSecrets makes up those that were not read from their bindings, which is enough for them to follow their workloads.
func (c *controlPlane) standInForSecrets() {
	for own, template := range c.templateOf {
		if template.Kind != "Secret" || c.objects[template] != nil || c.objects[own] == nil {
			continue
		}
		resource := decode[struct {
			Spec struct {
				Resource struct{ APIVersion, UID string }
			}
		}](c.objects[own].json).Spec.Resource
		if resource.APIVersion == "v1" {
			meta := metav1.ObjectMeta{Namespace: template.Namespace, Name: template.Name, UID: types.UID(resource.UID)}
			c.see(0, secretKind, template, newObject(secretKind, &metav1.PartialObjectMetadata{ObjectMeta: meta}))
		}
	}
}

// follow marks the times in which the control plane is out of reach, as what changes then is seen late.
func (c *controlPlane) follow(ctx context.Context) {
	f := c.fleet
	var followers sync.WaitGroup
	followers.Go(func() { f.follow(ctx, "", slices.Clone(c.feeds)) })
	for {
		lost, err := f.await(ctx, c.server, clusterAPI, false)
		if lost == never {
			break
		}
		blind := &gap{from: lost, until: never}
		f.locked(func(time.Duration) {
			f.gaps = append(f.gaps, blind)
			f.warn(fmt.Sprintf("the control plane is out of reach from %s on, as %s; the recording goes on when it is back", clock(lost), causeOf(err)))
		})
		if back, _ := f.await(ctx, c.server, clusterAPI, true); back != never {
			// The watches need a moment to find their way back.
			f.locked(func(now time.Duration) { blind.until = now + probeInterval })
		}
	}
	followers.Wait()
}

// kindOf gives the kind of an object that was seen at some time.
func (c *controlPlane) kindOf(ref api.Ref) kind { return c.intents[ref][0].value.kind }
