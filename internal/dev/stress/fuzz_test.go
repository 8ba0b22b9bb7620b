package stress

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/stretchr/testify/assert"
)

const (
	stepBytes = 4 // the operation, two places and a number
	maxSteps  = 200
)

// The bits of a program's mode.
const (
	tracked  = 1 << iota // handles are tickets
	observed             // objects stay off the fast paths
	misusing             // handles may be aliased
	modes
)

// runProgram runs the steps that program spells, and passes each to after.
func runProgram(t *testing.T, mode byte, program []byte, after func(*world, step)) {
	w := newWorld(t, mode&tracked != 0)
	defer track.SetRate(track.SetRate(oneIf(w.tracked)))
	previous := object.SetErrorHandler(w.report)
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	if mode&observed != 0 {
		defer object.Observe(func(lifecycle.Event) {})()
	}
	for code := range slices.Chunk(program[:min(len(program)/stepBytes, maxSteps)*stepBytes], stepBytes) {
		places := w.places()
		s := step{pickOperation(code[0], mode), places[int(code[1])%len(places)], places[int(code[2])%len(places)], int(code[3])}
		w.take(s)
		after(w, s)
	}
	w.end()
}

// pickOperation favours making and sharing objects, or a random program would have few.
func pickOperation(code, mode byte) operation {
	op := handleOperations[code%2]
	if int(code) < 4*len(operations) {
		op = operations[int(code)%len(operations)]
	}
	if mode&misusing == 0 && slices.ContainsFunc(misuses, func(m operation) bool { return m.name == op.name }) {
		return handleOperations[0]
	}
	return op
}

func randomProgram(seed uint64, steps int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	program := make([]byte, steps*stepBytes)
	for i := range program {
		program[i] = byte(random.Uint32())
	}
	return program
}

func FuzzOperations(f *testing.F) {
	for mode := range byte(modes) {
		f.Add(mode, randomProgram(uint64(mode), 60))
	}
	f.Fuzz(func(t *testing.T, mode byte, program []byte) {
		runProgram(t, mode, program, func(*world, step) {})
	})
}

// This also shows that programs get as far as each trouble and each state.
func TestRandomProgramsMatchTheModel(t *testing.T) {
	troubles, states := map[error]bool{}, map[lifecycle.State]bool{}
	collected := false
	programs := uint64(400)
	if proc.Race {
		programs = 64 // each runs on one goroutine
	}
	for seed := range programs {
		runProgram(t, byte(seed%modes), randomProgram(seed, maxSteps), func(w *world, s step) {
			for _, err := range w.seen.troubles {
				troubles[err] = true
			}
			for _, o := range w.objects {
				states[o.state] = true
			}
			collected = collected || s.name == "collect" && len(w.seen.deinits) > 0
		})
	}
	for _, err := range []error{
		lifecycle.ErrZeroHandle, lifecycle.ErrStale, lifecycle.ErrNotLive, lifecycle.ErrOverRelease,
		lifecycle.ErrEscaped, lifecycle.ErrOutOfRange, errDeinit, errPanic,
	} {
		assert.Contains(t, troubles, err)
	}
	assert.Len(t, states, 4, "every state but Deiniting shows between steps")
	assert.True(t, collected, "no cycle was collected")
	for info := range object.All() {
		assert.Failf(t, "an object, a buffer or a box is left", "%s", info)
	}
}
