// Package inline calls each fast path as a user would.
package inline

import "github.com/swiftarc/swiftarc/refs"

func Use(s refs.Strong[int]) int {
	again := s.Retain()
	n := *again.Get()
	again.Release()
	return n
}
