package refs_test

import (
	"errors"
	"fmt"

	"github.com/swiftarc/swiftarc/refs"
)

type Conn struct{ name string }

func (c *Conn) Deinit() { fmt.Println("closing", c.name) }

func Example() {
	first := refs.New(Conn{name: "db"})
	second := first.Retain()

	first.Release()
	fmt.Println("using", second.Get().name)
	second.Release()
	// Output:
	// using db
	// closing db
}

func ExampleWeak() {
	c := refs.New(Conn{name: "db"})
	w := c.Weak()
	defer w.Release()

	if s, ok := w.Load(); ok {
		fmt.Println("using", s.Get().name)
		s.Release()
	}
	c.Release()
	fmt.Println(w.With(func(c *Conn) { fmt.Println("using", c.name) }))
	// Output:
	// using db
	// closing db
	// false
}

func ExampleInit() {
	type Pair struct{ In, Out refs.Strong[Conn] }
	pair, err := refs.Init(func(p *Pair) error {
		p.In = refs.New(Conn{name: "in"})
		return errors.New("cannot open out")
	})
	defer pair.Release()
	fmt.Println(err)
	// Output:
	// closing in
	// cannot open out
}

func ExampleAdopt() {
	fd := refs.Adopt(3, func(fd int) error { return fmt.Errorf("close %d: disk full", fd) })
	fmt.Println("descriptor", fd.Get().Value)
	fmt.Println(fd.Close() != nil)
	// Output:
	// descriptor 3
	// true
}

func ExampleNewClosure() {
	c := refs.New(Conn{name: "db"})
	// In Swift: { [weak c] query in ... }
	send := refs.NewClosure(c.Weak(), func(w *refs.Weak[Conn], query string) bool {
		return w.With(func(c *Conn) { fmt.Println(query, "to", c.name) })
	})
	defer send.Release()

	send.Call("ping")
	c.Release()
	fmt.Println(send.Call("ping"))
	// Output:
	// ping to db
	// closing db
	// false
}

func ExampleUpcast() {
	type SecureConn struct {
		Conn
		cipher string
	}
	secure := refs.New(SecureConn{Conn{name: "db"}, "aes"})
	c := refs.Upcast[Conn](secure)
	defer c.Release()
	secure.Release()

	if s, ok := refs.Downcast[SecureConn](c); ok {
		fmt.Println(s.Get().cipher)
		s.Release()
	}
	// Output:
	// aes
	// closing db
}

func ExampleUnmanaged() {
	c := refs.New(Conn{name: "db"})
	context := uint64(refs.PassRetained(c)) // what a C callback would be given
	c.Release()

	c, err := refs.Unmanaged[Conn](context).TakeRetained()
	if err != nil {
		return
	}
	fmt.Println("called back with", c.Get().name)
	c.Release()
	// Output:
	// called back with db
	// closing db
}

func ExampleCopy() {
	type Route struct{ hops []refs.Strong[Conn] }
	original := Route{[]refs.Strong[Conn]{refs.New(Conn{name: "db"})}}
	copied := refs.Copy(&original)

	refs.Destroy(&original)
	fmt.Println("using", copied.hops[0].Get().name)
	refs.Destroy(&copied)
	// Output:
	// using db
	// closing db
}
