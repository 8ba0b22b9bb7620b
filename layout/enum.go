package layout

import (
	"math"
	"strings"
)

// maxCases is the most cases that an enum may have: Swift numbers them in 32 bits.
const maxCases = math.MaxInt32

// An Enum describes an enum. Raw values take no room, so they need no mention.
// Its methods change it and return it.
type Enum struct {
	name      string
	cases     []enumCase
	unnamed   []int // the arguments of EmptyCases
	nonFrozen bool
}

type enumCase struct {
	name     string
	payload  Type
	indirect bool
	generic  bool
}

// NewEnum starts an enum that has no cases yet, like Never.
func NewEnum(name string) *Enum { return &Enum{name: printable(name)} }

func (e *Enum) add(c enumCase) *Enum {
	e.cases = append(e.cases, c)
	return e
}

// Case adds a case with the given associated values, if any.
func (e *Enum) Case(name string, payload ...Type) *Enum {
	return e.add(enumCase{name: name, payload: Tuple(payload...)})
}

// IndirectCase adds a case that keeps its associated values in a box on the
// heap. They may include e itself.
func (e *Enum) IndirectCase(name string, first Type, rest ...Type) *Enum {
	return e.add(enumCase{name: name, payload: Tuple(append([]Type{first}, rest...)...), indirect: true})
}

// GenericCase adds a case whose size depends on a type parameter, such as
// `case some(T)`, with the payload that it has once the parameter is bound. The
// runtime must be able to lay out such an enum, and knows nothing of spare bits.
func (e *Enum) GenericCase(name string, payload Type) *Enum {
	return e.add(enumCase{name: name, payload: payload, generic: true})
}

// EmptyCases adds n cases that have no associated values and need no names.
func (e *Enum) EmptyCases(n int) *Enum {
	e.unnamed = append(e.unnamed, n)
	return e
}

// NonFrozen makes e an enum of a library built for evolution, as for
// [Struct.NonFrozen].
func (e *Enum) NonFrozen() *Enum {
	e.nonFrozen = true
	return e
}

// String returns the enum's name.
func (e *Enum) String() string { return e.name }

func (e *Enum) measure(w *walker) (*shape, error) {
	total := len(e.cases)
	for _, n := range e.unnamed {
		if n < 0 || n > maxCases-total {
			return nil, w.fail(ErrInvalid, "cannot add %d cases to %d; an enum has 0 to %d", n, total, maxCases)
		}
		total += n
	}

	var payloads []*shape
	how := strategy{useSpareBits: true}
	numbers := make(map[string]int, len(e.cases))
	var empty []string
	for _, c := range e.cases {
		p, err := w.within("."+printable(c.name), func() (*shape, error) {
			if _, taken := numbers[c.name]; taken {
				return nil, w.fail(ErrInvalid, "two cases have this name")
			}
			numbers[c.name] = len(payloads)
			return c.measure(w)
		})
		if err != nil {
			return nil, err
		}
		// A payload counts as absent only if it is empty for everyone, for good.
		if p.size > 0 || c.generic || !p.fixed {
			payloads = append(payloads, p)
		} else {
			empty = append(empty, c.name)
		}
		// A non-frozen enum is laid out by its library, which sees into its own types.
		how.atRunTime = how.atRunTime || !p.fixed && !e.nonFrozen
		how.useSpareBits = how.useSpareBits && p.loadable && !c.generic && !how.atRunTime
	}

	s, err := w.encode(payloads, total-len(payloads), how)
	if err != nil {
		return nil, err
	}
	for i, name := range empty {
		numbers[name] = len(payloads) + i
	}
	s.cases.numbers, s.fixed = numbers, s.fixed && !e.nonFrozen
	return s, nil
}

// measure returns the shape of what the case stores in the enum itself.
func (c enumCase) measure(w *walker) (*shape, error) {
	if !c.indirect {
		return w.value(c.payload)
	}
	w.later("", func() (*shape, error) { return w.value(c.payload) })
	return referenceWords(1), nil
}

// Optional describes wrapped?.
func Optional(wrapped Type) Type {
	name := spell(wrapped)
	if wrapped == Closure || wrapped == CFunction || strings.HasPrefix(name, "any ") {
		name = "(" + name + ")"
	}
	e := &Enum{name: clip(name + "?")}
	return &optional{e.Case("none").GenericCase("some", wrapped), wrapped}
}

// An optional is an enum that its holder cannot add cases to.
type optional struct {
	enum    *Enum
	wrapped Type
}

func (t *optional) String() string                    { return t.enum.name }
func (t *optional) measure(w *walker) (*shape, error) { return t.enum.measure(w) }
