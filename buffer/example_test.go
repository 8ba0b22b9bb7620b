package buffer_test

import (
	"fmt"
	"log"
	"os"

	"github.com/swiftarc/swiftarc/buffer"
)

func ExampleOpen() {
	file, err := buffer.Open("doc.go")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Release() // unmaps it
	fmt.Printf("%s: %s\n", file.Get().Access(), file.Get().Bytes()[:17])
	// Output: read-only: // Package buffer
}

func ExampleBuffer_View() {
	whole, err := buffer.New(1 << 20)
	if err != nil {
		log.Fatal(err)
	}
	copy(whole.Get().Bytes(), "header:payload\n")

	payload, err := whole.Get().View(7, 8)
	whole.Release() // the view keeps the mapping
	if err != nil {
		log.Fatal(err)
	}
	defer payload.Release() // and this unmaps it

	if _, err := payload.Get().WriteTo(os.Stdout); err != nil {
		log.Fatal(err)
	}
	_, err = payload.Get().ReadAt(make([]byte, 1), -1)
	fmt.Println(err)
	// Output:
	// payload
	// swiftarc: Buffer.ReadAt: out of range: the offset is -1
}
