package refs_test

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestEveryReleaseRunsOnTheOneOSThreadEvenAfterGoexit(t *testing.T) {
	thread := newThread(t)
	var want int
	require.NoError(t, thread.Do(func() error { want = unix.Gettid(); return nil }))
	released := map[int]int{} // by thread; only one writes it
	var all refs.Group
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i := range 200 {
				assert.NotEqual(t, want, unix.Gettid())
				s := refs.AdoptOn(thread, i, func(i int) error {
					runtime.Gosched()
					if released[unix.Gettid()]++; i == 100 {
						runtime.Goexit()
					}
					return nil
				})
				all.Add(s.ID())
				s.Release()
			}
		})
	}
	wg.Wait()
	require.NoError(t, all.Wait(within(t, time.Minute)))
	assert.Equal(t, map[int]int{want: 800}, released)
}
