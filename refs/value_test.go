package refs_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
)

type bundle struct {
	strong  refs.Strong[int]
	weak    refs.Weak[int]
	unowned [1]refs.Unowned[int]
	list    []refs.Strong[int]
	byName  map[string]refs.Strong[int]
	parts   []bundle
}

func bundleOf(s refs.Strong[int]) bundle {
	return bundle{s.Retain(), s.Weak(), [1]refs.Unowned[int]{s.Unowned()}, []refs.Strong[int]{s.Retain()},
		map[string]refs.Strong[int]{"key": s.Retain()}, []bundle{{strong: s.Retain()}}}
}

func TestACopyIsIndependent(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		s := refs.New(7)
		defer s.Release()
		original := bundleOf(s)
		copied := refs.Copy(&original)
		assert.Equal(t, "Live 9/3/3", standing(s.ID()))

		refs.Destroy(&original)
		assert.Zero(t, original)
		assert.Equal(t, 21, *copied.list[0].Get()+*copied.byName["key"].Get()+*copied.parts[0].strong.Get())

		moved := refs.Move(&copied)
		assert.Zero(t, copied)
		refs.Assign(&moved, refs.Copy(&moved))
		assert.Equal(t, "Live 5/2/2", standing(s.ID()))
		refs.Destroy(&moved)
		assert.Equal(t, "Live 1/1/1", standing(s.ID()))
	})
}

//arcvet:ignore the misuse under test
func TestAFailedCopyChangesNoCount(t *testing.T) {
	s, dead := refs.New(1), refs.New(2)
	defer s.Release()
	original := bundleOf(s)
	original.list = append(original.list, dead)
	dead.Release()
	requireFault(t, lifecycle.ErrStale, func() { refs.Copy(&original) })
	assert.Equal(t, "Live 5/2/2", standing(s.ID()))

	original.list = original.list[:1]
	original.parts[0].parts = original.parts
	fault := requireFault(t, lifecycle.ErrBadArgument, func() { refs.Copy(&original) })
	assert.Contains(t, fault.Detail, "contains itself")
	assert.Equal(t, "Live 5/2/2", standing(s.ID()))
	original.parts[0].parts = nil
	refs.Destroy(&original)
}

func TestCopyRefusesWhatCanOnlyMove(t *testing.T) {
	requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(&closes{}) })
	requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(&struct{ all []refs.Atomic[int] }{}) })
	fault := requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(&struct{ engine refs.Owned[int] }{}) })
	assert.Contains(t, fault.Detail, "engine has a sole owner")
}
