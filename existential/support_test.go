package existential_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The protocols.
type (
	counter interface {
		Count() int
		Add(n int)
	}
	named  interface{ Name() string }
	nobody interface{ unheardOf() }

	anyCounter = existential.Container[counter]
)

// tally gives the struct that embeds it the methods of counter.
type tally struct{ n int }

func (t tally) Count() int { return t.n }
func (t *tally) Add(n int) { t.n += n }

// A leaf is an object that counts its Deinits.
type leaf struct{ deinits *int }

func (l *leaf) Deinit() { *l.deinits++ }

func newLeaf() (refs.Strong[leaf], *int) {
	deinits := new(int)
	return refs.New(leaf{deinits}), deinits
}

// Values that lie inline, then values that are boxed, then classes.
type (
	plain struct{ tally }
	pair  struct {
		first refs.Strong[leaf]
		tally
		second refs.Unowned[leaf]
	}

	wide struct {
		tally
		_    [3]int
		leaf refs.Strong[leaf]
	}
	watcher struct {
		tally
		leaf refs.Weak[leaf]
	}
	labelled struct {
		tally
		label string
	}

	view   struct{ tally }
	button struct{ view }
)

func (plain) Name() string      { return "plain" }
func (pair) Name() string       { return "pair" }
func (wide) Name() string       { return "wide" }
func (watcher) Name() string    { return "watcher" }
func (l labelled) Name() string { return l.label }
func (*view) Name() string      { return "view" }
func (*button) Name() string    { return "button" }

// A sample makes a container of one kind of value, which counts n and borrows l.
type sample struct {
	name   string
	inline bool
	make   func(n int, l refs.Strong[leaf]) anyCounter
}

var samples = []sample{
	{"plain", true, func(n int, _ refs.Strong[leaf]) anyCounter {
		return existential.New[counter](&plain{tally{n}})
	}},
	{"pair", true, func(n int, l refs.Strong[leaf]) anyCounter {
		return existential.New[counter](&pair{l.Retain(), tally{n}, l.Unowned()})
	}},
	{"wide", false, func(n int, l refs.Strong[leaf]) anyCounter {
		return existential.New[counter](&wide{tally: tally{n}, leaf: l.Retain()})
	}},
	{"watcher", false, func(n int, l refs.Strong[leaf]) anyCounter {
		return existential.New[counter](&watcher{tally{n}, l.Weak()})
	}},
	{"labelled", false, func(n int, _ refs.Strong[leaf]) anyCounter {
		return existential.New[counter](&labelled{tally{n}, "labelled"})
	}},
}

func newWide(n int) anyCounter { return existential.New[counter](&wide{tally: tally{n}}) }

// bothWays runs a test with tracking off and on, since handles differ between the
// two, and fails it if it leaves any object behind.
func bothWays(t *testing.T, test func(*testing.T)) {
	t.Run("untracked", func(t *testing.T) { trackOneIn(t, 0); test(t) })
	t.Run("tracked", func(t *testing.T) { trackOneIn(t, 1); test(t) })
}

// trackOneIn sets the rate of tracking for a test, and checks it for leaks.
func trackOneIn(t *testing.T, n int) {
	rate := track.SetRate(n)
	before := map[lifecycle.ID]bool{}
	for info := range object.All() {
		before[info.ID] = true
	}
	t.Cleanup(func() {
		track.SetRate(rate)
		for info := range object.All() {
			assert.True(t, before[info.ID] || info.Immortal, "leaked %s", info)
		}
	})
}

func strongCount(id lifecycle.ID) int { return object.Inspect(id).Strong }

// faultOf returns the fault that f must panic with.
func faultOf(t *testing.T, kind lifecycle.FaultKind, f func()) (fault *lifecycle.Fault) {
	t.Helper()
	var value any
	func() {
		defer func() { value = recover() }()
		f()
	}()
	require.IsType(t, fault, value, "panicked with %v", value)
	fault = value.(*lifecycle.Fault)
	require.ErrorIs(t, fault, kind)
	return fault
}
