package differential

import (
	"errors"
	"fmt"
	"strings"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A machine runs one program on this runtime, as testdata/programs does on Swift's.
type machine struct {
	transcript []string
	objects    []lifecycle.ID // by number
	lastLines  []string       // by number
	variables  map[string]place
}

// run returns the transcript of a program's steps.
func run(steps []string) []string {
	m := &machine{variables: map[string]place{}}
	for _, step := range steps {
		m.print("> %s", step)
		m.take(step, nil)
	}
	return m.transcript
}

func (m *machine) print(format string, args ...any) {
	m.transcript = append(m.transcript, fmt.Sprintf(format, args...))
}

// look prints each object that has changed.
func (m *machine) look() {
	for number, id := range m.objects {
		if line := describe(object.Inspect(id)); line != m.lastLines[number] {
			m.print("%d %s", number, line)
			m.lastLines[number] = line
		}
	}
}

func describe(info object.Info) string {
	if info.State == lifecycle.Dead {
		return "Dead"
	}
	words := fmt.Sprintf("%x", uint64(info.Word))
	if info.State == lifecycle.Freed {
		words = fmt.Sprintf("- %x", uint64(info.SideTableWord))
	} else if info.HasSideTable {
		words = fmt.Sprintf("%x… %x", uint64(info.Word>>60&0xc), uint64(info.SideTableWord))
	}
	return fmt.Sprintf("%s %d/%d/%d %s", info.State, info.Strong, info.Unowned, info.Weak, words)
}

// take performs a step, which is in the Deinit of self unless that is nil.
func (m *machine) take(step string, self *node) {
	m.perform(step, self)
	m.look()
}

func (m *machine) perform(step string, self *node) {
	parts := strings.Split(step, ";")
	words := strings.Fields(parts[0])
	if words[0] == "hold" {
		held := self.StrongSelf()
		m.look()
		held.Release()
		return
	}
	to := m.find(words[1], self)
	from := to
	if words[0] == "set" || words[0] == "copy" || words[0] == "move" {
		from = m.find(words[2], self)
	}
	if to == nil || from == nil {
		m.print("skipped")
		return
	}
	switch words[0] {
	case "new":
		s := m.newObject(words[2], parts[1:])
		to.store(&s, "")
		s.Release()
	case "set":
		m.set(to, from, words[len(words)-1])
	case "copy":
		to.copy(from)
	case "move":
		to.move(from)
	case "clear":
		to.clear()
	case "unique":
		m.print("unique %t", to.(strongPlace).at.IsUnique())
	default:
		panic("no step is called " + words[0])
	}
}

func (m *machine) set(to, from place, capture string) {
	var s refs.Strong[node]
	defer s.Release()
	switch err := faultOf(func() { s.Set(from.load()) }); {
	case errors.Is(err, lifecycle.ErrNotLive):
		m.print("fatal")
		return
	case err != nil:
		panic(err)
	case s.IsZero():
		m.print("loaded nil")
	default:
		m.print("loaded %d", s.Get().number)
	}
	to.store(&s, capture)
}

// faultOf returns the fault that f panics with, or nil if it returns.
func faultOf(f func()) (err error) {
	defer func() {
		value := recover()
		if fault, ok := value.(*lifecycle.Fault); ok {
			err = fault
		} else if value != nil {
			panic(value)
		}
	}()
	f()
	return nil
}

type node struct {
	refs.Self[node]
	machine *machine
	number  int
	will    []string
	sub     *sub // the whole object, if it is one

	s0 refs.Strong[node]
	w0 refs.Weak[node]
	l0 []refs.Strong[node]
	u0 refs.Unowned[node]
	s1 refs.Strong[node]
	c0 closure
}

func (n *node) Deinit() {
	n.machine.print("deinit Node %d", n.number)
	n.machine.look()
	for _, step := range n.will {
		n.machine.take(step, n)
	}
}

type sub struct {
	node
	u1 refs.Unowned[node]
	s2 refs.Strong[node]
	w1 refs.Weak[node]
}

func (s *sub) Deinit() {
	s.machine.print("deinit Sub %d", s.number)
	s.node.Deinit()
}

func (m *machine) newObject(class string, will []string) (s refs.Strong[node]) {
	if class == "Sub" {
		whole := refs.New(sub{})
		defer whole.Release()
		whole.Get().sub = whole.Get()
		s = refs.Upcast[node](whole)
	} else {
		s = refs.New(node{})
	}
	n := s.Get()
	n.machine, n.number, n.will = m, len(m.objects), will
	m.objects, m.lastLines = append(m.objects, s.ID()), append(m.lastLines, "")
	return s.Take()
}

// find returns the place at a path, or nil if there is none.
func (m *machine) find(path string, self *node) place {
	name, field, isField := strings.Cut(path, ".")
	switch {
	case name == "self" && isField:
		return self.field(field)
	case name == "self":
		return selfPlace{self: self}
	case m.variables[name] == nil:
		m.variables[name] = newVariable(kindOf(name))
	}
	if !isField {
		return m.variables[name]
	}
	if owner := m.variables[name].(strongPlace).at; !owner.IsZero() {
		return owner.Get().field(field)
	}
	return nil
}

func (n *node) field(name string) place {
	places := map[string]place{
		"s0": strongAt(&n.s0), "w0": weakAt(&n.w0), "l0": listAt(&n.l0),
		"u0": unownedAt(&n.u0), "s1": strongAt(&n.s1), "c0": closureAt(&n.c0),
	}
	if s := n.sub; s != nil {
		places["u1"], places["s2"], places["w1"] = unownedAt(&s.u1), strongAt(&s.s2), weakAt(&s.w1)
	}
	return places[name]
}
