package flow

import (
	"fmt"
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/swiftarc/swiftarc/internal/model"
)

const releasedByDefer = "released by the deferred call"

// A site is what paths can agree or disagree about: one part of what an expression
// acquires, or with the path "use", one use.
type site struct {
	pos    token.Pos
	path   string
	result int
}

func originOf(r *ref) site { return site{r.origin.End(), r.Path, r.result} }

func useAt(pos token.Pos) site { return site{pos: pos, path: "use"} }

type finding struct {
	analysis.Diagnostic
	site      site
	tentative bool
	quiet     bool        // if another path gets it right, even -strict says nothing
	holds     func() bool // if not nil, it is asked at the end of the package
	releases  bool        // its fixes shorten a life

	// Of a leak: what to report instead if no path releases the ref.
	everywhere *analysis.Diagnostic
}

// settle records that some path does not leak what r's origin acquires.
func (m *machine) settle(r *ref) {
	if r.origin != nil {
		m.settled[originOf(r)] = true
	}
}

// passes records that some path finds nothing wrong with the use at pos.
func (m *machine) passes(pos token.Pos) { m.settled[useAt(pos)] = true }

// publish reports the findings, now that every path has had its say.
func (x *explorer) publish() {
	if !x.isComplete() {
		x.unchecked(x.fn.body.Pos(), event{}, "this function has too many paths to follow; split it into smaller ones")
	}
	x.fn.unfinished = x.findUnfinished()
	for _, f := range x.findings {
		unanimous := x.isComplete() && !x.settled[f.site]
		switch {
		case unanimous && f.everywhere != nil:
			f.Diagnostic = *f.everywhere
		case unanimous || !f.tentative:
		case x.strict && !f.quiet:
			f.Diagnostic = uncertain(f.Diagnostic)
		default:
			continue
		}
		if f.releases && (x.exposed[f.site] || !x.isComplete() || f.tentative) || !x.isEditable(f.Pos) {
			f.SuggestedFixes = nil
		}
		if f.holds != nil {
			x.ledger.pending = append(x.ledger.pending, f)
		} else {
			x.report(f.Diagnostic)
		}
	}
}

// addIf adds a finding that stands only if holds says so at the end of the package.
func (x *explorer) addIf(holds func() bool, d analysis.Diagnostic) {
	x.findings = append(x.findings, finding{Diagnostic: d, site: useAt(d.Pos), holds: holds})
}

func (x *explorer) line(pos token.Pos) int { return x.pass.Fset.Position(pos).Line }

// diagnostic makes a report at pos whose other end is other.
func diagnostic(category string, pos token.Pos, other event, format string, args ...any) analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: pos, Category: category, Message: fmt.Sprintf(format, args...)}
	if other.pos.IsValid() && other.pos != pos {
		d.Related = []analysis.RelatedInformation{{Pos: other.pos, Message: other.verb + " here"}}
	}
	return d
}

func (x *explorer) add(d analysis.Diagnostic) {
	x.findings = append(x.findings, finding{Diagnostic: d, site: useAt(d.Pos)})
}

// addAbout adds a finding that depends on what this path has done to r.
func (m *machine) addAbout(r *ref, d analysis.Diagnostic) {
	m.findings = append(m.findings, finding{Diagnostic: d, site: useAt(d.Pos), tentative: m.doubts(r)})
}

func (m *machine) reportLeak(r *ref, at loss) {
	if r.Kind == model.Opaque && !model.IsTypeParam(r.Type) || r.excused {
		return
	}
	if r.guard != nil && !r.guard.known && r.guard.observed {
		m.unchecked(at.pos, event{r.origin.Pos(), "acquired"}, "cannot tell that %s is zero here, because a function tests its error or bool; release it, which is harmless if it is", r.label())
		return
	}
	if r.parked != nil {
		m.ledger.orphaned[r.parked] = r.end
		return
	}
	acquired, advice := event{r.origin.Pos(), "acquired"}, m.dutyAdvice(r.Type)
	f := finding{site: originOf(r), tentative: r.unsure || m.doubts(r), releases: true}
	f.quiet = r.Kind == model.Collection || r.listed
	if r.variable == nil && r.name == "" && !r.listed {
		f.Diagnostic = diagnostic("leak", acquired.pos, event{at.pos, "dropped"}, "%s is owned, and is dropped without a release%s", r.label(), advice)
		if m.line(at.pos) == m.line(acquired.pos) {
			f.Related = nil
		}
		m.findings = append(m.findings, f)
		return
	}
	f.Diagnostic = diagnostic("leak", at.pos, acquired, "%s, acquired at line %d, is not released %s%s", r.label(), m.line(acquired.pos), at.how, advice)
	f.SuggestedFixes = m.fixLoss(r, at)
	if _, overwritten := at.stmt.(*ast.AssignStmt); !overwritten {
		everywhere := diagnostic("leak", acquired.pos, event{at.pos, "lost"}, "%s is never released: it is lost at line %d%s", r.label(), m.line(at.pos), advice)
		everywhere.SuggestedFixes = m.fixNeverReleased(r)
		f.everywhere = &everywhere
	}
	m.findings = append(m.findings, f)
}

// reportParked reports the release of a reference that a struct has been left with.
func (m *machine) reportParked(r *ref, at event) {
	x, field := m.explorer, r.parked
	d := diagnostic("use", at.pos, r.end, "%s is %s, but the same reference was %s at line %d; use Retain to make another", r.label(), at.verb, r.end.verb, m.line(r.end.pos))
	m.addIf(func() bool { return x.ledger.emptied[field] }, d)
	if m.strict {
		m.addIf(func() bool { return !x.ledger.emptied[field] }, diagnostic(Unchecked, at.pos, r.end,
			"cannot tell that the struct which borrows %s is out of use when that is %s; give it a reference and a teardown of its own", r.label(), at.verb))
	}
}

func (x *explorer) reportKeptParameter(name string, consumed event, at loss) {
	x.add(diagnostic("leak", at.pos, consumed, "%s is %s at line %d, so the function consumes it, but it is not released %s",
		name, consumed.verb, x.line(consumed.pos), at.how))
}

func (m *machine) reportUse(r *ref, e ast.Expr) {
	m.addAbout(r, diagnostic("use", e.Pos(), r.end, "%s is used after it was %s at line %d", brief(e), r.end.verb, m.line(r.end.pos)))
}

func (m *machine) reportTwice(r *ref, at event) {
	d := diagnostic("use", at.pos, r.end, "%s is %s, but the same reference was already %s at line %d; use Retain to make another, or Take to move it",
		r.label(), at.verb, r.end.verb, m.line(r.end.pos))
	if at.verb == releasedByDefer && r.status == moved {
		d = diagnostic("use", r.end.pos, at, "%s is %s, and then %s at line %d; use Retain to make another reference, or Take to move it",
			r.label(), r.end.verb, at.verb, m.line(at.pos))
		if r.moved != nil && r.moved.Pos() >= r.end.pos {
			d.SuggestedFixes = m.fixByCalling(r, r.moved, model.Copier(r.Type))
		}
	}
	m.findings = append(m.findings, finding{Diagnostic: d, site: useAt(at.pos), tentative: m.doubts(r)})
}

func (m *machine) reportTapped(collection *ref, at event) {
	first := collection.tapped
	m.addAbout(collection, diagnostic("use", at.pos, first, "the elements of %s are %s, but one was already %s through a copy at line %d; Retain it there, or Take it out",
		collection.label(), at.verb, first.verb, m.line(first.pos)))
}

func (m *machine) reportReturnedReleased(r *ref, e ast.Expr) {
	d := diagnostic("use", e.Pos(), r.end, "%s is returned, and then %s at line %d; use Take to move it", r.label(), r.end.verb, m.line(r.end.pos))
	if _, isVariable := e.(*ast.Ident); isVariable {
		d.SuggestedFixes = m.fixByCalling(r, e, m.mover(r))
	}
	m.addAbout(r, d)
}

func (m *machine) reportExpired(origin ast.Expr, lender *ref, e ast.Expr) {
	if origin == nil { // a parameter
		origin = e
	}
	m.addAbout(lender, diagnostic("dangling", e.Pos(), lender.end, "%s, borrowed at line %d, is used after %s was %s at line %d; copy what is needed first, or keep a reference",
		brief(e), m.line(origin.Pos()), lender.label(), lender.end.verb, m.line(lender.end.pos)))
}

func (m *machine) reportBorrowed(r *ref, at event) { m.add(m.borrowedDiagnostic(r, at)) }

func (m *machine) borrowedDiagnostic(r *ref, at event) analysis.Diagnostic {
	advice := "Take"
	if copier := model.Copier(r.Type); copier != "" {
		advice = copier + " or Take"
	}
	if r.variable == nil {
		d := diagnostic("borrow", r.origin.Pos(), event{}, "%s is borrowed, but is %s without %s", r.label()+r.Path, at.verb, advice)
		if at.verb == "returned" && m.isUsedAsGetter() {
			d.Message += "; if callers only borrow it, state //arcvet:borrowed"
			return d
		}
		d.SuggestedFixes = m.fixByCalling(r, r.origin, model.Copier(r.Type))
		return d
	}
	return diagnostic("borrow", at.pos, event{r.origin.Pos(), "borrowed"}, "%s, borrowed at line %d, is %s without %s",
		r.label(), m.line(r.origin.Pos()), at.verb, advice)
}

func (m *machine) reportBorrowedWrite(r *ref, write event) {
	m.add(diagnostic("copy", write.pos, event{r.origin.Pos(), "borrowed"},
		"%s is changed, but it is only a second name for %s, from line %d; use Copy", write.verb, brief(r.origin), m.line(r.origin.Pos())))
}

func (m *machine) reportSharedWrite(write event, e ast.Expr) {
	m.add(diagnostic("copy", write.pos, event{e.Pos(), "the other name is used"},
		"%s is changed, but plain assignment made it the same value as %s, which is used at line %d; use Copy", write.verb, brief(e), m.line(e.Pos())))
}

func (x *explorer) reportChangedParameter(r *ref) {
	x.add(diagnostic("copy", r.changed.pos, event{}, "%s is changed, but it is borrowed from the caller; change a Copy, or take a pointer", r.changed.verb))
}

func (m *machine) reportCycle(made token.Pos, e ast.Expr) {
	m.add(diagnostic("closure", e.Pos(), event{made, "captured"},
		"the closure made at line %d captures its owner strongly and is stored in %s, so neither is ever released; capture Weak or Unowned", m.line(made), brief(e)))
}
