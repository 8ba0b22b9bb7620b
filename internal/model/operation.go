package model

import (
	"go/types"
	"slices"
	"strings"
)

// An Action is what an [Operation] does to its subject: the receiver, or for a
// function the variable that its first argument points to.
type Action uint8

const (
	NoSubject Action = iota
	Inspect          // looks at the word alone, and works on a stale one
	TestZero         // is Inspect, and returns whether the subject is zero
	Read             // needs the subject to be good
	Change           // writes to the subject's storage
	Fill             // is Change, and gives a zero subject something to release
	Exchange         // may fill the subject, and may leave it zero
	Release          // gives up the subject, and leaves it zero
	Take             // moves the subject to the result, and leaves it zero
	Absorb           // moves the subject into the result, and leaves it zero
	TryAbsorb        // is Absorb, unless it returns an error
	Set              // releases the subject, and moves the last argument there
)

// A Yield is what the results of an [Operation] are.
type Yield uint8

const (
	Fresh   Yield = iota // owned by the caller
	Made                 // Fresh, and the first reference to a new object
	Bound                // Made, and the object is a closure that captures the first argument
	Another              // Fresh, and refers to the same object as the subject or the first argument
	Payload              // a pointer to the object's value
	Lent                 // borrowed from the subject
	Exempt               // needs no release
)

// An Operation describes a function of the library.
type Operation struct {
	Action   Action
	Yield    Yield
	Consumes uint8 // bit i is set if parameter i is consumed
}

const first, second = 1 << 0, 1 << 1

// operations is keyed by package.Function, package.Type.Method, package.*.Method or
// *.*.Method. The most specific key wins. What is not listed follows the general
// rule: parameters borrow and results are owned.
var operations = map[string]Operation{
	"*.*.Release": {Action: Release},
	"*.*.Close":   {Action: Release},
	"*.*.Take":    {Action: Take},
	"*.*.Set":     {Action: Set, Consumes: first},
	"*.*.IsZero":  {Action: TestZero},
	"*.*.ID":      {Action: Inspect},
	"*.*.String":  {Action: Inspect},

	"*.*.ReleaseNonatomic": {Action: Release},
	"*.*.RetainNonatomic":  {Action: Read, Yield: Another},

	"*.*.Retain":  {Action: Read, Yield: Another},
	"*.*.Copy":    {Action: Read, Yield: Another},
	"*.*.Strong":  {Action: Read, Yield: Another},
	"*.*.Weak":    {Action: Read, Yield: Another},
	"*.*.Unowned": {Action: Read, Yield: Another},
	"*.*.Untyped": {Action: Read, Yield: Another},
	"*.*.Load":    {Action: Read, Yield: Another},
	"*.*.TryLoad": {Action: Read, Yield: Another},

	"*.Atomic.Load":           {Action: Read},
	"*.Atomic.Store":          {Action: Fill, Consumes: first},
	"*.Atomic.Swap":           {Action: Exchange, Consumes: first},
	"*.Atomic.CompareAndSwap": {Action: Exchange, Consumes: second},

	"object.New":            {Yield: Made, Consumes: first},
	"object.Init":           {Yield: Made},
	"object.NewImmortal":    {Yield: Exempt, Consumes: first},
	"object.Strong.Payload": {Action: Read, Yield: Lent},

	"refs.New":          {Yield: Made, Consumes: first},
	"refs.NewOwned":     {Yield: Made, Consumes: first},
	"refs.Init":         {Yield: Made},
	"refs.InitOwned":    {Yield: Made},
	"refs.NewImmortal":  {Yield: Exempt, Consumes: first},
	"refs.Adopt":        {Yield: Made, Consumes: first},
	"refs.AdoptCloser":  {Yield: Made, Consumes: first},
	"refs.AdoptOn":      {Yield: Made, Consumes: second},
	"refs.AdoptCounted": {Yield: Made, Consumes: first},
	"refs.NewBacked":    {Consumes: first},
	"refs.NewCounted":   {Consumes: first},
	"refs.NewClosure":   {Yield: Bound, Consumes: first},
	"refs.NewAction":    {Yield: Bound, Consumes: first},
	"refs.Upcast":       {Yield: Another},
	"refs.Downcast":     {Yield: Another},
	"refs.Typed":        {Yield: Another},
	"refs.Copy":         {Action: Read},
	"refs.Move":         {Action: Take},
	"refs.Destroy":      {Action: Release},
	"refs.Assign":       {Action: Set, Consumes: second},
	"refs.Strong.Get":   {Action: Read, Yield: Payload},
	"refs.Owned.Get":    {Action: Read, Yield: Payload},

	"refs.Self.StrongSelf":  {Yield: Another},
	"refs.Self.WeakSelf":    {Yield: Another},
	"refs.Self.UnownedSelf": {Yield: Another},

	"refs.Hold":             {Action: Fill, Yield: Lent, Consumes: second},
	"refs.Queue.Send":       {Consumes: second},
	"refs.Isolate":          {Action: TryAbsorb},
	"refs.Isolated.Extract": {Action: Absorb},

	"existential.New":        {Action: Absorb},
	"existential.New2":       {Action: Absorb},
	"existential.NewAny":     {Action: Absorb},
	"existential.NewClass":   {Yield: Another, Consumes: first},
	"existential.NewWeak":    {Yield: Another},
	"existential.*.Get":      {Action: Read, Yield: Lent},
	"existential.*.Mutate":   {Action: Change},
	"existential.*.Mutable":  {Action: Change, Yield: Lent},
	"existential.*.IsInline": {Action: Inspect},

	"cow.NewBox":           {Consumes: first},
	"cow.NewArray":         {Consumes: first},
	"cow.NewDictionary":    {Consumes: first},
	"cow.Box.Store":        {Action: Fill, Consumes: first},
	"cow.*.Store":          {Action: Fill, Consumes: second},
	"cow.*.Append":         {Action: Fill, Consumes: first},
	"cow.*.Insert":         {Action: Fill, Consumes: second},
	"cow.*.Load":           {Action: Read},
	"cow.*.Get":            {Action: Read, Yield: Lent},
	"cow.*.View":           {Action: Read, Yield: Lent},
	"cow.*.Mutable":        {Action: Fill, Yield: Lent},
	"cow.*.MutableView":    {Action: Change, Yield: Lent},
	"cow.*.Reset":          {Action: Change},
	"cow.*.Delete":         {Action: Change},
	"cow.*.Truncate":       {Action: Change},
	"cow.String.String":    {Action: Read},
	"cow.Substring.String": {Action: Read},
}

// Describe returns what fn does, if it is an exported function or method of the core.
func Describe(fn *types.Func) (op Operation, ok bool) {
	if fn == nil || !fn.Exported() || !IsCore(fn.Pkg()) {
		return op, false
	}
	pkg, recv := core(fn.Pkg()), fn.Signature().Recv()
	if recv == nil {
		return operations[pkg+"."+fn.Name()], true
	}
	t := recv.Type()
	pointer, byPointer := t.(*types.Pointer)
	if byPointer {
		t = pointer.Elem()
	}
	_, name := coreType(t)
	if name == "" || types.IsInterface(t) {
		return op, false
	}
	if op, listed := operations[pkg+"."+name+"."+fn.Name()]; listed || !IsHandle(t) {
		return op, true
	}
	for _, prefix := range []string{"*." + name, pkg + ".*", "*.*"} {
		if op, listed := operations[prefix+"."+fn.Name()]; listed {
			return op, true
		}
	}
	if pkg == "cow" && strings.HasPrefix(fn.Name(), "Remove") {
		return Operation{Action: Change}, true
	}
	if pkg == "cow" && byPointer {
		return Operation{Action: Fill}, true
	}
	return Operation{Action: Read}, true
}

// LendsMemory reports whether fn, outside the core, returns memory that is good only
// as long as its receiver is.
func LendsMemory(fn *types.Func) bool {
	if fn == nil {
		return false
	}
	method, ok := strings.CutPrefix(fn.FullName(), "(*"+Module+"/buffer.Buffer).")
	return ok && (method == "Bytes" || method == "Pointer")
}

// NeedsObject reports whether calling fn on a handle that was emptied is a mistake: it
// faults, or gives a zero handle where a reference was wanted.
func NeedsObject(fn *types.Func) bool {
	return fn.Signature().Recv() != nil && !slices.Contains([]string{"IsUnique", "TryLoad", "Type"}, fn.Name())
}

// MakesObject reports whether fn makes an object whose type is its one type argument.
func MakesObject(fn *types.Func) bool {
	op, _ := Describe(fn)
	return (op.Yield == Made || op.Yield == Exempt) && (strings.HasPrefix(fn.Name(), "New") || strings.HasPrefix(fn.Name(), "Init"))
}

// ReturnsElement reports whether fn returns an element itself, so that a pointer which
// it returns is the user's own and not one into the collection.
func ReturnsElement(fn *types.Func) bool { return core(fn.Pkg()) == "cow" && fn.Name() == "Get" }
