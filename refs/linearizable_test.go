package refs_test

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const linearClients = 3

// A linearCall is one operation and what came of it. Objects go by serial number, with 0 for none.
type linearCall struct {
	op               string
	expected, stored int
	got              int
	ok               bool
}

// A linearRun records one concurrent history.
type linearRun struct {
	clock, serial, deinits atomic.Int64

	mu      sync.Mutex
	history []porcupine.Operation
}

type linearValue struct {
	serial int
	run    *linearRun
}

func (v *linearValue) Deinit() {
	v.serial = -1 // which no model accepts
	v.run.deinits.Add(1)
	runtime.Gosched()
}

func (r *linearRun) newValue() refs.Strong[linearValue] {
	return refs.New(linearValue{int(r.serial.Add(1)), r})
}

func linearSerial(s refs.Strong[linearValue]) int {
	if s.IsZero() {
		return 0
	}
	return s.Get().serial
}

func (r *linearRun) record(client int, op string, do func(*linearCall)) {
	call, start := linearCall{op: op}, r.clock.Add(1)
	do(&call)
	end := r.clock.Add(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = append(r.history, porcupine.Operation{ClientId: client, Input: call, Call: start, Return: end})
}

// linearCheck has porcupine judge many short histories. setUp returns what each client
// does, and what to do when they have finished.
func linearCheck[S comparable](t *testing.T, step func(S, linearCall) (S, bool), setUp func(*linearRun) (client func(int, *rand.Rand), finish func())) {
	model := porcupine.Model{
		Init: func() any { return *new(S) },
		Step: func(state, input, _ any) (bool, any) {
			next, ok := step(state.(S), input.(linearCall))
			return ok, next
		},
	}
	onEachPath(t, func(t *testing.T) {
		// Yielding at each event makes operations overlap even on one processor.
		if !strings.HasSuffix(t.Name(), "/plain") {
			defer object.Observe(func(lifecycle.Event) { runtime.Gosched() })()
		}
		for seed := range uint64(30) {
			var run linearRun
			client, finish := setUp(&run)
			var wg sync.WaitGroup
			var ready atomic.Int32
			for i := range linearClients {
				wg.Go(func() {
					for ready.Add(1); ready.Load() < linearClients; {
						runtime.Gosched()
					}
					client(i, rand.New(rand.NewPCG(seed, uint64(i))))
				})
			}
			wg.Wait()
			finish()
			require.True(t, porcupine.CheckOperations(model, run.history), "seed %d: %+v", seed, run.history)
			require.Equal(t, run.serial.Load(), run.deinits.Load(), "seed %d", seed)
		}
	})
}

func TestAtomicIsLinearizable(t *testing.T) {
	register := func(held int, c linearCall) (int, bool) {
		switch c.op {
		case "Load":
			return held, c.got == held && c.ok == (held != 0)
		case "Store":
			return c.stored, true
		case "Swap":
			return c.stored, c.got == held
		}
		if held == c.expected {
			return c.stored, c.ok
		}
		return held, !c.ok
	}
	linearCheck(t, register, func(run *linearRun) (func(int, *rand.Rand), func()) {
		slot := new(refs.Atomic[linearValue])
		return func(client int, random *rand.Rand) {
			var seen refs.Strong[linearValue]
			defer seen.Release()
			for range 40 {
				op := []string{"Load", "Load", "Store", "Swap", "CompareAndSwap", "CompareAndSwap"}[random.IntN(6)]
				var offer refs.Strong[linearValue]
				if choice := random.IntN(5); choice > 1 {
					offer.Set(run.newValue())
				} else if choice == 1 {
					offer.Set(seen.Retain()) // puts an old value back
				}
				run.record(client, op, func(c *linearCall) {
					c.expected, c.stored = linearSerial(seen), linearSerial(offer)
					switch op {
					case "Load":
						loaded, ok := slot.Load()
						seen.Set(loaded.Take())
						c.ok = ok
					case "Store":
						slot.Store(offer.Take())
					case "Swap":
						seen.Set(slot.Swap(offer.Take()))
					default:
						c.ok = slot.CompareAndSwap(seen, offer.Take())
					}
					c.got = linearSerial(seen)
				})
				offer.Release()
			}
		}, slot.Release
	})
}

// A linearEntry is the model of one key: its value, and how many references that has.
type linearEntry struct{ value, holders int }

func (e linearEntry) step(c linearCall) (linearEntry, bool) {
	switch {
	case c.op == "Delete":
		return linearEntry{}, true
	case c.op == "Release":
		if c.got == e.value {
			if e.holders--; e.holders == 0 {
				e.value = 0
			}
		}
		return e, true
	case c.stored != 0: // LoadOrCreate called create
		return linearEntry{c.stored, 1}, e.value == 0 && c.got == c.stored
	case c.got == 0:
		return e, e.value == 0 && c.op == "Load"
	}
	return linearEntry{e.value, e.holders + 1}, c.got == e.value
}

func TestCacheIsLinearizable(t *testing.T) {
	linearCheck(t, linearEntry.step, func(run *linearRun) (func(int, *rand.Rand), func()) {
		var cache refs.Cache[string, linearValue]
		var constructing atomic.Int32
		return func(client int, random *rand.Rand) {
			var hands [2]refs.Strong[linearValue]
			var held *refs.Strong[linearValue]
			release := func(c *linearCall) { c.got = linearSerial(*held); held.Release() }
			for range 40 {
				held = &hands[random.IntN(4)/3] // the second is let go less often
				switch choice := random.IntN(20); {
				case choice < 2:
					run.record(client, "Delete", func(*linearCall) { cache.Delete("k") })
				case !held.IsZero():
					run.record(client, "Release", release)
				case choice < 9:
					run.record(client, "Load", func(c *linearCall) {
						s, _ := cache.Load("k")
						held.Set(s.Take())
						c.got = linearSerial(*held)
					})
				default:
					run.record(client, "LoadOrCreate", func(c *linearCall) {
						s, _ := cache.LoadOrCreate(t.Context(), "k", func() (refs.Strong[linearValue], error) {
							defer constructing.Add(-1)
							assert.EqualValues(t, 1, constructing.Add(1))
							runtime.Gosched()
							made := run.newValue()
							c.stored = linearSerial(made)
							return made, nil
						})
						held.Set(s.Take())
						c.got = linearSerial(*held)
					})
				}
			}
			for i := range hands {
				if held = &hands[i]; !held.IsZero() {
					run.record(client, "Release", release)
				}
			}
		}, func() { assert.Zero(t, cache.Len()) }
	})
}
