package lower

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
)

// statements returns the text from one position to another, with the list in it rewritten.
func (f *file) statements(from token.Pos, list []ast.Stmt, to token.Pos) string {
	var parts []part
	for _, s := range list {
		end := s.End()
		if _, isEmpty := s.(*ast.EmptyStmt); isEmpty {
			continue
		} else if !facts.Has[*ast.BlockStmt](s) {
			end = f.afterComment(end)
		}
		f.comment = f.between(s.End(), end)
		text := strings.Join(f.listed(s), "\n") + f.comment
		f.comment = ""
		start := s.Pos()
		if text == "" && f.startsLine(start) {
			start = f.lines.LineStart(f.line(start)) - 1 // or it would leave a blank line
		}
		parts = append(parts, part{span{start, end}, text})
	}
	return f.between(from, to, parts...)
}

// listed rewrites a statement of a block. A goto may not jump over a declaration, so
// where there is one, new variables go in a block of their own.
func (f *file) listed(s ast.Stmt) []string {
	lines := f.collect(func() { f.statement(s) })
	switch s.(type) {
	case *ast.BranchStmt, *ast.LabeledStmt:
	default:
		if len(lines) > 1 && !declares(s) && facts.HasGoto(f.frame.node) {
			return []string{f.block(lines)}
		}
	}
	return lines
}

func declares(s ast.Stmt) bool {
	_, isDeclaration := s.(*ast.DeclStmt)
	assignment, ok := s.(*ast.AssignStmt)
	return isDeclaration || ok && assignment.Tok == token.DEFINE
}

func (f *file) statement(s ast.Stmt) {
	outer := f.current
	f.current = s
	defer func() { f.current = outer }()
	switch s := s.(type) {
	case *ast.BlockStmt:
		f.emit(f.body(s, nil))
	case *ast.LabeledStmt:
		f.labeled(s)
	case *ast.BranchStmt:
		f.leave(s)
		if name, ok := f.labels[f.Uses[s.Label]]; ok && s.Tok != token.GOTO {
			f.emitMain(s.Tok.String() + " " + name)
		} else {
			f.emitMain(f.splice(s))
		}
	case *ast.IfStmt:
		f.ifStmt(s)
	case *ast.SwitchStmt:
		f.switchStmt(s)
	case *ast.TypeSwitchStmt:
		f.typeSwitch(s)
	case *ast.SelectStmt:
		f.selectStmt(s)
	case *ast.ForStmt:
		f.forStmt(s)
	case *ast.RangeStmt:
		f.rangeStmt(s)
	case *ast.DeclStmt:
		f.declStmt(s)
	default:
		f.within(s, f.completes(s), func() { f.simple(s) })
		f.noteFollowed(s)
	}
}

func (f *file) simple(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		if call := f.AsCall(s.X); call != nil && (call.Builtin == "delete" || call.Builtin == "clear") && f.Owns(f.TypeOf(call.Args[0])) {
			f.removeEntries(call)
		} else {
			f.discard(s.X, f.expr(s.X, false))
		}
	case *ast.AssignStmt:
		f.assignStmt(s)
	case *ast.IncDecStmt:
		f.update(s, s.X)
	case *ast.SendStmt:
		f.sendStmt(s)
	case *ast.ReturnStmt:
		f.returnStmt(s)
	case *ast.DeferStmt:
		f.deferStmt(s)
	case *ast.GoStmt:
		f.goStmt(s)
	}
}

// labeled keeps a label on its statement for break and continue, and puts it before all
// that the statement has become for goto.
func (f *file) labeled(s *ast.LabeledStmt) {
	label, jumps, leaves := f.Defs[s.Label], false, false
	for node := range ast.Preorder(f.frame.node) {
		if branch, ok := node.(*ast.BranchStmt); ok && branch.Label != nil && f.Uses[branch.Label] == label {
			jumps, leaves = jumps || branch.Tok == token.GOTO, leaves || branch.Tok != token.GOTO
		}
	}
	head := f.between(s.Pos(), s.Stmt.Pos())
	switch {
	case jumps && leaves:
		f.labels[label] = f.fresh(label.Name())
		f.label = f.labels[label] + ":\n"
	case leaves:
		f.label, head = head, ""
	}
	lines := f.listed(s.Stmt)
	if len(lines) == 0 {
		lines = []string{"{}"}
	}
	lines[0] = f.mark(s.Pos()) + head + lines[0]
	f.out = append(f.out, lines...)
}

// takeLabel returns the label that belongs directly before the statement being rewritten.
func (f *file) takeLabel() (label string) {
	label, f.label = f.label, ""
	return label
}

// body rewrites a block. What start emits comes first in it, and shares its scope.
func (f *file) body(block *ast.BlockStmt, start func()) string {
	prologue, text, epilogue := f.scoped(block, span{block.Lbrace + 1, block.Rbrace}, block.List, start)
	return f.braces(block, prologue, text, epilogue)
}

// clause is body for what follows the colon of a case.
func (f *file) clause(clause ast.Stmt, colon token.Pos, list []ast.Stmt, start func()) part {
	extent := span{colon + 1, f.afterComment(clause.End())}
	prologue, text, epilogue := f.scoped(clause, extent, list, start)
	return part{extent, f.surround(colon, prologue, text, epilogue)}
}

func (f *file) scoped(node ast.Node, extent span, list []ast.Stmt, start func()) (prologue []string, text string, epilogue []string) {
	f.open(node, false)
	if start != nil {
		prologue = f.collect(start)
	}
	text = f.statements(extent.from, list, extent.to)
	return prologue, text, f.collect(func() { f.close(f.allComplete(list), extent.to) })
}

func (f *file) braces(block *ast.BlockStmt, prologue []string, text string, epilogue []string) string {
	if len(prologue)+len(epilogue) == 0 {
		return "{" + text + "}"
	}
	return "{" + f.surround(block.Lbrace, prologue, text, epilogue) + "\n" + f.mark(block.Rbrace) + "}"
}

// surround puts statements before and after text, which follows the brace or colon at open.
func (f *file) surround(open token.Pos, prologue []string, text string, epilogue []string) string {
	if len(prologue)+len(epilogue) == 0 {
		return text
	}
	comment := f.between(open+1, f.afterComment(open+1))
	first, rest, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(first) == strings.TrimSpace(comment) {
		text = markLine(f.line(open)+1) + rest
	} else {
		comment, rest = "", text
		text = f.mark(open) + text
	}
	if strings.TrimSpace(rest) != "" {
		prologue = append(prologue, strings.TrimRight(text, " \t\n"))
	}
	return comment + "\n" + strings.Join(slices.Concat(prologue, epilogue), "\n")
}

// headed rewrites a statement that can start with a simple one. head emits what must run
// between the two. main is given the part for init, if there is one, and returns the
// statement itself, after emitting what must come before it.
func (f *file) headed(s, init ast.Stmt, head func(), main func(init []part, moved bool) string) {
	label := f.takeLabel()
	f.open(s, false)
	var first []string
	if init != nil {
		first = f.collect(func() { f.statement(init) })
	}
	owns := len(f.scopes[len(f.scopes)-1].owners) > 0
	f.open(s, true)
	second := f.collect(head)
	moved := init != nil && (len(first) != 1 || len(second) > 0 || owns)
	var parts []part
	if moved {
		parts = []part{{init, ""}}
	} else if init != nil {
		parts, first = []part{{init, first[0]}}, nil
	}
	lines := slices.Concat(first, second, f.collect(func() {
		text := main(parts, moved)
		f.emit(label + f.mark(s.Pos()) + text)
		f.close(f.completes(s), s.End()-1)
		f.close(f.completes(s), s.End()-1)
	}))
	if moved && declares(init) {
		f.emit(f.block(lines))
	} else {
		f.out = append(f.out, lines...)
	}
}

// decided rewrites a condition or a tag, whose temporaries go before anything depends on it.
func (f *file) decided(e ast.Expr, stem string) (text string) {
	f.within(e, true, func() {
		c := f.borrow(e, false)
		if text = f.flush(c); len(f.scopes[len(f.scopes)-1].owners) > 0 {
			name := f.fresh(stem)
			f.emit(name + " := " + text)
			text = name
		}
	})
	return text
}

func (f *file) ifStmt(s *ast.IfStmt) {
	var cond string
	f.headed(s, s.Init, func() {
		if cond = f.decided(s.Cond, "cond"); len(f.out) > 0 && f.isIdle(s) {
			f.emit("_ = " + cond) // or staticcheck would call its variables unused
		}
	}, func(parts []part, _ bool) string {
		parts = append(parts, part{s.Cond, cond}, part{s.Body, f.body(s.Body, nil)})
		if s.Else != nil {
			lines := f.collect(func() { f.statement(s.Else) })
			if len(lines) > 1 {
				lines[0] = f.block(lines)
			}
			parts = append(parts, part{s.Else, lines[0]})
		}
		return f.splice(s, parts...)
	})
}

func (f *file) switchStmt(s *ast.SwitchStmt) {
	var tag []part
	f.headed(s, s.Init, func() {
		if s.Tag != nil {
			tag = []part{{s.Tag, f.decided(s.Tag, "tag")}}
		}
	}, func(parts []part, _ bool) string {
		parts = append(parts, tag...)
		for _, clause := range s.Body.List {
			clause := clause.(*ast.CaseClause)
			for _, e := range clause.List {
				parts = append(parts, part{e, f.enclosed(e, f.defaultType(e)).text})
			}
			parts = append(parts, f.clause(clause, clause.Colon, clause.Body, nil))
		}
		return f.splice(s, parts...)
	})
}

// typeSwitch holds what its subject points into for the whole statement. The variable of
// each clause borrows, as a parameter does.
func (f *file) typeSwitch(s *ast.TypeSwitchStmt) {
	subject := facts.Switched(s)
	var c code
	f.headed(s, s.Init, func() {
		c = f.borrow(subject, !f.isSealed(s.Body))
		f.flush(c)
	}, func(parts []part, _ bool) string {
		parts = append(parts, part{subject, c.text})
		for _, clause := range s.Body.List {
			clause := clause.(*ast.CaseClause)
			parts = append(parts, f.clause(clause, clause.Colon, clause.Body, func() {
				if v := f.Implicit(clause); v != nil && len(f.Usage(v).Mentions) > 0 {
					if f.Owns(v.Type()) {
						f.parameter(v)
					} else {
						f.adopt(v, c.anchors)
					}
				}
			}))
		}
		return f.splice(s, parts...)
	})
}
