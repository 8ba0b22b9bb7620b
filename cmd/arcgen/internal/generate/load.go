package generate

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A loader reads the packages that are asked for, and those that they depend on.
type loader struct {
	Config
	fset *token.FileSet

	mu    sync.Mutex
	texts map[string][]byte // of the files whose functions matter
}

func (l *loader) config(mode packages.LoadMode, tags ...string) *packages.Config {
	return &packages.Config{Mode: mode, Dir: l.Dir, Tests: true, Fset: l.fset,
		BuildFlags: []string{"-tags=" + strings.Join(append(tags, l.Tags), ",")}}
}

// directories returns those of the packages that the patterns match, with the tag or without.
func (l *loader) directories(patterns []string) (dirs []string, err error) {
	var problems []error
	for _, tag := range []string{Tag, ""} {
		config := l.config(packages.NeedName|packages.NeedFiles, tag)
		config.Tests = false
		found, err := packages.Load(config, patterns...)
		if err != nil {
			return nil, err
		}
		for _, pkg := range found {
			if pkg.Dir != "" {
				dirs = append(dirs, pkg.Dir)
			} else if tag == Tag && len(pkg.Errors) > 0 {
				problems = append(problems, errors.New(pkg.Errors[0].Msg))
			}
		}
	}
	if len(dirs)+len(problems) == 0 {
		return nil, fmt.Errorf("%s matches no packages", strings.Join(patterns, " "))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), errors.Join(problems...)
}

// Load type-checks packages as Go builds them, which is with arcgen's output.
func Load(patterns ...string) ([]*packages.Package, error) {
	return (&loader{fset: token.NewFileSet(), texts: map[string][]byte{}}).load("", patterns)
}

// load type-checks packages with their tests, under a tag. Of the packages that they
// import, it reads only the declarations where that is enough.
func (l *loader) load(tag string, patterns []string) ([]*packages.Package, error) {
	bare, err := l.bareFiles(tag, patterns)
	if err != nil {
		return nil, err
	}
	config := l.config(packages.LoadAllSyntax|packages.NeedModule, tag)
	config.ParseFile = func(fset *token.FileSet, path string, text []byte) (*ast.File, error) {
		if bare[path] {
			return parseDeclarations(fset, path, text)
		}
		text = clean(text)
		l.mu.Lock()
		l.texts[path] = text
		l.mu.Unlock()
		return parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	}
	roots, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, err
	}
	var lines []string
	for pkg := range packages.Postorder(roots) {
		isBare := slices.ContainsFunc(pkg.GoFiles, func(path string) bool { return bare[path] })
		for _, problem := range pkg.Errors {
			if !isBare || problem.Kind == packages.ListError { // without bodies, imports go unused
				lines = append(lines, strings.TrimPrefix(problem.Error(), "-: "))
			}
		}
		pkg.IllTyped = false // only those unused imports can be left
	}
	if slices.Sort(lines); len(lines) > 0 {
		return nil, errors.New("the packages do not compile with the tag " + Tag + ":\n" + strings.Join(slices.Compact(lines), "\n"))
	}
	return roots, nil
}

// bareFiles returns the files whose functions need not be read: those of the library's
// core, which package model describes, and of packages that have nothing to do with it.
func (l *loader) bareFiles(tag string, patterns []string) (map[string]bool, error) {
	roots, err := packages.Load(l.config(packages.NeedName|packages.NeedFiles|packages.NeedImports|packages.NeedDeps|packages.NeedModule, tag), patterns...)
	if err != nil {
		return nil, err
	}
	bare, follows := map[string]bool{}, map[*packages.Package]bool{}
	for pkg := range packages.Postorder(roots) {
		isCore := model.IsCore(types.NewPackage(pkg.PkgPath, pkg.Name))
		follows[pkg] = isCore || slices.Contains(roots, pkg) ||
			slices.ContainsFunc(slices.Collect(maps.Values(pkg.Imports)), func(imported *packages.Package) bool { return follows[imported] }) ||
			pkg.Module != nil && slices.ContainsFunc(pkg.GoFiles, func(path string) bool {
				h, _ := readHeader(path) // loading reports its errors
				return h.buildLine != "" || h.generated
			})
		for _, path := range pkg.GoFiles {
			bare[path] = isCore || !follows[pkg]
		}
	}
	return bare, nil
}

// parseDeclarations leaves out the bodies of functions, which take most of the time to check.
func parseDeclarations(fset *token.FileSet, path string, text []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return withoutBodies(file), nil
}

func withoutBodies(file *ast.File) *ast.File {
	bare := *file
	bare.Decls = slices.Clone(file.Decls)
	for i, decl := range bare.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			signature := *function
			signature.Body = nil
			bare.Decls[i] = &signature
		}
	}
	return &bare
}
