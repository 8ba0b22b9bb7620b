package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// A Timer owns a closure that needs the timer.
type Timer struct {
	onFire     refs.Action
	onFireWith refs.Closure[*Timer, void]
}

func (*Timer) tick()   { fmt.Println("  tick") }
func (*Timer) Deinit() { fmt.Println("  deinit Timer") }

// The first argument of NewAction is the closure's capture list.
func capturesSelf() lifecycle.ID {
	timer := refs.New(Timer{})
	defer timer.Release()
	timer.Get().onFire.Set(refs.NewAction(timer.Retain(), func(self *refs.Strong[Timer]) { //arcvet:ignore the leak that this story shows
		self.Get().tick()
	}))
	timer.Get().onFire.Call()
	return timer.ID()
}

// This cure is safe even if the closure outlives the timer, and costs a side table.
func capturesWeakSelf() lifecycle.ID {
	timer := refs.New(Timer{})
	defer timer.Release()
	timer.Get().onFire.Set(refs.NewAction(timer.Weak(), func(self *refs.Weak[Timer]) {
		self.With((*Timer).tick)
	}))
	timer.Get().onFire.Call()
	return timer.ID()
}

// This one is right only while nothing but the timer keeps the closure.
func capturesUnownedSelf() lifecycle.ID {
	timer := refs.New(Timer{})
	defer timer.Release()
	timer.Get().onFire.Set(refs.NewAction(timer.Unowned(), func(self *refs.Unowned[Timer]) {
		self.With((*Timer).tick)
	}))
	timer.Get().onFire.Call()
	return timer.ID()
}

// With nothing captured, there is no way back to get wrong.
func takesSelf() lifecycle.ID {
	timer := refs.New(Timer{})
	defer timer.Release()
	timer.Get().onFireWith.Set(refs.NewClosure(void{}, func(_ *void, self *Timer) void {
		self.tick()
		return void{}
	}))
	timer.Get().onFireWith.Call(timer.Get())
	return timer.ID()
}

type void struct{}
