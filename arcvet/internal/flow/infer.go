package flow

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// An input is a [model.Input] as one path sees it: a ref, or the slot that a pointer leads to.
type input struct {
	model.Input
	ref  *ref
	slot *slot
}

// An exit is what one path has done by the time that it returns.
type exit struct {
	loss
	inputs  []outcome
	results []model.Result
	verdict *bool // its only result, if that is a known bool
}

type outcome struct {
	model.Input
	final    ref  // of an input by value
	doubtful bool // the path may be impossible

	// Of an input behind a pointer.
	emptied   token.Pos
	isSettled bool // it is known to be zero
}

// reads is a trait that the summary has as [model.Input.Reads].
const reads model.Traits = 1 << 7

// mark records what a path does with an input, which is counted from 1; 0 is none.
func (x *explorer) mark(entry int, traits model.Traits) { x.traits[entry] |= traits }

// enter declares the inputs of the function.
func (m *machine) enter() {
	for i, variable := range inputs(m.fn) {
		v := m.declare(variable)
		input := func(part model.Part, path string) *ref {
			r := &ref{Part: part, status: passed, variable: variable, name: variable.Name() + part.Path, input: i + 1, entry: len(m.inputs) + 1}
			m.inputs = append(m.inputs, input{Input: model.Input{Index: i, Path: path}, ref: r})
			return r
		}
		t, itself := variable.Type(), model.Part{Type: variable.Type(), Kind: model.Opaque}
		switch elem := pointee(t); {
		case slices.Contains(m.fn.captured, variable) && !m.capturesPointer(m.fn, variable):
			v.place = m.sharedVariable(variable)
			m.enterIndirect(i, v.place, true)
		case elem != nil:
			l := m.unknownPointer(elem)
			if l.owner.input = i + 1; m.isCloser(t) {
				l.duty = input(m.shapes.Parts(t)[0], model.Itself)
				l.lenders = []*ref{l.duty}
			} else {
				l.lenders = []*ref{input(itself, model.Itself)}
			}
			v.slots[0].atom = l
			m.enterIndirect(i, l.place, false)
		case m.fn.scoped && (types.IsInterface(t) || isAddress(t) && len(m.shapes.Parts(t)) == 0):
			v.slots[0].atom = &loan{place: place{lenders: []*ref{input(itself, model.Itself)}}}
		default:
			for j, part := range m.inputParts(t) {
				r := input(part, part.Path)
				r.identity().input, v.slots[j].atom = i+1, r
			}
		}
	}
}

func (m *machine) enterIndirect(index int, p place, captured bool) {
	for j, part := range m.shapes.Parts(p.typ) {
		p.slots[j].captured, p.slots[j].entry = captured, len(m.inputs)+1
		if m.fn.initializes && index == 0 {
			p.slots[j].state = empty
		}
		m.inputs = append(m.inputs, input{Input: model.Input{Index: index, Path: part.Path, Indirect: true}, slot: p.slots[j]})
	}
}

// viewed returns the input that lenders lead back to, or nil.
func viewed(lenders []*ref) *ref {
	for _, r := range lenders {
		if r.input > 0 && r.Path == "" && !r.isGivenUp() {
			return r
		}
		if r.status == lent {
			if from := viewed(r.lenders); from != nil {
				return from
			}
		}
	}
	return nil
}

func (m *machine) outcome(in input) outcome {
	o := outcome{Input: in.Input}
	if in.slot != nil {
		o.Use, o.emptied, o.isSettled = in.slot.use, in.slot.emptied, in.slot.state == empty
		return o
	}
	r := in.ref
	o.final, o.Reads, o.Needs, o.doubtful = *r, r.used, r.needed, r.unsure || r.status == passed && r.Kind == model.Handle && m.doubts(r)
	switch {
	case r.status == untracked:
		o.Use = model.Escapes
	case r.excused && r.status == passed:
		o.Use = model.Unknown
	case r.status != passed && r.status != zero:
		o.Use, o.Into = model.Consumes, r.into
	}
	return o
}

// summarize returns what the exits agree on, or nil if not every path was run.
func (x *explorer) summarize() *model.Summary {
	if !x.isComplete() || len(x.exits) == 0 {
		return nil
	}
	s := &model.Summary{}
	for i := range x.exits[0].inputs {
		s.Inputs = append(s.Inputs, x.summarizeInput(i))
	}
	for i, result := range x.exits[0].results {
		for _, e := range x.exits[1:] {
			switch other := e.results[i]; {
			case result.Source == model.Zero:
				result = other
			case other.Source != model.Zero && (other.Source != result.Source || other.From != result.From):
				result.Source, result.From = model.Obscure, 0
			default:
				result.Unguarded, result.Exposed = result.Unguarded || other.Unguarded, result.Exposed || other.Exposed
			}
		}
		owns := len(x.shapes.Parts(x.fn.sig.Results().At(result.Index).Type())) > 0
		if owns || result.Source == model.View {
			s.Results = append(s.Results, result)
		}
	}
	for i, in := range s.Inputs {
		returned := slices.ContainsFunc(x.exits, func(e exit) bool { return e.inputs[i].final.returned })
		if returned && !slices.ContainsFunc(s.Results, func(r model.Result) bool { return r.Source == model.Same && r.From == in.Index }) {
			s.Inputs[i].Use = model.Escapes
		}
	}
	return s
}

func (x *explorer) summarizeInput(i int) model.Input {
	in := x.exits[0].inputs[i].Input
	by := map[model.Use][]exit{}
	for _, e := range x.exits {
		o := e.inputs[i]
		in.Reads, in.Needs = in.Reads || o.Reads, in.Needs && o.Needs
		if o.Into != in.Into {
			in.Into = 0
		}
		if in.Indirect || o.final.status != zero {
			by[o.Use] = append(by[o.Use], e)
		}
	}
	in.Traits, in.CapturedIn = x.traits[i+1]&^reads, x.capturedIn[in.Index]
	in.Reads = in.Reads || x.traits[i+1].Has(reads)
	if !in.Indirect && x.fn.consumes(in.Index) && x.exits[0].inputs[i].final.Kind != model.Opaque {
		x.checkConsumed(i, by[model.Borrows])
		in.Use = model.Consumes
		return in
	}
	x.checkReceiver(i, by[model.Consumes])
	in.Use = model.Borrows
	for use := range by {
		in.Use = max(in.Use, use)
	}
	if len(by) > 1 && in.Use != model.Escapes {
		if x.fn.filters && !in.Indirect {
			x.checkFilter(i, by[model.Consumes], by[model.Borrows])
		} else if in.Use == model.Consumes && !in.Indirect {
			x.checkMixed(i, by[model.Consumes], by[model.Borrows])
		}
		in.Use = model.Unknown
	}
	if in.Use == model.Borrows && !in.Indirect {
		for _, e := range x.exits {
			if r := e.inputs[i].final; r.changed.pos.IsValid() {
				x.reportChangedParameter(&r)
			}
		}
	}
	return in
}

var saysConsumes = regexp.MustCompile(`\b[Cc]onsumes\b`)

// checkMixed reports the exits that keep a parameter which others give up, unless a
// result may tell the caller which happened.
func (x *explorer) checkMixed(i int, consuming, keeping []exit) {
	example := consuming[0].inputs[i].final
	releases := slices.ContainsFunc(consuming, func(e exit) bool { return e.inputs[i].final.status == released })
	tells := slices.ContainsFunc(slices.Collect(x.fn.sig.Results().Variables()), func(v *types.Var) bool { return !x.shapes.Owns(v.Type()) })
	if example.Kind != model.Handle || tells && !releases && !saysConsumes.MatchString(x.fn.doc) {
		return
	}
	for _, e := range keeping {
		if o := e.inputs[i]; !o.doubtful {
			x.reportKeptParameter(inputs(x.fn)[o.Index].Name()+o.Path, example.end, e.loss)
		}
	}
}

// checkConsumed reports the exits that keep a parameter which the contract consumes.
func (x *explorer) checkConsumed(i int, keeping []exit) {
	for _, e := range keeping {
		if o := e.inputs[i]; !o.doubtful && (o.final.Kind == model.Handle || len(keeping) == len(x.exits)) {
			x.add(diagnostic("contract", e.pos, event{o.final.variable.Pos(), "declared"},
				"%s is consumed, by the function's contract, but it is not released %s", inputs(x.fn)[o.Index].Name()+o.Path, e.how))
		}
	}
}

// checkReceiver reports a method that releases a field of a receiver which is a copy.
func (x *explorer) checkReceiver(i int, consuming []exit) {
	for _, e := range consuming {
		if o := e.inputs[i]; o.Index == 0 && x.fn.sig.Recv() != nil && !o.Indirect && o.Path != "" && o.final.Kind == model.Handle && o.final.status == released {
			x.add(diagnostic("copy", o.final.end.pos, event{}, "%s is released in a copy of the receiver, so the caller's field is left stale; give %s a pointer receiver", o.final.label(), x.fn.name))
		}
	}
}
