package interp

import "github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"

// changeObserved changes a property between its willSet and its didSet. Swift changes it in
// place only if neither needs a value; otherwise it changes a copy, and assigns that.
func (m *machine) changeObserved(owner *value, v *ir.Var, c change, e ir.Expr) {
	observe := func(f *ir.Func, arg operand) {
		if f != nil {
			m.invoke(&frame{fn: f, result: new(value)}, nil, borrowed(owner), []operand{borrowed(arg.value)})
		}
	}
	own := func(x operand) operand {
		if x.owned {
			return x
		}
		m.because("for the observers of %s", v)
		return m.copied(x, v.Type)
	}
	var old operand
	wantsOld := v.DidSet != nil && v.DidSet.Params != nil
	if c.use != nil && v.WillSet == nil && !wantsOld {
		m.changeStored(owner, v, c, e)
		observe(v.DidSet, old)
		return
	} else if c.use != nil {
		c.with = own(m.readProperty(owner, v, e.Info()))
		c.use(c.with.value)
	}
	next := own(c.with)
	if wantsOld {
		old = own(m.readProperty(owner, v, e.Info()))
	}
	observe(v.WillSet, next)
	m.changeStored(owner, v, change{with: borrowed(next.value)}, e)
	observe(v.DidSet, old)
	m.drop(old)
	m.drop(next)
}
