// Package zombierace has a race between a screen that closes and the download that reports
// to it. README.md follows the bug from a rare crash to its fix.
package zombierace

import (
	"context"

	"github.com/swiftarc/swiftarc/refs"
)

// A Screen shows a picture once that has been downloaded.
type Screen struct {
	Picture string
	cancel  context.CancelFunc
}

// Deinit cancels the download.
func (s *Screen) Deinit() { s.cancel() }

// Open returns a new screen, and the function that its download calls when it is done.
//
// It has the bug. The callback looks safe, since a screen that has gone has cancelled it.
func Open() (screen refs.Strong[Screen], done func(picture string)) {
	ctx, cancel := context.WithCancel(context.Background())
	screen = refs.New(Screen{cancel: cancel})
	self := screen.Unowned()
	return screen, func(picture string) {
		defer self.Release()
		if ctx.Err() == nil {
			self.With(func(s *Screen) { s.Picture = picture })
		}
	}
}

// OpenFixed is [Open] without the bug. A weak load checks and retains in one step.
func OpenFixed() (screen refs.Strong[Screen], done func(picture string)) {
	_, cancel := context.WithCancel(context.Background())
	screen = refs.New(Screen{cancel: cancel})
	self := screen.Weak()
	return screen, func(picture string) {
		defer self.Release()
		self.With(func(s *Screen) { s.Picture = picture })
	}
}
