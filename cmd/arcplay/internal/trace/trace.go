// Package trace is the record of one run of a Swift program: what the interpreter
// writes, and what the playground and "arcplay run --trace" show.
//
// Most of a program's memory is the same from one step to the next. So a [Trace]
// keeps each distinct version of a frame or an object once, and a [Step] lists the
// versions that it shows by index. Any step can be drawn without reading the others.
//
// Lines and columns start at 1, and a column counts Unicode code points. Every string
// may hold the user's text. A list that is empty is left out of the JSON.
package trace

// A Trace is one run, from the first statement to the verdict.
type Trace struct {
	// Output is all that the program printed, even after Steps was cut.
	Output string `json:"output"`
	// Problem is why the program was refused or stopped. It is nil if it ran to its end.
	Problem *Problem `json:"problem,omitempty"`

	// Steps is empty for a program that was refused.
	Steps []Step `json:"steps,omitempty"`
	// Cut says which limit ended the recording early, if one did. The program ran
	// on, and the last step still shows its end.
	Cut string `json:"cut,omitempty"`

	Frames  []Frame  `json:"frames,omitempty"`  // versions, for Step.Frames
	Objects []Object `json:"objects,omitempty"` // versions, for Step.Objects
	// Words labels the bits of each Object.Word and SideTable.Word, highest bits first.
	Words map[string][]BitField `json:"words,omitempty"`

	// Leaks and Zombies are the verdict on a program that ran to its end.
	Leaks   []Leak   `json:"leaks,omitempty"`
	Zombies []Zombie `json:"zombies,omitempty"`
}

// A ProblemKind says who stopped a program.
type ProblemKind string

const (
	Invalid     ProblemKind = "invalid"     // Swift would not compile it
	Unsupported ProblemKind = "unsupported" // it is outside the subset
	Fatal       ProblemKind = "fatal"       // it trapped, as it does in Swift
	Limit       ProblemKind = "limit"       // it reached one of the interpreter's limits
)

// A Problem is why a program did not run to its end.
type Problem struct {
	Kind    ProblemKind `json:"kind"`
	Line    int         `json:"line"`
	Column  int         `json:"column"`
	Message string      `json:"message"`
}

// A StepKind says how coarse a step is. To step by statement, skip the events.
type StepKind string

const (
	Statement StepKind = "statement" // a statement has finished, or a block or a call has begun or ended
	Event     StepKind = "event"     // the runtime did one thing to one object
	End       StepKind = "end"       // the last step: the program ended or was stopped
)

// An EventKind says what the runtime did.
type EventKind string

const (
	Created       EventKind = "created"
	Retained      EventKind = "retained"
	Released      EventKind = "released"
	SideTableMade EventKind = "sideTable"
	StateChanged  EventKind = "state"
	Copied        EventKind = "copied" // a write to a shared buffer or box made this copy
)

// A Step is the program's memory just after something happened.
type Step struct {
	Kind StepKind `json:"kind"`
	Line int      `json:"line"`
	// Text is one sentence on what just happened.
	Text string `json:"text"`
	// Printed is what the program printed since the step before.
	Printed string `json:"printed,omitempty"`

	Event  EventKind `json:"event,omitempty"`
	Object int       `json:"object,omitempty"` // the Object.ID that the event is about

	// Frames indexes Trace.Frames: the globals first, and the innermost call last.
	Frames []int `json:"frames,omitempty"`
	// Objects indexes Trace.Objects, in order of ID. A Dead object is listed up to
	// the end of the statement in which it died.
	Objects []int `json:"objects,omitempty"`
}

// A Frame is the variables of one call, or the globals.
type Frame struct {
	Name  string `json:"name"` // "globals", "makePair()", "Person.deinit"
	Slots []Slot `json:"slots,omitempty"`
}

// A RefKind is the kind of an arrow.
type RefKind string

const (
	Strong        RefKind = "strong"
	Weak          RefKind = "weak"
	Unowned       RefKind = "unowned"
	UnownedUnsafe RefKind = "unowned(unsafe)"
)

// A Slot is a variable, a property, an element, a capture or a part of one of them.
type Slot struct {
	Name string `json:"name"`           // "ada", "[0]", ".1"
	Type string `json:"type,omitempty"` // as Swift spells it
	// Text is the value in short: "42", "nil", "Person #1", ".circle". It is empty
	// if Parts says everything.
	Text string `json:"text,omitempty"`

	// Ref and To are an arrow to the object whose ID is To. A weak reference keeps
	// its arrow while it reads as nil, because it still holds the side table.
	Ref RefKind `json:"ref,omitempty"`
	To  int     `json:"to,omitempty"`
	// Borrowed marks an arrow that holds no count of its own, such as a parameter's.
	Borrowed bool `json:"borrowed,omitempty"`
	// Temporary marks a value that an unfinished statement holds, and no variable.
	Temporary bool `json:"temporary,omitempty"`

	// Parts lie inside the slot: a struct's properties, a tuple's elements, an enum's
	// payload, an existential's inline value. They may have arrows too.
	Parts       []Slot       `json:"parts,omitempty"`
	Existential *Existential `json:"existential,omitempty"`
}

// An Existential is the container of a value whose type is "any P" or Any.
type Existential struct {
	Holds   string `json:"holds"`   // the value's own type
	Storage string `json:"storage"` // "inline", "boxed" or "reference"
	Why     string `json:"why"`     // one sentence
	Words   []Word `json:"words"`
}

// A Word is eight bytes of an existential.
type Word struct {
	Name string `json:"name"` // "buffer 0", "type", "Shape witness table"
	Text string `json:"text"` // what it holds: "radius = 2.0", "box #3", "unused"
}

// An ObjectKind says what a counted object is for.
type ObjectKind string

const (
	Instance       ObjectKind = "instance"
	Closure        ObjectKind = "closure"  // a closure's captures
	VariableBox    ObjectKind = "variable" // a variable that a closure captures
	ExistentialBox ObjectKind = "existential"
	IndirectBox    ObjectKind = "indirect" // the payload of an indirect case
	ArrayBuffer    ObjectKind = "array"
	DictBuffer     ObjectKind = "dictionary"
	StringBuffer   ObjectKind = "string"
)

// An Object is one counted object at one moment.
type Object struct {
	ID    int        `json:"id"` // 1, 2, 3 in order of creation
	Kind  ObjectKind `json:"kind"`
	Label string     `json:"label"` // "Person #1", "[Int] buffer #2"
	Line  int        `json:"line"`  // where it was made
	// State is "Live", "Deiniting", "Deinited", "Freed" or "Dead".
	State string `json:"state"`
	// Size is the bytes that Swift gives an instance or a box, with its header.
	Size int `json:"size,omitempty"`

	// Word is the header's count word, and a key of Trace.Words. It is empty once
	// the storage is freed.
	Word string `json:"word,omitempty"`
	// Raw is the counts as Swift reports them, with their extra 1s. Held is the
	// references that really exist.
	Raw       Counts     `json:"raw"`
	Held      Counts     `json:"held"`
	SideTable *SideTable `json:"sideTable,omitempty"`

	Buffer *Buffer `json:"buffer,omitempty"`
	Slots  []Slot  `json:"slots,omitempty"`
}

// Counts is a number for each kind of counted reference.
type Counts struct {
	Strong  int `json:"strong"`
	Unowned int `json:"unowned"`
	Weak    int `json:"weak"`
}

// A SideTable holds an object's counts from its first weak reference on.
type SideTable struct {
	Word string `json:"word"` // the strong and unowned counts; a key of Trace.Words
	Weak int    `json:"weak"` // the raw weak count
}

// A BitField is some bits of a count word.
type BitField struct {
	Name    string `json:"name"`
	High    int    `json:"high"` // the first and last bit, from 63 down to 0
	Low     int    `json:"low"`
	Value   string `json:"value"`
	Meaning string `json:"meaning"`
}

// A Buffer is the copy-on-write side of a collection's buffer or an existential's box.
type Buffer struct {
	Count      int  `json:"count"`
	Capacity   int  `json:"capacity"`
	Shared     bool `json:"shared,omitempty"`     // the next write copies it
	CopiedFrom int  `json:"copiedFrom,omitempty"` // the Object.ID that it is a copy of
}

// A Leak is a cycle of strong references that no variable can reach.
type Leak struct {
	Objects []int  `json:"objects"`         // the IDs on the cycle
	Keeps   []int  `json:"keeps,omitempty"` // the IDs that only hang from it
	Path    []Link `json:"path"`            // once around the cycle
	Weaken  Link   `json:"weaken"`          // the reference to change
	Text    string `json:"text"`            // what leaked
	Advice  string `json:"advice"`          // what to write instead
}

// A Link is one strong reference between objects.
type Link struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Name string `json:"name"` // the slot in From: "owner", "items[0].next"
	Line int    `json:"line"` // where the property or the closure is declared, or 0
}

// A Zombie is a Deinited object whose storage unowned references still hold.
type Zombie struct {
	Object  int      `json:"object"`
	Holders []string `json:"holders"` // "card", "Card #2.owner"
	Text    string   `json:"text"`
	Advice  string   `json:"advice"`
}
