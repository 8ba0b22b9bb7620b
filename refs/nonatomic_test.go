package refs_test

import (
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

func TestNonatomicCountsMixWithAtomicOnes(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		s := j.probe("a")
		id := s.ID()
		first, second := s.RetainNonatomic(), s.Retain()
		assert.Equal(t, "Live 3/1/1", standing(id))
		first.Release()
		second.ReleaseNonatomic()
		assert.True(t, second.IsZero())
		second.ReleaseNonatomic() // does nothing

		w := s.Weak()
		third := s.RetainNonatomic()
		assert.Equal(t, "Live 2/1/2", standing(id))
		third.ReleaseNonatomic()
		stale := s
		s.ReleaseNonatomic()
		w.Release()
		assert.Equal(t, []string{"a"}, j.names)
		assert.Equal(t, gone, standing(id))
		requireFault(t, lifecycle.ErrStale, func() { stale.RetainNonatomic() }) //arcvet:ignore the misuse under test
		requireFault(t, lifecycle.ErrStale, stale.ReleaseNonatomic)
	})
}

func TestANonatomicRetainMovesAFullCountToASideTable(t *testing.T) {
	setTracking(t, 0)
	const full = 1 << 29
	s := refs.New(1)
	defer s.Release()
	token := object.Token(refs.PassUnretained(s))
	require.NoError(t, token.Retain(full-2))
	last := s.RetainNonatomic()
	assert.False(t, object.Inspect(s.ID()).HasSideTable)
	over := s.RetainNonatomic()
	assert.True(t, object.Inspect(s.ID()).HasSideTable)
	assert.Equal(t, full+1, object.Inspect(s.ID()).Strong)
	over.ReleaseNonatomic()
	last.ReleaseNonatomic()
	require.NoError(t, token.Release(full-2))
}

// sharings are run beside a nonatomic retain and release on another goroutine.
var sharings = map[string]struct {
	other      func(refs.Strong[int])
	immortal   bool
	sideTable  bool
	isReported bool
}{
	"nonatomic":  {other: func(s refs.Strong[int]) { s = s.RetainNonatomic(); s.ReleaseNonatomic() }, isReported: true},
	"atomic":     {other: func(s refs.Strong[int]) { s = s.Retain(); s.Release() }, isReported: true},
	"side table": {other: func(s refs.Strong[int]) { s = s.Retain(); s.Release() }, sideTable: true, isReported: true},
	"Close":      {other: func(s refs.Strong[int]) { mine := refs.Copy(&s); mine.Close() }, isReported: true},
	"unowned":    {other: func(s refs.Strong[int]) { u := s.Unowned(); u.Release() }, isReported: true},
	"field":      {other: func(s refs.Strong[int]) { owner := refs.New(refs.Copy(&s)); owner.Release() }, isReported: true},
	"immortal":   {other: func(s refs.Strong[int]) { s = s.RetainNonatomic(); s.ReleaseNonatomic() }, immortal: true},
	"inspection": {other: func(s refs.Strong[int]) { object.Inspect(s.ID()) }},
}

func TestTheRaceDetectorReportsASharedNonatomicCount(t *testing.T) {
	const variable = "SWIFTARC_TEST_SHARING"
	if !proc.Race {
		t.Skip("it needs -race")
	}
	if sharing, isChild := sharings[os.Getenv(variable)]; isChild {
		s := refs.New(1)
		if sharing.immortal {
			s.Set(refs.NewImmortal(1))
		}
		if sharing.sideTable {
			w := s.Weak()
			defer w.Release()
		}
		var wg sync.WaitGroup
		wg.Go(func() { sharing.other(s) })
		wg.Go(func() { mine := s.RetainNonatomic(); mine.ReleaseNonatomic() })
		wg.Wait()
		s.ReleaseNonatomic() // ordered after both
		return
	}
	for name, sharing := range sharings {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(child.Environ(), variable+"="+name, "GORACE=atexit_sleep_ms=0")
		out, err := child.CombinedOutput()
		if sharing.isReported {
			assert.Regexp(t, `(?s)DATA RACE.*Nonatomic`, string(out), name)
		} else {
			assert.NoError(t, err, "%s: %s", name, out)
		}
	}
}
