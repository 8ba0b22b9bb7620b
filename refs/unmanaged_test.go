package refs_test

import (
	"math/rand/v2"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUnmanagedCountsAsSwiftsDoes(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		s := refs.New(7)
		id := s.ID()
		unretained := refs.PassUnretained(s)
		assert.Equal(t, "Live 1/1/1", standing(id))
		assert.ErrorIs(t, unretained.Release(), lifecycle.ErrOverRelease, "it holds no reference to give up")

		token := refs.PassRetained(s)
		require.NoError(t, token.Retain())
		assert.Equal(t, "Live 3/1/1", standing(id))
		s.Release()

		borrowed, err := token.TakeUnretained()
		require.NoError(t, err)
		assert.Equal(t, "Live 3/1/1", standing(id))
		borrowed.Release()
		require.NoError(t, token.Release())

		adopted, err := token.TakeRetained()
		require.NoError(t, err)
		assert.Equal(t, 7, *adopted.Get())
		_, err = token.TakeRetained()
		assert.ErrorIs(t, err, lifecycle.ErrOverRelease)
		adopted.Release()
		assert.Equal(t, gone, standing(id))
	})
}

func TestABadTokenIsAnErrorThatChangesNothing(t *testing.T) {
	refused := func(token refs.Unmanaged[int], want lifecycle.FaultKind) {
		t.Helper()
		_, retained := token.TakeRetained()
		_, unretained := token.TakeUnretained()
		for _, err := range []error{retained, unretained, token.Retain(), token.Release()} {
			require.ErrorIs(t, err, want, "%#x", uint64(token))
		}
	}
	s := refs.New(1)
	stale := refs.PassUnretained(s)
	s.Release()
	text := refs.New("text")
	defer text.Release()
	other := refs.PassRetained(text)

	refused(0, lifecycle.ErrBadToken)
	refused(stale, lifecycle.ErrStale)
	refused(refs.Unmanaged[int](other), lifecycle.ErrWrongType)
	refused(refs.Unmanaged[int](uint32(other)), lifecycle.ErrBadToken)
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		refused(refs.Unmanaged[int](random.Uint64()), lifecycle.ErrBadToken)
	}
	assert.Equal(t, "Live 2/1/1", standing(text.ID()))
	assert.NoError(t, other.Release())
}

func TestAnUnretainedTokenWorksDuringTheTeardown(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		var context refs.Unmanaged[probe]
		callBack := func(*probe) error {
			s, err := context.TakeUnretained()
			if err == nil {
				j.write("called back for " + s.Get().name)
			}
			s.Release()
			return err
		}
		s := j.hooked("parent", callBack, j.hooked("child", callBack))
		context = refs.PassUnretained(s)
		require.NoError(t, s.Close())
		assert.Equal(t, []string{"parent", "called back for parent", "child", "called back for parent"}, j.names)
		assert.ErrorIs(t, callBack(nil), lifecycle.ErrStale)
	})
}

func TestATokenThatEscapedDeinitSaysSoUntilItIsReleased(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		var token refs.Unmanaged[probe]
		s := j.hooked("a", func(p *probe) error {
			self := p.StrongSelf()
			defer self.Release()
			token = refs.PassRetained(self)
			return nil
		})
		require.ErrorIs(t, s.Close(), lifecycle.ErrEscaped)
		assert.ErrorIs(t, token.Retain(), lifecycle.ErrEscaped)
		assert.ErrorIs(t, token.Release(), lifecycle.ErrEscaped)
		assert.ErrorIs(t, token.Release(), lifecycle.ErrStale)
	})
}
