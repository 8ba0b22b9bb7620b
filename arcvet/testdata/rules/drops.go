package rules

import (
	"maps"
	"slices"
)

type shelf struct {
	top   handle
	list  []handle
	named map[string]handle
}

func (s *shelf) overwrite(h handle) {
	s.top = h // want `s.top may be full, and is overwritten without a release; use Set`
}

func (s *shelf) zero(limit int) {
	if s.top.Get().value > limit {
		s.top = handle{} // want `s.top, used at line \d+, is overwritten`
	}
}

func (s *shelf) fillIfEmpty(h handle) {
	if s.top.IsZero() {
		s.top = h.Retain()
	}
	if s.named == nil {
		s.named = map[string]handle{}
	}
}

func (s *shelf) dropsElements(name string) {
	s.list = s.list[1:]   // want `s.list loses elements that are not released`
	delete(s.named, name) // want `delete takes elements out of s.named`
}

func (s *shelf) dropsThroughPackages(i int) {
	s.list = slices.Delete(s.list, i, i+1)                                         // want `s.list loses elements`
	maps.DeleteFunc(s.named, func(_ string, h handle) bool { return look(h) > i }) // want `DeleteFunc takes elements out of s.named`
}

func (s *shelf) releasesFirst(i int, name string) {
	s.list[i].Release()
	s.list = slices.Delete(s.list, i, i+1)
	if h, ok := s.named[name]; ok {
		h.Release()
		delete(s.named, name)
	}
}

func (s *shelf) filters(least int) {
	s.list = slices.DeleteFunc(s.list, func(h handle) bool {
		if look(h) >= least {
			return false
		}
		h.Release()
		return true
	})
}

func (s *shelf) filtersCarelessly(least int) {
	s.list = slices.DeleteFunc(s.list, func(h handle) bool {
		if flip() {
			return true // want `h is deleted from the collection, and is not released`
		}
		h.Release()
		return true
	})
}

func (s *shelf) losesTheVictim(name string) {
	victim := s.named[name] // want `victim is never released`
	delete(s.named, name)
	look(victim)
}

func (s *shelf) releasesACopy(n int) int {
	top := s.top
	defer top.Release() // want `top, borrowed at line \d+, is released by the deferred call without Retain`
	return look(top) + n
}

func evicts(m map[int]handle) { clear(m) } // want `clear takes elements out of m`
