package generate

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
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

// load type-checks the packages in dirs with their tests, and returns them with all that
// they import, each after its imports.
func (l *loader) load(dirs []string) ([]*packages.Package, error) {
	goroot, err := l.goroot()
	if err != nil {
		return nil, err
	}
	config := l.config(packages.LoadAllSyntax|packages.NeedModule, Tag)
	config.ParseFile = func(fset *token.FileSet, path string, text []byte) (*ast.File, error) {
		if strings.HasPrefix(path, goroot) {
			return parseDeclarations(fset, path, text)
		}
		text = clean(text)
		l.mu.Lock()
		l.texts[path] = text
		l.mu.Unlock()
		return parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	}
	roots, err := packages.Load(config, dirs...)
	if err != nil {
		return nil, err
	}
	return slices.Collect(packages.Postorder(roots)), nil
}

// goroot returns the directory of the standard library's source, with a separator after it.
func (l *loader) goroot() (string, error) {
	config := l.config(packages.NeedFiles)
	config.Tests = false
	found, err := packages.Load(config, "unsafe")
	if err != nil {
		return "", err
	}
	return filepath.Dir(found[0].Dir) + string(filepath.Separator), nil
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

// failure returns why the packages outside the standard library cannot be used, or nil.
func failure(loaded []*packages.Package) error {
	var lines []string
	for _, pkg := range loaded {
		for _, problem := range pkg.Errors {
			if pkg.Module != nil || problem.Kind == packages.ListError {
				lines = append(lines, strings.TrimPrefix(problem.Error(), "-: "))
			}
		}
	}
	if len(lines) == 0 {
		return nil
	}
	slices.Sort(lines)
	return errors.New("the packages do not compile with the tag " + Tag + ":\n" + strings.Join(slices.Compact(lines), "\n"))
}
