package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/swiftarc/swiftarc/internal/model"
)

// Unchecked is the category of the findings that only -strict reports.
const Unchecked = "unchecked"

// A reason says why the machine is about to stop following something, and what would
// let it go on.
type reason struct {
	cause, cure string
	quiet       bool // nothing is lost: it has been reported, or is seen to elsewhere
}

func (m *machine) because(cause, cure string, f func()) { m.with(reason{cause: cause, cure: cure}, f) }

func (m *machine) quietly(f func()) { m.with(reason{quiet: true}, f) }

func (m *machine) with(r reason, f func()) {
	outer := m.reason
	m.reason = r
	f()
	m.reason = outer
}

func (x *explorer) unchecked(pos token.Pos, other event, format string, args ...any) {
	if x.strict {
		x.add(diagnostic(Unchecked, pos, other, format, args...))
	}
}

// lose reports that r is not followed from here on.
func (m *machine) lose(r *ref) {
	why := m.reason
	if why.quiet || r.Kind == model.Opaque || r.excused || r.Plain && r.status != owned {
		return
	}
	if why.cause == "" {
		why = reason{cause: "it goes where code that is not seen can reach it", cure: "keep it in a variable, a field, a slice or a map of its own type"}
	}
	var acquired event
	if r.origin != nil && r.status == owned {
		acquired = event{r.origin.Pos(), "acquired"}
	}
	m.unchecked(m.pos, acquired, "%s is not followed from here, because %s; %s", r.label(), why.cause, why.cure)
}

// isSafeToShare reports whether r is one of the library's closers, which are made to go
// anywhere, and its teardown is deferred.
func (m *machine) isSafeToShare(r *ref) bool {
	if r.Kind != model.Closer || pointee(r.Type) == nil {
		return false
	}
	return model.Closing(typeName(pointee(r.Type))) != "" && slices.ContainsFunc(m.frame.deferred, func(c *call) bool {
		if m.teardownOf(c) == nil {
			return false
		}
		l, ok := c.recv.value[0].(*loan)
		return ok && l.duty == r
	})
}

// checkLibraryClosers reports the library's closers that c is given after their teardown.
// That may be right: a Counted may have had a higher count, and a Backed says that it is closed.
func (m *machine) checkLibraryClosers(c *call) {
	for i, x := range c.operands() {
		closesAgain := i == 0 && c.recv != nil && c.fn.Name() == "Close"
		if m.strict && !closesAgain && x.typ != nil && pointee(x.typ) != nil && model.Closing(typeName(pointee(x.typ))) != "" {
			m.checkOpen(x.value[0], x, false)
		}
	}
}

// checkForeignCount reports a Retain through an interface such as refs.RetainReleaser.
func (c *Checker) checkForeignCount(e *ast.SelectorExpr) {
	selection := c.info.Selections[e]
	if !c.strict || selection == nil || e.Sel.Name != "Retain" || !types.IsInterface(selection.Recv()) {
		return
	}
	if selection.Type().(*types.Signature).Results().Len() == 0 && c.method(selection.Recv(), "Release") != nil {
		c.report(diagnostic(Unchecked, e.Pos(), event{}, plainCount, "Retain"))
	}
}

const plainCount = "the count that %s makes is not followed, because it is a plain number; test its release with arctest.Check, and say so with //arcvet:ignore"

// uncertain turns a finding on a path that may be impossible into one for -strict.
func uncertain(d analysis.Diagnostic) analysis.Diagnostic {
	d.Category, d.SuggestedFixes = Unchecked, nil
	d.Message += " (on a path that may be impossible; if it is, let one bool, error or IsZero decide both branches)"
	return d
}

func (x *explorer) addUnchecked(d analysis.Diagnostic) {
	if x.strict {
		x.add(uncertain(d))
	}
}

// unknownOrigin reports a value of type t, spelled e, that is not followed from the start.
func (m *machine) unknownOrigin(e ast.Expr, t types.Type, cause, cure string) {
	if slices.ContainsFunc(m.shapes.Parts(t), func(p model.Part) bool { return !p.Plain && p.Kind != model.Opaque }) {
		m.unchecked(e.Pos(), event{}, "%s is not followed, because %s; %s", brief(e), cause, cure)
	}
}

// checkKeptPointer reports a pointer into one object, spelled e, that c stores in another.
func (m *machine) checkKeptPointer(v value, e ast.Expr, c *call) {
	if l, ok := v[0].(*loan); ok && slices.ContainsFunc(l.lenders, func(r *ref) bool { return r.Kind == model.Handle }) {
		m.unchecked(e.Pos(), event{}, "%s is not followed from here, because %s keeps it and holds no count on what it points into; pass a Retain of the handle", brief(e), c.name())
	}
}

// checkOutlived reports the use of a copy, spelled e, whose original was released since.
// A call in between may have changed the original, so the copy is not sure to be stale.
func (m *machine) checkOutlived(r *ref, e ast.Expr) {
	if r.status == lent && r.from != nil && !r.byHand && r.from.releasedAs > r.asOf && !slices.ContainsFunc(r.identity().refs, isOwned) {
		m.unchecked(e.Pos(), event{r.from.released, "released"}, "%s is a copy of %s, which was released at line %d; Retain it first", brief(e), brief(r.origin), m.line(r.from.released))
	}
}

// checkCapturedStore reports what a callback assigns to a variable, spelled e, of the
// function around it. That function cannot tell how often this happens.
func (m *machine) checkCapturedStore(s *slot, r *ref, e ast.Expr) {
	isLent := func(r *ref) bool { return r.status == passed && r.Kind == model.Handle }
	switch {
	case isLent(r) || slices.ContainsFunc(r.members, isLent):
		m.unchecked(e.Pos(), event{}, "%s is given a parameter of the func literal, which is lent only for the call; Retain it", brief(e))
	case r.status == owned && r.Kind == model.Handle && s.state != empty && m.passesOwners(m.fn.sig):
		m.unchecked(e.Pos(), event{}, "%s may be full when it is assigned; use Set", brief(e))
	}
}
