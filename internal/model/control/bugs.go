package control

import (
	"reflect"

	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// FixedIn names the nearest later release with a behaviour, which is a field of c.Release.
func (c *Context) FixedIn(behaviour *bool) string {
	for field, value := range reflect.ValueOf(c.Release).Elem().Fields() {
		if value.Addr().UnsafePointer() == reflect.ValueOf(behaviour).UnsafePointer() {
			return c.Karmada.FixedIn[field.Name]
		}
	}
	return ""
}

// Bug warns that the lack of a behaviour has struck an object, and returns the words for an event.
// Only the first object that meets the same fault is named.
func (c *Context) Bug(behaviour *bool, subject, fault string) string {
	words, told := c.bugs[fault]
	if !told {
		words = fault + "; that is a bug of Karmada " + c.Karmada.Version + ", fixed in " + c.FixedIn(behaviour)
		c.bugs[fault] = words
		c.Warn(warn.ReleaseBug, subject+": "+words)
	}
	return words
}

// BugOf is Bug for a workload. Each workload that meets the fault also gets an event.
func (c *Context) BugOf(behaviour *bool, workload object.ID, fault string) {
	words := c.Bug(behaviour, c.TemplateNames.Name(workload), fault)
	if c.Tracing && c.isNews(remark{object.Pair{Template: workload, Cluster: trace.None}, fault}, words) {
		c.Aside(object.WorkloadEvent(trace.BugStruck, workload, words))
	}
}
