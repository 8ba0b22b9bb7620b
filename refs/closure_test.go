package refs_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
)

type tappable struct {
	refs.Self[tappable]
	onTap refs.Action
}

func TestAClosureThatCapturesSelfStronglyMakesACycle(t *testing.T) {
	for name, tc := range map[string]struct {
		capture func(*tappable) refs.Action
		after   string
	}{
		"strong": {func(b *tappable) refs.Action { return refs.NewAction(b.StrongSelf(), func(*refs.Strong[tappable]) {}) }, "Live 1/1/1"},
		"weak":   {func(b *tappable) refs.Action { return refs.NewAction(b.WeakSelf(), func(*refs.Weak[tappable]) {}) }, gone},
		"unowned": {func(b *tappable) refs.Action {
			return refs.NewAction(b.UnownedSelf(), func(*refs.Unowned[tappable]) {})
		}, gone},
	} {
		t.Run(name, func(t *testing.T) {
			s := refs.New(tappable{})
			raw := s.UnownedUnsafe()
			s.Get().onTap = tc.capture(s.Get())
			s.Release()
			assert.Equal(t, tc.after, standing(raw.ID()))
			if tc.after != gone {
				raw.Get().onTap.Release()
				assert.Equal(t, gone, standing(raw.ID()))
			}
		})
	}
}

func TestAClosureKeepsItsCapturesWhileItRuns(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		var greet refs.Closure[string, string]
		greet = refs.NewClosure(j.probe("world"), func(p *refs.Strong[probe], greeting string) string {
			greet.Release() //arcvet:ignore the body drops the last other reference to its own closure
			return greeting + p.Get().name
		})
		assert.Equal(t, "hello world", greet.Call("hello "))
		assert.Equal(t, []string{"world"}, j.names)
		requireFault(t, lifecycle.ErrZeroHandle, func() { greet.Call("") })
	})
}

func TestCopiesOfAClosureShareItsCaptures(t *testing.T) {
	next := refs.NewClosure(0, func(total *int, step int) int { *total += step; return *total })
	copied := next.Retain()
	defer copied.Release()
	next.Call(2)
	next.Release()
	assert.Equal(t, 5, copied.Call(3))
}

func TestANilBodyLosesNoCapture(t *testing.T) {
	var j journal
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.NewAction(j.probe("capture"), nil) })
	assert.Equal(t, []string{"capture"}, j.names)
}
