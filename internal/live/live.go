// Package live reads a running Karmada, and makes the files of a scenario and a recording from it. It never writes to a server.
package live

import (
	"cmp"
	"context"
	_ "embed" // for the ClusterRoles
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/rest"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/load"
)

// ClusterRoles grant all that is asked of a server.
//
//go:embed clusterrole.yaml
var ClusterRoles string

// Options say what to read.
type Options struct {
	Control *rest.Config
	// Host is the cluster in which Karmada runs, or nil.
	Host          *rest.Config
	HostNamespace string
	// Settings are under the key karmada. They win over what the host cluster says.
	Settings []load.Setting
	// ToRecord also reads the copies in the members, which only a recording needs.
	ToRecord bool
	// Progress gets a line that the next one outdates, and Warn what could not be read. No two calls overlap.
	Progress, Warn func(text string)
}

// File is one of a snapshot's, by its path within the folder.
type File struct {
	Path    string
	Content []byte
}

// Fleet is what has been seen of a Karmada.
type Fleet struct {
	options      Options
	control      *controlPlane
	members      map[string]*member
	installation installation
	// start is the wall-clock time of time zero, and end the length of the recording.
	start time.Time
	end   time.Duration

	// mutex guards all of a Fleet and its parts while servers are read.
	mutex    sync.Mutex
	watching bool
	read     int
	gaps     []*gap
	warnings []string
}

// gap is a time in which a series, or all if none is named, was not seen in one member, or anywhere if none is named.
type gap struct {
	cluster, series string
	from, until     time.Duration
}

// membersAtOnce keeps a large fleet from crowding the cluster proxy.
const membersAtOnce = 8

// Snapshot reads the control plane, and its members through the cluster proxy.
func Snapshot(ctx context.Context, options Options) (*Fleet, error) {
	f := &Fleet{options: options, members: map[string]*member{}}
	host, err := f.readHost(ctx)
	if err != nil {
		return nil, err
	}
	if f.control, err = f.readControlPlane(ctx); err != nil {
		return nil, err
	}
	if f.installation, err = f.installationOf(ctx, host); err != nil {
		return nil, err
	}
	f.control.findNewest()
	for _, ref := range f.control.clusters.refs() {
		f.addMember(ref.Name)
	}
	var readers sync.WaitGroup
	slots := make(chan struct{}, membersAtOnce)
	for _, m := range f.members {
		readers.Go(func() {
			slots <- struct{}{}
			m.readFirst(ctx)
			<-slots
		})
	}
	readers.Wait()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	f.start = time.Now()
	return f, nil
}

// Record watches from the snapshot on, until so long after it or until the context ends.
func (f *Fleet) Record(ctx context.Context, length time.Duration) {
	ctx, cancel := context.WithDeadline(ctx, f.start.Add(length))
	defer cancel()
	var followers sync.WaitGroup
	f.watching = true
	before := f.read
	f.control.joined = func(name string) {
		m := f.addMember(name)
		followers.Go(func() { m.follow(ctx) })
	}
	for _, m := range f.members {
		followers.Go(func() { m.follow(ctx) })
	}
	followers.Go(func() { f.control.follow(ctx) })
	for pause(ctx, time.Second) {
		f.locked(func(now time.Duration) {
			f.options.Progress(fmt.Sprintf("recording for %s: %s", clock(now.Truncate(time.Second)), words.Count(f.read-before, "change")))
		})
	}
	f.end = min(f.now(), length)
	followers.Wait()
}

// now is 0 for all that a snapshot reads.
func (f *Fleet) now() time.Duration {
	if !f.watching {
		return 0
	}
	return max(time.Since(f.start).Round(time.Millisecond), time.Millisecond)
}

func (f *Fleet) locked(do func(now time.Duration)) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	do(f.now())
}

// warn needs the mutex, while servers are read.
func (f *Fleet) warn(text string) {
	if !slices.Contains(f.warnings, text) {
		f.warnings = append(f.warnings, text)
		f.options.Warn(text)
	}
}

// newFeed makes one whose objects go to see, with the mutex held.
func (f *Fleet) newFeed(s *server, k kind, place string, see func(now time.Duration, ref api.Ref, o *object), series ...string) *feed {
	return &feed{server: s, kind: k, series: series, see: func(ref api.Ref, o *object) {
		f.locked(func(now time.Duration) {
			see(now, ref, o)
			if f.read++; !f.watching && f.read%pageSize == 1 {
				f.options.Progress(fmt.Sprintf("reading %s in %s: %s so far", k.Resource, place, words.Count(f.read, "object")))
			}
		})
	}}
}

// giveUp names a feed that is of no more use, and marks the series that go with it.
func (f *Fleet) giveUp(lost *feed, cluster string, err error) {
	f.locked(func(now time.Duration) {
		what := "read"
		if lost.version != "" {
			what = "watched"
		}
		f.warn(fmt.Sprintf("the kind %s is not %s in %s, as %s", lost.kind, what, cmp.Or(cluster, "the control plane"), causeOf(err)))
		for _, series := range lost.series {
			f.gaps = append(f.gaps, &gap{cluster, series, now, never})
		}
	})
}

// follow keeps feeds up to date until the context ends, and returns those that were not refused.
func (f *Fleet) follow(ctx context.Context, cluster string, feeds []*feed) []*feed {
	var followers sync.WaitGroup
	for i, one := range feeds {
		followers.Go(func() {
			if err := one.follow(ctx); err != nil {
				f.giveUp(one, cluster, err)
				feeds[i] = nil
			}
		})
	}
	followers.Wait()
	return slices.DeleteFunc(feeds, func(one *feed) bool { return one == nil })
}

// await probes until a server is reachable, or is not. It returns the likeliest time of that change, and the last probe's error.
// The time is never if the context ends first.
func (f *Fleet) await(ctx context.Context, s *server, path string, reachable bool) (time.Duration, error) {
	for before := f.now(); ; {
		asked := f.now()
		err := s.probe(ctx, path)
		switch {
		case ctx.Err() != nil:
			return never, nil
		case err != nil && !reachable:
			return ((before + asked) / 2).Round(time.Millisecond), err
		case err == nil && reachable:
			return ((before + f.now()) / 2).Round(time.Millisecond), nil
		}
		before = f.now()
		if !pause(ctx, probeInterval) {
			return never, nil
		}
	}
}
