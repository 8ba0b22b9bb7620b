package arcvet

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A span is source that a directive covers.
type span struct{ start, end token.Pos }

type directives []span

// cover reports whether a directive covers either end of d.
func (spans directives) cover(d analysis.Diagnostic) bool {
	return slices.ContainsFunc(spans, func(s span) bool {
		covers := func(pos token.Pos) bool { return s.start <= pos && pos < s.end }
		return covers(d.Pos) || slices.ContainsFunc(d.Related, func(r analysis.RelatedInformation) bool { return covers(r.Pos) })
	}) && d.Category != "directive"
}

// directives returns what the file's directives cover, and reports the malformed ones.
func (c *checker) directives(file *ast.File) (spans directives) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			switch verb, words, ok := model.Directive(comment); {
			case !ok || model.IsContractVerb(verb):
			case verb != "ignore":
				c.report(analysis.Diagnostic{Pos: comment.Pos(), Category: "directive", Message: "unknown directive: there are //arcvet:ignore REASON, //arcvet:consumes NAME and //arcvet:borrowed"})
			case len(words) == 0:
				c.report(analysis.Diagnostic{Pos: comment.Pos(), Category: "directive", Message: "//arcvet:ignore needs a reason after it"})
			default:
				spans = append(spans, c.spanOf(file, group, comment))
			}
		}
	}
	return spans
}

// spanOf returns the line of a comment that follows code, the file for one above the
// package clause, and otherwise whatever starts on the line below its group.
func (c *checker) spanOf(file *ast.File, group *ast.CommentGroup, comment *ast.Comment) span {
	if comment.Pos() < file.Package {
		return span{file.FileStart, file.FileEnd}
	}
	lines := c.Fset.File(comment.Pos())
	line := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	start := lines.LineStart(line(comment.Pos()))
	var below span
	for node := range ast.Preorder(file) {
		switch node.(type) {
		case *ast.Comment, *ast.CommentGroup:
			continue
		}
		if start <= node.Pos() && node.Pos() < comment.Pos() || start < node.End() && node.End() <= comment.Pos() {
			return span{start, comment.End()}
		}
		if node.Pos() > group.End() && node.End() > below.end && line(node.Pos()) == line(group.End())+1 {
			below = span{group.End(), node.End()}
		}
	}
	return below
}
