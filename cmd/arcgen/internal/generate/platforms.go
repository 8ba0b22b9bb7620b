package generate

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// varying returns the names that one build of pkg says too little about, since an output
// serves the builds for other platforms and tags too. They are the functions that have
// more than one version, and the fields and variables that only some builds replace.
func (g *generator) varying(pkg *packages.Package) map[string]bool {
	names, declared := map[string]bool{}, map[string]bool{}
	replaced := func(e ast.Expr) {
		for node := range ast.Preorder(e) {
			if id, ok := node.(*ast.Ident); ok {
				names[id.Name] = true
			}
		}
	}
	nowhere := build.Context{BuildTags: []string{Tag}}
	for _, path := range slices.Concat(pkg.GoFiles, pkg.IgnoredFiles) {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || g.headers[path].generated {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution) // another build reports its errors
		if always, _ := nowhere.MatchFile(filepath.Split(path)); file == nil || always && !hasOtherTags(file) {
			continue
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				names[node.Name.Name] = names[node.Name.Name] || declared[node.Name.Name]
				declared[node.Name.Name] = true
			case *ast.AssignStmt:
				for _, target := range node.Lhs {
					replaced(target)
				}
			case *ast.UnaryExpr:
				if node.Op == token.AND {
					replaced(node.X)
				}
			}
		}
	}
	return names
}

func hasOtherTags(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return group.Pos() < file.Package && slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
			return strings.HasPrefix(c.Text, "//go:build ") && strings.TrimSpace(c.Text) != "//go:build "+Tag
		})
	})
}
