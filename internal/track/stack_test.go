package track_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/track"
)

func lines(pcs []uintptr) (all []string) {
	for _, pc := range pcs {
		f, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		all = append(all, fmt.Sprintf("%s:%d", f.Function, f.Line))
	}
	return all
}

// A probe takes one stack in both ways.
type probe struct{ got, want []string }

//go:noinline
func (p *probe) take() {
	pcs := make([]uintptr, 100)
	p.got, p.want = lines(track.Here().PCs()), lines(pcs[:runtime.Callers(1, pcs)])
}

func inlined(p *probe)      { p.take() }
func inlinedTwice(p *probe) { inlined(p) }

//go:noinline
func generic[T any](p *probe, _ T) {
	p.take()
}

type promoted struct{ *probe }

//go:noinline
func call(f func()) { f() }

func TestStacksAreWhatRuntimeCallersGives(t *testing.T) {
	for name, reach := range map[string]func(*probe){
		"direct":           (*probe).take,
		"inlined":          func(p *probe) { inlinedTwice(p) },
		"deferred":         func(p *probe) { defer p.take() },
		"deferred inlined": func(p *probe) { defer inlinedTwice(p) },
		"method value":     func(p *probe) { call(p.take) },
		"promoted":         func(p *probe) { call(interface{ take() }(&promoted{p}).take) },
		"generic":          func(p *probe) { generic(p, 1) },
		"generic value":    func(p *probe) { slices.Clone([]func(*probe, int){generic[int]})[0](p, 1) },
		"goroutine": func(p *probe) {
			var wg sync.WaitGroup
			wg.Go(p.take)
			wg.Wait()
		},
		"loop body": func(p *probe) {
			for range slices.Values([]int{1}) {
				p.take()
			}
		},
		"panicking": func(p *probe) {
			defer func() { _ = recover(); p.take() }()
			panic("on purpose")
		},
	} {
		var p probe
		reach(&p)
		require.NotEmpty(t, p.want, name)
		assert.Equal(t, p.want, p.got, name)
	}
}

//go:noinline
func below(depth int, f func()) {
	if depth == 0 {
		f()
		return
	}
	below(depth-1, f)
}

func TestADeepStackKeepsItsInnermostCalls(t *testing.T) {
	var p probe
	below(5000, p.take) // which also moves the goroutine's stack several times
	require.InDelta(t, 32, len(p.got), 2)
	assert.Equal(t, p.want[:len(p.got)], p.got)
}

func TestEqualStacksAreShared(t *testing.T) {
	var stacks []*track.Stack
	for range 2 {
		stacks = append(stacks, track.Here())
	}
	assert.Same(t, stacks[0], stacks[1])
	assert.NotSame(t, stacks[0], track.Here())
	assert.Empty(t, (*track.Stack)(nil).Trace())
}
