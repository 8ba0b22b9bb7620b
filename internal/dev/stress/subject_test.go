package stress

import (
	"errors"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// This file has the types that the fuzzer's programs use on the real runtime.

type handle = refs.Strong[node]

// fields has one of everything. It serves as a program's variables and as an object's.
type fields struct {
	strong     handle
	weak       refs.Weak[node]
	unowned    refs.Unowned[node]
	array      cow.Array[handle]
	dictionary cow.Dictionary[int, handle]
	box        cow.Box[handle]
	container  existential.Container[keeper]
	text       cow.String
}

type node struct {
	refs.Self[node]
	name  int
	habit habit
	seen  *outcome
	own   fields
	slot  refs.Atomic[node]
}

// A recycledNode is a subclass whose storage is reused.
type recycledNode struct{ node }

func init() { refs.Recycle[recycledNode]() }

// A habit is what an object does in its Deinit.
type habit int

const (
	quiet habit = iota
	retainsSelf
	loadsWeak
	keepsUnowned
	escapes
	fails
	panics
	habits
)

var (
	errDeinit = errors.New("the Deinit failed")
	errPanic  = errors.New("the Deinit panicked")
)

func (n *node) Deinit() error {
	n.seen.deinits = append(n.seen.deinits, deinitCall{name: n.name})
	switch n.habit {
	case retainsSelf:
		self, weak := n.StrongSelf(), n.WeakSelf()
		defer weak.Release()
		again := self.Retain()
		self.Release()
		again.Release()
		if !weak.IsZero() {
			return errors.New("WeakSelf is not zero in Deinit")
		}
	case loadsWeak:
		n.seen.deinits[len(n.seen.deinits)-1].loaded = n.own.weak.With(func(*node) {})
	case keepsUnowned:
		n.own.unowned.Set(n.UnownedSelf())
	case escapes:
		n.StrongSelf() //arcvet:ignore the misuse under test
	case fails:
		return errDeinit
	case panics:
		panic(errPanic)
	}
	return nil
}

// A keeper is the protocol of the containers. It is met by an inline value, a boxed
// value and a class.
type keeper interface {
	Kept() lifecycle.ID
	Keep(h handle) //arcvet:consumes h
}

type inlineKeeper struct{ kept handle }

func (k *inlineKeeper) Kept() lifecycle.ID { return k.kept.ID() }
func (k *inlineKeeper) Keep(h handle)      { k.kept.Set(h) }

type boxedKeeper struct {
	inlineKeeper
	_ [3]uint64
}

func (n *node) Kept() lifecycle.ID { return n.own.strong.ID() }
func (n *node) Keep(h handle)      { n.own.strong.Set(h) }
