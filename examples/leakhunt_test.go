package examples_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/memgraph"
)

// TestLeakHuntGoesAsItsPageSays makes each change that the page shows as a diff.
func TestLeakHuntGoesAsItsPageSays(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the lesson")
	}
	m := newModule(t)
	page, source := swifttest.ReadFile(t, "leakhunt/README.md"), swifttest.ReadFile(t, "leakhunt/app.go")
	diffs := regexp.MustCompile("(?s)```diff\n(.*?)```").FindAllStringSubmatch(page, -1)
	require.Len(t, diffs, 3)

	out, err := m.try(t, "go", "test", "-vet=off", "./leakhunt", "-hunt")
	require.Error(t, err, out)
	for _, clue := range []string{"ROOT CYCLE: Screen.toolbar -> Toolbar.screen -> Screen", "app.go:29"} {
		assert.Contains(t, out, clue)
		assert.Contains(t, page, clue)
	}

	for _, diff := range diffs {
		// without drops the lines that have a mark, and the first column of the rest.
		without := func(mark string) string {
			return regexp.MustCompile(`(?m)^[`+mark+`].*\n|^.`).ReplaceAllString(diff[1], "")
		}
		require.Contains(t, source, without("+"))
		source = strings.Replace(source, without("+"), without("-"), 1)
	}
	m.write(t, "leakhunt/app.go", source)
	m.run(t, "go", "run", "./leakhunt")
	s, err := memgraph.ReadFile(m.path("after.memgraph"))
	require.NoError(t, err)
	left := map[string]int{}
	for o := range s.Objects() {
		left[o.Type]++
	}
	assert.Equal(t, 5, left["main.Thumbnail"])
	assert.Zero(t, left["main.Screen"])
}
