// Keep has C hold a buffer's address and its only reference between calls.
package main

/*
#include <stdint.h>
#include <string.h>

static char *kept;
static uint64_t reference;

static void keep(void *bytes, uint64_t token) { kept = bytes; reference = token; }
static void fill(void) { memcpy(kept, "written by C", 12); }
static uint64_t give_back(void) { kept = NULL; return reference; }
*/
import "C"

import (
	"fmt"
	"log"
	"runtime"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

func main() {
	b, err := buffer.New(12)
	if err != nil {
		log.Fatal(err)
	}
	id := b.ID()
	C.keep(b.Get().Pointer(), C.uint64_t(refs.PassRetained(b)))
	b.Release()

	runtime.GC()
	C.fill()

	back, err := refs.Unmanaged[buffer.Buffer](C.give_back()).TakeRetained()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s", back.Get().Bytes(), object.Inspect(id).State)
	back.Release()
	fmt.Printf(", then %s\n", object.Inspect(id).State)
}
