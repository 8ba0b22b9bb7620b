package arctest

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/internal/track"
)

// This file asks Go what the goroutines of the process are doing.

// A traceback is what runtime.Stack prints of one goroutine:
//
//	goroutine 7 [chan receive, 2 minutes]:
//	main.wait(...)
//		/app/main.go:12 +0x1d
//	created by main.main in goroutine 1
//		/app/main.go:5 +0x25
type traceback struct {
	id, parent uint64
	state      string
	lines      []string // two for each call, innermost first, and two for the go statement
}

// tracebacks describes the caller, and then with all every other goroutine, which stops the world.
func tracebacks(all bool) (found []traceback) {
	buffer := make([]byte, 16<<10)
	n := runtime.Stack(buffer, all)
	for ; n == len(buffer); n = runtime.Stack(buffer, all) {
		buffer = make([]byte, 4*n)
	}
	for text := range strings.SplitSeq(strings.TrimSpace(string(buffer[:n])), "\n\n") {
		text, _, _ = strings.Cut(text, "\n[originating from") // GODEBUG=tracebackancestors
		lines := strings.Split(text, "\n")
		number, state, _ := strings.Cut(strings.TrimPrefix(lines[0], "goroutine "), " ")
		_, state, _ = strings.Cut(state, "[")
		state, _, _ = strings.Cut(state, " labels:")
		g := traceback{state: strings.TrimSuffix(state, "]:")}
		g.state, _, _ = strings.Cut(g.state, ",")
		g.id, _ = strconv.ParseUint(number, 10, 64)
		g.lines = slices.DeleteFunc(lines[1:], func(line string) bool { return strings.HasPrefix(line, "...") })
		if n := len(g.lines); n >= 2 {
			_, parent, _ := strings.Cut(g.lines[n-2], " in goroutine ")
			g.parent, _ = strconv.ParseUint(parent, 10, 64)
		}
		found = append(found, g)
	}
	return found
}

// isBlocked reports whether the goroutine waits for another. One that sleeps, or waits for
// the system or for Go's runtime, will go on by itself.
func (g traceback) isBlocked() bool {
	return slices.ContainsFunc([]string{"chan ", "select", "sync.", "coroutine"}, func(reason string) bool {
		return strings.HasPrefix(g.state, reason)
	})
}

// isCallback reports whether the goroutine runs a function of context.AfterFunc.
func (g traceback) isCallback() bool {
	n := len(g.lines)
	return n >= 2 && strings.HasPrefix(g.lines[n-2], "created by context.")
}

// isEnding reports whether the goroutine has no calls left but those that wrap up a test.
// It may stay so for long on a busy machine, after it has woken whoever waited for it.
func (g traceback) isEnding() bool {
	for i := 0; i < len(g.lines)-2; i += 2 {
		pkg := g.lines[i][:max(strings.IndexAny(g.lines[i], "./"), 0)]
		if !slices.Contains([]string{"runtime", "sync", "internal", "testing"}, pkg) {
			return false
		}
	}
	return true
}

// place returns the file and line of the i'th call, or of the go statement for -1.
func (g traceback) place(i int) (file, line string) {
	if i < 0 {
		i = len(g.lines)/2 - 1
	}
	if i < 0 || 2*i+1 >= len(g.lines) {
		return "", ""
	}
	text, _, _ := strings.Cut(strings.TrimSpace(g.lines[2*i+1]), " +0x")
	colon := strings.LastIndexByte(text, ':')
	return text[:max(colon, 0)], text[colon+1:]
}

// standardLibrary is the directory of Go's own source, as tracebacks spell it.
var standardLibrary = func() string {
	entry := reflect.ValueOf(strings.Fields).Pointer()
	file, _ := runtime.FuncForPC(entry).FileLine(entry)
	return path.Dir(path.Dir(file)) + "/"
}()

// usersLine returns the innermost line outside this library and Go's, or "".
func (g traceback) usersLine() string {
	for i := range len(g.lines) / 2 {
		if file, line := g.place(i); !strings.HasPrefix(file, standardLibrary) && track.IsUsers(file, strings.TrimPrefix(g.lines[2*i], "created by ")) {
			return fmt.Sprintf("%s:%s", path.Base(file), line)
		}
	}
	return ""
}

// A census counts goroutines, in a small fraction of the time that tracebacks take. With
// one processor it is exact.
type census [4]metrics.Sample

func newCensus() *census {
	c := &census{
		{Name: "/sched/goroutines-created:goroutines"},
		{Name: "/sched/goroutines/running:goroutines"},
		{Name: "/sched/goroutines/runnable:goroutines"},
		{Name: "/sched/goroutines/not-in-go:goroutines"},
	}
	c.take()
	return c
}

func (c *census) take()            { metrics.Read(c[:]) }
func (c *census) created() uint64  { return c[0].Value.Uint64() }
func (c *census) active() uint64   { return c[1].Value.Uint64() + c[2].Value.Uint64() }
func (c *census) inSystem() uint64 { return c[3].Value.Uint64() }
