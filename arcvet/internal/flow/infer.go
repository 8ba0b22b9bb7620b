package flow

import (
	"go/ast"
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
}

type outcome struct {
	model.Input
	final    ref  // of an input by value
	doubtful bool // the path may be impossible
}

// enter declares the inputs of the function.
func (m *machine) enter() {
	for i, object := range inputs(m.fn) {
		v := m.declare(object)
		captured := slices.Contains(m.fn.captured, object)
		switch elem := pointee(object.Type()); {
		case captured:
			v.place = m.newPlace(object.Type(), shared)
			m.enterIndirect(i, v.place, true)
		case elem != nil:
			l := m.unknownPointer(elem)
			l.lenders = []*ref{{status: untracked, input: i + 1}}
			v.slots[0].atom = l
			m.enterIndirect(i, l.place, false)
		default:
			for j, part := range m.inputParts(object.Type()) {
				r := &ref{Part: part, status: passed, variable: object, name: object.Name() + part.Path, input: i + 1}
				v.slots[j].atom = r
				m.inputs = append(m.inputs, input{Input: model.Input{Index: i, Path: part.Path}, ref: r})
			}
		}
	}
}

func (m *machine) enterIndirect(index int, p place, captured bool) {
	for j, part := range m.shapes.Parts(p.typ) {
		p.slots[j].captured = captured
		m.inputs = append(m.inputs, input{Input: model.Input{Index: index, Path: part.Path, Indirect: true}, slot: p.slots[j]})
	}
}

// leave hands the results to the caller, and records the exit.
func (m *machine) leave(results []value) {
	x := exit{loss: m.exitOf(m.fn.body)}
	failed := false
	if n := len(results); n > 1 {
		last, _ := results[n-1][0].(*truth)
		t := m.fn.sig.Results().At(n - 1).Type()
		failed = last != nil && last.known && isBool(t) && !last.value
	}
	for _, v := range results {
		if c, ok := v[0].(*closure); ok {
			m.escapeClosure(c) // first, since it may be what releases another result
		}
	}
	for i, v := range results {
		at := event{x.pos, "returned"}
		var e ast.Expr
		if ret := m.frame.returned; ret != nil && len(ret.Results) == len(results) {
			e = ret.Results[i]
			at.pos = e.Pos()
		}
		parts := m.shapes.Parts(m.fn.sig.Results().At(i).Type())
		for j, part := range parts {
			result := model.Result{Index: i, Path: part.Path, Source: model.Obscure}
			if r, ok := v[j].(*ref); ok {
				result.Source, result.From = m.giveBack(r, at, e)
			}
			if failed && result.Source == model.Owned { // so the bool does not say whether there is a result
				result.Source = model.Obscure
			}
			x.results = append(x.results, result)
		}
		if len(parts) == 0 {
			x.results = append(x.results, m.giveBackMemory(i, v[0], e))
		}
	}
	m.frame = &frame{}
	m.sweep(x.loss)
	for _, in := range m.inputs {
		x.inputs = append(x.inputs, m.outcome(in))
	}
	m.exits = append(m.exits, x)
}

// giveBack returns r, which is spelled e if that is not nil.
func (m *machine) giveBack(r *ref, at event, e ast.Expr) (source model.Source, from int) {
	source = model.Obscure
	switch {
	case r.status == zero, r.status == holder && len(r.members) == 0:
		source = model.Zero
	case r.status == promised:
		return model.Borrowed, 0
	case r.Kind == model.Opaque && r.status == passed:
		if r.Path == "" && model.IsTypeParam(r.Type) {
			r.returned = true
			return model.Same, r.input - 1
		}
		m.forget(r)
	case r.Kind == model.Collection && (r.status == lent || r.status == passed || !slices.ContainsFunc(r.members, isOwned) && r.status != owned):
		m.forget(r)
	case r.status == holder && slices.ContainsFunc(r.members, func(r *ref) bool { return r.status != owned }):
		m.forget(r) // a list of borrowed handles is as common as a list of owned ones
	case r.status == owned && !r.excused, r.status == passed, r.status == holder:
		source = model.Owned
	case r.status == released && r.end.verb == releasedByDefer && e != nil && r.Kind == model.Handle:
		m.reportReturnedReleased(r, e)
		return source, 0
	}
	m.giveUp(r, moved, at)
	return source, 0
}

// giveBackMemory returns result i, which owns nothing but may borrow.
func (m *machine) giveBackMemory(i int, a atom, e ast.Expr) model.Result {
	result := model.Result{Index: i, Source: model.Obscure}
	if l, ok := a.(*loan); ok {
		if e != nil {
			m.checkLoan(l, e)
		}
		if from := viewed(l.lenders); from != nil {
			result.Source, result.From = model.View, from.input-1
		}
		m.giveBackStruct(l)
	} else if e != nil && m.info.Types[e].IsNil() {
		result.Source = model.Zero
	}
	m.escape(value{a})
	return result
}

// giveBackStruct moves what a constructor has put in the new struct that it returns a
// pointer to, if the struct owns it. One that only borrows has no method to release it.
func (m *machine) giveBackStruct(l *loan) {
	if _, isNew := l.origin.(*ast.CompositeLit); !isNew {
		return
	}
	for i, part := range m.shapes.Parts(l.typ) {
		if r, ok := l.slots[i].atom.(*ref); ok && l.slots[i].home == local && part.Kind == model.Handle && m.releasesPart(l.typ, part) {
			m.giveUp(r, moved, event{l.origin.Pos(), "stored in a new " + types.TypeString(l.typ, types.RelativeTo(m.pass.Pkg))})
		}
	}
}

// releasesPart reports whether some method of *t always gives up that part of it.
func (m *machine) releasesPart(t types.Type, part model.Part) bool {
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if len(method.Index()) > 1 {
			continue
		}
		if s := m.summaryOf(method.Obj().(*types.Func)); s != nil {
			if in, _ := s.Input(0, part.Path, true); in.Use == model.Empties {
				return true
			}
		}
	}
	return false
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
		o.Use = in.slot.use
		return o
	}
	r := in.ref
	o.final, o.Reads, o.Needs, o.doubtful = *r, r.used, r.needed, r.unsure || m.doubts(r)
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
			case other.Source != model.Zero && other != result:
				result.Source, result.From = model.Obscure, 0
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
	in.Use = model.Borrows
	for use := range by {
		in.Use = max(in.Use, use)
	}
	if len(by) > 1 && in.Use != model.Escapes {
		if in.Use == model.Consumes && !in.Indirect {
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
