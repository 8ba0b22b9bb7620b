// Package bytemap says what each byte of a Swift type is for. Its JSON is what
// `arcplay layout --json` prints, and what the playground's Layout view draws.
package bytemap

// A Type is the layout of one type.
type Type struct {
	Name      string `json:"name"`
	Size      int    `json:"size"`
	Stride    int    `json:"stride"`
	Alignment int    `json:"alignment"`

	Kind             string `json:"kind"`          // such as "struct", "class", "enum", "tuple" or "existential"
	Line             int    `json:"line,omitzero"` // of its declaration, from 1
	Padding          int    `json:"padding"`       // unused bytes between fields
	ExtraInhabitants int    `json:"extraInhabitants"`
	Inline           bool   `json:"inline"` // an existential holds it without a box
	POD              bool   `json:"pod"`    // copying it touches no reference count
	BitwiseTakable   bool   `json:"bitwiseTakable"`

	// Fields is the stored properties of a struct or of a class's instance, inherited
	// ones first, or the elements of a tuple.
	Fields []Field `json:"fields,omitempty"`

	// Runs covers the bytes up to Stride, in order. For a class these are the
	// reference's, and for a protocol P those of `any P`, a run for each word.
	Runs     []Run     `json:"runs"`
	Instance *Instance `json:"instance,omitempty"` // of a class
	Cases    []Case    `json:"cases,omitempty"`    // of an enum
	Nil      *Nil      `json:"nil,omitempty"`
	Notes    []string  `json:"notes,omitempty"` // sentences, such as a field order that is smaller
}

// A Field is a stored property or a tuple's element.
type Field struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
}

// An Instance is the object behind a class reference, header included.
type Instance struct {
	Size      int   `json:"size"`
	Alignment int   `json:"alignment"`
	Runs      []Run `json:"runs"`
}

// A Case is the bytes of an enum that holds one of its cases.
type Case struct {
	Name string `json:"name"`           // such as "circle(radius: Double)"
	Runs []Run  `json:"runs"`           // up to the enum's size
	Note string `json:"note,omitempty"` // a sentence on how this case is told from the others
}

// Nil is where nil lives in an optional of a type.
type Nil struct {
	Size int    `json:"size"` // of the optional
	Runs []Run  `json:"runs"` // the optional's bytes when it is nil
	Note string `json:"note"` // a sentence, such as "nil is the value 2 in urgent, which no Bool has."
}

// A Run is neighbouring bytes with one meaning.
type Run struct {
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
	Role   Role   `json:"role"`
	Name   string `json:"name"`           // such as "origin.x", "tag" or "witness table for Shape"
	Type   string `json:"type,omitempty"` // of the value in it

	// Bits shows bytes whose value is fixed, wholly or in part, such as a tag.
	// It has a string for each byte of the run: eight characters, highest bit
	// first, each '0', '1', or 'x' for a bit that the payload decides.
	Bits []string `json:"bits,omitempty"`
}

// A Role is what a [Run] is for.
type Role string

// The roles.
const (
	Data      Role = "data"
	Reference Role = "reference" // a counted reference
	Header    Role = "header"    // an object's header, or an existential's type and witness tables
	Tag       Role = "tag"       // it tells cases apart: a tag, spare bits or an extra inhabitant
	Padding   Role = "padding"   // between fields, or unused by a case
	Tail      Role = "tail"      // between the size and the stride
)
