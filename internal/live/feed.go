package live

import (
	"context"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/karmasim/karmasim/internal/api"
)

const (
	pageSize = 500
	// listTries bounds how often a list starts anew because the server has forgotten its first page.
	listTries = 3
)

// feed follows one kind in one server.
type feed struct {
	server    *server
	kind      kind
	namespace string
	// see gets each object, or nil for one that is gone. After a new list it gets those that have not changed too.
	see func(api.Ref, *object)
	// series names those that cannot be recorded without this feed.
	series []string

	present map[api.Ref]bool
	// version is that of the last list, and empty if that failed.
	version string
}

func (f *feed) page(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, f.server.patience)
	defer cancel()
	if f.kind.isSecret() {
		return f.server.metadata.Resource(f.kind.GroupVersionResource).List(ctx, options)
	}
	return f.server.objects.Resource(f.kind.GroupVersionResource).Namespace(f.namespace).List(ctx, options)
}

func (f *feed) open(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	if f.kind.isSecret() {
		return f.server.metadata.Resource(f.kind.GroupVersionResource).Watch(ctx, options)
	}
	return f.server.objects.Resource(f.kind.GroupVersionResource).Namespace(f.namespace).Watch(ctx, options)
}

func (f *feed) take(item runtime.Object, gone bool) api.Ref {
	o := newObject(f.kind, item)
	if gone {
		delete(f.present, o.ref)
		f.see(o.ref, nil)
	} else {
		f.present[o.ref] = true
		f.see(o.ref, o)
	}
	return o.ref
}

// list reads all objects, a page at a time.
func (f *feed) list(ctx context.Context) error {
	err := f.listOnce(ctx)
	for try := 1; try < listTries && apierrors.IsResourceExpired(err); try++ {
		err = f.listOnce(ctx)
	}
	return err
}

func (f *feed) listOnce(ctx context.Context) error {
	if f.present == nil {
		f.present = map[api.Ref]bool{}
	}
	f.version = ""
	missing, version := maps.Clone(f.present), ""
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := f.page(ctx, options)
		if err == nil {
			version = page.(metav1.ListInterface).GetResourceVersion()
		}
		return page, err
	})
	pages.PageSize, pages.PageBufferSize = pageSize, 1
	err := pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		delete(missing, f.take(item, false))
		return nil
	})
	if err != nil {
		return err
	}
	for ref := range missing {
		delete(f.present, ref)
		f.see(ref, nil)
	}
	f.version = version
	return nil
}

// follow watches from the last list on, and lists again when the server has forgotten that far back.
// It ends with the context, or with the server's refusal.
func (f *feed) follow(ctx context.Context) error {
	for {
		err := f.watch(ctx)
		if ctx.Err() == nil && !apierrors.IsForbidden(err) {
			err = f.list(ctx)
		}
		if apierrors.IsForbidden(err) {
			return err
		}
		// A list that failed, or that cannot be watched from, is not repeated at once.
		wait := probeInterval / 10
		if f.version == "" {
			wait = probeInterval
		}
		if !pause(ctx, wait) {
			return nil
		}
	}
}

// watch goes on through lost connections.
func (f *feed) watch(ctx context.Context) error {
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, f.version, &cache.ListWatch{WatchFuncWithContext: f.open})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		if event.Type == watch.Error {
			return apierrors.FromObject(event.Object)
		}
		f.take(event.Object, event.Type == watch.Deleted)
	}
	return nil
}
