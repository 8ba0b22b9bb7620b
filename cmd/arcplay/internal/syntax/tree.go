package syntax

// A Node is any part of the tree.
type Node interface{ Position() Pos }

// A Stmt is a statement or a declaration, an Expr is an expression or a pattern, and a
// Type is a type as it is written.
type (
	Stmt interface{ Node }
	Expr interface{ Node }
	Type interface{ Node }
)

// A File is a whole program.
type File struct{ Stmts []Stmt }

// Types. Parentheses around one type leave no trace.
type (
	// A NamedType is Name<Args>, or Base.Name<Args>. A metatype has the name "Type".
	NamedType struct {
		Pos
		Base Type
		Name string
		Args []Type
	}
	// An OptionalType is Wrapped?, or Wrapped! if it is Implicit.
	OptionalType struct {
		Pos
		Wrapped  Type
		Implicit bool
	}
	ArrayType struct {
		Pos
		Element Type
	}
	DictType struct {
		Pos
		Key, Value Type
	}
	TupleType struct {
		Pos
		Elements []Element
	}
	FuncType struct {
		Pos
		Params  []Element
		Effects []string // "async", "throws"
		Result  Type
	}
	// A CompositionType is P & Q.
	CompositionType struct {
		Pos
		Types []Type
	}
	// A PrefixedType has a word before it: "any", "some", "inout", "~", "@escaping",
	// "@convention(c)" and so on.
	PrefixedType struct {
		Pos
		Prefix string
		Type   Type
	}
)

// An Element is one part of a tuple type, a function type or a case's payload.
type Element struct {
	Label    string
	Type     Type
	Variadic bool
	Default  Expr // in a payload
}

// A Modifier is a word or an attribute before a declaration: "final", "@frozen". Detail
// is what follows in parentheses: "set" for private(set), "unsafe" for unowned(unsafe).
type Modifier struct {
	Pos
	Name, Detail string
	Args         []Type // of @Wrapper<Int>
}

// Modifiers is all that stands before a declaration's keyword.
type Modifiers []Modifier

// Find returns the first modifier of a name.
func (all Modifiers) Find(name string) (Modifier, bool) {
	for _, m := range all {
		if m.Name == name {
			return m, true
		}
	}
	return Modifier{}, false
}

// Has reports whether there is a modifier of a name.
func (all Modifiers) Has(name string) bool {
	_, ok := all.Find(name)
	return ok
}

// Generics is a declaration's type parameters and its where clause.
type Generics struct {
	Params []GenericParam
	Where  []Requirement
}

// A GenericParam is Name, or Name: Bound.
type GenericParam struct {
	Pos
	Name  string
	Bound Type
}

// A Requirement is Left: Right, or Left == Right if Same is set.
type Requirement struct {
	Left, Right Type
	Same        bool
}

// Declarations. The position is that of the name, if there is one.
type (
	// A TypeDecl is a "class", "struct", "enum", "protocol", "actor" or "extension".
	TypeDecl struct {
		Pos
		Modifiers Modifiers
		Kind      string
		Name      string // empty for an extension
		Extended  Type   // of an extension
		Generics  Generics
		Inherits  []Type
		Members   []Stmt
	}
	VarDecl struct {
		Pos
		Modifiers Modifiers
		Let       bool
		Bindings  []*Binding
	}
	// A FuncDecl is a "func", "init", "deinit" or "subscript".
	FuncDecl struct {
		Pos
		Modifiers Modifiers
		Kind      string
		Name      string
		Failable  bool // init?
		Generics  Generics
		Params    []Param
		Effects   []string
		Result    Type
		Body      *Block      // nil in a protocol
		Accessors []*Accessor // of a subscript
	}
	CaseDecl struct {
		Pos
		Modifiers Modifiers
		Cases     []EnumCase
	}
	AliasDecl struct {
		Pos
		Modifiers Modifiers
		Name      string
		Generics  Generics
		Type      Type
	}
	// An OtherDecl is an "import", "associatedtype", "operator", "precedencegroup" or
	// "macro", of which only the name is kept.
	OtherDecl struct {
		Pos
		Kind, Name string
	}
	// An IfConfig is #if ... #endif.
	IfConfig struct {
		Pos
		Clauses []ConfigClause
	}
)

// A ConfigClause is one branch of an #if. The Condition of #else is nil.
type ConfigClause struct {
	Condition Expr
	Stmts     []Stmt
}

// A Binding is one variable of a declaration. In "var x, y: Int" only y has a Type.
type Binding struct {
	Pos
	Pattern   Expr // an Ident, or a Tuple of patterns
	Type      Type
	Init      Expr
	Accessors []*Accessor
}

// IsStored reports whether the variable has storage: it has no accessors but observers.
func (b *Binding) IsStored() bool {
	for _, a := range b.Accessors {
		if a.Kind != "willSet" && a.Kind != "didSet" {
			return false
		}
	}
	return true
}

// An Accessor is a "get", "set", "willSet", "didSet" and so on. A bare body is a "get".
type Accessor struct {
	Pos
	Modifiers   Modifiers
	Kind, Param string
	Effects     []string
	Body        *Block // nil in a protocol
}

// A Param is a parameter of a function or a closure. Label is empty for "_".
type Param struct {
	Pos
	Label, Name string
	Type        Type
	Variadic    bool
	Default     Expr
}

// An EnumCase is one case of a CaseDecl.
type EnumCase struct {
	Pos
	Name    string
	Payload []Element
	Raw     Expr
}

// Statements.
type (
	// A Block is statements in braces. A function's body that does not parse is
	// skipped, and has Err in place of statements.
	Block struct {
		Pos
		Stmts []Stmt
		End   Pos
		Err   *Error
	}
	ExprStmt struct {
		Pos
		X Expr
	}
	If struct {
		Pos
		Conditions []Condition
		Then       *Block
		Else       Stmt // nil, a *Block or an *If
	}
	Guard struct {
		Pos
		Conditions []Condition
		Else       *Block
	}
	// A While is also repeat ... while.
	While struct {
		Pos
		Repeat     bool
		Conditions []Condition
		Body       *Block
	}
	For struct {
		Pos
		Case     bool // for case PATTERN in
		Pattern  Expr
		Type     Type
		Sequence Expr
		Where    Expr
		Body     *Block
	}
	Switch struct {
		Pos
		Subject Expr
		Cases   []SwitchCase
		End     Pos
	}
	Do struct {
		Pos
		Body    *Block
		Catches []SwitchCase
	}
	Defer struct {
		Pos
		Body *Block
	}
	// A Jump is a "return", "throw", "break", "continue" or "fallthrough".
	Jump struct {
		Pos
		Kind, Label string
		Value       Expr
	}
	Labeled struct {
		Pos
		Label string
		Stmt  Stmt
	}
)

// A Condition is X alone, "let Pattern = X", or "case Pattern = X". In "if let x" X is x.
type Condition struct {
	Pos
	Kind    string // "", "let", "var" or "case"
	Pattern Expr
	Type    Type
	X       Expr
}

// A SwitchCase is a case or a catch. The default has no items.
type SwitchCase struct {
	Pos
	Items []CaseItem
	Body  *Block
}

// A CaseItem is a pattern, with its where clause if it has one.
type CaseItem struct{ Pattern, Where Expr }

// Expressions. A pattern is an expression that may have Bind in it.
type (
	// An Ident is a name, "self", "super", "_", "$0", or an operator used as a function.
	Ident struct {
		Pos
		Name string
		Args []Type
	}
	// A Literal is an "int", "float", "bool" or "nil", with its text.
	Literal struct {
		Pos
		Kind, Text string
	}
	// A String has one more of Texts than of Values, which go between them.
	String struct {
		Pos
		Texts  []string
		Values []Expr
	}
	ArrayLit struct {
		Pos
		Elements []Expr
	}
	DictLit struct {
		Pos
		Keys, Values []Expr
	}
	// A Tuple is also one expression in parentheses.
	Tuple struct {
		Pos
		Elements []Arg
	}
	// A Member is X.Name. X is nil in ".name".
	Member struct {
		Pos
		X    Expr
		Name string
		Args []Type
	}
	Call struct {
		Pos
		Fun  Expr
		Args []Arg
	}
	Index struct {
		Pos
		X    Expr
		Args []Arg
	}
	// A Prefix is an operator, "&", "try", "await" or "consume" before X.
	Prefix struct {
		Pos
		Op string
		X  Expr
	}
	// A Postfix is "?", "!" or an operator after X.
	Postfix struct {
		Pos
		Op string
		X  Expr
	}
	// A Binary is also an assignment. Its position is the operator's.
	Binary struct {
		Pos
		Op   string
		X, Y Expr
	}
	Ternary struct {
		Pos
		Condition, Then, Else Expr
	}
	// A Cast is "is", "as", "as?" or "as!". X is nil in the pattern "is T".
	Cast struct {
		Pos
		Op   string
		X    Expr
		Type Type
	}
	Closure struct {
		Pos
		Captures  []Capture
		HasParams bool // it names its parameters, perhaps none, and so has no $0
		Params    []Param
		Effects   []string
		Result    Type
		Body      *Block
	}
	// A Bind is "let X" or "var X" in a pattern.
	Bind struct {
		Pos
		Let bool
		X   Expr
	}
	// A StmtExpr is an if or a switch used as a value.
	StmtExpr struct {
		Pos
		Stmt Stmt
	}
	// An OtherExpr is something that is only named: a key path, a macro, a regex.
	OtherExpr struct {
		Pos
		What string
		Type Type // of "any P"
		Path Expr // of a key path
	}
	// A BadExpr is a property's initial value that does not parse, and was skipped.
	BadExpr struct {
		Pos
		Err *Error
	}
)

// An Arg is an argument or a tuple's element.
type Arg struct {
	Label    string
	X        Expr
	Trailing bool // a closure after the parentheses
}

// A Capture is one entry of a capture list. In "[x]" X is x.
type Capture struct {
	Pos
	Strength string // "", "weak", "unowned" or "unowned(unsafe)"
	Name     string
	X        Expr
}
