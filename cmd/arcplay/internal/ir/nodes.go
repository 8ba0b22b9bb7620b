package ir

import (
	"strconv"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// An Expr is an expression.
type Expr interface{ Info() *Node }

// A Node is what every expression has.
type Node struct {
	syntax.Pos
	Type    *Type
	Mutable bool // it names a place that can be assigned
}

// Info returns n, which makes an [Expr] of whatever embeds it.
func (n *Node) Info() *Node { return n }

// Expressions.
type (
	// A Const is a number's bits, a Bool, a string literal, nil or ().
	Const struct {
		Node
		Bits int64
		Text string
	}
	// An Interpolation has one more of Texts than of Values.
	Interpolation struct {
		Node
		Texts  []string
		Values []Expr
		// Described is set for String(x) and String(describing: x), which drop the sign of a NaN.
		Described bool
	}
	// A List makes a tuple, a range, an array, or a dictionary from keys and values in turn.
	List struct {
		Node
		Elements []Expr
	}
	MakeCase struct {
		Node
		Case *Case
		Args []Expr
	}
	MakeClosure struct {
		Node
		Func    *Func
		List    []*Var // the capture list, each with its Init
		Escapes bool
	}

	VarRef struct {
		Node
		Var *Var
	}
	// A Property is also a tuple's element. Unless it is Direct, the type that Base has
	// at run time chooses the property of that name.
	Property struct {
		Node
		Base       Expr
		Var        *Var
		Direct     bool
		Indices    []Expr // if it is a type's own subscript
		Unobserved bool   // a change calls no willSet or didSet
	}
	Index struct {
		Node
		Base, Key Expr
		Default   Expr // of d[key, default:]
	}
	Force struct {
		Node
		X Expr
	}
	// A Chain is Subject?.rest: if Subject is not nil, Body runs with it as Opened.
	Chain struct {
		Node
		Subject, Body Expr
		InPlace       bool // Body changes it
	}
	Opened struct {
		Node
		Chain *Chain
	}
	// An InOut is an argument that the call changes.
	InOut struct {
		Node
		X Expr
	}

	// A Call has nil in Args for each default argument. Direct is as for a Property.
	Call struct {
		Node
		Func   *Func
		Self   Expr
		Args   []Expr
		Direct bool
	}
	CallValue struct {
		Node
		Callee Expr
		Args   []Expr
	}
	New struct {
		Node
		Of   *Type
		Init *Func
		Args []Expr
	}
	// A Delegate is self.init or super.init.
	Delegate struct {
		Node
		Init  *Func
		Args  []Expr
		Super bool
	}

	// A Convert cannot fail.
	Convert struct {
		Node
		X Expr
	}
	// A Cast is "is", "as?" or "as!".
	Cast struct {
		Node
		Op string
		X  Expr
		To *Type
	}
	// An Operator has one or two Args. The first of a compound assignment is an InOut.
	Operator struct {
		Node
		Op   string
		Args []Expr
	}
	// A Choice is ?:, && or ||.
	Choice struct {
		Node
		Condition, Then, Else Expr
	}
	Coalesce struct {
		Node
		X, Else Expr
	}
	// An Assign's To is a place, a List of them, or nil for "_".
	Assign struct {
		Node
		To, Value Expr
	}
)

// Spell returns a place as it might be written, for messages.
func Spell(e Expr) string {
	switch e := e.(type) {
	case *VarRef:
		return e.Var.Name
	case *Property:
		if e.Indices != nil {
			return Spell(e.Base) + "[…]"
		}
		return Spell(e.Base) + "." + e.Var.Name
	case *Index:
		return Spell(e.Base) + "[" + Spell(e.Key) + "]"
	case *Force:
		return Spell(e.X) + "!"
	case *Opened:
		return Spell(e.Chain.Subject) + "?"
	case *InOut:
		return Spell(e.X)
	case *Convert:
		return Spell(e.X)
	case *Const:
		if e.Type.Kind == Int {
			return strconv.FormatInt(e.Bits, 10)
		} else if e.Type.Kind == String {
			return strconv.Quote(e.Text)
		}
	}
	return "…"
}

// A PatternKind says what a pattern tests.
type PatternKind uint8

const (
	Wildcard PatternKind = iota
	Binding              // of Var
	Elements             // of a tuple, each against one of Parts
	IsCase               // with Parts[0] for the payload, if there is one
	IsSome               // with Parts[0]
	IsNil
	IsType // the type of Parts[0], which then gets the value
	Equals // Value, or lies in it if that is a range
)

// A Pattern tests and takes apart a value of Type.
type Pattern struct {
	Kind  PatternKind
	Type  *Type
	Var   *Var
	Case  *Case
	Value Expr
	Parts []*Pattern
}

// A Match is a pattern with the variables that it binds. As a condition it tests X, which
// is a Bool if there is no pattern. As an item of a case, X is its where clause or nil.
type Match struct {
	Pattern *Pattern
	Vars    []*Var
	X       Expr
}

// A Stmt is a statement.
type Stmt = syntax.Node

// Statements.
type (
	Block struct {
		syntax.Pos
		Stmts []Stmt
		End   syntax.Pos
	}
	// A Declare has no X if its variable gets a value later.
	Declare struct {
		syntax.Pos
		Match
	}
	Evaluate struct {
		syntax.Pos
		X Expr
	}
	// An If has no Then if it is a guard.
	If struct {
		syntax.Pos
		Conditions []Match
		Then       *Block
		Else       Stmt
	}
	While struct {
		syntax.Pos
		Repeat     bool
		Conditions []Match
		Body       *Block
	}
	For struct {
		syntax.Pos
		Sequence Expr
		Item     Match
		Body     *Block
	}
	Switch struct {
		syntax.Pos
		Subject Expr
		Cases   []SwitchCase
		End     syntax.Pos
	}
	Defer struct {
		syntax.Pos
		Body *Block
	}
	// A Return with Fails is an initializer's "return nil".
	Return struct {
		syntax.Pos
		Value Expr
		Fails bool
	}
	// A Jump is a break or a continue.
	Jump struct {
		syntax.Pos
		Target   Stmt
		Continue bool
	}
)

// A SwitchCase runs its body if one of its items matches.
type SwitchCase struct {
	syntax.Pos
	Items []Match
	Body  *Block
}
