package arctest_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

func TestAZombieInTenLines(t *testing.T) {
	arctest.Check(t)
	socket := refs.New(Packet{})
	pending := socket.Unowned()
	defer pending.Release()
	socket.Release()
	arctest.Zombie(t, pending.ID())
	arctest.Faults(t, lifecycle.ErrNotLive, func() { pending.With(func(*Packet) {}) })
}

// verdict runs an assertion, and returns its failure or "" if it held.
func verdict(t *testing.T, assertion func(t *fakeT) bool) string {
	t.Helper()
	var ft fakeT
	held := assertion(&ft)
	assert.Equal(t, len(ft.errors) == 0, held, "the result agrees with the report")
	assert.LessOrEqual(t, len(ft.errors), 1)
	return ft.failure()
}

type assertionCase struct {
	want      string // in the failure, or "" if it holds
	assertion func(t *fakeT) bool
}

func runCases(t *testing.T, cases []assertionCase) {
	t.Helper()
	for i, tc := range cases {
		if failure := verdict(t, tc.assertion); tc.want == "" {
			assert.Empty(t, failure, "case %d", i)
		} else {
			assert.Regexp(t, tc.want, failure, "case %d", i)
		}
	}
}

func TestAssertionsAboutObjects(t *testing.T) {
	arctest.Check(t)
	a, b := refs.New(Packet{}), refs.New(Packet{})
	defer a.Release()
	defer b.Release()
	weak := a.Weak()
	defer weak.Release()
	var zero refs.Strong[Packet]
	runCases(t, []assertionCase{
		{"", func(t *fakeT) bool { return arctest.State(t, a.ID(), lifecycle.Live) }},
		{`want Dead, got arctest_test.Packet #\w+ Live \(1/1/2\)\nround 3\n(?s:.*)weak retain .*assert_test.go`,
			func(t *fakeT) bool { return arctest.State(t, a.ID(), lifecycle.Dead, "round %d", 3) }},
		{"the ID is zero", func(t *fakeT) bool { return arctest.State(t, zero.ID(), lifecycle.Dead) }},
		{"no object ever had", func(t *fakeT) bool { return arctest.State(t, 12345, lifecycle.Dead) }},
		{"want a zombie.*\n100%\n", func(t *fakeT) bool { return arctest.Zombie(t, a.ID(), "100%") }},
		{"", func(t *fakeT) bool { return arctest.Counts(t, a.ID(), 1, 1, 2) }},
		{"want the counts 2/1/2", func(t *fakeT) bool { return arctest.Counts(t, a.ID(), 2, 1, 2) }},
		{"want the counts 1/2/2", func(t *fakeT) bool { return arctest.Counts(t, a.ID(), 1, 2, 2) }},
		{"want the counts 1/1/1", func(t *fakeT) bool { return arctest.Counts(t, a.ID(), 1, 1, 1) }},
		{"", func(t *fakeT) bool { return arctest.Same(t, a, weak) }},
		{"want one object", func(t *fakeT) bool { return arctest.Same(t, a, b) }},
		{"first handle refers to nothing", func(t *fakeT) bool { return arctest.Same(t, zero, zero) }},
		{"", func(t *fakeT) bool { return arctest.NotSame(t, a, b) }},
		{"want two objects", func(t *fakeT) bool { return arctest.NotSame(t, weak, a) }},
		{"second handle refers to nothing", func(t *fakeT) bool { return arctest.NotSame(t, a, nil) }},
	})
}

func TestFaults(t *testing.T) {
	getZero := func() { refs.Strong[Packet]{}.Get() }
	runCases(t, []assertionCase{
		{"", func(t *fakeT) bool { return arctest.Faults(t, lifecycle.ErrZeroHandle, getZero) }},
		{`want the fault "stale handle", got swiftarc: Get`, func(t *fakeT) bool { return arctest.Faults(t, lifecycle.ErrStale, getZero) }},
		{"the function returned", func(t *fakeT) bool { return arctest.Faults(t, lifecycle.ErrStale, func() {}) }},
		{"another panic: boom\n(?s:.*)assert_test.go", func(t *fakeT) bool {
			return arctest.Faults(t, lifecycle.ErrStale, func() { panic(errors.New("boom")) })
		}},
	})
}

func TestAssertionsAboutEvents(t *testing.T) {
	quiet, p := refs.New(Packet{}), refs.New(Parent{child: refs.New(Child{})})
	defer quiet.Release()
	parent, child := p.ID(), p.Get().child.ID()
	r := arctest.Record(t)
	for range 30 {
		again := p.Retain()
		again.Release()
	}
	p.Release()
	starts, childEnds, ends := arctest.Became(parent, lifecycle.Deiniting), arctest.Became(child, lifecycle.Dead), arctest.Became(parent, lifecycle.Deinited)
	retained := lifecycle.Event{ID: parent, Kind: lifecycle.Retained, Ref: lifecycle.Strong, Strong: 2}
	weakly := lifecycle.Event{ID: parent, Ref: lifecycle.Weak}
	runCases(t, []assertionCase{
		{"", func(t *fakeT) bool { return arctest.InOrder(t, r, retained, retained, starts, childEnds, ends) }},
		{`event 2 \(arctest_test.Child .*Dead\) did not happen after event 1 .*\nWhat happened:\n  … \d+ earlier\n`,
			func(t *fakeT) bool { return arctest.InOrder(t, r, ends, childEnds) }},
		{"did not happen after", func(t *fakeT) bool { return arctest.InOrder(t, r, starts, starts) }},
		{`ref: weak\) never happened(?s:.*)later`, func(t *fakeT) bool { return arctest.InOrder(t, r, weakly) }},
		{"Nothing has happened", func(t *fakeT) bool { return arctest.InOrder(t, r, arctest.Became(quiet.ID(), lifecycle.Live)) }},
		{"no events were given", func(t *fakeT) bool { return arctest.InOrder(t, r) }},
		{"", func(t *fakeT) bool { return arctest.Never(t, r, weakly, lifecycle.Event{ID: quiet.ID()}) }},
		{"want no event .*got .*became Deiniting", func(t *fakeT) bool { return arctest.Never(t, r, weakly, starts) }},
		{"event 1: the ID is zero", func(t *fakeT) bool { return arctest.Never(t, r, arctest.Became(p.ID(), lifecycle.Dead)) }},
	})
}

func TestARecordingEndsWithItsTest(t *testing.T) {
	var r *arctest.Recording
	var p refs.Strong[Packet]
	new(fakeT).run(func(t *fakeT) { r, p = arctest.Record(t), refs.New(Packet{}) })
	id := p.ID()
	p.Release()
	assert.Len(t, r.Events(id), 1)
	arctest.InOrder(t, r, arctest.Became(id, lifecycle.Live))
}
