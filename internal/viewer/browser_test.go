package viewer

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/browsertest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

var (
	screenshot = flag.String("screenshot", "", "PNG file for TestScreenshot to write")
	snapshot   = flag.String("snapshot", "../../memgraph/testdata/v1.memgraph", "snapshot for TestScreenshot to show")
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// TestScreenshot makes docs/viewer.png; docs/memgraph.md gives the command.
func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("runs only with -screenshot")
	}
	s, err := memgraph.ReadFile(*snapshot)
	require.NoError(t, err)
	tab := open(t, s, 3000)
	require.NotEmpty(t, tab.Texts(".node.selected"))
	tab.Screenshot(*screenshot)
}

func pageOf(t *testing.T, s *memgraph.Snapshot, limit int, focus ...lifecycle.ID) *Page {
	leaks, err := s.Leaks()
	require.NoError(t, err)
	page, err := New(s, leaks, limit, focus...)
	require.NoError(t, err)
	return page
}

func open(t *testing.T, s *memgraph.Snapshot, limit int, focus ...lifecycle.ID) browsertest.Tab {
	tab := browsertest.New(t)
	tab.OpenFile(pageOf(t, s, limit, focus...).Write)
	return tab
}

func node(id lifecycle.ID) string { return `.node[data-key="` + id.String() + `"]` }

// awaitSelection waits for the page to follow a change of its URL's fragment.
func awaitSelection(tab browsertest.Tab, id lifecycle.ID) {
	tab.Await(`document.querySelector('` + node(id) + `.selected')`)
}
