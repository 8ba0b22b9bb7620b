package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/swiftarc/swiftarc/internal/printable"
)

// progressTick is also how long a stage may take and show nothing.
const progressTick = 150 * time.Millisecond

// A progress shows the current stage of work and how long it has taken.
type progress struct {
	terminal io.Writer // nil shows nothing
	done     chan struct{}
	spinning sync.WaitGroup
}

func newProgress(stderr io.Writer) *progress {
	if f, ok := stderr.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return &progress{terminal: f}
	}
	return new(progress)
}

func (p *progress) show(stage string) {
	p.stop()
	if p.terminal == nil {
		return
	}
	p.done = make(chan struct{})
	p.spinning.Go(func() {
		bar := progressbar.NewOptions(-1,
			progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription(printable.String(stage)),
			progressbar.OptionSetSpinnerChangeInterval(0), // turn on Add, with no goroutine of its own
			progressbar.OptionSpinnerType(14))
		for {
			// A terminal that cannot be written to is no reason to fail.
			select {
			case <-time.After(progressTick):
				_ = bar.Add(1)
			case <-p.done:
				_ = bar.Clear()
				return
			}
		}
	})
}

// stop clears the line, and returns once nothing more will be written.
func (p *progress) stop() {
	if p.done != nil {
		close(p.done)
		p.spinning.Wait()
		p.done = nil
	}
}
