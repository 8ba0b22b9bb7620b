package object_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/sidetable"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	inlineStrong  = 1 << 29
	inlineUnowned = 1<<31 - 2
)

type hooked struct{ deinit func() }

func (h *hooked) Deinit() { h.deinit() }

func TestAFullStrongCountMovesToASideTable(t *testing.T) {
	for name, oneMore := range map[string]func(object.Strong) object.Strong{
		"retain":       object.Strong.Retain,
		"unowned load": func(s object.Strong) object.Strong { u := s.Unowned(); defer u.Release(); return u.Load() },
		//arcvet:ignore the slot only borrows s
		"atomic load": func(s object.Strong) object.Strong {
			var slot object.Atomic
			slot.Store(s)
			loaded, _ := slot.Load()
			slot.Swap(object.Strong{}) // the result is s, which stays the caller's
			return loaded
		},
	} {
		t.Run(name, func(t *testing.T) {
			deinits := 0
			s := object.New(hooked{func() { deinits++ }})
			id, token := s.ID(), s.PassUnretained()
			require.NoError(t, token.Retain(inlineStrong-1))
			assert.Equal(t, "0x3ffffffe_00000003", object.Inspect(id).Word.String())

			extra := oneMore(s)
			info := object.Inspect(id)
			assert.True(t, info.HasSideTable)
			assert.Equal(t, []int{inlineStrong + 1, 1, 1}, []int{info.Strong, info.Unowned, info.Weak})

			require.NoError(t, token.Release(inlineStrong-1))
			extra.Release()
			assert.True(t, object.Inspect(id).HasSideTable, "the move is for good")
			assert.True(t, s.IsUnique())
			assert.Zero(t, deinits)
			s.Release()
			assert.Equal(t, 1, deinits)
			assert.Equal(t, lifecycle.Dead, object.Inspect(id).State)
		})
	}
}

func TestAnUnownedCountCanFillUpInAnyState(t *testing.T) {
	for _, state := range []lifecycle.State{lifecycle.Live, lifecycle.Deiniting, lifecycle.Deinited} {
		t.Run(state.String(), func(t *testing.T) {
			var id lifecycle.ID
			var token object.Token
			var extra int
			fillIf := func(now lifecycle.State) {
				if now != state {
					return
				}
				extra = inlineUnowned - object.Inspect(id).Unowned
				require.NoError(t, token.Retain(extra))
				assert.False(t, object.Inspect(id).HasSideTable)
				require.NoError(t, token.Retain(1))
				info := object.Inspect(id)
				assert.True(t, info.HasSideTable)
				assert.Equal(t, state, info.State)
				assert.Equal(t, inlineUnowned+1, info.Unowned)
			}
			s := object.New(hooked{func() { fillIf(lifecycle.Deiniting) }})
			id = s.ID()
			var err error
			token, err = s.PassUnretained().Unowned()
			require.NoError(t, err)
			fillIf(lifecycle.Live)
			s.Release()
			fillIf(lifecycle.Deinited)

			require.NoError(t, token.Release(extra+1))
			assert.Equal(t, lifecycle.Deinited, object.Inspect(id).State)
			require.NoError(t, token.Release(1))
			assert.Equal(t, lifecycle.Dead, object.Inspect(id).State)
		})
	}
}

func TestASideTableFaultsAtItsLimitsAndNeverWraps(t *testing.T) {
	s := object.New(0)
	defer s.Release()
	w, u := s.Weak(), s.Unowned()
	defer w.Release()
	defer u.Release()
	strong := s.PassRetained()
	weak, err := strong.Weak()
	require.NoError(t, err)
	unowned, err := strong.Unowned()
	require.NoError(t, err)

	room := map[object.Token]int{strong: sidetable.MaxCount - 2, weak: sidetable.MaxCount - 3, unowned: sidetable.MaxCount - 3}
	for token, n := range room {
		assert.ErrorIs(t, token.Retain(1<<63-1), lifecycle.ErrOverflow)
		require.NoError(t, token.Retain(n))
		assert.ErrorIs(t, token.Retain(1), lifecycle.ErrOverflow)
	}
	//arcvet:ignore each of these faults, and makes no reference
	for name, oneMore := range map[string]func(){
		"retain": func() { s.Retain() }, "weak": func() { s.Weak() }, "unowned": func() { s.Unowned() },
		"weak load": func() { w.Load() }, "unowned load": func() { u.Load() },
	} {
		func() {
			defer func() { err, _ := recover().(error); assert.ErrorIs(t, err, lifecycle.ErrOverflow, name) }()
			oneMore()
		}()
	}
	info := object.Inspect(s.ID())
	assert.Equal(t, []int{sidetable.MaxCount, sidetable.MaxCount, sidetable.MaxCount}, []int{info.Strong, info.Unowned, info.Weak})
	for token, n := range room {
		assert.NoError(t, token.Release(n+1))
	}
	assert.True(t, s.IsUnique())
}
