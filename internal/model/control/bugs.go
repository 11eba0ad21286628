package control

import (
	"reflect"

	"github.com/karmasim/karmasim/internal/warn"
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
