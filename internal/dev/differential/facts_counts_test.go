package differential

import (
	"fmt"

	"github.com/swiftarc/swiftarc/refs"
)

var countFacts = []fact{
	{name: "strong references", try: func(l *lab) {
		first := l.probe(nil)
		defer first.Release()
		l.look()
		second := first.Retain()
		l.look()
		second.Release()
		l.look()
	}},
	{name: "an unowned reference makes a zombie", try: func(l *lab) {
		s := l.probe(func(p *probe) {
			l.look()
			self := p.StrongSelf()
			l.look()
			self.Release()
		})
		u := s.Unowned()
		l.look()
		s.Release()
		l.look()
		u.Release()
		l.look()
	}},
	{name: "immortal", try: func(l *lab) {
		s := refs.NewImmortal(probe{})
		l.first = s.ID()
		look := func() {
			i := l.info()
			l.see(fmt.Sprintf("%d/%d/%d %x %t", i.Strong, i.Unowned, i.Weak, uint64(i.Word), s.IsUnique()))
		}
		look()
		other := s.Retain()
		look()
		spare := s
		other.Release()
		look()
		spare.Release()
		look()
	}},
	{name: "a side table stays for good", try: func(l *lab) {
		s := l.probe(nil)
		w := s.Weak()
		l.look()
		table := l.info().Word.SideTable()
		w.Release()
		l.look()
		w.Set(s.Weak())
		l.look()
		l.see(table == l.info().Word.SideTable())
		w.Release()
		s.Release()
		l.look()
	}},
	{name: "loading a dead weak reference changes nothing", try: func(l *lab) {
		s := l.probe(nil)
		w := s.Weak()
		l.look()
		s.Release()
		l.look()
		l.see(loads(w))
		l.look()
		w.Release()
		l.look()
	}},
	{name: "a weak reference past Live moves, but does not copy", try: func(l *lab) {
		var w refs.Weak[probe]
		defer w.Release()
		copyAndMove := func(*probe) {
			copied := refs.Copy(&w)
			defer copied.Release()
			l.see(copied.IsZero())
			w.Set(refs.Move(&w))
			l.see(w.IsZero())
			l.look()
		}
		s := l.probe(copyAndMove)
		w.Set(s.Weak())
		s.Release()
		copyAndMove(nil)
	}},
	{name: "weak self in deinit is nil", try: func(l *lab) {
		l.inDeinit(func(p *probe) {
			w := p.WeakSelf()
			defer w.Release()
			l.see(loads(w))
			closure := refs.NewAction(p.WeakSelf(), func(w *refs.Weak[probe]) { l.see(loads(*w)) })
			defer closure.Release()
			closure.Call()
			l.look()
		})
	}},
	{name: "unowned self in deinit counts", try: func(l *lab) {
		var u refs.Unowned[probe]
		l.inDeinit(func(p *probe) { u.Set(p.UnownedSelf()) })
		l.look()
		u.Release()
		l.look()
	}},
	{name: "a dead unowned reference is copied and overwritten", try: func(l *lab) {
		s, other := l.probe(nil), l.probe(nil)
		defer other.Release()
		u := s.Unowned()
		defer u.Release()
		s.Release()
		copied := u.Retain()
		defer copied.Release()
		l.look()
		u.Set(other.Unowned())
		l.look()
		copied.Set(other.Unowned())
		l.look()
	}},
	{name: "unowned(unsafe) touches no count", try: func(l *lab) {
		s := l.probe(nil)
		l.first = s.UnownedUnsafe().ID()
		l.look()
		s.Release()
		l.look()
	}},
	{name: "self in deinit is not unique, and cannot be tried", try: func(l *lab) {
		l.inDeinit(func(p *probe) {
			self := p.StrongSelf()
			l.see(self.IsUnique())
			l.see(refs.PassUnretained(self).Retain() == nil)
			self.Release()
			l.look()
		})
	}},
	{name: "uniqueness counts only strong references", try: func(l *lab) {
		s := l.probe(nil)
		w, u := s.Weak(), s.Unowned()
		defer w.Release()
		defer u.Release()
		l.see(s.IsUnique())
		other := s.Retain()
		defer other.Release()
		l.see(s.IsUnique())
		s.Release()
		l.see(s.IsUnique())
	}},
	{name: "Unmanaged", try: func(l *lab) {
		s := l.probe(nil)
		defer s.Release()
		count := func(err error) {
			check(err)
			l.see(l.info().Strong)
		}
		_ = refs.PassUnretained(s)
		count(nil)
		token := refs.PassRetained(s)
		count(nil)
		count(token.Retain())
		count(token.Release())
		taken, err := token.TakeUnretained()
		count(err)
		taken.Release()
		taken, err = token.TakeRetained()
		count(err)
		count(taken.Close())
	}},
	{name: "a copy of a struct retains each reference", try: func(l *lab) {
		s := l.probe(nil)
		defer s.Release()
		pair := struct {
			a, b refs.Strong[probe]
			n    int
		}{s.Retain(), s.Retain(), 7}
		defer refs.Destroy(&pair)
		l.look()
		copied := refs.Copy(&pair)
		defer refs.Destroy(&copied)
		l.look()
	}},
	{name: "a copy of a closure that captures one reference", try: func(l *lab) {
		s := l.probe(nil)
		defer s.Release()
		closure := refs.NewAction(s.Retain(), func(*refs.Strong[probe]) {})
		defer closure.Release()
		l.see(l.info().Strong)
		copied := closure.Retain()
		defer copied.Release()
		l.see(l.info().Strong)
	}, difference: "A closure that captures", instead: []string{"2", "2"}},
	{name: "a cycle leaks", try: func(l *lab) {
		s := l.probe(nil)
		child := &s.Get().child
		child.Set(s.Retain())
		s.Release()
		l.look()
		child.Release()
	}},
}

func loads(w refs.Weak[probe]) bool { return w.With(func(*probe) {}) }
