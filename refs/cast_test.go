package refs_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type (
	subProbe struct {
		probe
		extra refs.Strong[probe]
	}
	subSubProbe struct{ subProbe }
)

func (s *subProbe) Deinit() error { s.journal.write("subclass"); return s.probe.Deinit() }

func TestCastsFollowTheEmbeddedBase(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		sub := refs.New(subSubProbe{subProbe{
			probe{name: "base", journal: &j, kids: []refs.Strong[probe]{j.probe("base's field")}},
			j.probe("subclass's field"),
		}})
		base := refs.Upcast[probe](sub)
		assert.Equal(t, sub.ID(), base.ID())
		assert.Equal(t, sub.ID(), base.Get().SelfID())
		sub.Release()

		middle, ok := refs.Downcast[subProbe](base)
		require.True(t, ok)
		assert.Equal(t, "subclass's field", middle.Get().extra.Get().name)
		middle.Release()
		_, ok = refs.Downcast[subProbe](base.Get().kids[0])
		assert.False(t, ok)
		_, ok = refs.Downcast[subProbe](refs.Strong[probe]{})
		assert.False(t, ok)
		requireFault(t, lifecycle.ErrWrongType, func() { refs.Upcast[subProbe](base) })

		untyped := base.Untyped()
		_, ok = refs.Typed[int](untyped)
		assert.False(t, ok)
		untyped.Release()

		base.Release()
		assert.Equal(t, []string{"subclass", "base", "base's field", "subclass's field"}, j.names)
	})
}

func TestOnlyTheFirstEmbeddedStructIsABase(t *testing.T) {
	type first struct{ _ int }
	type second struct{ _ int }
	s := refs.New(struct {
		first
		second
	}{})
	defer s.Release()
	requireFault(t, lifecycle.ErrWrongType, func() { refs.Upcast[second](s) })
}
