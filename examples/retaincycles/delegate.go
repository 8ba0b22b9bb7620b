package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// A Delegate is told of a download's end. The download knows no more of it than this.
type Delegate interface{ Finished() }

type Download struct {
	strongDelegate existential.Class[Delegate]
	weakDelegate   existential.Weak[Delegate]
}

func (*Download) Deinit() { fmt.Println("  deinit Download") }

type Screen struct{ download refs.Strong[Download] }

func (*Screen) Finished() { fmt.Println("  the screen hears of the download") }
func (*Screen) Deinit()   { fmt.Println("  deinit Screen") }

func strongDelegate() lifecycle.ID {
	screen := refs.New(Screen{refs.New(Download{})})
	defer screen.Release()
	download := screen.Get().download.Get()
	download.strongDelegate.Set(existential.NewClass[Delegate](screen.Retain()))
	download.strongDelegate.With(Delegate.Finished)
	return screen.ID()
}

func weakDelegate() lifecycle.ID {
	screen := refs.New(Screen{refs.New(Download{})})
	defer screen.Release()
	download := screen.Get().download.Get()
	download.weakDelegate.Set(existential.NewWeak[Delegate](screen))
	download.weakDelegate.With(Delegate.Finished)
	return screen.ID()
}
