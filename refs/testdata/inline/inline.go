// Package inline calls each fast path as a user would.
package inline

import "github.com/swiftarc/swiftarc/refs"

func Use(s refs.Strong[int]) int {
	again := s.Retain()
	n := *again.Get()
	again.Release()
	mine := s.RetainNonatomic()
	mine.ReleaseNonatomic()
	made := refs.New(struct{ n int }{n})
	made.Release()
	return n
}
