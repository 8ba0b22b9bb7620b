package refs_test

import (
	"os/exec"
	"regexp"
	"runtime"
	"testing"

	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCountingAllocatesNothing(t *testing.T) {
	setTracking(t, 0)
	inline, tabled := refs.New(1), refs.New(2)
	defer inline.Release()
	defer tabled.Release()
	w, u := tabled.Weak(), inline.Unowned()
	defer w.Release()
	defer u.Release()
	var slot refs.Atomic[int]
	slot.Store(inline.Retain())
	defer slot.Release()

	sum := 0
	for name, f := range map[string]func(){
		"Get":                 func() { sum += *inline.Get() + *tabled.Get() },
		"Retain":              func() { s := inline.Retain(); s.Release() },
		"Retain with a table": func() { s := tabled.Retain(); s.Release() },
		"Weak.Load":           func() { s, _ := w.Load(); s.Release() },
		"Weak.With":           func() { w.With(func(n *int) { sum += *n }) },
		"Weak.Retain":         func() { again := w.Retain(); again.Release() },
		"Unowned.Load":        func() { s := u.Load(); s.Release() },
		"Unowned.Retain":      func() { again := u.Retain(); again.Release() },
		"Atomic.Load":         func() { s, _ := slot.Load(); s.Release() },
	} {
		assert.Zero(t, testing.AllocsPerRun(100, f), name)
	}
}

// The compiler names each function that it inlines at a line, those inside others included.
func TestFastPathsInlineIntoTheCaller(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("atomic operations are calls on this target")
	}
	build := exec.Command("go", "build", "-gcflags=-m", "./testdata/inline")
	build.Env = append(build.Environ(), "GOFLAGS=")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)
	for _, innermost := range []string{"payload", "retain", "release", "retainNonatomic", "releaseNonatomic"} {
		inlined := regexp.MustCompile(`(?m)inline.go:\d+:\d+: inlining call to object\.` + innermost + `$`).Match(out)
		assert.True(t, inlined, "object.%s is not inlined into a caller of package refs", innermost)
	}
	for _, step := range []string{"Cut", "Reuse"} {
		assert.Contains(t, string(out), "inlining call to heap.(*Class)."+step, "in the caller's instance of New")
	}
}
