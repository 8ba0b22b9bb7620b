// Zombie takes one 64 MB object through all five states of its life, and measures
// the memory that the process holds in each.
//
// An unowned reference does not keep an object alive, but it does keep its storage.
// An object whose Deinit has run and whose storage is still held is a zombie. A weak
// reference points to a 32-byte side table instead, so the storage can go without it.
//
//	go run ./examples/zombie
package main

import (
	"fmt"
	"log"

	"github.com/swiftarc/swiftarc/refs"
)

// An Image is large enough for its memory to show.
type Image struct {
	refs.Self[Image]
	pixels [64 << 20]byte
}

// Deinit runs inside the last strong release.
func (img *Image) Deinit() { show("release strong: in Deinit", img.SelfID()) }

// paint writes every page, so that the system really has to provide it.
func paint(img *Image) error {
	for i := range img.pixels {
		img.pixels[i] = 0xff
	}
	return nil
}

func main() {
	showHeading()
	show("start", 0)

	strong, err := refs.Init(paint)
	if err != nil {
		log.Fatal(err)
	}
	id := strong.ID()
	show("make a 64 MB object", id)

	unowned := strong.Unowned()
	show("take an unowned reference", id)

	weak := strong.Weak()
	show("take a weak reference", id)

	strong.Release()
	show("release strong: returned", id)

	image, fault := unowned.TryLoad() // Load would panic with the same fault
	image.Release()
	show("load unowned: faults", id)

	unowned.Release()
	show("release unowned", id)

	image, ok := weak.Load()
	image.Release()
	show(fmt.Sprint("load weak: ok is ", ok), id)

	weak.Release()
	show("release weak", id)

	fmt.Printf(`
Deinited is the zombie: nothing can use the object, yet the unowned reference holds
all its memory. Reading it faults:

  %v

At Freed the memory is back. The weak reference that is left holds only the side table.
The counts are Swift's: unowned and weak each include 1 that the object holds on itself.
`, fault)
}
