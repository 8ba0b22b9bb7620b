//go:build cgo

package capi_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/capi"
	"github.com/swiftarc/swiftarc/capi/internal/ctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A probe is a Go object whose Deinit a test chooses.
type probe struct {
	name   string
	deinit func() error
	child  refs.Strong[probe]
}

func (p *probe) Deinit() error {
	if p.deinit == nil {
		return nil
	}
	return p.deinit()
}

// giveToC makes an object whose only owner is the token.
func giveToC(p probe) (refs.Unmanaged[probe], lifecycle.ID) {
	s := refs.New(p)
	defer s.Release()
	return refs.PassRetained(s), s.ID()
}

func counting(n *int) func() error {
	return func() error { *n++; return nil }
}

func TestTheHeadersPromisesHoldInC(t *testing.T) {
	for name, run := range ctest.Cases() {
		t.Run(name, func(t *testing.T) {
			assert.Empty(t, run(), "on a thread of Go's, untracked")

			arctest.Check(t)
			var failure string
			ctest.OnThread(func() { failure = run() })
			assert.Empty(t, failure, "on a thread of C's, tracked")
		})
	}
}

// growStack makes the goroutine's stack move.
func growStack(depth int) byte {
	var frame [1024]byte
	if depth > 0 {
		frame[depth%len(frame)] = growStack(depth - 1)
	}
	return frame[0]
}

func TestAContextSurvivesUntilCReleasesIt(t *testing.T) {
	deinits := 0
	context, _ := giveToC(probe{name: "A", deinit: counting(&deinits)})
	runtime.GC()
	growStack(1000)
	runtime.GC()

	var found []string
	callBack := func(context refs.Unmanaged[probe]) ctest.Result {
		return ctest.Call(func() int32 {
			return capi.Guard("on_event", func() error {
				s, err := context.TakeUnretained()
				if err != nil {
					return err
				}
				defer s.Release()
				found = append(found, s.Get().name)
				return nil
			})
		})
	}
	assert.Equal(t, ctest.OK, callBack(context))
	assert.Equal(t, ctest.OK, callBack(context))
	assert.Zero(t, deinits)
	assert.Equal(t, ctest.OK, ctest.Release(context))
	assert.Equal(t, 1, deinits)

	runtime.GC()
	newer := make([]refs.Strong[probe], 1000)
	defer refs.Destroy(&newer)
	for i := range newer {
		newer[i] = refs.New(probe{name: "newer"})
	}
	assert.Equal(t, "SWIFTARC_STALE", callBack(context).Status)
	assert.Equal(t, "SWIFTARC_STALE", ctest.Release(context).Status)
	assert.Equal(t, "SWIFTARC_BAD_TOKEN", callBack(0).Status)
	assert.Equal(t, "SWIFTARC_BAD_TOKEN", ctest.Release(uint64(0)).Status)
	assert.Equal(t, []string{"A", "A"}, found)
	assert.Equal(t, 1, deinits)
}

func TestRandomIntegersAreNotTokens(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		n := random.Uint64() >> random.IntN(64)
		require.Equal(t, "SWIFTARC_BAD_TOKEN", ctest.Release(n).Status, "%#x", n)
	}
}

func TestCCannotReleaseGosReference(t *testing.T) {
	arctest.Check(t)
	s := refs.New(probe{})
	defer s.Release()
	token := refs.PassUnretained(s)

	assert.Equal(t, "SWIFTARC_OVER_RELEASE", ctest.Release(token).Status)
	assert.Equal(t, ctest.OK, ctest.Retain(token))
	info, _ := ctest.Inspect(token)
	assert.Equal(t, ctest.Info{Type: "capi_test.probe", Held: 1, Strong: 2, Tracked: true}, info)
	assert.Equal(t, ctest.OK, ctest.Release(token))
	assert.Equal(t, "SWIFTARC_OVER_RELEASE", ctest.Release(token).Status)

	info, result := ctest.Inspect(token)
	assert.Equal(t, ctest.OK, result)
	assert.Equal(t, ctest.Info{Type: "capi_test.probe", Strong: 1, Tracked: true}, info)
}

func TestAnImmortalObjectOutlivesItsTokens(t *testing.T) {
	s := refs.NewImmortal(probe{})
	defer s.Release()
	token := refs.PassRetained(s)
	weak, result := ctest.Weak(token)
	require.Equal(t, ctest.OK, result)
	assert.Equal(t, ctest.OK, ctest.Release(weak))
	assert.Equal(t, ctest.OK, ctest.Release(token))
	info, result := ctest.Inspect(token)
	assert.Equal(t, ctest.OK, result)
	assert.True(t, info.Immortal)
}

func TestAFullCountIsAStatus(t *testing.T) {
	const limit = 1 << 48
	token, id := giveToC(probe{})
	require.NoError(t, object.Token(token).Retain(limit-1))
	assert.Equal(t, "SWIFTARC_OVERFLOW", ctest.Retain(token).Status)
	require.NoError(t, object.Token(token).Release(limit))
	assert.Equal(t, lifecycle.Dead, object.Inspect(id).State)
}

func TestAReleaseFinishesWhateverDeinitDoes(t *testing.T) {
	for name, tc := range map[string]struct {
		deinit          func() error
		status, message string
	}{
		"error": {func() error { return errors.New("disk full") }, "SWIFTARC_DEINIT_FAILED", "disk full"},
		"panic": {func() error { panic("oh no") }, "SWIFTARC_PANICKED", "swiftarc_release: panic: oh no"},
		// The status must not say that this release was the one refused.
		"fault of another token": {refs.Unmanaged[probe](0).Release, "SWIFTARC_DEINIT_FAILED", "the token is zero"},
	} {
		t.Run(name, func(t *testing.T) {
			arctest.Check(t)
			childDeinits := 0
			token, id := giveToC(probe{deinit: tc.deinit, child: refs.New(probe{deinit: counting(&childDeinits)})})
			result := ctest.Release(token)
			assert.Equal(t, tc.status, result.Status)
			assert.Contains(t, result.Message, tc.message)
			assert.Equal(t, 1, childDeinits)
			assert.Equal(t, lifecycle.Dead, object.Inspect(id).State)
		})
	}
}

func TestAGoObjectHasNoContext(t *testing.T) {
	arctest.Check(t)
	token, _ := giveToC(probe{})
	_, result := ctest.Context(token, "probe")
	assert.Equal(t, "SWIFTARC_WRONG_TYPE", result.Status)
	assert.Contains(t, result.Message, "capi_test.probe")
	assert.Equal(t, ctest.OK, ctest.Release(token))
}
