package cow_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

// randomText is mostly near the limit of the small form, and not always UTF-8.
func randomText(r *rand.Rand) string {
	pieces := []string{"a", "bc", "\x00", "é", "語", "🙂", "\xff", "\xe0"}
	var text strings.Builder
	for range r.IntN(10) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func runesOf(text string, start int) map[int]rune {
	runes := map[int]rune{}
	for i, r := range text {
		runes[start+i] = r
	}
	return runes
}

func TestStringsBehaveAsGoStrings(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		var texts [3]cow.String
		defer refs.Destroy(&texts)
		var models [3]string
		for step := range steps {
			k, other, text := r.IntN(3), r.IntN(3), randomText(r)
			s, m := &texts[k], &models[k]
			lo, hi := span(r, 0, len(*m))
			op := r.IntN(11)
			if len(*m) > 100 {
				op = 0
			}
			switch op {
			case 0:
				s.Set(cow.NewString(text))
				*m = text
				require.Equal(t, len(text) <= 15, s.IsSmall())
			case 1:
				s.Set(texts[other].Copy())
				*m = models[other]
			case 2:
				s.Set(refs.Copy(&texts[other]))
				*m = models[other]
			case 3:
				s.Append(text)
				*m += text
			case 4:
				s.AppendString(texts[other])
				*m += models[other]
			case 5:
				c := r.Int32N(0x12000) - 1
				s.AppendRune(c)
				*m += string(c)
			case 6:
				s.Truncate(lo)
				*m = (*m)[:lo]
			case 7:
				s.Reserve(len(text))
				require.GreaterOrEqual(t, s.Cap(), len(text))
			case 8:
				n := r.IntN(32)
				want := make([]byte, n)
				copy(want, *m)
				s.StoreBytes(n, func(b []byte) {
					require.Equal(t, want, b)
					copy(b, text)
				})
				copy(want, text)
				*m = string(want)
			case 9:
				sub := s.Slice(lo, hi)
				from, to := span(r, lo, hi)
				sub.Set(sub.Slice(from, to))
				checkSubstring(t, sub, *m, from, to)
				s.Set(sub.Clone())
				sub.Release()
				*m = (*m)[from:to]
			case 10:
				s.WithBytes(s.AppendBytes)
				*m += *m
			}
			require.Equal(t, strings.Compare(*m, models[other]), s.Compare(texts[other]))
			require.Equal(t, *m == models[other], s.Equal(texts[other]))
			require.True(t, maps.Equal(runesOf(*m, 0), maps.Collect(s.All())))
			for k, want := range models {
				require.Equal(t, want, texts[k].String(), "step %d, operation %d: string %d", step, op, k)
			}
			if s.IsSmall() {
				fresh := cow.NewString(*m)
				require.Equal(t, fresh.Bits(), s.Bits(), "one text has one small form")
				fresh.Release()
			}
		}
	})
}

func checkSubstring(t *testing.T, sub cow.Substring, whole string, lo, hi int) {
	want := whole[lo:hi]
	require.Equal(t, []any{want, lo, hi}, []any{sub.String(), sub.Start(), sub.End()})
	require.Equal(t, runesOf(want, lo), maps.Collect(sub.All()))
	sub.WithBytes(func(text []byte) { require.Equal(t, want, string(text)) })
	for i := lo; i < hi; i++ {
		require.Equal(t, whole[i], sub.Get(i))
	}
}

var bothForms = []string{"short", "longer than fifteen bytes"}

func TestAReaderKeepsItsTextWhenTheStringChanges(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		for _, text := range bothForms {
			s := cow.NewString(text)
			s.WithBytes(func(b []byte) {
				s.StoreBytes(3, func(b []byte) { copy(b, "new") })
				s.Release()
				assert.Equal(t, text, string(b))
				assert.Equal(t, len(b), cap(b), "appending to it must not reach the String")
			})
		}
	})
}

func TestBytesKeptFromASmallStringCannotOverwriteAHandle(t *testing.T) {
	noLeaks(t)
	var s cow.String
	defer s.Release()
	var kept []byte
	s.StoreBytes(8, func(b []byte) { kept = b }) //arcvet:ignore the misuse under test
	s.Set(cow.NewString(bothForms[1]))
	copy(kept, "clobber!")
	assert.Equal(t, bothForms[1], s.String())
}

func TestStringIsAWriter(t *testing.T) {
	var s cow.String
	defer s.Release()
	n, err := fmt.Fprintf(&s, "%020d", 7)
	require.NoError(t, err)
	assert.Equal(t, []any{20, "00000000000000000007"}, []any{n, s.String()})
}
