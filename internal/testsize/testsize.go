// Package testsize keeps `go test ./...` quick, and leaves the long variant of a test to CI.
package testsize

import "os"

// Slow reports whether KARMASIM_SLOW_TESTS is set. Call it inside a test, since only there does go test's cache notice the variable.
func Slow() bool { return os.Getenv("KARMASIM_SLOW_TESTS") != "" }

// Pick gives the size of the variant that is being run.
func Pick[V any](quick, slow V) V {
	if Slow() {
		return slow
	}
	return quick
}
