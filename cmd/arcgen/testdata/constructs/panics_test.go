//go:build arcgen

package constructs

import (
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/refs"
)

type Bomb struct{}

func (*Bomb) Deinit() { panic("bomb") }

func openDespite(refs.Strong[Bomb]) (Ref, error) { return open("r") }

//arcvet:consumes bomb
func takesABomb(bomb refs.Strong[Bomb]) (n Ref) {
	n = node("r")
	return
}

//arcvet:consumes bomb
func defersWithABomb(bomb refs.Strong[Bomb]) Ref {
	defer say("deferred")
	return node("r")
}

func TestAPanicAfterAReturnReleasesTheResult(t *testing.T) {
	expect(t, "-r !", func() { takesABomb(refs.New(Bomb{})) })
	expect(t, "deferred -r !", func() { defersWithABomb(refs.New(Bomb{})) })
	expect(t, "-inner -outer -r", func() {
		func() Ref {
			n := node("outer")
			if n := node("inner"); !n.IsZero() {
				return node("r")
			}
			return n
		}()
	})
	expect(t, "-r !", func() {
		func() (Ref, error) { return openDespite(refs.New(Bomb{})) }()
	})
	expect(t, "-r -first !", func() {
		func() Ref {
			first, bomb, r := node("first"), refs.New(Bomb{}), node("r")
			_, _ = first, bomb
			return r
		}()
	})
	expect(t, "-r !", func() {
		var mu sync.Mutex
		func() Ref {
			bomb := refs.New(Bomb{})
			_ = bomb
			mu.Lock()
			defer mu.Unlock()
			return node("r")
		}()
	})
	expect(t, "-r !", func() {
		func() Ref {
			for range func(yield func() bool) { yield(); panic("late") } {
				return node("r")
			}
			return Ref{}
		}()
	})
}

func (n *Node) link(next Ref) { n.next = next }

func (n *Node) adopt(kid Ref) { n.kids = append(n.kids, kid) }

type Sinker interface {
	//arcvet:consumes n
	Sink(n Ref)
}

func TestACallThroughNilLeaksNothing(t *testing.T) {
	var n *Node
	var toFunc Sink
	var toMethod Sinker
	expect(t, "-a !", func() { n.link(node("a")) })
	expect(t, "-a !", func() { n.adopt(node("a")) })
	expect(t, "-a !", func() { toFunc(node("a")) })
	expect(t, "-a !", func() { toMethod.Sink(node("a")) })
}
