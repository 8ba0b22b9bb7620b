package declared

import (
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// chosen returns the live branch of an #if.
func (p *program) chosen(s *syntax.IfConfig) []syntax.Stmt {
	for _, c := range s.Clauses {
		if c.Condition == nil || p.holds(c.Condition) {
			return c.Stmts
		}
	}
	return nil
}

// The true conditions of x86-64 Linux. A canImport of any other module is false.
var (
	platformTests = words("os arch canImport targetEnvironment _endian _pointerBitWidth _runtime")
	platform      = words(`os(Linux) arch(x86_64) _endian(little) _pointerBitWidth(_64) _runtime(_Native)
		canImport(Swift) canImport(Glibc) canImport(Dispatch) canImport(Foundation) canImport(FoundationEssentials)
		canImport(FoundationNetworking) canImport(FoundationXML) canImport(FoundationInternationalization)
		canImport(_Concurrency) canImport(Observation) canImport(Synchronization) canImport(Distributed)
		canImport(RegexBuilder) canImport(Testing) canImport(XCTest)`)
	// With no flags, Swift 6.0.3 compiles the language of 5.10.
	versions = map[string]string{"swift": "5.10.0", "compiler": "6.0.3"}
)

// holds evaluates the condition of an #if as swiftc does when it is given no flags.
func (p *program) holds(condition syntax.Expr) bool {
	defer p.enter(condition.Position())()
	switch x := condition.(type) {
	case *syntax.Literal:
		return x.Text == "true"
	case *syntax.Ident:
		if !strings.HasPrefix(x.Name, "$") {
			return false
		}
	case *syntax.Tuple:
		if len(x.Elements) == 1 {
			return p.holds(x.Elements[0].X)
		}
	case *syntax.Prefix:
		if x.Op == "!" {
			return !p.holds(x.X)
		}
	case *syntax.Binary:
		if x.Op == "&&" {
			return p.holds(x.X) && p.holds(x.Y)
		} else if x.Op == "||" {
			return p.holds(x.X) || p.holds(x.Y)
		}
	case *syntax.Call:
		if len(x.Args) == 0 {
			break
		}
		test := dotted(x.Fun)
		if platformTests[test] {
			return platform[test+"("+dotted(x.Args[0].X)+")"]
		}
		if bound, ok := x.Args[0].X.(*syntax.Prefix); ok && versions[test] != "" && (bound.Op == ">=" || bound.Op == "<") {
			return slices.Compare(numbers(versions[test]), numbers(dotted(bound.X))) >= 0 == (bound.Op == ">=")
		}
	}
	p.fail("cannot tell whether this condition of #if holds")
	return false
}

// dotted spells a name or a version, such as Darwin.C or 5.9.2.
func dotted(x syntax.Expr) string {
	switch x := x.(type) {
	case *syntax.Ident:
		return x.Name
	case *syntax.Literal:
		return x.Text
	case *syntax.Member:
		return dotted(x.X) + "." + x.Name
	}
	return ""
}

func numbers(version string) (all []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part) // Swift refuses a version that is not numbers
		all = append(all, n)
	}
	return all
}
