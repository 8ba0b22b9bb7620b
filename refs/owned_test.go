package refs_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOwnedReferenceMoves(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		first := refs.NewOwned(probe{name: "A", journal: &j})
		id := first.ID()
		second := first.Take()
		assert.True(t, first.IsZero())
		assert.Equal(t, "Owned(nil)", first.String())
		requireFault(t, lifecycle.ErrZeroHandle, func() { first.Get() })
		first.Release()

		assert.Equal(t, "A", second.Get().name)
		assert.Regexp(t, `^Owned\(refs_test.probe #\w+ Live \(1/1/1\)\)$`, second.String())
		second.Set(refs.NewOwned(probe{name: "B", journal: &j}))
		assert.Equal(t, gone, standing(id))

		parent := refs.New(struct{ child refs.Owned[probe] }{second.Take()})
		parent.Release()
		assert.Equal(t, []string{"A", "B"}, j.names)
	})
}

func TestOrdinaryReferencesMayOutliveTheOwner(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		owner := refs.NewOwned(probe{name: "A", journal: &j})
		id := owner.ID()
		weak, unowned := owner.Weak(), owner.Unowned()
		assert.True(t, owner.IsUnique())
		strong := owner.Strong()
		assert.False(t, owner.IsUnique())

		owner.Release()
		assert.Equal(t, "Live 1/2/2", standing(id))
		assert.Equal(t, "A", strong.Get().name)
		strong.Release()
		assert.Equal(t, "Deinited 1/1/2", standing(id))
		unowned.Release()
		weak.Release()
		assert.Equal(t, gone, standing(id))
	})
}

func TestNothingMakesASecondOwner(t *testing.T) {
	owned := reflect.TypeFor[refs.Owned[int]]()
	for _, handle := range []reflect.Type{owned, reflect.TypeFor[refs.Strong[int]](), reflect.TypeFor[refs.Weak[int]](), reflect.TypeFor[refs.Unowned[int]]()} {
		assert.Equal(t, handle == owned, handle.ConvertibleTo(owned), handle)
		for method := range reflect.PointerTo(handle).Methods() {
			for result := range method.Type.Outs() {
				assert.True(t, result != owned || method.Name == "Take", "%s.%s", handle, method.Name)
			}
		}
	}

	owners := []refs.Owned[int]{refs.NewOwned(1)}
	defer refs.Destroy(&owners)
	assert.ErrorContains(t, requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(&owners) }), "sole owner")
	assert.True(t, owners[0].IsUnique())
}

func TestInitOwnedAndCloseReturnTheirErrors(t *testing.T) {
	var j journal
	failure := errors.New("disk full")
	build := func(outcome error) (refs.Owned[probe], error) {
		return refs.InitOwned(func(p *probe) error {
			p.name, p.journal, p.hook = "parent", &j, func(*probe) error { return failure }
			p.kids = append(p.kids, j.probe("kid"))
			return outcome
		})
	}
	owner, err := build(failure)
	assert.ErrorIs(t, err, failure)
	assert.True(t, owner.IsZero())

	owner, err = build(nil)
	require.NoError(t, err)
	assert.ErrorIs(t, owner.Close(), failure)
	assert.Equal(t, []string{"kid", "parent", "kid"}, j.names)
}
