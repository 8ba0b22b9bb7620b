//go:build arcsteps

package explorations

import (
	"errors"
	"flag"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

var deep = flag.Bool("deep", false, "allow one more preemption, which takes many minutes")

// explore runs a subtest that must get through every schedule with so many preemptions.
func explore(t *testing.T, name string, preemptions int, body func(*arctest.Schedule)) {
	t.Run(name, func(t *testing.T) {
		random := 20
		if *deep {
			preemptions, random = preemptions+1, 5000
		}
		result := arctest.Explore(t, body, arctest.MaxPreemptions(preemptions), arctest.MaxSchedules(2_000_000), arctest.RandomSchedules(random, 1))
		if !t.Failed() && !result.Exhaustive && result.Preemptions < preemptions {
			t.Errorf("too many schedules: %v", result)
		}
	})
}

// holds is an assertion that costs nothing when it passes.
func holds(s *arctest.Schedule, ok bool, broken string) {
	if !ok {
		s.Errorf("%s", broken)
	}
}

// A life is what became of one object.
type life struct {
	s        *arctest.Schedule
	deinits  int
	inDeinit func()
}

func newLife(s *arctest.Schedule) *life {
	l := &life{s: s}
	s.Cleanup(func() { holds(s, l.deinits > 0, "Deinit never ran") })
	return l
}

func (l *life) deinit() {
	if l == nil {
		panic("Deinit ran twice, the second time on erased storage")
	}
	l.deinits++
	holds(l.s, l.deinits == 1, "Deinit ran twice")
	if l.inDeinit != nil {
		l.inDeinit()
	}
}

// A thing's padding decides how the heap treats it.
type thing[Padding any] struct {
	life *life
	_    Padding
}

func (t *thing[Padding]) Deinit() { t.life.deinit() }

type (
	small    = thing[struct{}]  // its header stays until its side table goes
	recycled = thing[[200]byte] // one to a chunk, so the next object takes its cell
)

func init() { refs.Recycle[recycled]() }

// faults reports whether f panics with a fault.
func faults(f func()) (faulted bool) {
	defer func() {
		value := recover()
		err, _ := value.(error)
		if faulted = errors.As(err, new(*lifecycle.Fault)); !faulted && value != nil {
			panic(value)
		}
	}()
	f()
	return false
}
