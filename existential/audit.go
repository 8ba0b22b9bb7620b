package existential

import "github.com/swiftarc/swiftarc/lifecycle"

func (a *Any) audit(op string, delta int) { _ = lifecycle.ErrSharedWrite }
func (a *Any) releaseReference()          { a.buffer.ref.Release() }
