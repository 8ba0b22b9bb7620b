package differential

import (
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

var fatalFacts = []fact{
	{name: "an unowned load in deinit", fault: lifecycle.ErrNotLive, try: func(l *lab) {
		l.inDeinit(func(p *probe) {
			u := p.UnownedSelf()
			defer u.Release()
			u.With(func(*probe) {})
		})
	}},
	{name: "an unowned load of a parent in its child's deinit", fault: lifecycle.ErrNotLive, try: func(l *lab) {
		parent := l.probe(nil)
		u := parent.Unowned()
		defer u.Release()
		parent.Get().child.Set(l.probe(func(*probe) {
			l.look()
			u.With(func(*probe) {})
		}))
		parent.Release()
	}},
	{name: "an unowned load of a zombie", fault: lifecycle.ErrNotLive, try: func(l *lab) {
		s := l.probe(nil)
		u := s.Unowned()
		defer u.Release()
		s.Release()
		l.look()
		u.With(func(*probe) {})
	}},
	{name: "one release too many in deinit", fault: lifecycle.ErrOverRelease, try: func(l *lab) {
		l.inDeinit(func(p *probe) {
			l.see("deinit 1")
			self := p.StrongSelf()
			again := self
			self.Release()
			again.Release() //arcvet:ignore the misuse under test
		})
	}, difference: "One release too many in deinit", instead: []string{"deinit 1", "fatal"}},
	{name: "self escapes deinit", fault: lifecycle.ErrEscaped, try: func(l *lab) {
		var escaped refs.Strong[probe]
		l.inDeinit(func(p *probe) { escaped.Set(p.StrongSelf()) }) //arcvet:ignore the misuse under test
	}},
	{name: "self escapes deinit, with a side table", fault: lifecycle.ErrEscaped, try: func(l *lab) {
		var escaped refs.Strong[probe]
		s := l.probe(func(p *probe) { escaped.Set(p.StrongSelf()) }) //arcvet:ignore the misuse under test
		w := s.Weak()
		defer w.Release()
		s.Release()
	}},
	{name: "nil is unwrapped", fault: lifecycle.ErrZeroHandle, try: func(*lab) { refs.Strong[probe]{}.Get() }},
	{name: "a cast that must succeed fails", fault: lifecycle.ErrWrongType, try: func(l *lab) {
		s := l.probe(nil)
		defer s.Release()
		cast := refs.Upcast[named](s)
		cast.Release()
	}},
	{name: "an index is out of range", fault: lifecycle.ErrOutOfRange, try: func(*lab) {
		array := cow.NewArray(1)
		defer array.Release()
		array.Get(1)
	}},
	{name: "the last of no elements is removed", fault: lifecycle.ErrOutOfRange, try: func(*lab) {
		var array cow.Array[int]
		array.RemoveLast()
	}},
}
