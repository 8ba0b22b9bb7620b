//go:build cgo

package capi_test

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/capi"
	"github.com/swiftarc/swiftarc/capi/internal/ctest"
	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A column is a part of a C object, and keeps all of it.
type column struct{ batch refs.Strong[capi.Object] }

func TestTheLastReleaseCallsCsDestructor(t *testing.T) {
	arctest.Check(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	counter, calls := ctest.NewCounter(t)

	batch := capi.Adopt("Batch", counter, ctest.Count)
	id := batch.ID()
	first := refs.New(column{batch.Retain()})
	second := refs.New(column{batch.Retain()})
	batch.Release()
	assert.Zero(t, calls())
	first.Release()
	assert.Zero(t, calls())
	second.Release()
	assert.Equal(t, 1, calls())

	runtime.GC()
	assert.Equal(t, 1, calls())
	assert.Empty(t, annex.Name(id), "the name must not outlast the object")
}

func TestAnAdoptedObjectGoesBackToC(t *testing.T) {
	arctest.Check(t)
	counter, calls := ctest.NewCounter(t)
	s := capi.Adopt("Batch", counter, ctest.Count)
	token := refs.PassRetained(s)
	s.Release()

	context, result := ctest.Context(token, "Batch")
	assert.Equal(t, ctest.OK, result)
	assert.Equal(t, counter, context)
	assert.Zero(t, calls())
	assert.Equal(t, ctest.OK, ctest.Release(token))
	assert.Equal(t, 1, calls())
}

func TestGoReceivesAnObjectThatCMade(t *testing.T) {
	arctest.Check(t)
	counter, _ := ctest.NewCounter(t)
	token, result := ctest.New("Zähler", counter)
	require.Equal(t, ctest.OK, result)

	s, err := refs.Unmanaged[capi.Object](token).TakeRetained()
	require.NoError(t, err)
	defer s.Release()
	assert.True(t, s.IsUnique())
	assert.Equal(t, "Zähler", s.Get().Name())
	assert.Equal(t, counter, s.Get().Pointer())
	assert.Equal(t, uintptr(counter), s.Get().Context())
}

func TestOwnershipAlternatesBetweenTheLanguages(t *testing.T) {
	arctest.Check(t)
	deinits := 0
	token, _ := giveToC(probe{deinit: counting(&deinits)})
	for range 100 {
		link := capi.Adopt("Link", ctest.BoxToken(token), ctest.ReleaseToken)
		token = refs.Unmanaged[probe](refs.PassRetained(link))
		link.Release()
	}
	assert.Equal(t, ctest.OK, ctest.Release(token))
	assert.Equal(t, 1, deinits)
}

var onGosHeap = func() *int { return new(int) }

func TestAdoptRefusesGosMemoryWithCgosChecksOff(t *testing.T) {
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^(TestAdoptRefuses|TestAnAdoptedObjectGoesBackToC)$")
	child.Env = append(os.Environ(), "GODEBUG=cgocheck=0")
	out, err := child.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "--- PASS: TestAdoptRefuses ")
}

func TestAdoptRefuses(t *testing.T) {
	arctest.Check(t)
	counter, calls := ctest.NewCounter(t)
	goMemory := unsafe.Pointer(onGosHeap()) // SAFETY: Adopt only looks at the address
	for want, tc := range map[string]struct {
		name                string
		pointer, destructor unsafe.Pointer
	}{
		"the name is empty":                  {"", counter, ctest.Count},
		"the name is longer than 255 bytes":  {strings.Repeat("n", 256), counter, ctest.Count},
		"want UTF-8 with no NUL":             {"a\x00b", counter, ctest.Count},
		"the pointer is nil":                 {"Batch", nil, ctest.Count},
		"the destructor is nil":              {"Batch", counter, nil},
		"the pointer is to Go's memory":      {"Batch", goMemory, ctest.Count},
		"the destructor is not a C function": {"Batch", counter, goMemory},
	} {
		func() {
			defer func() {
				err, _ := recover().(error)
				assert.ErrorIs(t, err, lifecycle.ErrBadArgument)
				assert.ErrorContains(t, err, want)
			}()
			s := capi.Adopt(tc.name, tc.pointer, tc.destructor)
			s.Release()
		}()
	}
	assert.Zero(t, calls())
}

// A ring is in a cycle that the collector could free, but for one handle.
type ring struct {
	next   refs.Atomic[ring]
	block  refs.Strong[block]
	mapped refs.Strong[buffer.Buffer]
	text   refs.Strong[capi.Object]
}

// A block has its bytes in the object itself.
type block struct{ bytes [64]byte }

func TestNothingIsFreedDuringACall(t *testing.T) {
	ones := strings.Repeat("\x01", 64)
	for name, bytesOf := range map[string]func(*ring) unsafe.Pointer{
		"the payload": func(r *ring) unsafe.Pointer { return unsafe.Pointer(&r.block.Get().bytes) }, // SAFETY: it holds no pointers
		"a buffer":    func(r *ring) unsafe.Pointer { return r.mapped.Get().Pointer() },
		"a C object":  func(r *ring) unsafe.Pointer { return r.text.Get().Pointer() },
	} {
		t.Run(name, func(t *testing.T) {
			arctest.Check(t)
			mapped, err := buffer.New(len(ones))
			require.NoError(t, err)
			copy(mapped.Get().Bytes(), ones)
			r := refs.New(ring{
				block:  refs.New(block{[64]byte([]byte(ones))}),
				mapped: mapped.Take(),
				text:   capi.Adopt("Text", ctest.CString(ones), ctest.Free),
			})
			r.Get().next.Store(r.Retain())
			ids := []lifecycle.ID{r.ID(), r.Get().block.ID(), r.Get().mapped.ID(), r.Get().text.ID()}
			collect := func(want lifecycle.State) {
				runtime.GC()
				_, err := cycles.Collect()
				assert.NoError(t, err)
				for _, id := range ids {
					assert.Equal(t, want, object.Inspect(id).State)
				}
			}

			pauses := 0
			sum := ctest.SumSlowly(bytesOf(r.Get()), len(ones), func() { pauses++; collect(lifecycle.Live) })
			r.Release()
			assert.Equal(t, len(ones), sum)
			assert.Equal(t, 4, pauses)
			collect(lifecycle.Dead)
		})
	}
}
