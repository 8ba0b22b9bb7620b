package differential

import (
	"errors"
	"fmt"
	"testing"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A named object is seen when its Deinit runs.
type named struct {
	lab   *lab
	name  string
	child refs.Strong[named]
}

func (n *named) Deinit() { n.lab.see(n.name) }

// named makes a chain, in which each object owns the next.
func (l *lab) named(names ...string) refs.Strong[named] {
	if len(names) == 0 {
		return refs.Strong[named]{}
	}
	return refs.New(named{l, names[0], l.named(names[1:]...)})
}

// makeAndRelease consumes the handles in value.
func makeAndRelease[T any](value T) {
	s := refs.New(value)
	s.Release()
}

type base struct {
	lab           *lab
	first, second refs.Strong[named]
}

func (b *base) Deinit() { b.lab.see("base") }

type derived struct {
	base
	third, fourth refs.Strong[named]
}

func (d *derived) Deinit() {
	d.lab.see("derived")
	d.base.Deinit()
}

type failing struct {
	lab                  *lab
	first, second, third refs.Strong[named]
}

func (f *failing) Deinit() { f.lab.see("deinit") }

func failInit(l *lab, early bool) {
	s, _ := refs.Init(func(f *failing) error {
		f.lab = l
		f.second.Set(l.named("second"))
		f.first.Set(l.named("first"))
		if !early {
			f.third.Set(l.named("third"))
		}
		return errors.New("failure")
	})
	s.Release()
}

type linkFirst struct {
	next  refs.Strong[linkFirst]
	field refs.Strong[named]
}

type linkLast struct {
	field refs.Strong[named]
	next  refs.Strong[linkLast]
}

func (n *linkFirst) Deinit() { n.field.Get().seeOwner(!n.next.IsZero()) }
func (n *linkLast) Deinit()  { n.field.Get().seeOwner(!n.next.IsZero()) }

func (n *named) seeOwner(linked bool) {
	n.lab.see(fmt.Sprintf("node of %s, linked: %t", n.name, linked))
}

type (
	oneLink   struct{ next refs.Strong[oneLink] }
	twoLinks  struct{ next, _ refs.Strong[twoLinks] }
	arrayLink struct{ next []refs.Strong[arrayLink] }
)

// releaseChain makes a chain that is longer than Swift's stack can release by recursion.
func releaseChain[T any](l *lab, link func(next *refs.Strong[T]) T) {
	defer track.SetRate(track.SetRate(0)) // recording that many stacks takes seconds
	var head refs.Strong[T]
	links := 100_000
	if testing.Short() {
		links = 1000 // under an observer, the slower builds take most of a minute
	}
	for range links {
		head.Set(refs.New(link(&head)))
	}
	head.Release()
	l.see("released")
}

// readsItsVariable sees whether a variable has its new value when the old one's Deinit runs.
func readsItsVariable(l *lab, variable *refs.Strong[probe]) {
	variable.Set(l.probe(func(p *probe) { l.see(variable.ID() != p.SelfID()) }))
	variable.Set(l.probe(nil))
}

var orderFacts = []fact{
	{name: "deinit bodies, then fields", try: func(l *lab) {
		makeAndRelease(derived{
			base{l, l.named("base field 1"), l.named("base field 2")},
			l.named("derived field 1"), l.named("derived field 2"),
		})
	}},
	{name: "fields go depth first", try: func(l *lab) {
		makeAndRelease(struct{ first, second refs.Strong[named] }{l.named("a", "a's child", "a's grandchild"), l.named("b")})
	}},
	{name: "members go first to last", try: func(l *lab) {
		typed := l.named("any")
		members := struct {
			pair     [2]refs.Strong[named]
			optional refs.Strong[named]
			array    []refs.Strong[named]
			any      object.Strong
		}{
			[2]refs.Strong[named]{l.named("pair 0"), l.named("pair 1")},
			l.named("optional"),
			[]refs.Strong[named]{l.named("array 0"), l.named("array 1"), l.named("array 2")},
			typed.Untyped(),
		}
		typed.Release()
		refs.Destroy(&members)
	}},
	{name: "locals go last to first", try: func(l *lab) {
		first := l.named("first")
		defer first.Release()
		second := l.named("second")
		defer second.Release()
		l.see("end of scope")
	}},
	{name: "closure captures", try: func(l *lab) {
		type captures struct{ listedFirst, usedFirst refs.Strong[named] }
		closure := refs.NewAction(captures{l.named("listed first"), l.named("used first")}, func(c *captures) {
			_, _ = c.usedFirst.Get(), c.listedFirst.Get()
		})
		closure.Release()
	}, difference: "Closure captures", instead: []string{"listed first", "used first"}},
	{name: "x = x.child", try: func(l *lab) {
		x := l.named("head", "child")
		defer x.Release()
		x.Set(x.Get().child.Retain())
		l.see("assigned")
	}},
	{name: "an old value's deinit reads its variable through a pointer", try: func(l *lab) {
		var variable refs.Strong[probe]
		defer variable.Release()
		readsItsVariable(l, &variable)
	}},
	{name: "an old value's deinit reads its property", try: func(l *lab) {
		owner := l.probe(nil)
		defer owner.Release()
		readsItsVariable(l, &owner.Get().child)
	}, difference: "Overlapping access", instead: []string{"true"}},
	{name: "init fails before every field is set", try: func(l *lab) { failInit(l, true) }},
	{name: "init fails after every field is set", try: func(l *lab) { failInit(l, false) },
		difference: "Init fails after every field is set", instead: []string{"first", "second", "third"}},
	{name: "a child's deinit sees its weak parent as nil", try: func(l *lab) {
		parent := l.probe(nil)
		w := parent.Weak()
		defer w.Release()
		parent.Get().child.Set(l.probe(func(*probe) { l.see(loads(w)) }))
		parent.Release()
	}},
	{name: "a self link declared first", try: func(l *lab) {
		makeAndRelease(linkFirst{field: l.named("a"), next: refs.New(linkFirst{field: l.named("b")})})
	}, difference: "A class with exactly one link to its own type",
		instead: []string{"node of a, linked: true", "node of b, linked: false", "b", "a"}},
	{name: "a self link declared last", try: func(l *lab) {
		makeAndRelease(linkLast{field: l.named("a"), next: refs.New(linkLast{field: l.named("b")})})
	}},
	{name: "a long chain with one link", try: func(l *lab) {
		releaseChain(l, func(next *refs.Strong[oneLink]) oneLink { return oneLink{next.Take()} })
	}},
	{name: "a long chain with two links", try: func(l *lab) {
		releaseChain(l, func(next *refs.Strong[twoLinks]) twoLinks { return twoLinks{next: next.Take()} })
	}, difference: "Long chains", instead: []string{"released"}},
	{name: "a long chain through arrays", try: func(l *lab) {
		releaseChain(l, func(next *refs.Strong[arrayLink]) arrayLink { return arrayLink{[]refs.Strong[arrayLink]{next.Take()}} })
	}, difference: "Long chains", instead: []string{"released"}},
}
