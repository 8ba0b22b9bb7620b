// Package ir is a checked Swift program: every name is resolved, every expression has
// its type, and every conversion is written out. Package check makes one, and package
// interp runs it.
package ir

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// A Kind is a family of types.
type Kind uint8

const (
	Int Kind = iota + 1
	Float
	Bool
	String
	Tuple
	Optional
	Array
	Dictionary
	Function
	Struct
	Enum
	Class
	Existential
	Range    // of Int
	Metatype // what type(of:) returns, which can only be printed
	View     // a sequence such as d.keys, whose value is that of its Base
	Never
	Identifier // an ObjectIdentifier
)

// A Type is a Swift type. Within a program, equal types are one pointer.
type Type struct {
	Kind Kind
	Name string // as Swift spells it: "[Int]", "any Shape", "Outer.Inner"

	Bits     int  // of a number
	Unsigned bool // of an Int
	Closed   bool // of a Range

	// Elem is what an Optional wraps, a Dictionary's value, a Function's result, and
	// the element of any other sequence.
	Elem *Type
	Key  *Type
	Base *Type // of a View, whose Name is the member that made it

	// Parts are a Tuple's elements, a Function's parameters, or the stored properties
	// of a Struct or a Class, inherited ones first.
	Parts []*Var
	Cases []*Case
	// Weight is about how many values lie in one value of the type.
	Weight int

	Outer *Type   // that it is declared in
	Args  []*Type // of a generic type

	Super *Type
	// Protocols has all that the type conforms to, inherited ones too. A protocol is
	// the Existential that lists itself first.
	Protocols  []*Type
	ClassBound bool // of an Existential

	// The type's own members: properties by name, and functions by full name.
	Properties map[string]*Var
	Methods    map[string]*Func
	Deinit     *Func
	Equals     *Func // its own ==
}

// The types that every program shares.
var (
	IntType    = &Type{Kind: Int, Name: "Int", Bits: 64}
	DoubleType = &Type{Kind: Float, Name: "Double", Bits: 64}
	BoolType   = &Type{Kind: Bool, Name: "Bool"}
	StringType = &Type{Kind: String, Name: "String"}
	VoidType   = &Type{Kind: Tuple, Name: "()"}
	NeverType  = &Type{Kind: Never, Name: "Never"}
	AnyType    = &Type{Kind: Existential, Name: "Any"}
	AnyObject  = &Type{Kind: Existential, Name: "AnyObject", ClassBound: true}

	// Describable is CustomStringConvertible.
	Describable = func() *Type {
		p := &Type{Kind: Existential, Name: "any CustomStringConvertible"}
		p.Protocols = []*Type{p}
		p.Properties = map[string]*Var{"description": {Name: "description", Type: StringType, Storage: Computed, Owner: p}}
		return p
	}()
)

func (t *Type) String() string { return t.Name }

// Equality returns the type's own or inherited ==, or nil.
func (t *Type) Equality() *Func {
	for ; t != nil; t = t.Super {
		if t.Equals != nil {
			return t.Equals
		}
	}
	return nil
}

// IsReference reports whether a value of the type is one reference to a class instance.
func (t *Type) IsReference() bool { return t.Kind == Class || t.ClassBound }

// IsContainer reports whether a value of the type is an existential with a buffer.
func (t *Type) IsContainer() bool { return t.Kind == Existential && !t.ClassBound }

// IsNumber reports whether the type is an integer or floating-point one.
func (t *Type) IsNumber() bool { return t.Kind == Int || t.Kind == Float }

// IsA reports whether t is other, a subclass of it, or a type that it can hold as an existential.
func (t *Type) IsA(other *Type) bool {
	if other.Kind == Existential {
		for _, p := range other.Protocols {
			if !slices.Contains(t.Protocols, p) {
				return false
			}
		}
		return !other.ClassBound || t.IsReference()
	}
	for t != nil && t != other {
		t = t.Super
	}
	return t != nil
}

// Ancestry lists where to look for a member: t, then its superclasses or its protocols.
func (t *Type) Ancestry() (all []*Type) {
	if t.Kind == Existential {
		return t.Protocols
	}
	for ; t != nil; t = t.Super {
		all = append(all, t)
	}
	return all
}

// Property returns the type's own or inherited property of a name, or nil.
func (t *Type) Property(name string) (found *Var) {
	for _, each := range t.Ancestry() {
		// One protocol may ask for a setter where another does not.
		if v := each.Properties[name]; v != nil && (found == nil || t.Kind == Existential && v.Settable()) {
			found = v
		}
	}
	return found
}

// Method returns the type's own or inherited function of a full name, or nil.
func (t *Type) Method(name string) *Func {
	for _, each := range t.Ancestry() {
		if f := each.Methods[name]; f != nil {
			return f
		}
	}
	return nil
}

// A Case is one case of an enum.
type Case struct {
	Name     string
	Index    int
	Payload  *Type // a Tuple, even of one element, or nil
	Indirect bool
	Raw      *Const
}

// A Storage says where a variable's value is.
type Storage uint8

const (
	Local    Storage = iota
	Global           // set when the top-level code reaches it
	Static           // set at its first use
	Field            // at Index in its owner's Parts
	Computed         // nowhere: it has accessors, or is a protocol's requirement
)

// A Var is a variable, a parameter, a property, or an element of a tuple.
type Var struct {
	syntax.Pos
	Name    string
	Label   string // of a parameter
	Type    *Type
	Storage Storage
	Index   int
	Owner   *Type
	Ref     trace.RefKind // empty for a strong one

	Let      bool
	Implicit bool // its type was written T!
	InOut    bool
	Variadic bool // a parameter whose arguments become an array
	NoEscape bool // a parameter that is a function, and not @escaping
	Boxed    bool // an escaping closure captures it, so it lives on the heap
	Shared   bool // a static member, stored or computed

	Init     Expr  // a property's initial value, or a parameter's default
	Lazy     *Func // computes a lazy property, whose Field is empty until then
	Get, Set *Func

	WillSet, DidSet *Func // a DidSet that ignores the old value has no parameter
}

// IsObserved reports whether the property has a willSet or a didSet.
func (v *Var) IsObserved() bool { return v.WillSet != nil || v.DidSet != nil }

// Settable reports whether the variable can be assigned once it has a value.
func (v *Var) Settable() bool { return !v.Let && (v.Storage != Computed || v.Set != nil) }

// A Func is a function, method, initializer, accessor or closure.
type Func struct {
	syntax.Pos
	Name   string // "greet(_:loudly:)"
	Title  string // for people: "Person.greet(_:loudly:)"
	Owner  *Type
	Self   *Var
	Params []*Var
	Result *Type
	// Body is nil for a requirement, a synthesized initializer and a Builtin.
	Body *Block
	// Captures are the outer variables that it uses, in order of first use.
	Captures []*Var

	Builtin  bool // of the standard library; the interpreter knows it by Name
	Mutating bool
	Static   bool
	Consumes bool // it owns its arguments, as initializers and setters do

	IsInit    bool
	Failable  bool
	Delegates bool // an initializer that calls self.init
}
