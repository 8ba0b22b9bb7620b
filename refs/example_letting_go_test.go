package refs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/swiftarc/swiftarc/refs"
)

func ExampleWait() {
	conn := refs.New(Conn{"db"})
	id := conn.ID()
	go func(conn refs.Strong[Conn]) { conn.Release() }(conn.Retain())
	conn.Release()

	fmt.Println("waited:", refs.Wait(context.Background(), id))
	// Output:
	// closing db
	// waited: <nil>
}

func ExampleThread() {
	thread := refs.NewThread()
	defer thread.Close()
	var windows refs.Group

	window := refs.AdoptOn(thread, "main window", func(name string) error {
		fmt.Println("destroying", name, "on its thread:", thread.IsCurrent())
		return nil
	})
	windows.Add(window.ID())
	window.Release() // on any goroutine

	if err := windows.Wait(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output: destroying main window on its thread: true
}

func ExampleBacked() {
	type key struct{}
	conn := refs.NewBacked(refs.New(Conn{"db"}))
	ctx := context.WithValue(context.Background(), key{}, conn)
	use := func() bool {
		return ctx.Value(key{}).(*refs.Backed[Conn]).With(func(c *Conn) { fmt.Println("using", c.name) })
	}

	use()
	conn.Close()
	fmt.Println("still open:", use())
	// Output:
	// using db
	// closing db
	// still open: false
}
