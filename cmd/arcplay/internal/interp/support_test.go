package interp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/object"
)

func describeProblem(p *trace.Problem) string {
	if p == nil {
		return "no problem"
	}
	return fmt.Sprintf("%s %d:%d: %s", p.Kind, p.Line, p.Column, p.Message)
}

// run runs a program, and holds it to what every run promises.
func run(t testing.TB, source string, steps bool) *trace.Trace {
	t.Helper()
	return checked(t, func() *trace.Trace { return Run(t.Context(), source, Options{Steps: steps}) })
}

func checked(t testing.TB, run func() *trace.Trace) *trace.Trace {
	t.Helper()
	var reported []error
	previous := object.SetErrorHandler(func(err error) { reported = append(reported, err) })
	defer func() { object.SetErrorHandler(previous) }()
	before := len(slices.Collect(object.All()))
	result := run()
	require.Empty(t, reported, "the runtime reported errors")
	require.Len(t, slices.Collect(object.All()), before, "the run left objects behind")
	checkSteps(t, result)
	return result
}

// checkSteps checks that the steps have all the output, that each arrow ends at an object of
// its step, and that between statements the runtime's counts are the arrows that are drawn.
func checkSteps(t testing.TB, run *trace.Trace) {
	t.Helper()
	var printed strings.Builder
	for i, step := range run.Steps {
		printed.WriteString(step.Printed)
		arrows, whole := map[int]trace.Counts{}, step.Kind != trace.Event && (step.Kind != trace.End || run.Cut == "" && run.Problem == nil)
		var count func([]trace.Slot)
		count = func(slots []trace.Slot) {
			for _, slot := range slots {
				c := arrows[slot.To]
				switch count(slot.Parts); {
				case slot.Name == "…":
					whole = false
				case slot.To == 0:
					continue
				case slot.Borrowed:
				case slot.Ref == trace.Strong:
					c.Strong++
				case slot.Ref == trace.Unowned:
					c.Unowned++
				case slot.Ref == trace.Weak:
					c.Weak++
				}
				arrows[slot.To] = c
			}
		}
		for _, version := range step.Frames {
			count(run.Frames[version].Slots)
		}
		for _, version := range step.Objects {
			count(run.Objects[version].Slots)
			// A teardown takes a value's parts out of sight before it has released them all.
			whole = whole && run.Objects[version].State != "Deiniting"
		}
		delete(arrows, 0)
		for _, version := range step.Objects {
			o := run.Objects[version]
			if whole && o.Held != arrows[o.ID] {
				t.Fatalf("step %d, line %d, %q: %s has %+v, and the arrows are %+v", i, step.Line, step.Text, o.Label, o.Held, arrows[o.ID])
			}
			delete(arrows, o.ID)
		}
		if len(arrows) > 0 && run.Cut == "" || strings.Contains(step.Text, "%!") || step.Line < 1 {
			t.Fatalf("step %d, line %d, %q: arrows to nowhere: %v", i, step.Line, step.Text, arrows)
		}
	}
	if len(run.Steps) > 0 {
		require.Equal(t, run.Output, printed.String())
		require.Equal(t, trace.End, run.Steps[len(run.Steps)-1].Kind)
	}
}
