// Package webpage writes an HTML page that holds all its scripts and styles. It has
// what the memgraph viewer and the playground share, in assets: the look, helpers
// that put every name into the document as text, and the drawing of a graph.
package webpage

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"github.com/pkg/errors"
)

// A Page is one application. Its security policy lets only its own scripts run, and
// nothing load.
type Page struct {
	Title string
	// Files has assets/page.html, which is the body, assets/page.css and the Scripts.
	Files   fs.FS
	Scripts []string // in assets; they share one scope, after the shared ones
	// Data is JSON with "<" escaped. The scripts find it in their constant "data".
	Data []byte
	// HasServer lets the scripts call the server that the page came from.
	HasServer bool
}

//go:embed assets
var shared embed.FS

var frame = template.Must(template.ParseFS(shared, "assets/frame.html"))

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error {
	library, _, _ := strings.Cut(read(shared, "dagre/dagre.min.js.LEGAL.txt", "dagre/dagre.min.js"), "//# sourceMappingURL")
	script := library + read(shared, "dom.js", "route.js", "camera.js", "drawing.js") + read(p.Files, p.Scripts...)
	hash := sha256.Sum256([]byte(script))
	policy := "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	if p.HasServer {
		policy += "; connect-src 'self'"
	}
	return errors.WithStack(frame.Execute(w, struct {
		Title, Policy string
		Style         template.CSS
		Body          template.HTML
		Data, Script  template.JS
	}{
		p.Title, policy, template.CSS(read(shared, "base.css") + read(p.Files, "page.css")),
		template.HTML(read(p.Files, "page.html")), template.JS(p.Data), template.JS(script),
	}))
}

// read joins some embedded assets.
func read(files fs.FS, names ...string) string {
	var all strings.Builder
	for _, name := range names {
		text, err := fs.ReadFile(files, "assets/"+name)
		if err != nil {
			panic(err) // the name is misspelt in the program
		}
		all.Write(text)
	}
	// A browser hashes a script after normalising line ends, which a checkout may have changed.
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}
