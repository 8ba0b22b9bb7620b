// Package generate finds arcgen's source files, loads their packages, and works out what
// each directory should hold. It writes nothing.
package generate

import (
	"bytes"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/lower"
	"github.com/swiftarc/swiftarc/internal/model"
)

// A Config says how to read patterns of packages.
type Config struct {
	Dir  string // where they are relative to; "" is the current directory
	Tags string // other build tags, with commas between
}

// A Directory is the outcome for one package and its tests.
type Directory struct {
	Path     string
	Files    []*File
	Orphans  []string        // generated files that no longer have a source
	Skipped  []string        // sources that the platform or the other tags leave out
	Refusals []lower.Refusal // if there are any, nothing should be written

	sources []string
}

// A File is a source and what it becomes.
type File struct {
	lower.Output
	Path   string
	Stale  bool // what is at Path is missing, or differs
	Source string
	Text   []byte // of the source
}

type generator struct {
	loader
	headers map[string]header
	outputs map[string]*File // by source
	byPath  map[string]*packages.Package
}

// Plan returns the outcome for each directory that the patterns match.
func Plan(config Config, patterns ...string) ([]*Directory, error) {
	g := &generator{loader: loader{Config: config, fset: token.NewFileSet(), texts: map[string][]byte{}},
		headers: map[string]header{}, outputs: map[string]*File{}, byPath: map[string]*packages.Package{}}
	paths, err := g.directories(patterns)
	if err != nil {
		return nil, err
	}
	var dirs []*Directory
	wanted := map[string]*Directory{}
	for _, path := range paths {
		dir, err := g.survey(path)
		if err != nil {
			return nil, err
		}
		if dirs = append(dirs, dir); len(dir.sources) > 0 && len(dir.Refusals) == 0 {
			wanted[path] = dir
		}
	}
	if len(wanted) == 0 {
		return dirs, nil
	}
	if err := g.rewrite(wanted); err != nil {
		return nil, err
	}
	for _, dir := range wanted {
		if err := g.compare(dir); err != nil {
			return nil, err
		}
	}
	return dirs, nil
}

// survey finds the sources and the orphans in a directory.
func (g *generator) survey(path string) (*Directory, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	dir := &Directory{Path: path}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !strings.HasSuffix(name, ".go") || name[0] == '.' || name[0] == '_' {
			continue
		}
		file := filepath.Join(path, name)
		h, err := readHeader(file)
		switch g.headers[file] = h; {
		case errors.Is(err, errLooseTag):
			dir.refuse(h.at, err.Error(), "write //go:build "+Tag+" && (the rest)")
		case err != nil:
			return nil, err
		case h.buildLine != "" && h.usesCgo:
			dir.refuse(h.at, "a source file cannot use cgo", "move the calls of C to a hand-written file")
		case h.buildLine != "":
			dir.sources = append(dir.sources, file)
		case h.generated:
			dir.Orphans = append(dir.Orphans, file)
		}
	}
	for _, source := range dir.sources {
		dir.Orphans = slices.DeleteFunc(dir.Orphans, func(file string) bool { return file == outputPath(source) })
	}
	return dir, nil
}

func (d *Directory) refuse(at token.Position, reason, cure string) {
	d.Refusals = append(d.Refusals, lower.Refusal{Pos: at, Reason: reason, Cure: cure})
}

func (g *generator) path(file *ast.File) string { return g.fset.File(file.FileStart).Name() }

// isSource reports whether a file has the tag, in a package that is asked for or in any other.
func (g *generator) isSource(file *ast.File) bool {
	path := g.path(file)
	h, known := g.headers[path]
	if !known && bytes.Contains(g.texts[path], []byte(Tag)) {
		h, _ = readHeader(path)
	}
	return h.buildLine != ""
}

// rewrite makes the output of each source in the wanted directories. A package comes before
// its variant for tests, so no test changes what a package's own files become.
func (g *generator) rewrite(wanted map[string]*Directory) error {
	roots, err := g.load(Tag, slices.Sorted(maps.Keys(wanted)))
	if err != nil {
		return err
	}
	program, in := facts.NewProgram(g.fset), inferrer{map[factKey]analysis.Fact{}}
	var rewritten []*packages.Package
	follows := map[*types.Package]bool{}
	for pkg := range packages.Postorder(roots) {
		isVariant := pkg.ID != pkg.PkgPath
		if !isVariant {
			g.byPath[pkg.PkgPath] = pkg
		}
		follows[pkg.Types] = model.IsCore(pkg.Types) || slices.ContainsFunc(pkg.Syntax, g.isSource) ||
			slices.ContainsFunc(pkg.Types.Imports(), func(imported *types.Package) bool { return follows[imported] })
		if !follows[pkg.Types] || model.IsCore(pkg.Types) || strings.HasSuffix(pkg.ID, ".test") {
			continue
		}
		var varying map[string]bool
		if wanted[pkg.Dir] != nil {
			varying = g.varying(pkg)
		}
		program.Trust(pkg.Types)
		known := program.Add(pkg.Types, pkg.TypesInfo, pkg.Syntax, varying)
		handWritten := slices.Clone(pkg.Syntax)
		for i, file := range handWritten {
			if g.isSource(file) {
				handWritten[i] = withoutBodies(file)
			}
		}
		if err := in.infer(pkg, handWritten, program.Summaries); err != nil {
			return err
		}
		for _, file := range pkg.Syntax {
			path, dir := g.path(file), wanted[pkg.Dir]
			if dir == nil || !g.isSource(file) || isVariant != strings.HasSuffix(path, "_test.go") {
				continue
			}
			output, refusals := lower.File(known, file, g.texts[path], banner(path), g.headers[path].buildLine)
			g.outputs[path] = &File{Output: output, Path: outputPath(path), Source: path, Text: g.texts[path]}
			dir.Refusals, rewritten = append(dir.Refusals, refusals...), append(rewritten, pkg)
		}
	}
	for _, pkg := range slices.Compact(rewritten) {
		if dir := wanted[pkg.Dir]; len(dir.Refusals) == 0 {
			dir.Refusals = g.verify(pkg)
		}
	}
	return nil
}

// compare holds each output to what is on disk.
func (g *generator) compare(dir *Directory) error {
	for _, source := range dir.sources {
		file := g.outputs[source]
		if file == nil {
			dir.Skipped = append(dir.Skipped, source)
			continue
		}
		existing, err := readText(file.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !g.headers[file.Path].generated:
			dir.refuse(g.headers[source].at, "its output would overwrite "+filepath.Base(file.Path)+", which arcgen did not generate", "rename one of the two")
		}
		file.Stale = !bytes.Equal(existing, file.Code)
		dir.Files = append(dir.Files, file)
	}
	return nil
}
