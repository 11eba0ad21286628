package model_test

import (
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// Thousands of small runs keep next to nothing, so at Go's own pace a quarter of their time is the collector's.
	debug.SetGCPercent(400)
	m.Run()
}
