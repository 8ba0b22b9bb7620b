// Package interp runs a subset of Swift on this library's objects.
//
// It walks the tree that package check makes, and keeps what Swift's compiler keeps at
// -Onone: a stack of variables and temporaries, each released when its scope ends. The
// rules are in docs/swift-subset.md.
//
//	value.go     what a value is, and how one is copied, moved and released
//	machine.go   the stack, the limits, and how a run stops
//	objects.go   each kind of counted object, and an instance's death
//	stmts.go, patterns.go, subject.go, eval.go, places.go, observers.go, calls.go, convert.go, operators.go
//	             the language
//	library.go, sequences.go, characters.go, describe.go
//	             the standard library
//	record.go, snapshot.go, sizes.go, verdict.go
//	             the trace
package interp

import (
	"context"
	"fmt"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/check"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// MaxSource is the most bytes that a program may have.
const MaxSource = 256 << 10

// Options says what a run records.
type Options struct {
	// Steps records each step. Without it a trace has the output and the verdict.
	Steps bool
}

// Run checks and runs a program. Whatever goes wrong, the end of ctx included, is the
// trace's Problem. Any number of goroutines may call it, and it leaves no object behind.
func Run(ctx context.Context, source string, options Options) *trace.Trace {
	if len(source) > MaxSource {
		message := fmt.Sprintf("the program is over the limit of %d KiB", MaxSource>>10)
		return &trace.Trace{Problem: &trace.Problem{Kind: trace.Limit, Line: 1, Column: 1, Message: message}}
	}
	main, problem := check.Program(source)
	if problem != nil {
		return &trace.Trace{Problem: problem}
	}
	return newMachine(ctx, maxWork).run(main, options)
}

func (m *machine) run(main *ir.Block, options Options) (result *trace.Trace) {
	defer func() {
		if value := recover(); value != nil && value != any(m) {
			panic(value)
		}
		result = m.trace
	}()
	if options.Steps {
		defer m.startRecording()()
	}
	m.frames, m.pos = []*frame{{}}, main.Pos
	m.step(func() string { return "The program starts" })
	m.statements(main.Stmts)
	m.judge()
	m.end()
	return m.trace
}
