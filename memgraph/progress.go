package memgraph

import (
	"fmt"
	"io"
	"os"
)

// progressStep is how many objects a capture gets through between status lines.
const progressStep = 100_000

// A progress is a status line. The zero progress shows nothing.
type progress struct {
	terminal io.Writer
	width    int // of the longest line so far
}

func newProgress(w io.Writer) progress {
	if f, ok := w.(*os.File); ok {
		if info, err := f.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 {
			return progress{}
		}
	}
	return progress{terminal: w}
}

func (p *progress) count(stage string, objects int) {
	if objects%progressStep == 0 {
		p.show(stage, objects)
	}
}

// show ignores errors: a terminal that cannot be written to is no reason to fail.
func (p *progress) show(stage string, objects int) {
	if p.terminal != nil && objects >= progressStep {
		line := "memgraph: " + stage + " " + counted(objects, "object")
		p.width = max(p.width, len(line))
		fmt.Fprintf(p.terminal, "\r%-*s", p.width, line)
	}
}

func (p *progress) erase() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
	}
}
