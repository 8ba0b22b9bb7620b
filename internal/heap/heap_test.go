package heap

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func publish(c *Class) (*Header, Handle) {
	header, h := c.Alloc()
	Publish(&header.ID, uint64(h))
	return header, h
}

func markGone(h Handle) Handle {
	atomic.StoreUint64(&Locate(h).ID, uint64(h)|Gone)
	return h
}

func isValid(h Handle) bool { return atomic.LoadUint64(&Locate(h).ID) == uint64(h) }

func narrowGenerations(t *testing.T, last uint32) {
	old := lastGeneration
	lastGeneration = last
	t.Cleanup(func() { lastGeneration = old })
}

func TestHandlesNeverRepeatWhenGenerationsRunOut(t *testing.T) {
	narrowGenerations(t, 3)
	for name, recycle := range map[string]bool{"freed": false, "recycled": true} {
		t.Run(name, func(t *testing.T) {
			c := NewClass[[8]int]()
			giveUp := c.Free
			if recycle {
				c.AllowRecycling()
				giveUp = c.Recycle
			}
			seen, generations := map[Handle]bool{}, map[uint32]bool{}
			for range 30_000 {
				_, h := publish(c)
				if seen[h] {
					t.Fatalf("handle %#x was given out twice", h)
				}
				seen[h], generations[h.generation()] = true, true
				giveUp(markGone(h))
			}
			assert.Len(t, generations, 4, "every generation is used, and none past the last")
			for range 1000 {
				publish(c)
			}
			for h := range seen {
				if isValid(h) {
					t.Fatalf("stale handle %#x reaches a cell", h)
				}
			}
		})
	}
}

func TestAFreedCellIsNotReusedWhileAPointerLeadsToIt(t *testing.T) {
	c := NewClass[int]()
	seen := map[*Header]bool{}
	for i := range 5000 {
		header, h := publish(c)
		require.False(t, seen[header])
		seen[header] = true
		if c.Free(markGone(h)); i%1000 == 0 {
			runtime.GC()
		}
	}
}

func TestALoneSurvivorPinsOneSmallChunk(t *testing.T) {
	c := NewClass[[2]int]()
	var handles []Handle
	chunks := map[entry]weak.Pointer[Header]{}
	for range 10_000 {
		header, h := publish(c)
		handles, chunks[h.entry()] = append(handles, h), weak.Make(header)
	}
	for _, h := range handles[1:] {
		c.Free(markGone(h))
	}
	runtime.GC()
	left := 0
	for _, chunk := range chunks {
		if chunk.Value() != nil {
			left++
		}
	}
	assert.LessOrEqual(t, left, 1+len(c.caches), "the survivor's chunk, and each processor's open one")
	assert.LessOrEqual(t, int(c.stride)*c.cells, 256)
	assert.True(t, isValid(handles[0]))
}

func TestRecyclingReusesMemoryUnderANewHandle(t *testing.T) {
	c := NewClass[int]()
	c.AllowRecycling()
	headers := map[*Header]bool{}
	for range 5000 {
		header, h := publish(c)
		headers[header] = true
		c.Recycle(markGone(h))
		require.False(t, isValid(h))
	}
	assert.Less(t, len(headers), 500)
}

func TestOneGoroutineCanFreeWhatAnotherAllocates(t *testing.T) {
	c := NewClass[[3]int]()
	c.AllowRecycling()
	made := make(chan Handle, 256)
	var wg sync.WaitGroup
	wg.Go(func() {
		defer close(made)
		for range 50_000 {
			_, h := publish(c)
			made <- h
		}
	})
	for _, giveUp := range []func(Handle){c.Free, c.Recycle} {
		wg.Go(func() {
			for h := range made {
				assert.True(t, isValid(h))
				giveUp(markGone(h))
			}
		})
	}
	wg.Wait()
	for h := range c.Cells() {
		t.Errorf("cell %#x is left", h)
	}
}

func TestCellsYieldsWhatIsPublishedAndNotGone(t *testing.T) {
	c := NewClass[[5]int]()
	var want, got []Handle
	for i := range 300 {
		if _, h := publish(c); i%3 == 0 {
			want = append(want, h)
		} else {
			c.Free(markGone(h))
		}
	}
	c.Alloc()
	for h := range c.Cells() {
		got = append(got, h)
	}
	assert.ElementsMatch(t, want, got)
}

func TestFindRefusesWordsThatLandOnNoHeader(t *testing.T) {
	c := NewClass[[8]int]() // three cells of 80 bytes to a chunk
	_, h := publish(c)
	assert.Same(t, c, Find(h))
	for _, forged := range []Handle{0, 8, h + 8, h + 240, h | 1023<<entryShift, h | 1<<63, ^Handle(0)} {
		assert.Nil(t, Find(forged), "%#x", forged)
	}
	assert.False(t, isValid(0))
}

func TestProcessorsBeyondTheCachesShareOne(t *testing.T) {
	for _, recycle := range []bool{false, true} {
		c := NewClass[int]()
		c.caches = nil
		if recycle {
			c.AllowRecycling()
		}
		headers := map[*Header]bool{}
		for range 1000 {
			header, h := publish(c)
			require.True(t, isValid(h))
			headers[header] = true
			c.Recycle(markGone(h))
		}
		assert.Equal(t, recycle, len(headers) < 200)
		chunks := 0
		for range c.Chunks() {
			chunks++
		}
		assert.LessOrEqual(t, chunks, 2, "a chunk serves all its cells, and then goes")
	}
}
