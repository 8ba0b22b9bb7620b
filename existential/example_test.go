package existential_test

import (
	"fmt"

	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/refs"
)

type Shape interface {
	Area() int
	Scale(by int)
}

type Square struct{ Side int }

func (s Square) Area() int     { return s.Side * s.Side }
func (s *Square) Scale(by int) { s.Side *= by }

type Rect struct{ X, Y, W, H int }

func (r Rect) Area() int      { return r.W * r.H }
func (r *Rect) Scale(by int)  { r.W, r.H = r.W*by, r.H*by }
func (r Rect) String() string { return fmt.Sprintf("%d by %d", r.W, r.H) }

func Example() {
	a := existential.New[Shape](&Square{Side: 2})
	defer a.Release()
	a.With(func(s Shape) { fmt.Println(s.Area(), "inline:", a.IsInline()) })

	a.Set(existential.New[Shape](&Rect{W: 2, H: 3}))
	b := a.Copy()
	defer b.Release()
	fmt.Println(a.Get().Area(), "inline:", a.IsInline(), "one box:", a.ID() == b.ID())

	b.Mutate(func(s Shape) { s.Scale(10) })
	fmt.Println(a.Get().Area(), b.Get().Area(), "one box:", a.ID() == b.ID())
	// Output:
	// 4 inline: true
	// 6 inline: false one box: true
	// 6 600 one box: false
}

type State interface{ Step(m *Machine) }

type Machine struct{ state existential.Container[State] }

type Idle struct{ waited int }

func (s Idle) Step(m *Machine) {
	m.state.Set(existential.New[State](&Running{}))
	fmt.Println("started after", s.waited, "seconds")
}

type Running struct{}

func (Running) Step(*Machine) { fmt.Println("running") }

// A state may install the next one, because With keeps a copy of it for the call.
func ExampleContainer_With() {
	m := &Machine{existential.New[State](&Idle{waited: 3})}
	defer m.state.Release()
	for range 2 {
		m.state.With(func(s State) { s.Step(m) })
	}
	// Output:
	// started after 3 seconds
	// running
}

func ExampleAs() {
	shape := existential.New[Shape](&Rect{W: 2, H: 3})
	defer shape.Release()

	if rect, ok := existential.As[Rect](shape); ok {
		fmt.Println("width", rect.W)
	}
	if text, ok := existential.As[existential.Container[fmt.Stringer]](shape); ok {
		fmt.Println(text.Get().String())
		text.Release()
	}
	fmt.Println(existential.Is[Square](shape), existential.Is[error](shape))
	// Output:
	// width 2
	// 2 by 3
	// false false
}

func ExampleInspect() {
	shape := existential.New[Shape](&Rect{W: 2, H: 3})
	defer shape.Release()

	info := existential.Inspect(shape)
	fmt.Printf("%d words; %s is %s because %s\n", len(info.Words), info.Type, info.Storage, info.Reason)
	for _, w := range info.Tables[0].Witnesses {
		fmt.Println(w.Requirement, "->", w.Method)
	}
	// Output:
	// 5 words; existential_test.Rect is boxed because its 32 bytes do not fit the buffer's 24
	// Area() int -> existential_test.Rect.Area
	// Scale(int) -> (*existential_test.Rect).Scale
}

type DownloadDelegate interface{ Finished(name string) }

type Download struct {
	delegate existential.Weak[DownloadDelegate]
}

func (d *Download) Finish(name string) {
	if !d.delegate.With(func(to DownloadDelegate) { to.Finished(name) }) {
		fmt.Println("nobody is waiting for", name)
	}
}

type Screen struct{ download refs.Strong[Download] }

func (*Screen) Finished(name string) { fmt.Println("showing", name) }
func (*Screen) Deinit()              { fmt.Println("screen closed") }

// The screen owns the download, so the download's delegate must be weak.
func ExampleWeak() {
	download := refs.New(Download{})
	defer download.Release()
	screen := refs.New(Screen{download: download.Retain()})
	download.Get().delegate.Set(existential.NewWeak[DownloadDelegate](screen))

	download.Get().Finish("a.png")
	screen.Release()
	download.Get().Finish("b.png")
	// Output:
	// showing a.png
	// screen closed
	// nobody is waiting for b.png
}
