package model

import (
	"go/types"
	"slices"
)

// A Timing says when a function of the library calls the funcs that it is given.
type Timing uint8

const (
	AnyTime Timing = iota // it keeps them, and may call them often or never
	Once                  // it keeps them, and calls them exactly once
	During                // it has done with them by the time it returns
)

// callsDuring has the names of the functions and methods whose [Timing] is [During].
// One that is missing here is taken to keep its funcs, which is the safe mistake.
var callsDuring = []string{
	"Do", "Explore", "Faults", "Init", "InitOwned", "Leaks", "LoadOrCreate", "Mutate",
	"RemoveFunc", "SortFunc", "StoreBytes", "Update", "With", "WithBytes",
}

// CallbackTiming returns when fn calls its func arguments, if it is of the core or of arctest.
func CallbackTiming(fn *types.Func) (timing Timing, ok bool) {
	if fn == nil || fn.Pkg() == nil {
		return AnyTime, false
	}
	isTest := fn.Pkg().Path() == Module+"/arctest"
	switch {
	case !isTest && !IsCore(fn.Pkg()):
		return AnyTime, false
	case slices.Contains(callsDuring, fn.Name()):
		return During, true
	case isTest && (fn.Name() == "Go" || fn.Name() == "Cleanup"):
		return Once, true
	}
	return AnyTime, true
}

// LendsToCallback reports whether parameter j of the func that is argument i of fn points
// into an object, and so is good only until that func returns.
func LendsToCallback(fn *types.Func, i, j int) bool {
	if _, ok := Describe(fn); !ok || i >= fn.Signature().Params().Len() {
		return false
	}
	callback, ok := fn.Origin().Signature().Params().At(i).Type().(*types.Signature)
	if !ok {
		return false
	}
	switch callback.Params().At(j).Type().(type) {
	case *types.Pointer, *types.Slice:
		return true
	}
	return core(fn.Pkg()) == "existential"
}

// MaySkipCallback reports whether fn, a function of the library, often returns without
// calling its func argument and does not say so.
func MaySkipCallback(fn *types.Func) bool { return isMethod(fn, "Cache", "LoadOrCreate") }
