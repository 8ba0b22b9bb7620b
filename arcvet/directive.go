package arcvet

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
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
			rest, ok := strings.CutPrefix(comment.Text, "//arcvet:")
			if !ok {
				continue
			}
			rest, _, _ = strings.Cut(rest, "//")
			switch words := strings.Fields(rest); {
			case len(words) == 0 || words[0] != "ignore":
				c.report(analysis.Diagnostic{Pos: comment.Pos(), Category: "directive", Message: "unknown directive: the only one is //arcvet:ignore REASON"})
			case len(words) == 1:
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
