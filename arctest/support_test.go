package arctest_test

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/refs"
)

type (
	Parent struct{ child refs.Strong[Child] }
	Child  struct{ onTap refs.Action }
	Packet struct{ n int }
)

// A fakeT is a test that is allowed to fail.
type fakeT struct {
	parallel     bool
	errors, logs []string
	cleanups     []func()
}

func (*fakeT) Helper()                        {}
func (f *fakeT) Errorf(text string, a ...any) { f.errors = append(f.errors, fmt.Sprintf(text, a...)) }
func (f *fakeT) Logf(text string, a ...any)   { f.logs = append(f.logs, fmt.Sprintf(text, a...)) }
func (f *fakeT) Cleanup(cleanup func())       { f.cleanups = append(f.cleanups, cleanup) }
func (f *fakeT) failure() string              { return strings.Join(f.errors, "\n") }

func (f *fakeT) Setenv(_, _ string) {
	if f.parallel {
		panic("Setenv in a parallel test")
	}
}

// run runs a test and its cleanups on a goroutine of their own, as package testing does.
func (f *fakeT) run(test func(t *fakeT)) *fakeT {
	var done sync.WaitGroup
	done.Go(func() {
		test(f)
		for _, cleanup := range slices.Backward(f.cleanups) {
			cleanup()
		}
	})
	done.Wait()
	return f
}

// checked runs a test that starts with Check.
func checked(test func(t *fakeT)) *fakeT {
	return new(fakeT).run(func(t *fakeT) {
		arctest.Check(t)
		test(t)
	})
}

// here returns its caller's line as a report ends it.
func here() string {
	_, _, line, _ := runtime.Caller(1)
	return fmt.Sprintf("_test.go:%d (", line)
}

var retainSite = regexp.MustCompile(`unreleased .* at .*(_test.go:\d+ \()`)

// retainSites returns the lines that a failure blames for unreleased retains.
func retainSites(failure string) (sites []string) {
	for _, match := range retainSite.FindAllStringSubmatch(failure, -1) {
		sites = append(sites, match[1])
	}
	return sites
}

func needLabels(t *testing.T) {
	hasLabels := false
	checked(func(*fakeT) { hasLabels = proc.CurrentLabel() != proc.Label{} })
	if !hasLabels {
		t.Skip("goroutines have no labels under the purego tag")
	}
}
