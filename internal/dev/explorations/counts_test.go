//go:build arcsteps

//arcvet:ignore references move between goroutines in tables of closures, and some are misused on purpose

package explorations

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A role takes the references that it needs from an owner, and returns what its goroutine does.
type role[P any] func(owner refs.Strong[thing[P]]) func()

// use reads an object through a strong reference, and releases that.
func use[P any](l *life, h refs.Strong[thing[P]]) {
	holds(l.s, h.Get().life == l && l.deinits == 0, "a load gave an object past Live")
	h.Release()
}

func release[P any](owner refs.Strong[thing[P]]) func() {
	h := owner.Retain()
	return h.Release
}

func retain[P any](owner refs.Strong[thing[P]]) func() {
	h, l := owner.Retain(), owner.Get().life
	return func() {
		again := h.Retain()
		h.Release()
		use(l, again)
	}
}

func releaseField[P any](owner refs.Strong[thing[P]]) func() {
	holder := refs.New(struct{ field refs.Strong[thing[P]] }{owner.Retain()})
	return holder.Release
}

func migrate[P any](owner refs.Strong[thing[P]]) func() {
	h := owner.Retain()
	return func() {
		w := h.Weak()
		h.Release()
		w.Release()
	}
}

func loadWeak[P any](owner refs.Strong[thing[P]]) func() {
	w, l := owner.Weak(), owner.Get().life
	return func() {
		if h, ok := w.Load(); ok {
			use(l, h)
		}
		w.Release()
	}
}

func copyWeak[P any](owner refs.Strong[thing[P]]) func() {
	w := owner.Weak()
	return func() {
		again := w.Retain()
		w.Release()
		again.Release()
	}
}

func loadUnowned[P any](owner refs.Strong[thing[P]]) func() {
	u, l := owner.Unowned(), owner.Get().life
	return func() {
		if h, err := u.TryLoad(); err == nil {
			use(l, h)
		} else {
			require.ErrorIs(l.s, err, lifecycle.ErrNotLive)
		}
		u.Release()
	}
}

func copyUnowned[P any](owner refs.Strong[thing[P]]) func() {
	u := owner.Unowned()
	return func() {
		again := u.Retain()
		u.Release()
		again.Release()
	}
}

// reuse releases, and then makes an object that may get the same cell.
func reuse[P any](owner refs.Strong[thing[P]]) func() {
	h, s := owner.Retain(), owner.Get().life.s
	return func() {
		h.Release()
		l := newLife(s)
		next := refs.New(thing[P]{life: l})
		s.Cleanup(func() {
			holds(s, next.IsUnique(), "an operation on the old object changed the new one's count")
			use(l, next)
		})
	}
}

// race has the roles share one object, which nothing else holds.
func race[P any](roles ...role[P]) func(*arctest.Schedule) {
	return func(s *arctest.Schedule) {
		owner := refs.New(thing[P]{life: newLife(s)})
		var work []func()
		for _, r := range roles {
			work = append(work, r(owner))
		}
		owner.Release()
		for _, f := range work {
			s.Go(f)
		}
	}
}

// againstRelease has each role race with the last release.
func againstRelease[P any](t *testing.T, kind string) {
	for name, r := range map[string]role[P]{
		"release": release[P], "retain": retain[P], "field": releaseField[P], "migrate": migrate[P],
		"weak": loadWeak[P], "copy weak": copyWeak[P], "unowned": loadUnowned[P], "copy unowned": copyUnowned[P],
	} {
		explore(t, kind+" "+name, 2, race(release[P], r))
	}
}

func TestLastRelease(t *testing.T) {
	againstRelease[struct{}](t, "small")
	againstRelease[[300]byte](t, "large")         // whose chunk leaves the heap with it
	againstRelease[refs.Strong[int]](t, "branch") // which is torn down with a stack
	type p = struct{}
	explore(t, "weak and unowned", 1, race(release[p], loadWeak[p], loadUnowned[p]))
	explore(t, "Deinit retains", 2, func(s *arctest.Schedule) {
		l := newLife(s)
		owner := refs.New(small{life: l})
		self, u, other := owner.UnownedUnsafe(), owner.Unowned(), owner.Retain()
		defer u.Release()
		l.inDeinit = func() { h := self.Load(); h.Release() }
		s.Go(owner.Release)
		s.Go(other.Release)
		s.Wait()
	})
}

// A tree with no Deinit is freed by a shortcut.
func TestTrees(t *testing.T) {
	type node struct{ left, right refs.Strong[node] }
	explore(t, "shared leaf", 2, func(s *arctest.Schedule) {
		leaf := refs.New(node{})
		a, b := refs.New(node{left: refs.New(node{left: leaf.Retain()})}), refs.New(node{right: leaf.Take()})
		s.Go(a.Release)
		s.Go(b.Release)
	})
	explore(t, "unowned leaf", 2, func(s *arctest.Schedule) {
		root := refs.New(node{left: refs.New(node{})})
		u := root.Get().left.Unowned()
		s.Go(root.Release)
		s.Go(func() {
			h, _ := u.TryLoad()
			u.Release()
			h.Release()
		})
	})
}

func TestMigration(t *testing.T) {
	type p = struct{}
	explore(t, "migrate", 2, race(migrate[p], migrate[p]))
	explore(t, "retain", 2, race(migrate[p], retain[p]))
	explore(t, "unowned", 2, race(migrate[p], loadUnowned[p]))
	explore(t, "copy unowned", 2, race(migrate[p], copyUnowned[p]))
}

func TestRecycling(t *testing.T) {
	type p = [200]byte
	explore(t, "weak", 2, race(reuse[p], loadWeak[p]))
	explore(t, "unowned", 2, race(reuse[p], loadUnowned[p]))
	explore(t, "stray add", 2, func(s *arctest.Schedule) {
		owner := refs.New(recycled{life: newLife(s)})
		first, last := release(owner), reuse(owner)
		s.Go(first)
		s.Go(func() {
			w := owner.Weak()
			w.Release()
			owner.Release()
			s.Go(last)
		})
	})
}

// The largest counts that stay inline, as in object/word.go.
const maxStrong, maxUnowned = 1 << 29, 1<<31 - 2

func TestOverflow(t *testing.T) {
	explore(t, "strong", 2, func(s *arctest.Schedule) {
		owner := refs.New(small{life: newLife(s)})
		defer owner.Release()
		u, token := owner.Unowned(), object.Token(refs.PassUnretained(owner))
		defer u.Release()
		require.NoError(s, token.Retain(maxStrong-2))
		var slot refs.Atomic[small]
		defer slot.Release()
		slot.Store(owner.Retain())
		require.False(s, object.Inspect(owner.ID()).HasSideTable)

		var got [3]refs.Strong[small]
		defer refs.Destroy(&got)
		s.Go(func() {
			got[0] = owner.Retain()
			holds(s, object.Inspect(owner.ID()).HasSideTable, "a full count stayed inline")
		})
		s.Go(func() { got[1] = u.Load(); got[2], _ = slot.Load() })
		s.Wait()
		arctest.Counts(s, owner.ID(), maxStrong+3, 2, 1)
		require.NoError(s, token.Release(maxStrong-2))
	})

	// A full unowned count is the one way to migrate after the last release.
	explore(t, "unowned", 2, func(s *arctest.Schedule) {
		l := newLife(s)
		owner := refs.New(small{life: l})
		token, err := object.Token(refs.PassUnretained(owner)).Unowned()
		require.NoError(s, err)
		u := owner.Unowned()
		defer u.Release()
		require.NoError(s, token.Retain(maxUnowned-3))
		require.False(s, object.Inspect(owner.ID()).HasSideTable)

		var got [2]refs.Unowned[small]
		defer refs.Destroy(&got)
		s.Go(func() { owner.Release(); got[0] = u.Retain() })
		s.Go(func() {
			got[1] = u.Retain()
			if h, err := u.TryLoad(); err == nil {
				use(l, h)
			}
		})
		s.Wait()
		arctest.Zombie(s, u.ID())
		require.NoError(s, token.Release(maxUnowned-2))
	})
}

// Misuse may fault or leak. It must not run Deinit twice or free anything twice.
func TestMisuse(t *testing.T) {
	for name, other := range map[string]func(refs.Strong[small]){
		"sole owner": func(refs.Strong[small]) {},
		"inline":     func(h refs.Strong[small]) { h.Unowned() },
		"side table": func(h refs.Strong[small]) { h.Weak() },
	} {
		explore(t, "double release "+name, 2, func(s *arctest.Schedule) {
			owner := refs.New(small{life: newLife(s)})
			arctest.Exempt(owner.ID())
			other(owner)
			for range 2 {
				stale := owner
				s.Go(func() { faults(stale.Release) })
			}
		})
	}
	explore(t, "double weak release", 2, func(s *arctest.Schedule) {
		owner := refs.New(small{life: newLife(s)})
		defer owner.Release()
		w, refused := owner.Weak(), 0
		for range 2 {
			stale := w
			s.Go(func() {
				if faults(stale.Release) {
					refused++
				}
			})
		}
		s.Wait()
		holds(s, refused == 1, "a weak release took the object's own reference")
	})
	explore(t, "stale unowned release", 2, func(s *arctest.Schedule) {
		owner := refs.New(recycled{life: newLife(s)})
		u := owner.Unowned()
		stale := u
		u.Release()
		s.Go(owner.Release)
		s.Go(func() { faults(stale.Release) })
		s.Wait()
		a, b := refs.New(recycled{life: newLife(s)}), refs.New(recycled{life: newLife(s)})
		require.NotEqual(s, a.ID(), b.ID(), "storage was freed twice")
		a.Release()
		b.Release()
	})
}
