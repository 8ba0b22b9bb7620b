package differential

import (
	"github.com/swiftarc/swiftarc/refs"
)

// A place is a variable or a field of some kind. An assignment can end the life of the
// place's own object, so no method touches the place after it has released something.
type place interface {
	load() refs.Strong[node]
	// store may take the reference in s, and must if it releases a strong one.
	store(s *refs.Strong[node], capture string)
	copy(from place)
	move(from place)
	clear()
}

func newVariable(kind byte) place {
	switch kind {
	case 's':
		return strongAt(new(refs.Strong[node]))
	case 'w':
		return weakAt(new(refs.Weak[node]))
	case 'u':
		return unownedAt(new(refs.Unowned[node]))
	case 'l':
		return listAt(new([]refs.Strong[node]))
	case 'c':
		return closureAt(new(closure))
	}
	return tokenPlace{token: new(refs.Unmanaged[node])}
}

// A slot assigns through the value witnesses. Loads and stores use the handles' methods.
type slot[T any] struct{ at *T }

func (s slot[T]) address() *T { return s.at }

func addressOf[T any](p place) *T { return p.(interface{ address() *T }).address() }

func (s slot[T]) copy(from place) { refs.Assign(s.at, refs.Copy(addressOf[T](from))) }
func (s slot[T]) move(from place) { refs.Assign(s.at, refs.Move(addressOf[T](from))) }

func (s slot[T]) clear() {
	var empty T
	refs.Assign(s.at, empty)
}

type strongPlace struct{ slot[refs.Strong[node]] }

func strongAt(at *refs.Strong[node]) place { return strongPlace{slot[refs.Strong[node]]{at}} }

func (p strongPlace) load() refs.Strong[node]              { return p.at.Retain() }
func (p strongPlace) store(s *refs.Strong[node], _ string) { p.at.Set(s.Take()) }
func (p strongPlace) clear()                               { p.at.Release() }

func (p strongPlace) move(from place) {
	if t, ok := from.(tokenPlace); ok {
		p.at.Set(t.takeRetained())
	} else {
		p.slot.move(from)
	}
}

type weakPlace struct{ slot[refs.Weak[node]] }

func weakAt(at *refs.Weak[node]) place { return weakPlace{slot[refs.Weak[node]]{at}} }

func (p weakPlace) load() refs.Strong[node]              { return loadWeak(p.at, struct{}{}) }
func (p weakPlace) store(s *refs.Strong[node], _ string) { p.at.Set(s.Weak()) }

type unownedPlace struct{ slot[refs.Unowned[node]] }

func unownedAt(at *refs.Unowned[node]) place { return unownedPlace{slot[refs.Unowned[node]]{at}} }

func (p unownedPlace) load() refs.Strong[node]              { return loadUnowned(p.at, struct{}{}) }
func (p unownedPlace) store(s *refs.Strong[node], _ string) { p.at.Set(s.Unowned()) }

type listPlace struct{ slot[[]refs.Strong[node]] }

func listAt(at *[]refs.Strong[node]) place { return listPlace{slot[[]refs.Strong[node]]{at}} }

func (p listPlace) load() refs.Strong[node] {
	if list := *p.at; len(list) > 0 {
		return list[len(list)-1].Retain()
	}
	return refs.Strong[node]{}
}

func (p listPlace) store(s *refs.Strong[node], _ string) {
	if !s.IsZero() {
		*p.at = append(*p.at, s.Take())
	}
}

type closure = refs.Closure[struct{}, refs.Strong[node]]

type closurePlace struct{ slot[closure] }

func closureAt(at *closure) place { return closurePlace{slot[closure]{at}} }

func (p closurePlace) load() refs.Strong[node] {
	if p.at.IsZero() {
		return refs.Strong[node]{}
	}
	return p.at.Call(struct{}{})
}

func (p closurePlace) store(s *refs.Strong[node], capture string) {
	var c closure
	switch capture {
	case "weak":
		c = refs.NewClosure(s.Weak(), loadWeak)
	case "unowned":
		c = refs.NewClosure(s.Unowned(), loadUnowned)
	default:
		c = refs.NewClosure(s.Retain(), loadStrong)
	}
	s.Release()
	p.at.Set(c.Take())
}

func loadStrong(s *refs.Strong[node], _ struct{}) refs.Strong[node] { return s.Retain() }

func loadWeak(w *refs.Weak[node], _ struct{}) refs.Strong[node] {
	s, _ := w.Load()
	return s.Take()
}

// loadUnowned reads an Optional, for which nil is no fault.
func loadUnowned(u *refs.Unowned[node], _ struct{}) refs.Strong[node] {
	if u.IsZero() {
		return refs.Strong[node]{}
	}
	return u.Load()
}

// A tokenPlace holds a retained token, or zero. It is never the target of copy or move.
type tokenPlace struct {
	place
	token *refs.Unmanaged[node]
}

func (p tokenPlace) load() refs.Strong[node] {
	if *p.token == 0 {
		return refs.Strong[node]{}
	}
	s, err := p.token.TakeUnretained()
	check(err)
	return s.Take()
}

func (p tokenPlace) takeRetained() refs.Strong[node] {
	if *p.token == 0 {
		return refs.Strong[node]{}
	}
	s, err := p.token.TakeRetained()
	check(err)
	*p.token = 0
	return s.Take()
}

func (p tokenPlace) store(s *refs.Strong[node], _ string) {
	old := *p.token
	*p.token = refs.PassRetained(*s)
	s.Release()
	if old != 0 {
		check(old.Release())
	}
}

func (p tokenPlace) clear() { p.store(new(refs.Strong[node]), "") }

// A selfPlace is only ever loaded.
type selfPlace struct {
	place
	self *node
}

func (p selfPlace) load() refs.Strong[node] { return p.self.StrongSelf() }

func check(err error) {
	if err != nil {
		panic(err)
	}
}
