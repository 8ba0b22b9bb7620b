package refs_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/require"
)

// A journal lists the probes that have been deinited, in order.
type journal struct {
	mu    sync.Mutex
	names []string
}

func (j *journal) write(name string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.names = append(j.names, name)
}

// A probe writes its name in a journal when it goes, and then runs its hook.
type probe struct {
	refs.Self[probe]
	name    string
	journal *journal
	hook    func(*probe) error
	kids    []refs.Strong[probe]
	peer    refs.Weak[probe]
}

func (p *probe) Deinit() error {
	if p.journal.write(p.name); p.hook == nil {
		return nil
	}
	return p.hook(p)
}

// probe makes a probe, and consumes its kids.
func (j *journal) probe(name string, kids ...refs.Strong[probe]) refs.Strong[probe] {
	return j.hooked(name, nil, kids...)
}

func (j *journal) hooked(name string, hook func(*probe) error, kids ...refs.Strong[probe]) refs.Strong[probe] {
	return refs.New(probe{name: name, journal: j, hook: hook, kids: kids})
}

// standing returns an object's state and counts, as "Live 1/1/1".
func standing(id lifecycle.ID) string {
	info := object.Inspect(id)
	return fmt.Sprintf("%s %d/%d/%d", info.State, info.Strong, info.Unowned, info.Weak)
}

const gone = "Dead 0/0/0"

func requireFault(t *testing.T, kind lifecycle.FaultKind, f func()) (fault *lifecycle.Fault) {
	t.Helper()
	defer func() {
		t.Helper()
		err, _ := recover().(error)
		require.ErrorIs(t, err, kind)
		require.ErrorAs(t, err, &fault)
	}()
	f()
	return nil
}

// handledErrors collects what reaches the error handler during a test.
func handledErrors(t *testing.T) *[]error {
	errs := new([]error)
	previous := object.SetErrorHandler(func(err error) { *errs = append(*errs, err) })
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	return errs
}

// forbidReports fails the test if anything reaches the error handler, from any goroutine.
func forbidReports(t *testing.T) {
	previous := object.SetErrorHandler(func(err error) { t.Errorf("the error handler got: %v", err) })
	t.Cleanup(func() { object.SetErrorHandler(previous) })
}

func setTracking(t *testing.T, rate int) {
	previous := track.SetRate(rate)
	t.Cleanup(func() { track.SetRate(previous) })
}

// onEachPath runs a test on the fast paths, and on the two kinds of slow one.
func onEachPath(t *testing.T, test func(*testing.T)) {
	t.Run("plain", func(t *testing.T) { setTracking(t, 0); test(t) })
	t.Run("tracked", func(t *testing.T) { setTracking(t, 1); test(t) })
	t.Run("observed", func(t *testing.T) {
		setTracking(t, 0)
		defer object.Observe(func(lifecycle.Event) {})()
		test(t)
	})
}
