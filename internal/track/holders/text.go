package holders

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// Advice starts the last line of a report on an object that is not tracked.
const Advice = "To see the lines"

// String returns a heading, and under it one line for each holder. It has no final newline.
func (r Report) String() string {
	if r.Type == "" {
		return fmt.Sprintf("no object ever had the ID %v", r.ID)
	}
	var items []string
	for _, line := range r.Lines {
		items = append(items, line.text())
	}
	origin := "from before tracking began"
	if !r.Tracked {
		origin = "from unknown lines"
	}
	for _, kind := range counted {
		unnamed := r.ByToken.Of(kind)
		for _, line := range r.Lines {
			if line.Token && line.Kind == kind {
				unnamed -= line.Count
			}
		}
		if unnamed > 0 {
			items = append(items, references(unnamed, kind)+" in tokens")
		}
		if n := r.Earlier.Of(kind); n > 0 {
			items = append(items, references(n, kind)+" "+origin)
		}
	}

	heading := fmt.Sprintf("%s %v is %v", r.Type, r.ID, r.State)
	switch {
	case r.Immortal:
		return printable.String(heading) + " and immortal"
	case len(items) == 0:
		return printable.String(heading) + ", and nothing holds it"
	}
	text := printable.String(heading) + ", and held by:"
	for _, item := range items {
		text += "\n  " + printable.String(item)
	}
	if !r.Tracked {
		text += fmt.Sprintf("\n%s of later retains, give the object's ID to memgraph.Track or to httpdebug's tracking page. "+
			"For every retain, run with SWIFTARC_TRACK=%s.", Advice, setting(r.Type))
	}
	return text
}

// setting returns a value of SWIFTARC_TRACK that tracks a type.
func setting(typ string) string {
	if !strings.Contains(typ, ".") || strings.ContainsAny(typ, " *[") {
		return "full" // a shell would need quotes, or the name is not one that the variable takes
	}
	return printable.String(typ)
}

// Text returns the lines of [Oldest], each with a newline.
func Text(lines []Line) string {
	if len(lines) == 0 {
		return "No tracked object has an unreleased retain. Choose what to track in package memgraph, or on httpdebug's tracking page.\n"
	}
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(printable.String(fmt.Sprintf("%s: %s (oldest: %v)", l.Type, l.text(), l.Object)) + "\n")
	}
	return text.String()
}

// text returns a line such as "2 strong references from serve.go:41 (main.search), 3s to 2m0s old".
func (l Line) text() string {
	text := references(l.Count, l.Kind)
	if l.Token {
		return text + " in tokens from " + l.where()
	}
	if oldest, newest := rounded(l.Oldest), rounded(l.Newest); oldest != newest {
		return fmt.Sprintf("%s from %s, %v to %v old", text, l.where(), newest, oldest)
	}
	return fmt.Sprintf("%s from %s, %v old", text, l.where(), rounded(l.Oldest))
}

func (l Line) where() string {
	if len(l.Stack) == 0 {
		return "C or a goroutine of the library"
	}
	f := l.Stack[0]
	return fmt.Sprintf("%s:%d (%s)", path.Base(f.File), f.Line, path.Base(f.Function))
}

func references(n int, kind lifecycle.RefKind) string {
	if n == 1 {
		return fmt.Sprintf("1 %v reference", kind)
	}
	return fmt.Sprintf("%d %v references", n, kind)
}

func rounded(age time.Duration) time.Duration {
	if age < 10*time.Second {
		return age.Round(time.Millisecond)
	}
	return age.Round(time.Second)
}
