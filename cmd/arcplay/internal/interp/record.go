package interp

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// The limits of a recording. The program runs on past them.
const (
	maxSteps        = 5_000
	maxShownObjects = 300
	maxShownFrames  = 100
	maxShownSlots   = 500_000  // in all the steps together
	maxShownText    = 32 << 20 // bytes of sentences and names, likewise
)

// A recorder turns what the machine and the runtime do into steps.
type recorder struct {
	shown   []*record
	frames  []int // the last version of the frame at each depth
	objects map[*record]int
	printed int // how much of the output the steps have
	slots   int
	text    int

	held     *[]lifecycle.Event // where events wait, if they do
	teardown []tearing
	// What has happened since the last statement's step, for the sentence of the next.
	gone, copies []*record
}

// A tearing is an object that is Deiniting, with the number of calls in progress at its start.
type tearing struct {
	*record
	calls int
}

// A reason is why the next retains and releases happen. Its format may have one %s.
type reason struct {
	format  string
	subject any // an *ir.Var or an ir.Expr
}

func (m *machine) because(format string, subject any) { m.why = reason{format, subject} }

func (r reason) String() string {
	switch subject := r.subject.(type) {
	case *ir.Var:
		return fmt.Sprintf(r.format, quote(subject.Name))
	case ir.Expr:
		if name := ir.Spell(subject); name != "…" {
			return fmt.Sprintf(r.format, quote(name))
		}
		return fmt.Sprintf(r.format, "a value")
	}
	return r.format
}

// startRecording listens to the runtime. Other runs have objects too, on other goroutines.
func (m *machine) startRecording() (stop func()) {
	m.recorder, m.trace.Words = &recorder{objects: map[*record]int{}}, map[string][]trace.BitField{}
	goroutine := proc.GoroutineID()
	m.stopListening = sync.OnceFunc(object.Observe(func(e lifecycle.Event) {
		if e.Goroutine != goroutine || !m.isRecording() {
			return
		}
		if held := m.recorder.held; held != nil {
			*held = append(*held, e)
		} else {
			m.event(e)
		}
	}))
	return m.stopListening
}

func (m *machine) isRecording() bool { return m.recorder != nil && m.trace.Cut == "" && !m.stopped }

// holdEvents runs an operation whose events come before its result is in place.
func (m *machine) holdEvents(operation func()) (held []lifecycle.Event) {
	if m.recorder == nil {
		operation()
		return nil
	}
	outer := m.recorder.held
	m.recorder.held = &held
	operation()
	m.recorder.held = outer
	return held
}

func (m *machine) replay(held []lifecycle.Event) {
	for _, e := range held {
		if m.isRecording() {
			m.event(e)
		}
	}
}

func (m *machine) created(r *record) {
	if !m.isRecording() {
		return
	}
	m.recorder.shown = append(m.recorder.shown, r)
	step := trace.Step{Kind: trace.Event, Event: trace.Created, Object: r.number}
	switch {
	case r.copiedFrom != nil:
		step.Event, step.Text = trace.Copied, fmt.Sprintf("%s is shared, so the write first copies it to %s", r.copiedFrom, r)
		m.recorder.copies = append(m.recorder.copies, r)
	case r.kind == trace.VariableBox:
		step.Text = fmt.Sprintf("An escaping closure captures %s, so the variable lives on the heap, in %s", quote(r.vars[0].Name), r)
	case r.kind == trace.Closure:
		step.Text = fmt.Sprintf("The closure may escape, so %s is allocated for what it captures", r)
	case r.kind == trace.ExistentialBox:
		step.Text = fmt.Sprintf("The %s cannot lie in the existential's buffer, so %s is allocated for it", r.typ, r)
	case r.kind == trace.IndirectBox:
		step.Text = fmt.Sprintf("The case is indirect, so %s is allocated for its payload", r)
	default:
		step.Text = fmt.Sprintf("%s is allocated, with one strong reference", r)
	}
	m.record(step)
}

func aReference(kind trace.RefKind) string {
	if kind == trace.Weak {
		return "a weak reference"
	}
	return "an " + string(kind) + " reference"
}

func (m *machine) event(e lifecycle.Event) {
	r, rec := m.byID[e.ID], m.recorder
	if r == nil || e.Kind == lifecycle.Created {
		return // see created
	}
	step := trace.Step{Kind: trace.Event, Object: r.number}
	why := m.why.String()
	if n := len(rec.teardown); n > 0 && rec.teardown[n-1].calls == len(m.frames) && e.Kind == lifecycle.Released {
		why = "as " + rec.teardown[n-1].String() + " lets go of what it holds"
	}
	held := e.Held().Of(e.Ref)
	switch e.Kind {
	case lifecycle.Retained:
		if step.Event, step.Text = trace.Retained, r.String()+" is retained"; e.Ref != lifecycle.Strong {
			step.Text = r.String() + " gets " + aReference(trace.RefKind(e.Ref.String()))
		}
		step.Text += fmt.Sprintf(" %s, and has %d %s %s", why, held, e.Ref, agree(held, "reference", "references"))
	case lifecycle.Released:
		if step.Event, step.Text = trace.Released, r.String()+" is released"; e.Ref != lifecycle.Strong {
			step.Text = r.String() + " loses " + aReference(trace.RefKind(e.Ref.String()))
		}
		step.Text += fmt.Sprintf(" %s, and has %d %s %s left", why, held, e.Ref, agree(held, "reference", "references"))
	case lifecycle.SideTableMade:
		step.Event, step.Text = trace.SideTableMade, fmt.Sprintf("The header of %s has no room for a weak count, so its counts move to a side table", r)
	case lifecycle.StateChanged:
		step.Event, step.Text = trace.StateChanged, m.changedState(r, e)
	}
	m.record(step)
}

func (m *machine) changedState(r *record, e lifecycle.Event) string {
	rec := m.recorder
	switch e.State {
	case lifecycle.Deiniting:
		if rec.teardown = append(rec.teardown, tearing{r, len(m.frames)}); r.kind == trace.Instance && !r.isInitialized() {
			return fmt.Sprintf("%s is Deiniting, but it was never fully initialized, so no deinit runs", r)
		}
		return fmt.Sprintf("%s has no strong reference left, so it is Deiniting", r)
	case lifecycle.Deinited:
		rec.teardown = slices.DeleteFunc(rec.teardown, func(t tearing) bool { return t.record == r })
		if rec.gone = append(rec.gone, r); e.Held().Unowned > 0 {
			return fmt.Sprintf("%s is Deinited, and stays as a zombie because an unowned reference holds its storage", r)
		}
		return fmt.Sprintf("%s has let go of all that it held, so it is Deinited", r)
	case lifecycle.Freed:
		if !slices.Contains(rec.gone, r) {
			rec.gone = append(rec.gone, r)
		}
		if e.Held().Weak == 0 {
			return fmt.Sprintf("The storage of %s is Freed, and its side table goes next", r)
		}
		return fmt.Sprintf("The storage of %s is Freed, and only its side table stays, for the weak references", r)
	}
	if !slices.Contains(rec.gone, r) {
		rec.gone = append(rec.gone, r)
	}
	return fmt.Sprintf("Nothing is left of %s: it is Dead", r)
}

// step records that a statement is over. The sentence also gets what came of it.
func (m *machine) step(sentence func() string) {
	if !m.isRecording() {
		return
	}
	rec := m.recorder
	clauses := []string{sentence()}
	for _, r := range rec.copies[:min(len(rec.copies), 2)] {
		clauses = append(clauses, fmt.Sprintf("the shared %s is copied to #%d", r.copiedFrom, r.number))
	}
	for _, fate := range []struct {
		state     lifecycle.State
		one, many string
	}{
		{lifecycle.Deinited, "is now a zombie", "are now zombies"},
		{lifecycle.Freed, "is freed, all but its side table", "are freed, all but their side tables"},
		{lifecycle.Dead, "is gone", "are gone"},
	} {
		if some := slices.DeleteFunc(slices.Clone(rec.gone), func(r *record) bool { return r.state() != fate.state }); len(some) > 0 {
			clauses = append(clauses, list(some)+" "+agree(len(some), fate.one, fate.many))
		}
	}
	m.record(trace.Step{Kind: trace.Statement, Text: strings.Join(clauses, "; ")})
	rec.gone, rec.copies = nil, nil
	rec.shown = slices.DeleteFunc(rec.shown, func(r *record) bool {
		dead := r.state() == lifecycle.Dead
		if dead {
			delete(rec.objects, r)
		}
		return dead
	})
}

// record completes a step and adds it, unless that would pass a limit.
func (m *machine) record(step trace.Step) {
	rec := m.recorder
	switch {
	case len(m.trace.Steps) >= maxSteps:
		m.trace.Cut = fmt.Sprintf("Only the first %d steps are recorded.", maxSteps)
	case len(rec.shown) > maxShownObjects:
		m.trace.Cut = fmt.Sprintf("The recording ends where the program has more than %d objects.", maxShownObjects)
	case len(m.frames) > maxShownFrames:
		m.trace.Cut = fmt.Sprintf("The recording ends where more than %d calls are in progress.", maxShownFrames)
	case rec.slots > maxShownSlots:
		m.trace.Cut = fmt.Sprintf("The recording ends where its steps have shown %d values in all.", maxShownSlots)
	case rec.text > maxShownText:
		m.trace.Cut = fmt.Sprintf("The recording ends where its steps have shown %d MiB of text in all.", maxShownText>>20)
	default:
		m.addStep(step)
		return
	}
	m.stopListening()
}

func (m *machine) addStep(step trace.Step) {
	rec := m.recorder
	step.Line, step.Text = m.pos.Line, step.Text+"."
	step.Printed, rec.printed = m.output.String()[rec.printed:], m.output.Len()
	rec.text += len(step.Text)
	for depth, f := range m.showFrames() {
		rec.text += len(f.Name)
		if depth == len(rec.frames) {
			rec.frames = append(rec.frames, -1)
		}
		rec.frames[depth] = version(&m.trace.Frames, rec.frames[depth], f)
		step.Frames = append(step.Frames, rec.frames[depth])
	}
	for _, r := range rec.shown {
		last, ok := rec.objects[r]
		if !ok {
			last = -1
		}
		rec.objects[r] = version(&m.trace.Objects, last, m.showObject(r))
		step.Objects = append(step.Objects, rec.objects[r])
	}
	m.trace.Steps = append(m.trace.Steps, step)
}

// version returns last if that is the index of something equal to now, or else adds now.
func version[T any](all *[]T, last int, now T) int {
	if last >= 0 && reflect.DeepEqual((*all)[last], now) {
		return last
	}
	*all = append(*all, now)
	return len(*all) - 1
}

func (m *machine) lastStep() {
	if m.recorder == nil {
		return
	}
	if m.trace.Cut != "" {
		// The verdict's objects come first, as it refers to them.
		m.prune()
		named := m.judged()
		shown := slices.DeleteFunc(slices.Clone(m.objects), func(r *record) bool { return !named[r.number] })
		shown = append(shown, slices.DeleteFunc(slices.Clone(m.objects), func(r *record) bool { return named[r.number] })...)
		m.recorder.shown = shown[:min(len(shown), maxShownObjects)]
		slices.SortFunc(m.recorder.shown, byAge)
	}
	text := "The program ends, and Swift releases no global at exit"
	if p := m.trace.Problem; p != nil {
		text = "The program stops: " + strings.TrimRight(p.Message, ".?")
	} else if n := len(m.trace.Leaks); n > 0 {
		text = fmt.Sprintf("The program ends with %d leaked %s", n, agree(n, "cycle", "cycles"))
	} else if n := len(m.trace.Zombies); n > 0 {
		text = fmt.Sprintf("The program ends with %d %s", n, agree(n, "zombie", "zombies"))
	} else if len(m.recorder.shown) == 0 {
		text = "The program ends, and no object is left"
	}
	m.addStep(trace.Step{Kind: trace.End, Text: text})
}
