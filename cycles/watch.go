package cycles

import (
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/hooks"
)

// A watch hears which nodes other goroutines come by during one pass.
type watch struct {
	graph   *graph
	touched []atomic.Bool // by node; set only after the node is in pending

	mu      sync.Mutex // held for a few instructions, and by others once for each node
	pending []int32    // touched, and not yet spared
	sealed  bool       // which nodes are spared is final
}

func startWatch(g *graph) *watch {
	w := &watch{graph: g, touched: make([]atomic.Bool, len(g.nodes))}
	touch := w.touch
	hooks.Watch.Store(&touch)
	return w
}

func (w *watch) stop() { hooks.Watch.Store(nil) }

// touch is hooks.Watch. It stays right if it is called after the pass is over.
func (w *watch) touch(id heap.Handle) (spared bool) {
	i := w.graph.find(id)
	if i == elsewhere || w.touched[i].Load() {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.sealed {
		return w.graph.nodes[i].spared
	}
	w.pending = append(w.pending, i)
	w.touched[i].Store(true)
	return true
}

// spareTouchedAndSeal ends, because it goes round again only for nodes that are
// touched for the first time.
func (w *watch) spareTouchedAndSeal() {
	for {
		w.mu.Lock()
		touched := w.pending
		w.pending, w.sealed = nil, len(touched) == 0
		w.mu.Unlock()
		if len(touched) == 0 {
			return
		}
		for _, i := range touched {
			if !w.graph.nodes[i].spared {
				w.graph.spare(i)
			}
		}
	}
}
