package arctest

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"text/tabwriter"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// This file describes a run.

// A mark says which goroutine took a step, and from where.
type mark struct {
	goroutine   int
	op          string
	at, started *track.Stack // the point, and the call of Go
	calls       [8]uintptr   // the innermost
	isAtomic    bool
}

func (m mark) equals(other mark) bool {
	return m.goroutine == other.goroutine && m.op == other.op && (m.at == other.at || m.at.Value() == other.at.Value() || slices.Equal(m.at.PCs(), other.at.PCs()) && m.calls == other.calls)
}

// line returns the user's line. A goroutine that has none is known by its call of Go.
func (m mark) line() string {
	for _, at := range []*track.Stack{m.at, m.started} {
		if frame := at.Line(); frame.Line != 0 {
			return line(fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line))
		}
	}
	return "-"
}

// operation names an atomic step by the library's calls that it is in: "swap in claim < release".
func (m mark) operation() string {
	if !m.isAtomic {
		return line(m.op)
	}
	var names []string
	inner := m.op
	for _, pc := range m.calls {
		if pc == 0 {
			break
		}
		for _, frame := range proc.Frames(pc) {
			if dir := path.Base(path.Dir(frame.File)); dir != "arctest" && dir != "step" && dir != "runtime" && len(names) < 3 && !track.IsUsers(frame.File, frame.Function) {
				name := frame.Function[strings.LastIndexByte(frame.Function, '.')+1:]
				if !strings.EqualFold(name, inner) {
					names = append(names, name)
				}
				inner = name
			}
		}
	}
	if len(names) == 0 {
		return m.op
	}
	return m.op + " in " + strings.Join(names, " < ")
}

func (m mark) String() string {
	return fmt.Sprintf("had %s do %s at %s", nameOfGoroutine(m.goroutine), m.operation(), m.line())
}

func nameOfGoroutine(number int) string {
	if number == 0 {
		return "the body"
	}
	return fmt.Sprint("goroutine ", number)
}

// A row is a step and its outcome, or else the step that a preemption put off.
type row struct {
	mark
	isPreemption bool
	hasCompany   bool // the run had a second goroutine by then
	blocked      string

	object     lifecycle.ID
	info       object.Info
	loadFailed bool

	word  *uint64
	value uint64
}

func (r *row) note(e lifecycle.Event) {
	r.object = cmp.Or(r.object, e.ID)
	r.loadFailed = r.loadFailed || e.Kind == lifecycle.LoadFailed
}

func (r *row) readWord() {
	if r.word != nil {
		r.value = atomic.LoadUint64(r.word)
	}
}

func (r *row) result(names map[lifecycle.ID]string) string {
	var parts []string
	if r.loadFailed {
		parts = append(parts, "fails")
	}
	if r.word != nil {
		parts = append(parts, object.Word(r.value).String())
	} else if r.info.Type != nil {
		state, held := names[r.object]+" is "+r.info.State.String(), []string{}
		for _, kind := range []lifecycle.RefKind{lifecycle.Strong, lifecycle.Unowned, lifecycle.Weak} {
			if n := r.info.Held().Of(kind); n > 0 {
				held = append(held, fmt.Sprint(n, " ", kind))
			}
		}
		if len(held) > 0 {
			state += " (" + strings.Join(held, ", ") + ")"
		}
		parts = append(parts, state)
	}
	if r.blocked != "" {
		parts = append(parts, r.blocked)
	}
	return strings.Join(parts, "; ")
}

var qualifier = regexp.MustCompile(`[\w./-]+\.`)

// objectNames names each object by its type, with a number if the rows have several of that.
func (r *run) objectNames(rows []row) map[lifecycle.ID]string {
	byType := map[string][]lifecycle.ID{}
	for _, row := range rows {
		if row.info.Type != nil {
			if name := line(qualifier.ReplaceAllString(row.info.Type.String(), "")); !slices.Contains(byType[name], row.object) {
				byType[name] = append(byType[name], row.object)
			}
		}
	}
	names := map[lifecycle.ID]string{}
	for name, ids := range byType {
		slices.SortStableFunc(ids, func(a, b lifecycle.ID) int { return r.born[a] - r.born[b] })
		for i, id := range ids {
			if names[id] = name; len(ids) > 1 {
				names[id] = fmt.Sprintf("%s#%d", name, i+1)
			}
		}
	}
	return names
}

// A table shows this many steps at each end of a goroutine's turn, and this many lines in all.
const firstSteps, lastSteps, maxLines = 2, 5, 60

// table lists the steps up to the failure. It leaves out those before there was a second goroutine.
func (r *run) table() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	rows := r.rows[:r.failure.rows]
	if first := slices.IndexFunc(rows, func(row row) bool { return row.hasCompany || row.isPreemption }); first > 0 {
		rows = rows[first:]
	}
	names := r.objectNames(rows)
	var lines []string
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].goroutine == rows[0].goroutine {
			n++
		}
		who := strings.TrimPrefix(strings.TrimPrefix(nameOfGoroutine(rows[0].goroutine), "the "), "goroutine ")
		for i := 0; i < n; i++ {
			switch row, hidden := &rows[i], n-firstSteps-lastSteps; {
			case i == firstSteps && hidden > 1:
				lines = append(lines, fmt.Sprintf("%s\t\t… %d more\t", who, hidden))
				i += hidden - 1
			case row.isPreemption:
				lines = append(lines, fmt.Sprintf("%s\t%s\t(preempted)\tbefore %s", who, row.line(), row.operation()))
			default:
				lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%s", who, row.line(), row.operation(), row.result(names)))
			}
		}
		rows = rows[n:]
	}
	if hidden := len(lines) - maxLines; hidden > 1 {
		lines = slices.Replace(lines, maxLines/2, maxLines/2+hidden, fmt.Sprintf("…\t\t%d more lines\t", hidden))
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "\n  goroutine\tline\toperation\tresult\n  ", strings.Join(lines, "\n  "), "\n")
	w.Flush()
	for _, log := range r.logs {
		fmt.Fprintf(&text, "  log: %s\n", log)
	}
	return trailingSpace.ReplaceAllString(text.String(), "\n")
}

var trailingSpace = regexp.MustCompile(` +\n`)

// report describes the run that ended an exploration.
func (r *run) report(e Exploration) string {
	how := counted(r.preemptions, "preemption")
	if r.preemptions > 0 && e.Preemptions == r.preemptions-1 {
		how += ", the fewest that will do"
	}
	which := fmt.Sprint("schedule ", e.Schedules)
	if r.replay != nil {
		which = "the replayed schedule"
	} else if e.Random > 0 {
		which = "a schedule found at random"
	}
	text := fmt.Sprintf("%s%s fails, with %s:\n%s\n%s\n", prefix, which, how, r.failure.text, r.table())
	if r.cameOnce {
		return text + "The same order did not fail a second time, so the body does not repeat and no replay is exact."
	}
	return text + fmt.Sprintf("To replay it, add the option arctest.Replay(%q).", e.Replay)
}
