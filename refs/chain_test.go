package refs_test

import (
	"flag"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
)

var chainLength = flag.Int("chain", 0, "the length of every chain in the teardown test; 0 picks lengths that keep it quick")

func TestALongChainTearsDownInASmallStack(t *testing.T) {
	type (
		plain struct{ next object.Strong }
		// The link is not last, so its owner has work left when the next is entered.
		linkFirst struct{ next, other object.Strong }
		viaSlice  struct{ next []object.Strong }
		viaArray  struct{ next [2]object.Strong }
		viaMap    struct{ next map[bool]object.Strong }
		viaSlot   struct{ next object.Atomic }
	)
	type link func(next object.Strong) object.Strong //arcvet:consumes next
	links := map[string]link{
		"field":       func(next object.Strong) object.Strong { return object.New(plain{next}) },
		"first field": func(next object.Strong) object.Strong { return object.New(linkFirst{next, object.Strong{}}) },
		"slice":       func(next object.Strong) object.Strong { return object.New(viaSlice{[]object.Strong{next}}) },
		"array":       func(next object.Strong) object.Strong { return object.New(viaArray{[2]object.Strong{next}}) },
		"map":         func(next object.Strong) object.Strong { return object.New(viaMap{map[bool]object.Strong{true: next}}) },
		"atomic slot": func(next object.Strong) object.Strong {
			s, _ := object.Init(func(v *viaSlot) error { v.next.Store(next); return nil })
			return s
		},
		"closure": func(next object.Strong) object.Strong {
			return object.New(refs.NewAction(next, func(*object.Strong) {}))
		},
	}
	setTracking(t, 0)
	for name, link := range links {
		t.Run(name, func(t *testing.T) {
			// Any recursion overflows 1 MB long before 100,000 links.
			length := 100_000
			if *chainLength > 0 {
				length = *chainLength
			} else if name == "first field" && !proc.Race && !testing.Short() {
				length = 10_000_000
			}
			var j journal
			head := object.New(probe{name: "tail", journal: &j})
			for range length {
				head = link(head)
			}
			id := head.ID()
			defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
			var wg sync.WaitGroup
			wg.Go(head.Release)
			wg.Wait()
			assert.Equal(t, []string{"tail"}, j.names)
			assert.Equal(t, gone, standing(id))
		})
	}
}
