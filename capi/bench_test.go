//go:build cgo

package capi_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/capi/internal/ctest"
)

// Each benchmark is a loop in C, on a thread of C's. An operation is two calls.

func BenchmarkRetainRelease(b *testing.B) {
	token, _ := giveToC(probe{})
	defer ctest.Release(token)
	ctest.OnThread(func() { ctest.RetainAndRelease(uint64(token), b.N) })
}

func BenchmarkLoadRelease(b *testing.B) {
	token, _ := giveToC(probe{})
	defer ctest.Release(token)
	weak, _ := ctest.Weak(token)
	defer ctest.Release(weak)
	ctest.OnThread(func() { ctest.LoadAndRelease(weak, b.N) })
}

func BenchmarkNewRelease(b *testing.B) {
	ctest.OnThread(func() { ctest.NewAndRelease(b.N) })
}
