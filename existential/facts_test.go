package existential_test

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
)

func TestRecordedFactsAreSwifts(t *testing.T) {
	assert.Equal(t, swifttest.ReadFile(t, "testdata/facts.txt"), swifttest.Run(t, swifttest.Build(t, "-Onone", "-suppress-warnings", "testdata/facts.swift")))
}

func TestFactsMatchSwift(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		var f facts
		f.sizes()
		f.storages()
		f.words()
		f.copies()
		f.casts()
		f.accesses()
		assert.Equal(t, swifttest.ReadFile(t, "testdata/facts.txt"), f.String())
	})
}

// facts has a method for each function of testdata/facts.swift.
type facts struct{ strings.Builder }

func (f *facts) say(fact string, answer any) { fmt.Fprintf(f, "%s: %v\n", fact, answer) }

func (f *facts) sizes() {
	type both interface {
		counter
		named
	}
	f.say("size of Any", unsafe.Sizeof(existential.Any{}))
	f.say("size of P", unsafe.Sizeof(anyCounter{}))
	f.say("size of P & Q", unsafe.Sizeof(existential.Container2[counter, named]{}))
	f.say("size of a protocol that inherits P and Q", unsafe.Sizeof(existential.Container[both]{}))
	f.say("size of optional P", unsafe.Sizeof(anyCounter{})) // the zero container is nil
	f.say("size of AnyObject", unsafe.Sizeof(object.Strong{}))
	f.say("size of class-bound P", unsafe.Sizeof(existential.Class[counter]{}))
	f.say("size of weak class-bound P", unsafe.Sizeof(existential.Weak[counter]{}))
	f.say("size of unowned class-bound P", unsafe.Sizeof(existential.Unowned[counter]{}))
}

func isInline[T any](value T) bool {
	a := existential.NewAny(&value)
	defer a.Release()
	return a.IsInline()
}

func (f *facts) storages() {
	type with[T any] struct{ _ T }
	f.say("an empty struct is inline", isInline(struct{}{}))
	f.say("a struct of 24 bytes is inline", isInline([24]byte{}))
	f.say("a struct of 25 bytes is inline", isInline([25]byte{}))
	f.say("a String is inline", isInline(cow.NewString("more than fifteen bytes")))
	f.say("a closure is inline", isInline(refs.NewAction(0, func(*int) {})))
	f.say("a strong reference is inline", isInline(with[refs.Strong[leaf]]{}))
	f.say("an unowned reference is inline", isInline(with[refs.Unowned[leaf]]{}))
	f.say("a weak reference is inline", isInline(with[refs.Weak[leaf]]{}))
	f.say("a struct with an Any is inline", isInline(with[existential.Any]{}))
	f.say("a class instance is inline", isInline(refs.New(view{})))

	boxed := existential.NewAny(&[32]byte{})
	defer boxed.Release()
	f.say("bytes in the box of a 32-byte value", existential.Inspect(boxed).Object.Type.InstanceSize())
}

type triple struct {
	tally
	b, c int
}

func (triple) Name() string { return "triple" }

func (f *facts) words() {
	p := existential.New[counter](&triple{tally{1}, 2, 3})
	q := existential.New[named](&triple{})
	other := existential.New[counter](&plain{})
	defer p.Release()
	defer q.Release()
	defer other.Release()
	word := func(n int, c existential.Info) uint64 { return c.Words[n] }
	pp, qp, op := existential.Inspect(p), existential.Inspect(q), existential.Inspect(other)
	f.say("buffer words", fmt.Sprint(word(0, pp), word(1, pp), word(2, pp)))
	f.say("word 3 depends on the type alone", word(3, pp) == word(3, qp) && word(3, pp) != word(3, op))
	f.say("word 4 depends on the protocol too", word(4, pp) != word(4, qp))
}

func (f *facts) copies() {
	l, _ := newLeaf()
	defer l.Release()
	a := existential.New[counter](&pair{first: l.Retain()})
	defer a.Release()
	before := strongCount(l.ID())
	b := a.Copy()
	defer b.Release()
	f.say("retains of a reference by a copy of its inline value", strongCount(l.ID())-before)

	b.Release()
	a.Set(existential.New[counter](&wide{leaf: l.Retain()}))
	box, before := a.ID(), strongCount(l.ID())
	b.Set(a.Copy())
	f.say("retains of a reference by a copy of its boxed value", strongCount(l.ID())-before)
	f.say("owners of the box after a copy", strongCount(box))
	b.Get().Count()
	f.say("reading keeps a shared box", b.ID() == box)
	b.Mutable().Add(0)
	own := b.ID()
	f.say("a mutating call that changes nothing keeps a shared box", own == box)
	f.say("retains of a reference by unsharing its box", strongCount(l.ID())-before)
	b.Mutable().Add(0)
	f.say("a mutating call keeps a unique box", b.ID() == own)
	b.Set(newWide(0))
	f.say("assigning a fresh value keeps a unique box", b.ID() == own)
	erased, _ := existential.As[existential.Any](a)
	defer erased.Release()
	f.say("converting to Any keeps the box", erased.ID() == box)
	cast, _ := existential.As[existential.Container[named]](a)
	defer cast.Release()
	f.say("casting to another protocol keeps the box", cast.ID() == box)
}

type (
	base    struct{ tally }
	derived struct{ base }
)

func (*derived) Name() string { return "derived" }

func (f *facts) casts() {
	value, nameless := existential.New[counter](&triple{}), existential.New[counter](&tally{})
	defer value.Release()
	defer nameless.Release()
	v := refs.New(view{})
	instance := existential.New[counter](&v)
	defer instance.Release()
	sub, super := existential.NewClass[counter](refs.New(derived{})), existential.NewClass[counter](refs.New(base{}))
	defer sub.Release()
	defer super.Release()
	copied := value.Copy()
	nested := existential.NewAny(&copied)
	defer nested.Release()

	f.say("a value is its own type", existential.Is[triple](value))
	f.say("a value is another type", existential.Is[plain](value))
	f.say("a value is a protocol that it conforms to", existential.Is[named](value))
	f.say("a value is a protocol that it does not conform to", existential.Is[named](nameless))
	f.say("a value is a class-bound protocol", existential.Is[existential.Class[named]](value))
	f.say("a class instance is a class-bound protocol", existential.Is[existential.Class[named]](instance))
	f.say("a subclass instance is its base", existential.Is[refs.Strong[base]](sub))
	f.say("a base instance is its subclass", existential.Is[refs.Strong[derived]](super))
	f.say("a subclass instance is a protocol that only it conforms to", existential.Is[named](sub))
	f.say("a container put in an Any is the value inside", nested.Type() == object.TypeOf[triple]())
}

func (f *facts) accesses() {
	var events []string
	state := existential.New[counter](&hooked[int]{hook: refs.New(onDeinit{func() { events = append(events, "deinit") }})})
	defer state.Release()
	state.With(func(counter) {
		state.Set(existential.New[counter](&plain{}))
		events = append(events, "assigned")
	})
	f.say("a method that assigns to its own container", strings.Join(append(events, "returned"), ", "))
}
