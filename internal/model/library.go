package model

import (
	"go/types"
	"slices"
	"strings"
)

// Module is the import path of the library.
const Module = "github.com/swiftarc/swiftarc"

// core returns the name of pkg if it is one of the packages that implement the
// ownership rule. Their functions are described by [Describe] instead of being read.
func core(pkg *types.Package) string {
	if pkg != nil {
		name, ok := strings.CutPrefix(pkg.Path(), Module+"/")
		if ok && slices.Contains([]string{"object", "refs", "cow", "existential"}, name) {
			return name
		}
	}
	return ""
}

// IsCore reports whether pkg implements the ownership rule, and so is not bound by it.
func IsCore(pkg *types.Package) bool { return core(pkg) != "" }

// Uses reports whether pkg can reach the library through its imports.
func Uses(pkg *types.Package) bool {
	seen := map[*types.Package]bool{}
	var reaches func(*types.Package) bool
	reaches = func(p *types.Package) bool {
		if seen[p] {
			return false
		}
		seen[p] = true
		return IsCore(p) || slices.ContainsFunc(p.Imports(), reaches)
	}
	return reaches(pkg)
}

// coreType returns the package and name of an exported type of the core.
func coreType(t types.Type) (pkg, name string) {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Exported() && IsCore(named.Obj().Pkg()) {
		return core(named.Obj().Pkg()), named.Obj().Name()
	}
	return "", ""
}

// HasMethod reports whether an addressable t has a method of that name.
func HasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, ok := found.(*types.Func)
	return ok
}

// IsHandle reports whether t is of the kind [Handle].
func IsHandle(t types.Type) bool {
	if pkg, name := coreType(t); pkg == "" || name == "Counted" { // whose Release only lowers a count that many share
		return false
	}
	_, isStruct := t.Underlying().(*types.Struct)
	return isStruct && HasMethod(t, "Release")
}

// IsMoveOnly reports whether t is a [Handle] that has one owner and no way to make another.
func IsMoveOnly(t types.Type) bool {
	pkg, name := coreType(t)
	return pkg == "refs" && (name == "Owned" || name == "Scope" || name == "Isolated")
}

// IsStrong reports whether a [Handle] keeps what it refers to alive.
func IsStrong(t types.Type) bool {
	_, name := coreType(t)
	return !strings.Contains(name, "Weak") && !strings.Contains(name, "Unowned")
}

// IsValue reports whether t is a [Handle] with value semantics: its methods change it
// in place while it is the only owner of its storage.
func IsValue(t types.Type) bool {
	pkg, _ := coreType(t)
	return pkg == "cow" || pkg == "existential" && HasMethod(t, "Mutable")
}

// IsUsableWhenZero reports whether a released variable of a [Handle] type may be used again.
func IsUsableWhenZero(t types.Type) bool {
	pkg, name := coreType(t)
	return pkg == "cow" || name == "Atomic" || name == "Scope"
}

// Copier returns the method that makes another owner of a t, or "" if there is none.
func Copier(t types.Type) string {
	for _, name := range []string{"Retain", "Copy"} {
		if IsHandle(t) && HasMethod(t, name) {
			return name
		}
	}
	return ""
}

// OnlyReads reports whether fn is known to keep nothing that it is given as an
// interface value: it prints, logs or compares.
func OnlyReads(fn *types.Func) bool {
	if fn == nil || fn.Pkg() == nil {
		return false
	}
	switch fn.Pkg().Path() {
	case "fmt", "log", "log/slog", "testing", Module + "/arctest":
		return true
	}
	return isTestify(fn)
}

func isTestify(fn *types.Func) bool {
	return fn.Pkg() != nil && strings.HasPrefix(fn.Pkg().Path(), "github.com/stretchr/testify/")
}

// Asserts reports whether fn is a test assertion about a bool or an error, and whether
// it expects true, or an error that is not nil.
func Asserts(fn *types.Func) (expects, ok bool) {
	if fn == nil || !isTestify(fn) {
		return false, false
	}
	switch strings.TrimSuffix(fn.Name(), "f") {
	case "True", "Error", "ErrorIs", "ErrorAs", "ErrorContains", "EqualError", "NotNil":
		return true, true
	case "False", "NoError", "Nil":
		return false, true
	}
	return false, false
}

// FailsTest reports whether fn is an assertion that always ends the test.
func FailsTest(fn *types.Func) bool {
	return isTestify(fn) && fn.Pkg().Name() == "require" && strings.HasPrefix(fn.Name(), "Fail")
}

// ExpectsPanic reports whether fn is an assertion that its func argument panics.
func ExpectsPanic(fn *types.Func) bool {
	return isTestify(fn) && strings.HasPrefix(fn.Name(), "Panics") || fn.FullName() == Module+"/arctest.Faults"
}
