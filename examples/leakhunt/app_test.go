package main

import (
	"flag"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/refs"
)

var hunt = flag.Bool("hunt", false, "run the test that fails until the leak is mended")

func TestViewingLeavesNothing(t *testing.T) {
	if !*hunt {
		t.Skip("fails on purpose, so it runs only with -hunt")
	}
	arctest.Check(t)
	app := refs.New(App{})
	defer app.Release()
	app.Get().View("beach")
}
