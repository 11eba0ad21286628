package live

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// largestFile is well within what the loader reads.
const largestFile = 32 << 20

// Manifests returns the control plane's objects as they were at time zero, in a file for each kind.
// It may be called while the fleet is recorded.
func (f *Fleet) Manifests(ctx context.Context) ([]File, error) {
	objects := slices.SortedFunc(maps.Values(f.control.objects), func(a, b *object) int {
		return cmp.Or(cmp.Compare(a.kind.name, b.kind.name), cmp.Compare(a.kind.Group, b.kind.Group), compareRefs(a.ref, b.ref))
	})
	texts, faults := make([][]byte, len(objects)), make([]error, len(objects))
	source.InParallel(ctx, len(objects), func(i int) {
		text := objects[i].json
		if objects[i].kind.isBinding() || objects[i].kind.isCluster() {
			// Nobody applies these, so who owns which field is of no use.
			text = source.JSON(source.With(source.FromJSON(text), nil, "metadata", "managedFields"))
		}
		texts[i], faults[i] = yaml.JSONToYAML(text)
	})
	if err := errors.Join(append(faults, ctx.Err())...); err != nil {
		return nil, err
	}
	var files []File
	for first, part := 0, 1; first < len(objects); {
		k := objects[first].kind
		end, size := first, 0
		for ; end < len(objects) && objects[end].kind == k && size < largestFile; end++ {
			size += len(texts[end])
		}
		path := "manifests/" + strings.ToLower(k.String())
		if part++; first == 0 || objects[first-1].kind != k {
			part = 1
		} else {
			path += fmt.Sprint("-", part)
		}
		files = append(files, File{path + ".yaml", bytes.Join(texts[first:end], []byte("---\n"))})
		first = end
	}
	return files, nil
}

// findNewest allows for a server whose clock is ahead of ours: no scenario starts before its objects were made.
func (c *controlPlane) findNewest() {
	for _, o := range c.objects {
		for _, key := range []string{`"creationTimestamp":"`, `"timeAdded":"`, `"lastScheduledTime":"`, `"rescheduleTriggeredAt":"`} {
			for _, after := range bytes.Split(o.json, []byte(key))[1:] {
				text, _, _ := bytes.Cut(after, []byte(`"`))
				if at, err := time.Parse(time.RFC3339, string(text)); err == nil && at.After(c.newest) {
					c.newest = at
				}
			}
		}
	}
}

// startText is time zero as the files state it.
func (f *Fleet) startText() string {
	start := f.start
	if start.Before(f.control.newest) {
		start = f.control.newest
	}
	return start.UTC().Format("2006-01-02T15:04:05.999Z")
}
