package dev

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/swiftarc/swiftarc/"

// shipped returns the packages that a user can import or install, and all that they import
// from this module, by their paths in it.
func shipped(t *testing.T) map[string]*packages.Package {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}, module+"...")
	require.NoError(t, err)
	roots := slices.DeleteFunc(all, func(p *packages.Package) bool {
		return slices.ContainsFunc(strings.Split(p.PkgPath, "/"), func(folder string) bool {
			return folder == "internal" || folder == "examples" || folder == "model"
		})
	})
	found := map[string]*packages.Package{}
	for p := range packages.Postorder(roots) {
		if path, ok := strings.CutPrefix(p.PkgPath, module); ok {
			found[path] = p
		}
	}
	require.Contains(t, found, "internal/heap")
	return found
}

func TestLayers(t *testing.T) {
	found := shipped(t)

	t.Run("nothing that ships only develops", func(t *testing.T) {
		for path := range found {
			assert.NotContains(t, path, "internal/dev")
		}
	})

	t.Run("the architecture page names all that ships", func(t *testing.T) {
		page, err := os.ReadFile("../../docs/architecture.md")
		require.NoError(t, err)
		for path := range found {
			// The page lists an internal package under its parent, by the rest of its path.
			_, name, isInternal := strings.Cut(path, "internal/")
			if !isInternal {
				name = path
			}
			assert.True(t, strings.Contains(string(page), "`"+name+"`"), "the page does not name %s", path)
		}
	})

	t.Run("the library links little", func(t *testing.T) {
		var library []*packages.Package
		for _, path := range []string{"refs", "cow", "existential", "buffer", "cycles", "layout", "memgraph", "arctest"} {
			library = append(library, found[path])
		}
		for p := range packages.Postorder(library) {
			assert.NotContains(t, []string{"net/http", "runtime/cgo"}, p.PkgPath)
			if host, _, _ := strings.Cut(p.PkgPath, "/"); strings.Contains(host, ".") {
				assert.Regexp(t, "^("+module+"|github.com/pkg/errors$|golang.org/x/sys/)", p.PkgPath)
			}
		}
	})
}
