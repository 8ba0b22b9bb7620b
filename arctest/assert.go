package arctest

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
)

// State asserts that an object is in the given state.
func State(t TestingT, id lifecycle.ID, want lifecycle.State, msgAndArgs ...any) bool {
	t.Helper()
	return expect(t, id, want.String(), func(i object.Info) bool { return i.State == want }, msgAndArgs)
}

// Zombie asserts that an object is Deinited: its Deinit has run, and unowned
// references keep its storage.
func Zombie(t TestingT, id lifecycle.ID, msgAndArgs ...any) bool {
	t.Helper()
	return expect(t, id, "a zombie (Deinited)", func(i object.Info) bool { return i.State == lifecycle.Deinited }, msgAndArgs)
}

// Counts asserts an object's counts as [object.Inspect] and Swift report them:
// unowned has an extra 1 until Deinited, and weak has one until Freed. So a new
// object has 1, 1, 1.
func Counts(t TestingT, id lifecycle.ID, strong, unowned, weak int, msgAndArgs ...any) bool {
	t.Helper()
	want := fmt.Sprintf("the counts %d/%d/%d (strong/unowned/weak)", strong, unowned, weak)
	return expect(t, id, want, func(i object.Info) bool { return i.Strong == strong && i.Unowned == unowned && i.Weak == weak }, msgAndArgs)
}

func expect(t TestingT, id lifecycle.ID, want string, holds func(object.Info) bool, msgAndArgs []any) bool {
	t.Helper()
	if problem := unknown(id); problem != "" {
		return fail(t, msgAndArgs, problem)
	}
	if info := object.Inspect(id); !holds(info) {
		return fail(t, msgAndArgs, fmt.Sprintf("want %s, got %s", want, line(info)), history(id))
	}
	return true
}

// unknown refuses an ID that names no object. It would read as Dead, and so let an
// assertion about a released handle pass whatever had become of the object.
func unknown(id lifecycle.ID) (problem string) {
	switch {
	case id == 0:
		return "the ID is zero: Release and Take empty a handle, so keep id := h.ID() first"
	case object.Inspect(id).Type == nil:
		return fmt.Sprintf("no object ever had the ID %v", id)
	}
	return ""
}

// A Handle is a reference of any kind and type.
type Handle interface{ ID() lifecycle.ID }

// Same asserts that two handles refer to one object. It fails for a zero handle.
func Same(t TestingT, a, b Handle, msgAndArgs ...any) bool {
	t.Helper()
	return compare(t, a, b, true, msgAndArgs)
}

// NotSame asserts that two handles refer to two objects. It fails for a zero handle.
func NotSame(t TestingT, a, b Handle, msgAndArgs ...any) bool {
	t.Helper()
	return compare(t, a, b, false, msgAndArgs)
}

func compare(t TestingT, a, b Handle, wantSame bool, msgAndArgs []any) bool {
	t.Helper()
	switch {
	case a == nil || a.ID() == 0:
		return fail(t, msgAndArgs, "the first handle refers to nothing")
	case b == nil || b.ID() == 0:
		return fail(t, msgAndArgs, "the second handle refers to nothing")
	case wantSame && a.ID() != b.ID():
		return fail(t, msgAndArgs, fmt.Sprintf("want one object, got %s and %s", line(object.Inspect(a.ID())), line(object.Inspect(b.ID()))))
	case !wantSame && a.ID() == b.ID():
		return fail(t, msgAndArgs, fmt.Sprintf("want two objects, got %s twice", line(object.Inspect(a.ID()))))
	}
	return true
}

// Faults asserts that f panics with a [*lifecycle.Fault] of the given kind. For a
// fault that is returned, use errors.Is.
func Faults(t TestingT, kind lifecycle.FaultKind, f func(), msgAndArgs ...any) bool {
	t.Helper()
	want := fmt.Sprintf("want the fault %q", kind)
	value, stack := panicOf(f)
	err, _ := value.(error)
	var fault *lifecycle.Fault
	switch {
	case stack == "":
		return fail(t, msgAndArgs, want+", but the function returned")
	case !errors.As(err, &fault):
		return fail(t, msgAndArgs, fmt.Sprintf("%s, got another panic: %s", want, line(value)), stack)
	case !errors.Is(err, kind):
		return fail(t, msgAndArgs, fmt.Sprintf("%s, got %+v", want, fault))
	}
	return true
}

// panicOf returns an empty stack if f returns.
func panicOf(f func()) (value any, stack string) {
	returned := false
	defer func() {
		if value = recover(); !returned {
			stack = string(debug.Stack())
		}
	}()
	f()
	returned = true
	return nil, ""
}

// history returns a tracked object's events. It reads no fields.
func history(id lifecycle.ID) string {
	snapshot, err := memgraph.Capture(memgraph.Only(id), memgraph.HeadersOnly())
	if err != nil {
		return ""
	}
	h, err := snapshot.History(id)
	if err != nil {
		return ""
	}
	_, steps, _ := strings.Cut(h.String(), "\n") // the first line is the header again
	return steps
}

// line prints a value whose text holds the user's type names.
func line(v any) string { return printable.String(fmt.Sprint(v)) }

// fail reports a problem, then the caller's message, then any details.
func fail(t TestingT, msgAndArgs []any, problem string, details ...string) bool {
	t.Helper()
	text := prefix + problem
	for _, part := range append([]string{message(msgAndArgs)}, details...) {
		if part != "" {
			text += "\n" + strings.TrimSuffix(part, "\n")
		}
	}
	t.Errorf("%s", text)
	return false
}

func message(msgAndArgs []any) string {
	if len(msgAndArgs) > 1 {
		if format, ok := msgAndArgs[0].(string); ok {
			return fmt.Sprintf(format, msgAndArgs[1:]...)
		}
	}
	return fmt.Sprint(msgAndArgs...)
}
