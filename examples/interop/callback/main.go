//go:build cgo

// Callback passes a Go object through a C callback as its context, retained and
// unretained, and then makes each of the three possible mistakes.
//
//	examples/interop/callback/run.sh
package main

/*
#include <stdint.h>

int run_on_thread(uint64_t context, int take_retained);
*/
import "C"

import (
	"errors"
	"fmt"
	"log"
	"syscall"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

type Download struct{ name string }

func (d *Download) Deinit() { fmt.Println("  deinit", d.name) }

// Which of the two callbacks C is to call.
const (
	borrows = 0
	takes   = 1
)

//export borrowingCallback
func borrowingCallback(context C.uint64_t) {
	finish(refs.Unmanaged[Download](context).TakeUnretained)
}

//export takingCallback
func takingCallback(context C.uint64_t) {
	finish(refs.Unmanaged[Download](context).TakeRetained)
}

func finish(take func() (refs.Strong[Download], error)) {
	download, err := take()
	if err != nil {
		fault, _ := errors.AsType[*lifecycle.Fault](err)
		fmt.Printf("  callback: %v (%s is %s)\n", fault.Kind, fault.Type, fault.State)
		return
	}
	defer download.Release()
	fmt.Println("  callback: finished", download.Get().name)
}

// callBack has C call one of the callbacks on a new thread, and waits for it.
func callBack(context refs.Unmanaged[Download], callback C.int) {
	if errno := C.run_on_thread(C.uint64_t(context), callback); errno != 0 {
		log.Fatal(syscall.Errno(errno))
	}
}

func main() {
	fmt.Println("passed retained, taken retained: the context keeps the object")
	a := refs.New(Download{"a"})
	context := refs.PassRetained(a) //arcvet:ignore the callback takes this count
	a.Release()
	callBack(context, takes)

	fmt.Println("passed unretained, taken unretained: the caller keeps the object")
	b := refs.New(Download{"b"})
	context = refs.PassUnretained(b)
	callBack(context, borrows)
	callBack(context, borrows)
	b.Release()

	fmt.Println("mistake: passed unretained, and the caller let go")
	c := refs.New(Download{"c"})
	context = refs.PassUnretained(c)
	c.Release()
	callBack(context, borrows)

	fmt.Println("mistake: passed unretained, taken retained")
	d := refs.New(Download{"d"})
	callBack(refs.PassUnretained(d), takes)
	d.Release()

	fmt.Println("mistake: passed retained, taken unretained")
	e := refs.New(Download{"e"})
	callBack(refs.PassRetained(e), borrows) //arcvet:ignore leaks on purpose
	e.Release()

	fmt.Println()
	showLeftovers()
}

func showLeftovers() {
	snapshot, err := memgraph.Capture()
	if err != nil {
		log.Fatal(err)
	}
	report, err := snapshot.Leftovers(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report)
}
