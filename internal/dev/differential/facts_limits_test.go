package differential

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// The largest counts in Swift, and the largest strong count that stays inline here.
const swiftStrong, swiftUnowned, swiftWeak, inlineStrong = 1 << 30, 1<<31 - 2, 1<<32 - 1, 1 << 29

var limitFacts = []fact{
	{name: "a strong count of 2^29", try: countAround(lifecycle.Strong, inlineStrong, false), difference: "A full inline count",
		instead: []string{"Live 536870912/1/1 3ffffffe00000003", "Live 536870913/1/1 c… 4000000000000003"}},
	{name: "a strong count of 2^30", try: countAround(lifecycle.Strong, swiftStrong, false), difference: "A full inline count",
		instead: []string{"Live 1073741824/1/1 c… 7ffffffe00000003", "Live 1073741825/1/1 c… 0"}},
	{name: "a strong count of 2^30, with a side table", try: countAround(lifecycle.Strong, swiftStrong, true), difference: "A full side-table count",
		instead: []string{"Live 1073741824/1/2 c… 7ffffffe00000003", "Live 1073741825/1/2 c… 0"}},
	{name: "an unowned count of 2^31-2", try: countAround(lifecycle.Unowned, swiftUnowned, false), difference: "A full inline count",
		instead: []string{"Live 1/2147483646/1 fffffffd", "Live 1/2147483647/1 c… 0"}},
	{name: "an unowned count of 2^31-2, with a side table", try: countAround(lifecycle.Unowned, swiftUnowned, true), difference: "A full side-table count",
		instead: []string{"Live 1/2147483646/2 c… fffffffd", "Live 1/2147483647/2 c… 0"}},
	{name: "a weak count of 2^32-1", try: countAround(lifecycle.Weak, swiftWeak, false), difference: "A full side-table count",
		instead: []string{"Live 1/1/4294967295 c… 3", "Live 1/1/4294967296 c… 3"}},
	{name: "a bulk retain by 2^31", try: func(l *lab) {
		s := l.probe(nil)
		defer s.Release()
		token := object.Token(refs.PassUnretained(s))
		check(token.Retain(1 << 31))
		l.see(l.info().Strong)
		check(token.Release(1 << 31))
	}, difference: "Huge bulk retains", instead: []string{"2147483649"}},
}

// countAround looks at an object when one of its counts is at a limit, and one past it.
func countAround(kind lifecycle.RefKind, limit int, sideTable bool) func(*lab) {
	return func(l *lab) {
		s := l.probe(nil)
		defer s.Release()
		if sideTable {
			w := s.Weak()
			defer w.Release()
		}
		token := firstToken(s, kind)
		check(token.Retain(limit - 2))
		l.look()
		check(token.Retain(1))
		l.look()
		check(token.Release(limit))
	}
}

// firstToken returns a token that holds one reference, and so makes its kind's count 2.
func firstToken(s refs.Strong[probe], kind lifecycle.RefKind) object.Token {
	token := object.Token(refs.PassUnretained(s))
	var err error
	switch kind {
	case lifecycle.Strong:
		err = token.Retain(1)
	case lifecycle.Unowned:
		token, err = token.Unowned()
	case lifecycle.Weak:
		token, err = token.Weak()
	}
	check(err)
	return token
}

func TestCountsFaultPast2To48(t *testing.T) {
	const limit = 1 << 48
	for _, kind := range []lifecycle.RefKind{lifecycle.Strong, lifecycle.Unowned, lifecycle.Weak} {
		var l lab
		s := l.probe(nil)
		token := firstToken(s, kind)
		require.NoError(t, token.Retain(limit-2), kind)
		full := l.info()
		assert.Equal(t, limit, max(full.Strong, full.Unowned, full.Weak), kind)
		assert.ErrorIs(t, token.Retain(1), lifecycle.ErrOverflow, kind)
		assert.Equal(t, full, l.info(), "a refused retain changes nothing")
		require.NoError(t, token.Release(limit-1), kind)
		s.Release()
		assert.Equal(t, lifecycle.Dead, l.info().State, kind)
	}
}
