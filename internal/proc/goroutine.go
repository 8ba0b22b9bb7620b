package proc

import (
	"bytes"
	"runtime"
	"time"
)

// A Goroutine identifies a goroutine.
type Goroutine struct {
	ID     uint64 // no other goroutine of the process ever has it
	Bubble uint64 // its testing/synctest bubble, or 0 if it is in none
}

// CurrentGoroutine identifies the caller. It takes microseconds, because Go tells only
// in the heading of a stack trace: "goroutine 7 [running, synctest bubble 1]:".
func CurrentGoroutine() Goroutine {
	buffer := make([]byte, 256)
	heading, _, _ := bytes.Cut(buffer[:runtime.Stack(buffer, false)], []byte("\n"))
	heading, _, _ = bytes.Cut(heading, []byte(" labels:")) // the user's text
	return Goroutine{numberAfter(heading, "goroutine "), numberAfter(heading, "synctest bubble ")}
}

// Bubble returns the Bubble of [CurrentGoroutine], and is quick outside any. It goes by
// the clock, which has a monotonic reading everywhere but in a bubble.
func Bubble() uint64 {
	if now := time.Now(); now != now.Round(0) {
		return 0
	}
	return CurrentGoroutine().Bubble
}

func numberAfter(text []byte, prefix string) (n uint64) {
	_, text, _ = bytes.Cut(text, []byte(prefix))
	for ; len(text) > 0 && '0' <= text[0] && text[0] <= '9'; text = text[1:] {
		n = n*10 + uint64(text[0]-'0')
	}
	return n
}
