package model

import (
	"go/types"
	"slices"
	"strings"
)

// Counts reports whether object is a generic function or type of the library which has
// the runtime release the handles in its type arguments.
func Counts(object types.Object) bool {
	return object != nil && IsCore(object.Pkg()) && !slices.Contains([]string{"Destroy", "Assign", "Move", "Copy", "Isolate", "Isolated", "Queue", "NewQueue"}, object.Name())
}

// IsLibrary reports whether the library declares object in a package that users import.
func IsLibrary(object types.Object) bool {
	return IsCore(object.Pkg()) || object.Pkg() != nil && object.Pkg().Path() == Module+"/buffer"
}

// IsQueue reports whether t is a pointer to a refs.Queue, and returns the type of its items.
func IsQueue(t types.Type) (item types.Type, ok bool) {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		if pkg, name := coreType(p.Elem()); pkg == "refs" && name == "Queue" {
			return types.Unalias(p.Elem()).(*types.Named).TypeArgs().At(0), true
		}
	}
	return nil, false
}

// IsContainer reports whether t is an existential container that holds a value.
func IsContainer(t types.Type) bool {
	pkg, _ := coreType(t)
	return pkg == "existential" && HasMethod(t, "Mutable")
}

// LendsForCall reports whether fn gives its callback a value that is good only until
// the callback returns.
func LendsForCall(fn *types.Func) bool {
	return IsCore(fn.Pkg()) && (fn.Name() == "With" || fn.Name() == "Mutate")
}

// LeavesUncounted reports whether fn, a function of the library, makes something that
// needs its operand's object and does not keep it alive.
func LeavesUncounted(fn *types.Func) bool {
	return slices.ContainsFunc([]string{"Weak", "Unowned", "Unretained", "ID"}, func(word string) bool { return strings.Contains(fn.Name(), word) })
}

// MakesToken reports whether fn turns a count into an integer, which has no owner to follow.
func MakesToken(fn *types.Func) bool { return IsCore(fn.Pkg()) && fn.Name() == "PassRetained" }

// IsClosingName reports whether Go programmers give that name to a teardown method.
func IsClosingName(name string) bool {
	return slices.Contains([]string{"close", "release", "unref", "decref", "destroy", "free", "dispose", "shutdown", "teardown", "cleanup"}, strings.ToLower(name))
}

// IsInitializerName reports whether a function of that name usually fills a zero value.
func IsInitializerName(name string) bool {
	return slices.ContainsFunc([]string{"init", "setup", "open", "start", "build", "decode", "unmarshal"}, func(verb string) bool {
		return strings.HasPrefix(strings.ToLower(name), verb)
	})
}

// A ListEffect is what a function of the standard library does with the slice or map
// that is its first argument.
type ListEffect uint8

const (
	NotOnList     ListEffect = iota
	ReadsList                // or reorders it; an element that it returns is borrowed
	KeepsList                // returns it with the same elements
	ClonesList               // returns uncounted copies of the elements
	InsertsInList            // returns it with more elements
	CutsList                 // drops some elements
	FiltersList              // drops those that its callback picks
)

// OnList returns the effect of fn, which may be nil.
func OnList(fn *types.Func) ListEffect {
	if fn == nil || fn.Pkg() == nil || !slices.Contains([]string{"slices", "maps", "sort"}, fn.Pkg().Path()) {
		return NotOnList
	}
	switch strings.TrimSuffix(fn.Name(), "Func") {
	case "Contains", "Index", "BinarySearch", "Equal", "Compare", "IsSorted", "Min", "Max", "Keys",
		"Sort", "SortStable", "Reverse", "Slice", "SliceStable", "SliceIsSorted":
		return ReadsList
	case "Clip", "Grow":
		return KeepsList
	case "Clone":
		return ClonesList
	case "Insert":
		return InsertsInList
	case "Compact", "Replace":
		return CutsList
	case "Delete":
		if fn.Name() == "DeleteFunc" {
			return FiltersList
		}
		return CutsList
	}
	return NotOnList
}

// IsStandard reports whether pkg is part of Go's standard library.
func IsStandard(pkg *types.Package) bool {
	if pkg == nil {
		return true
	}
	root, _, _ := strings.Cut(pkg.Path(), "/")
	return slices.Contains(strings.Fields(`archive bufio bytes cmp compress container context crypto encoding errors flag fmt
		hash html io iter log maps math mime net os path reflect regexp runtime slices sort strconv strings sync syscall
		testing text time unicode unique unsafe weak`), root)
}

// StartsGoroutine reports whether fn, which may be nil, runs its func argument on
// another goroutine and does not wait for it.
func StartsGoroutine(fn *types.Func) bool {
	return fn != nil && (fn.Name() == "Go" || fn.Name() == "TryGo" || fn.FullName() == "time.AfterFunc" || fn.FullName() == "context.AfterFunc")
}

// Waits reports whether fn, whose body is not at hand, waits for other goroutines.
func Waits(fn *types.Func) bool {
	return fn.Name() == "Wait" || IsCore(fn.Pkg()) && fn.Name() == "Receive"
}

// NeverWaits reports whether fn is known not to be a way to learn that a goroutine has finished.
func NeverWaits(fn *types.Func) bool {
	if recv := fn.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
		return fn.Pkg() == nil
	}
	if !IsStandard(fn.Pkg()) {
		return IsLibrary(fn) && fn.Name() != "Call" && fn.Name() != "Send" || StartsGoroutine(fn)
	}
	switch root, _, _ := strings.Cut(fn.Pkg().Path(), "/"); root {
	case "sync":
		return !strings.HasSuffix(fn.Name(), "Lock") && !strings.HasPrefix(fn.Name(), "Load")
	case "io", "net", "testing":
		return false
	}
	return true
}
