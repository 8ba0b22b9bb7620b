// Package interp runs a subset of Swift on this library's objects.
package interp

import (
	"context"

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
	return &trace.Trace{Problem: &trace.Problem{Kind: trace.Unsupported, Line: 1, Column: 1, Message: "no statement can be run yet"}}
}
