//arcvet:ignore these tests leak on purpose

package arctest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/refs"
)

func retainAtDepth(depth int, h refs.Strong[Packet]) string {
	if depth > 0 {
		return retainAtDepth(depth-1, h)
	}
	return lose(h.Retain(), here())
}

func lose(_ refs.Strong[Packet], line string) string { return line }

func TestEveryLeakingLineIsNamedOnce(t *testing.T) {
	var lines []string
	leak := func(*fakeT) {
		h := refs.New(Packet{})
		defer h.Release()
		for depth := range 12 {
			lines = []string{retainAtDepth(depth/2, h)}
		}
		lines = append(lines,
			lose(h.Retain(), here()),
			lose(h.Retain(), here()),
			lose(h.Retain(), here()),
			lose(h.Retain(), here()),
			lose(h.Retain(), here()),
			lose(h.Retain(), here()))
	}
	t.Setenv("SWIFTARC_STACKS", "")
	failure := checked(leak).failure()
	assert.ElementsMatch(t, lines, retainSites(failure))
	headline, _, _ := strings.Cut(failure, "\n")
	assert.Contains(t, headline+" (", lines[0], "the commonest line leads")
	assert.Contains(t, failure, "HELD FROM OUTSIDE: arctest_test.Packet\n  12 unreleased strong retains at ")
	assert.NotContains(t, failure, "  from ")

	t.Setenv("SWIFTARC_STACKS", "1")
	failure = checked(leak).failure()
	assert.Equal(t, 6, strings.Count(failure, "2 of them:"))
	assert.Equal(t, 0+1+2+3+4+5, strings.Count(failure, "(arctest_test.retainAtDepth)")-1)
}

func TestAnOlderHolderIsNamedByItsField(t *testing.T) {
	type center struct {
		observer refs.Unowned[Packet]
		last     refs.Strong[Packet]
		history  []refs.Strong[Packet]
		parents  []refs.Strong[Parent]
	}
	for want, store := range map[string]func(*center, refs.Strong[Packet]){
		"1 unowned reference in center.observer": func(c *center, p refs.Strong[Packet]) { c.observer = p.Unowned() },
		"reached by center.last -> Packet":       func(c *center, p refs.Strong[Packet]) { c.last = p.Retain() },
		"that was not read: center.history[…]\n": func(c *center, p refs.Strong[Packet]) { c.history = append(c.history, p.Retain()) },
	} {
		older := refs.New(center{parents: make([]refs.Strong[Parent], 1)})
		failure := checked(func(*fakeT) {
			p := refs.New(Packet{})
			defer p.Release()
			store(older.Get(), p)
		}).failure()
		assert.Contains(t, failure, want)
		assert.Contains(t, failure, "the test left 1 object")
		older.Release()
	}
}
