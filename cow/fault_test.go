//arcvet:ignore these tests misuse values on purpose

package cow_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

func faultOf(t *testing.T, misuse func()) (fault *lifecycle.Fault) {
	t.Helper()
	defer func() {
		recovered := recover()
		require.IsType(t, fault, recovered, "%v", recovered)
		fault = recovered.(*lifecycle.Fault)
	}()
	misuse()
	return nil
}

// Each misuse names its operation, changes nothing, and releases what it was to consume.
func TestBadArguments(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		var v struct {
			a, empty handles
			part     cow.ArraySlice[handle]
			d        cow.Dictionary[float64, handle]
			set      cow.Set[float64]
			s        cow.String
			sub      cow.Substring
			box      cow.Box[int]
		}
		defer refs.Destroy(&v)
		v.a.Set(cow.NewArray(newProbe(0), newProbe(1), newProbe(2)))
		v.part.Set(v.a.Slice(1, 2))
		v.s.Append("abc")
		v.sub.Set(v.s.Slice(1, 2))
		nan := math.NaN()
		for kind, misuses := range map[lifecycle.FaultKind]map[string]func(){
			lifecycle.ErrOutOfRange: {
				"Array.Get":              func() { v.a.Get(3) },
				"Array.Load":             func() { handleElement.take(v.a.Load(-1)) },
				"Array.Store":            func() { v.a.Store(3, newProbe(9)) },
				"Array.Mutable":          func() { v.empty.Mutable(0) },
				"Array.Insert":           func() { v.a.Insert(4, newProbe(9)) },
				"Array.Swap":             func() { v.a.Swap(3, 3) },
				"Array.Remove":           func() { handleElement.take(v.a.Remove(3)) },
				"Array.RemoveLast":       func() { handleElement.take(v.empty.RemoveLast()) },
				"Array.RemoveRange":      func() { v.a.RemoveRange(2, 1) },
				"Array.Replace":          func() { v.a.Replace(0, 4, v.a.View()) },
				"Array.Slice":            func() { v.part.Set(v.a.Slice(-1, 1)) },
				"ArraySlice.Get":         func() { v.part.Get(0) },
				"ArraySlice.Store":       func() { v.part.Store(2, newProbe(9)) },
				"ArraySlice.Slice":       func() { v.part.Set(v.part.Slice(0, 2)) },
				"ArraySlice.RemoveFirst": func() { new(cow.ArraySlice[int]).RemoveFirst() },
				"String.Get":             func() { v.s.Get(3) },
				"String.Truncate":        func() { v.s.Truncate(4) },
				"String.Slice":           func() { v.sub.Set(v.s.Slice(0, 4)) },
				"Substring.Get":          func() { v.sub.Get(0) },
			},
			lifecycle.ErrBadArgument: {
				"Array.Reserve":     func() { v.a.Reserve(-1) },
				"Array.Update":      func() { v.a.Update(nil) },
				"Array.SortFunc":    func() { v.a.SortFunc(nil) },
				"Array.RemoveFunc":  func() { v.a.RemoveFunc(nil) },
				"Box.Update":        func() { v.box.Update(nil) },
				"NewDictionary":     func() { v.d.Set(cow.NewDictionary(map[float64]handle{1: newProbe(8), nan: newProbe(9)})) },
				"Dictionary.Store":  func() { v.d.Store(nan, newProbe(9)) },
				"Dictionary.Update": func() { v.d.Update(1, nil) },
				"NewSet":            func() { v.set.Set(cow.NewSet(1, nan)) },
				"Set.Insert":        func() { v.set.Insert(nan) },
				"String.StoreBytes": func() { v.s.StoreBytes(-1, func([]byte) {}) },
				"String.WithBytes":  func() { v.s.WithBytes(nil) },
			},
			lifecycle.ErrOverflow: {
				"Array.Reserve":      func() { v.a.Reserve(math.MaxInt) },
				"Dictionary.Reserve": func() { v.d.Reserve(math.MaxInt) },
				"Set.Reserve":        func() { v.set.Reserve(math.MaxInt) },
				"String.Reserve":     func() { v.s.Reserve(math.MaxInt) },
				"String.StoreBytes":  func() { v.s.StoreBytes(math.MaxInt, func([]byte) {}) },
			},
		} {
			for op, misuse := range misuses {
				fault := faultOf(t, misuse)
				assert.Equal(t, []any{kind, op}, []any{fault.Kind, fault.Op})
			}
		}
		assert.Equal(t, []int{0, 1, 2}, numbersOf(v.a.View()))
		assert.Equal(t, []any{v.a.ID(), "abc", 0, 0}, []any{v.part.ID(), v.s.String(), v.d.Len(), v.set.Len()})
		assert.ErrorContains(t, faultOf(t, func() { v.part.Get(0) }), "index 0 is not in [1:2]")
	})
}

func TestElementsThatCannotBeCopiedAreRefusedAtOnce(t *testing.T) {
	type owned = refs.Owned[int]
	onBothPaths(t, func(t *testing.T) {
		for op, misuse := range map[string]func(){
			"NewArray":          func() { a := cow.NewArray(refs.NewOwned(1)); a.Release() },
			"NewBox":            func() { b := cow.NewBox(probe{}); b.Release() },
			"Array.Append":      func() { new(cow.Array[owned]).Append(refs.NewOwned(1)) },
			"ArraySlice.Append": func() { new(cow.ArraySlice[owned]).Append(refs.NewOwned(1)) },
			"Dictionary.Store":  func() { new(cow.Dictionary[int, owned]).Store(1, refs.NewOwned(1)) },
			"Box.Mutable":       func() { new(cow.Box[owned]).Mutable() },
		} {
			fault := faultOf(t, misuse)
			assert.Equal(t, []any{lifecycle.ErrNotCopyable, op}, []any{fault.Kind, fault.Op})
		}
	})
}

func TestACallbackMustLeaveItsValueAlone(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		var v struct {
			a, kept  handles
			box      cow.Box[int]
			d        cow.Dictionary[int, int]
			s, other cow.String
		}
		for name, misuse := range map[string]func(){
			"append in Update":      func() { v.a.Update(func([]handle) { v.a.Append(newProbe(2)) }) },
			"append in an empty":    func() { v.kept.Update(func([]handle) { v.kept.Append(newProbe(2)) }) },
			"copy in Update":        func() { v.a.Update(func([]handle) { v.kept.Set(v.a.Copy()) }) },
			"release in RemoveFunc": func() { v.a.RemoveFunc(func(handle) bool { v.a.Release(); return true }) },
			"store in a Box":        func() { v.box.Update(func(*int) { v.box.Store(1) }) },
			"store in a Dictionary": func() { v.d.Update(1, func(*int) { v.d.Store(2, 2) }) },
			"grow a small String":   func() { v.s.StoreBytes(4, func([]byte) { v.s.Append(bothForms[1]) }) },
			"replace a large one":   func() { v.s.StoreBytes(20, func([]byte) { v.s.Set(cow.NewString("small")) }) },
			"copy a large one":      func() { v.s.StoreBytes(20, func([]byte) { v.other.Set(v.s.Copy()) }) },
		} {
			v.a.Append(newProbe(1))
			assert.ErrorIs(t, faultOf(t, misuse), lifecycle.ErrSharedWrite, name)
			refs.Destroy(&v)
		}
	})
}

// alias makes a second name for a value, as Go's assignment does.
func alias[T any](value *T) *T {
	second := *value
	return &second
}

func TestAValueReleasedUnderAnotherNameFaults(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		type values struct {
			a   cow.Array[int]
			h   handles
			d   cow.Dictionary[int, handle]
			set cow.Set[int]
			box cow.Box[handle]
			s   cow.String
		}
		original := values{cow.NewArray(1), cow.NewArray(newProbe(1)), cow.NewDictionary(map[int]handle{1: newProbe(1)}),
			cow.NewSet(1), cow.NewBox(newProbe(1)), cow.NewString(bothForms[1])}
		v := alias(&original)
		refs.Destroy(&original)
		for name, misuse := range map[string]func(){
			"Array.Len":        func() { v.a.Len() },
			"Array.Get":        func() { v.a.Get(0) },
			"Array.Store":      func() { v.a.Store(0, 1) },
			"Array.Append":     func() { v.h.Append(newProbe(2)) },
			"Array.Reset":      v.a.Reset,
			"Array.Release":    alias(&v.a).Release,
			"Dictionary.Get":   func() { v.d.Get(1) },
			"Dictionary.Store": func() { v.d.Store(1, newProbe(2)) },
			"Set.Insert":       func() { v.set.Insert(2) },
			"Box.Get":          func() { v.box.Get() },
			"Box.Store":        func() { v.box.Store(newProbe(2)) },
			"String.Len":       func() { v.s.Len() },
			"String.Append":    func() { v.s.Append("x") },
		} {
			assert.ErrorIs(t, faultOf(t, misuse), lifecycle.ErrStale, name)
		}
	})
}

func TestAStaleElementLeavesTheArrayShared(t *testing.T) {
	setTracking(t, 0)
	live, stale := newProbe(1), newProbe(2)
	defer live.Release()
	a := cow.NewArray(live.Retain(), *alias(&stale))
	stale.Release()
	b := a.Copy()
	assert.ErrorIs(t, faultOf(t, func() { b.Append(live.Retain()) }), lifecycle.ErrStale)
	assert.Equal(t, []any{a.ID(), 2}, []any{b.ID(), strongCount(live.ID())})
	b.Release()
	*a.Mutable(1) = handle{}
	a.Release()
}

func TestAValueReleasedUnderAnotherNameAdvisesCopy(t *testing.T) {
	a := cow.NewArray(1)
	b := a
	a.Release()
	assert.ErrorContains(t, faultOf(t, func() { b.Len() }), "use Copy") //arcvet:ignore shows the fault
}
