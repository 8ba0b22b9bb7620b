package cycles

import (
	"slices"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/step"
)

// A watch hears which nodes other goroutines come by during one pass.
type watch struct {
	nodes   index
	touched []step.Uint32 // a bit for each node; set only after the node is in pending

	mu      step.Mutex // never held while waiting for anything
	pending []int32    // touched, and not yet spared
	sealed  bool       // which nodes are spared is final
	graph   *graph     // nil once the pass is over, when it may be in use for another
}

func startWatch(g *graph) *watch {
	w := &watch{nodes: g.index, graph: g, touched: make([]step.Uint32, len(g.ids)/32+1)}
	touch := w.touch
	seam.Watch.Store(&touch)
	seam.Watches.Add(1)
	return w
}

func (w *watch) stop() {
	seam.Watch.Store(nil)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.graph = nil
}

// touch is seam.Watch. After the pass is over the answer is always true, and the caller
// learns from the object's own state that it was condemned.
func (w *watch) touch(id heap.Handle) (isSpared bool) {
	i := w.nodes.find(id)
	if i == elsewhere || w.touched[i/32].Load()>>(i%32)&1 != 0 {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.sealed {
		return w.graph == nil || w.graph.inEdges[i] == spared
	}
	w.pending = append(w.pending, i)
	w.touched[i/32].Or(1 << (i % 32))
	return true
}

// spareTouchedAndSeal ends whatever other goroutines do, because each turn but the last
// spares another node.
func (w *watch) spareTouchedAndSeal() {
	g := w.graph
	g.inUse = g.inUse[:0]
	for {
		w.mu.Lock()
		touched := slices.DeleteFunc(w.pending, func(i int32) bool { return g.inEdges[i] == spared })
		w.pending, w.sealed = nil, len(touched) == 0
		w.mu.Unlock()
		if len(touched) == 0 {
			return
		}
		g.inUse = append(g.inUse, touched...)
		for _, i := range touched {
			if g.inEdges[i] != spared {
				g.spare(i)
			}
		}
	}
}
